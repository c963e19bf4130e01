#include "translator/target/Target.h"

#include "common/Resources.h"

namespace cu2asc {

Target loadTarget(const std::string &name) {
  thread_local std::map<std::string, Target> loaded;
  if (!loaded.contains(name))
    loaded[name] = {name, loadRuleFile("targets/" + name + ".json").at("usable_ub_bytes").get<std::uint64_t>()};
  return loaded[name];
}

} // namespace cu2asc
