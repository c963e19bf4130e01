#include "translator/cli/Project.h"

#include "common/Files.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>

namespace cu2asc::cli {
namespace fs = std::filesystem;

void addProjectOption(CLI::App &app, fs::path &file) {
  app.add_option("--project", file,
                 std::string("Work from a project file, in its folder; with no INPUT, ") + kProjectFileName)
      ->type_name("FILE");
}

bool chooseProject(fs::path &file, const ProgramOptions &program) {
  std::error_code ignored;
  if (file.empty() && program.flags.sources.empty() && program.compilationDatabase.empty() &&
      fs::exists(kProjectFileName, ignored))
    file = kProjectFileName;
  if (fs::is_directory(file, ignored)) file /= kProjectFileName;
  return !file.empty();
}

std::optional<ProjectFile> enterProject(fs::path &file, Diagnostics &diagnostics) try {
  const std::optional<std::string> text = fs::is_regular_file(file) ? readFile(file) : std::nullopt;
  if (!text) throw std::runtime_error("there is no such file");
  ProjectFile project = parseProjectFile(*text);
  fs::current_path(fs::absolute(file).parent_path());
  file = file.filename();
  return project;
} catch (const std::runtime_error &error) {
  diagnostics.add("invalid-project", {file.string()}, std::string("cannot use this project file: ") + error.what());
  return std::nullopt;
}

bool parseWithProject(const std::function<void(CLI::App &)> &declare, const Words &sources,
                      const std::vector<Words> &options, const CLI::App &commandLine, const fs::path &file,
                      Diagnostics &diagnostics) {
  CLI::App app;
  app.set_help_flag();
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  declare(app);
  Words words;
  for (const Words &some : options) llvm::append_range(words, some);
  for (const CLI::Option *option : commandLine.get_options()) {
    if (option->get_positional() || app.get_option_no_throw(option->get_name()) == nullptr) continue;
    for (const std::string &value : option->results())
      llvm::append_range(words, option->get_expected_min() == 0 ? Words{option->get_name() + '=' + value}
                                                                : Words{option->get_name(), value});
  }
  const Words &given = commandLine.get_option("INPUT")->results();
  words.emplace_back("--");
  llvm::append_range(words, given.empty() ? sources : given);
  try {
    std::ranges::reverse(words); // CLI11 takes them from the back.
    app.parse(words);
    return true;
  } catch (const CLI::ParseError &error) {
    diagnostics.add("invalid-project", {file.string()}, std::string("cannot use this project file: ") + error.what());
    return false;
  }
}

} // namespace cu2asc::cli
