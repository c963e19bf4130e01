#include "translator/host/NameClashes.h"

#include "common/Resources.h"

#include <nlohmann/json.hpp>

namespace cu2asc::host {

bool renameClashes(const Facts &facts, const Sources &sources, SourceOverrides &overrides, Diagnostics &diagnostics) {
  static const auto reserved = loadRuleFile("reserved-names.json").at("global_names").get<std::set<std::string>>();
  std::map<std::string_view, std::string> newNames;
  for (const auto &[name, declared] : facts.globalNames) {
    if (!reserved.contains(name)) continue;
    std::string &newName = newNames[name] = name + '_';
    while (facts.userNames.contains(newName)) newName += '_';
    diagnostics.add("renamed", declared.place(), "'" + name + "' becomes '" + newName + "'");
  }
  if (newNames.empty()) return false;

  for (const SourceFile &file : sources.files) {
    Edits edits(file.tokens);
    for (const SourceToken &token : file.tokens.all()) {
      const auto newName = newNames.find(token.text);
      const bool isInPath = token.directive >= 0 && file.tokens.directives()[token.directive].name == "include";
      if (newName != newNames.end() && !isInPath) edits.replace({token.offset, token.end()}, newName->second);
    }
    if (!edits.empty())
      overrides[std::filesystem::weakly_canonical(file.path)] =
          edits.text({0, static_cast<unsigned>(file.text.size())});
  }
  return true;
}

} // namespace cu2asc::host
