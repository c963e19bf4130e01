#include "translator/target/Target.h"

#include "common/Resources.h"

namespace cu2asc {

Target loadTarget(const std::string &name) {
  return {name, loadRuleFile("targets/" + name + ".json").at("usable_ub_bytes").get<std::uint64_t>()};
}

} // namespace cu2asc
