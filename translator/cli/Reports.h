/// The files that `translate` and `verify` write about their results.
#pragma once

#include "translator/cli/Command.h"
#include "translator/report/Results.h"

namespace cu2asc::cli {

/// Absolute, since a project changes the working folder. Empty for one that is not wanted.
struct ReportPaths {
  std::filesystem::path json, html, junit, sarif;
  std::filesystem::path startingFolder = std::filesystem::current_path();
};

void addReportOptions(CLI::App &app, ReportPaths &paths);

/// Writes the reports and gives the exit code of the worst result. A project's JSON report lists its checks.
int writeReports(const std::vector<CheckResult> &results, const ReportPaths &paths, bool isProject);

/// What a check is called when no project names it.
std::string nameOfInput(const std::vector<std::filesystem::path> &inputs);

} // namespace cu2asc::cli
