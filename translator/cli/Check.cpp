#include "translator/check/Check.h"

#include "translator/cli/Options.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace cu2asc::cli {
namespace {

struct CheckOptions {
  ProgramOptions program;
  std::filesystem::path cann;
  std::filesystem::path json;
};

int runCheck(const CheckOptions &options) {
  Report report;
  const std::optional<Program> program = options.program.collect(report.diagnostics);
  const std::optional<CannInstallation> cann = findCann(options.cann, report.diagnostics);
  if (!program || !cann) return finishCommand(report, options.json);

  const CheckOutcome outcome = checkProgram(*program, *cann, report.diagnostics);
  report.verdict = outcome.verdict;
  const std::string method = cann->compiler.empty() ? "headers" : "compiler";
  nlohmann::json extra = {
      {"check", {{"cann", cann->root.string()}, {"method", method}, {"not_covered", outcome.notCovered}}}};
  if (outcome.verdict == Verdict::Translated) {
    extra["verdict"] = "accepted";
    const size_t files = program->sources.size();
    std::cout << "accepted: " << files << (files == 1 ? " file" : " files") << ", by the " << method << " in "
              << cann->root.string() << '\n';
    for (const std::string &gap : outcome.notCovered) std::cout << "  not covered: " << gap << '\n';
  }
  return finishCommand(report, options.json, extra);
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<CheckOptions>();
  addProgramOptions(app, options->program);
  app.add_option("--cann", options->cann, "The CANN installation; by default $ASCEND_HOME_PATH")->type_name("DIR");
  addJsonOption(app, options->json);
  return [options](const std::vector<std::string> &) { return runCheck(*options); };
}

const bool kRegistered =
    registerCommand({"check", "Check Ascend C with a CANN installation's compiler or headers", declareOptions});

} // namespace
} // namespace cu2asc::cli
