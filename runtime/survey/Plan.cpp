#include "runtime/survey/Plan.h"

#include "common/Files.h"
#include "common/Json.h"

#include <llvm/Support/Regex.h>

namespace cu2asc::survey {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

constexpr int kPlanVersion = 1;

bool definesMain(const fs::path &source) {
  static const llvm::Regex pattern("(int|void)[[:space:]]+main[[:space:]]*\\(");
  return pattern.match(readFile(source).value_or(""));
}

void discover(const fs::path &root, const fs::path &folder, std::vector<Subject> &subjects) {
  std::set<fs::path> units;
  std::set<fs::path> subfolders;
  std::error_code ignored;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (entry.is_directory(ignored) && !entry.is_symlink(ignored))
      subfolders.insert(entry);
    else if (entry.path().extension() == ".cu")
      units.insert(entry);
  }
  const bool separate = (units.size() > 1 || folder == root) && std::ranges::all_of(units, definesMain);
  if (!units.empty() && !separate) {
    subjects.push_back({folder.lexically_relative(root), folder, {"."}});
    return;
  }
  for (const fs::path &unit : units)
    subjects.push_back({unit.lexically_relative(root), folder, {"." / unit.filename()}});
  for (const fs::path &subfolder : subfolders) discover(root, subfolder, subjects);
}

std::vector<Subject> parsePlan(const nlohmann::json &plan, const fs::path &root) {
  requireVersion(plan, kPlanVersion);
  allowOnly(plan, {"version", "options", "programs"});
  std::vector<Subject> subjects;
  std::set<std::string> names;
  for (const nlohmann::json &program : plan.at("programs")) {
    allowOnly(program, {"folder", "name", "sources", "options", "arguments"});
    const std::string folder = program.at("folder");
    Subject subject{program.value("name", folder), root / folder, program.value("sources", Strings{"."}),
                    plan.value("options", Strings()), program.value("arguments", Strings())};
    llvm::append_range(subject.options, program.value("options", Strings()));
    if (!fs::is_directory(subject.folder))
      throw std::runtime_error("there is no folder '" + subject.folder.string() + "'");
    if (!names.insert(subject.name).second) throw std::runtime_error("two programs are named '" + subject.name + "'");
    subjects.push_back(std::move(subject));
  }
  return subjects;
}

} // namespace

std::vector<Subject> discoverSubjects(const fs::path &root) {
  std::vector<Subject> subjects;
  discover(root, root, subjects);
  return subjects;
}

std::optional<std::vector<Subject>> readPlan(const fs::path &file, const fs::path &root, Diagnostics &diagnostics) {
  try {
    return parsePlan(parseSettings(readFile(file).value_or("")), root);
  } catch (const std::exception &error) {
    diagnostics.add("invalid-plan", {file.string()}, std::string("cannot use this plan: ") + error.what());
    return std::nullopt;
  }
}

} // namespace cu2asc::survey
