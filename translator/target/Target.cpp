#include "translator/target/Target.h"

#include "common/Resources.h"

namespace cu2asc {

Target loadTarget(const std::string &name) {
  thread_local std::map<std::string, Target> loaded;
  if (loaded.contains(name)) return loaded[name];
  const nlohmann::json rules = loadRuleFile("targets/" + name + ".json");
  Target target{name, rules.at("usable_ub_bytes"), "dav-" + rules.at("architecture").dump(),
                rules.at("compiler_flags")};
  if (const auto threads = rules.find("threads"); threads != rules.end()) {
    target.threads = {threads->at("usable_ub_bytes"), threads->at("faithful_functions"),
                      threads->at("quick_functions")};
    for (const auto &[kind, cost] : threads->at("estimates").items())
      target.threads->estimates[kind] = {cost.at("vector"), cost.at("threads")};
  }
  return loaded[name] = target;
}

} // namespace cu2asc
