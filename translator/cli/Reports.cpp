#include "translator/cli/Reports.h"

#include "common/Files.h"
#include "translator/cli/Options.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kExitInternalError = 70;

Verdict worstOf(const std::vector<CheckResult> &results) {
  for (const Verdict verdict :
       {Verdict::Different, Verdict::Fault, Verdict::TooSlow, Verdict::Refused, Verdict::Inconclusive})
    for (const CheckResult &result : results)
      if (result.report.verdict == verdict) return verdict;
  return results.front().report.verdict;
}

nlohmann::json jsonOf(const CheckResult &result) {
  nlohmann::json json = toJson(result.report);
  json.update(result.details);
  return json;
}

nlohmann::json jsonOfProject(const std::vector<CheckResult> &results) {
  Report all{worstOf(results)};
  nlohmann::json checks;
  for (const CheckResult &result : results) {
    all.diagnostics.append(result.report.diagnostics);
    all.kernels.insert(all.kernels.end(), result.report.kernels.begin(), result.report.kernels.end());
    checks.push_back(jsonOf(result));
    checks.back()["name"] = result.name;
  }
  nlohmann::json json = toJson(all);
  json["checks"] = checks;
  return json;
}

} // namespace

void addReportOptions(CLI::App &app, ReportPaths &paths) {
  const auto add = [&](const char *name, fs::path &path, const char *about) {
    app.add_option_function<std::string>(
           name, [&path](const std::string &given) { path = fs::absolute(given); }, about)
        ->type_name("FILE")
        ->check(whyNotReportFile)
        ->group("Reports");
  };
  add("--json", paths.json, "Write the report as JSON");
  add("--html", paths.html, "Write a page for review, with both sources side by side");
  add("--junit", paths.junit, "Write the verdicts as JUnit XML");
  add("--sarif", paths.sarif, "Write the diagnostics as SARIF");
}

int writeReports(const std::vector<CheckResult> &results, const ReportPaths &paths, bool isProject) {
  Diagnostics failures;
  const auto write = [&](const fs::path &path, const std::function<std::string()> &text) {
    if (const std::error_code error = path.empty() ? std::error_code() : writeFile(path, text()))
      failures.add("unwritable-output", {path.string()}, "cannot write the report: " + error.message());
  };
  write(paths.json, [&] { return jsonText(isProject ? jsonOfProject(results) : jsonOf(results.front())); });
  write(paths.html, [&] { return reviewPage(results); });
  write(paths.junit, [&] { return junitText(results); });
  write(paths.sarif, [&] { return sarifText(results, CU2ASC_VERSION, paths.startingFolder); });
  printDiagnostics(std::cerr, failures);
  for (const CheckResult &result : results)
    if (result.report.diagnostics.has("internal-error")) return kExitInternalError;
  return exitCode(failures.hasErrors() ? Verdict::Refused : worstOf(results));
}

std::string nameOfInput(const std::vector<fs::path> &inputs) {
  return inputs.empty() ? "program" : inputs.front().string();
}

} // namespace cu2asc::cli
