/// `cu2asc verify`
#include "runtime/verify/Workspace.h"
#include "translator/cli/Project.h"
#include "translator/cli/Reports.h"
#include "translator/cli/VerifyCheck.h"
#include "translator/report/Escape.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <list>
#include <llvm/ADT/STLExtras.h>

namespace cu2asc::cli {
namespace {

struct CommandLine {
  VerifyOptions options;
  ReportPaths reports;
  std::filesystem::path project;
  Words only;
};

struct PlannedCheck {
  ProjectFile::Check check;
  VerifyOptions options;
};

/// Reads every check before the first runs, so that a mistake in the last shows at once.
std::list<PlannedCheck> planChecks(CommandLine &given, const CLI::App &app, Diagnostics &problems) {
  const std::optional<ProjectFile> project = enterProject(given.project, problems);
  if (!project) return {};
  for (const std::string &name : given.only)
    if (std::ranges::count(project->checks, name, &ProjectFile::Check::name) == 0)
      problems.add("usage", {}, "the project has no check named '" + name + "'");
  std::list<PlannedCheck> planned;
  for (const ProjectFile::Check &check : project->checks) {
    if (!given.only.empty() && !llvm::is_contained(given.only, check.name)) continue;
    VerifyOptions &options = planned.emplace_back(PlannedCheck{check}).options;
    parseWithProject([&](CLI::App &parser) { addVerifyOptions(parser, options); }, check.sources,
                     {project->options, project->verifyOptions, check.options}, app, given.project, problems);
  }
  return planned;
}

int run(CommandLine &given, const CLI::App &app, const Words &arguments) {
  const verify::Workspace workspace;
  const bool isProject = chooseProject(given.project, given.options.program);
  if (!isProject && given.only.empty())
    return writeReports({runCheck("", given.options, arguments)}, given.reports, false);

  CheckResult refusal{kProjectFileName};
  Diagnostics &problems = refusal.report.diagnostics;
  if (!isProject) problems.add("usage", {}, "--only chooses among the checks of a project file");
  const std::list<PlannedCheck> planned = isProject ? planChecks(given, app, problems) : std::list<PlannedCheck>();
  if (problems.hasErrors()) {
    printDiagnostics(std::cerr, problems);
    return writeReports({refusal}, given.reports, false);
  }

  std::vector<CheckResult> results;
  for (const auto &[check, options] : planned) {
    std::cout << "== " << forTerminal(check.name) << std::endl;
    results.push_back(runCheck(check.name, options, arguments.empty() ? check.arguments : arguments));
  }
  const auto passes = [](const CheckResult &result) { return exitCode(result.report.verdict) == 0; };
  std::cout << '\n' << llvm::count_if(results, passes) << " of " << results.size() << " checks passed\n";
  for (const CheckResult &result : results)
    if (!passes(result))
      std::cout << "  " << forTerminal(result.name) << ": " << toString(result.report.verdict) << '\n';
  return writeReports(results, given.reports, true);
}

Action declareOptions(CLI::App &app) {
  const auto given = std::make_shared<CommandLine>();
  addVerifyOptions(app, given->options);
  addProjectOption(app, given->project);
  app.add_option("--only", given->only, "Make just this check of the project")
      ->type_name("NAME")
      ->allow_extra_args(false);
  addReportOptions(app, given->reports);
  return [given, &app](const Words &arguments) { return run(*given, app, arguments); };
}

const bool kRegistered =
    registerCommand({"verify", "Run a CUDA program and its translation, and compare them", declareOptions});

} // namespace
} // namespace cu2asc::cli
