#include "translator/target/VectorRules.h"

#include "common/Resources.h"

#include <llvm/ADT/STLExtras.h>
#include <mutex>
#include <nlohmann/json.hpp>

namespace cu2asc {

const VectorRules &VectorRules::of(const std::string &target) {
  static std::mutex mutex;
  static std::map<std::string, VectorRules> loaded;
  const std::scoped_lock lock(mutex);
  const auto [entry, isNew] = loaded.try_emplace(target);
  if (!isNew) return entry->second;
  const nlohmann::json file = loadRuleFile("vector/" + target + ".json");
  // `find` takes the first that fits, so a target that extends another lists its own ahead.
  nlohmann::json operations = file.value("preferred_operations", nlohmann::json::array());
  operations.insert(operations.end(), file.at("operations").begin(), file.at("operations").end());
  for (const nlohmann::json &rule : operations)
    entry->second.rules_.emplace(rule.at("op"),
                                 VectorRule{rule.at("types"), rule.value("to", ""), rule.value("scalars", ""),
                                            rule.at("emit"), rule.value("header", ""), rule.value("scratch", 0U),
                                            rule.at("inPlace"), rule.value("laneNumbers", false)});
  return entry->second;
}

const VectorRule *VectorRules::find(std::string_view op, ir::Type type, ir::Type result,
                                    std::string_view scalars) const {
  for (const auto &[name, rule] : llvm::make_range(rules_.equal_range(op)))
    if (rule.scalars == scalars && llvm::is_contained(rule.types, nameOf(type)) &&
        (rule.to.empty() || rule.to == nameOf(result)))
      return &rule;
  return nullptr;
}

} // namespace cu2asc
