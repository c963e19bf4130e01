#include "translator/project/ProjectFile.h"

#include "common/Json.h"

namespace cu2asc {

ProjectFile parseProjectFile(std::string_view text) {
  constexpr int kProjectVersion = 1;
  const nlohmann::json fields = parseSettings(text);
  requireVersion(fields, kProjectVersion);
  allowOnly(fields, {"version", "sources", "options", "translate", "verify", "checks"});
  ProjectFile project{fieldOr(fields, "sources", Words()), fieldOr(fields, "options", Words()),
                      fieldOr(fields, "translate", Words()), fieldOr(fields, "verify", Words())};
  for (const nlohmann::json &entry : fieldOr(fields, "checks", std::vector<nlohmann::json>())) {
    allowOnly(entry, {"name", "sources", "case", "options", "arguments"});
    ProjectFile::Check check{fieldOr(entry, "name", std::string()), fieldOr(entry, "sources", project.sources),
                             fieldOr(entry, "options", Words()), fieldOr(entry, "arguments", Words())};
    if (entry.contains("case")) check.options.push_back("--case=" + fieldOr(entry, "case", std::string()));
    if (check.name.empty()) throw std::runtime_error("each check needs a 'name'");
    if (std::ranges::count(project.checks, check.name, &ProjectFile::Check::name) != 0)
      throw std::runtime_error("two checks are named '" + check.name + "'");
    project.checks.push_back(std::move(check));
  }
  if (project.checks.empty()) project.checks.push_back({"program", project.sources});
  return project;
}

} // namespace cu2asc
