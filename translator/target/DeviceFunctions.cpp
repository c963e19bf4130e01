#include "translator/target/DeviceFunctions.h"

#include "common/Resources.h"

#include <map>
#include <nlohmann/json.hpp>

namespace cu2asc {
namespace {

std::map<std::string, DeviceFunction, std::less<>> loadDeviceFunctions() {
  std::map<std::string, DeviceFunction, std::less<>> functions;
  std::map<std::string, std::string> synonyms;
  for (const nlohmann::json &file : loadRuleFolder("device")) {
    for (const nlohmann::json &rule : file.at("functions")) {
      const std::string name = rule.at("cuda");
      if (rule.contains("same_as"))
        synonyms[name] = rule["same_as"];
      else
        functions[name] = {name, rule.at("emit"), rule.at("header"), rule.value("demoted", "")};
    }
  }
  for (const auto &[name, original] : synonyms) functions[name] = functions.at(original);
  return functions;
}

} // namespace

const DeviceFunction *findDeviceFunction(std::string_view name) {
  static const auto functions = loadDeviceFunctions();
  const auto found = functions.find(name);
  return found == functions.end() ? nullptr : &found->second;
}

} // namespace cu2asc
