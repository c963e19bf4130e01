#include "common/Files.h"
#include "runtime/reference/driver/Driver.h"
#include "runtime/simulator/driver/Driver.h"
#include "runtime/verify/Workspace.h"
#include "translator/cli/Running.h"
#include "translator/frontend/Respell.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

struct RunOptions {
  ProgramOptions program;
  LimitOptions limits;
  fs::path json;
  fs::path trace;
  std::vector<std::string> environment;
  bool autoSync = false;
};

bool hasSource(const Program &program, const char *extension) {
  return std::ranges::count(program.sources, extension, &fs::path::extension) != 0;
}

/// Plain C++ may call either runtime, so its includes decide.
bool isAscend(const Program &program) {
  if (hasSource(program, ".asc")) return true;
  if (hasSource(program, ".cu") || hasSource(program, ".cuh")) return false;
  return std::ranges::any_of(program.sources, [](const fs::path &source) {
    const std::string text = readFile(source).value_or("");
    return text.find("kernel_operator.h") != std::string::npos || text.find("acl/acl") != std::string::npos;
  });
}

bool build(const Program &program, const fs::path &executable, Report &report) {
  if (hasSource(program, ".asc") && hasSource(program, ".cu")) {
    report.diagnostics.add("invalid-input", {}, "a program cannot have both .cu and .asc sources");
    return false;
  }
  if (!isAscend(program)) return reference::build(program, respellCuda, executable, report.diagnostics).has_value();
  report.kernels = kernelsOfTranslation(program);
  if (buildForSimulator(program, executable, report.diagnostics)) return true;
  if (report.diagnostics.has("device-language")) report.verdict = Verdict::Fault;
  return false;
}

Verdict judge(const verify::Recording &run, Diagnostics &diagnostics) {
  if (run.finished()) return Verdict::Ran;
  if (run.journal.fault) {
    diagnostics.add(verify::toDiagnostic(*run.journal.fault));
    return run.journal.fault->id == "reference-unsupported" ? Verdict::Refused : Verdict::Fault;
  }
  diagnostics.add(run.ending.hitLimit() ? "limit-reached" : "program-crashed", {},
                  "the program " + run.ending.describe());
  return run.ending.hitLimit() ? Verdict::Inconclusive : Verdict::Fault;
}

int run(const RunOptions &options, const std::vector<std::string> &arguments) {
  Report report;
  const verify::Workspace workspace;
  const ScratchFolder scratch;
  const std::optional<Program> program = options.program.collect(report.diagnostics);
  if (program && !options.trace.empty() && !isAscend(*program))
    report.diagnostics.add("usage", {}, "--trace is for Ascend C: translate the program, and run the translation");
  if (!program || report.diagnostics.hasErrors() || !build(*program, scratch / "program", report))
    return finishCommand(report, options.json);

  verify::Process process{.executable = scratch / "program",
                          .arguments = {"./" + program->sources.front().stem().string()},
                          .environment = options.environment,
                          .limits = options.limits.fromNow()};
  process.arguments.insert(process.arguments.end(), arguments.begin(), arguments.end());
  process.environment.push_back(workspace.outerVariable());
  if (!options.trace.empty())
    process.environment.push_back(std::string(kSimulatorTraceVariable) + '=' + fs::absolute(options.trace).string());
  if (options.autoSync) process.environment.push_back(std::string(kSimulatorAutoSyncVariable) + "=1");
  const verify::Recording run =
      verify::recordJournal(process, scratch / "run", {.home = fs::absolute(program->sources.front()).parent_path()});

  report.verdict = judge(run, report.diagnostics);
  verify::addLaunches(report.kernels, run.journal.launches);
  nlohmann::json extra = {{"busy_us", busyTimes(report.kernels, run.journal.launches)}};
  if (run.finished()) extra["exit_code"] = run.ending.code;
  const int exitCode = finishCommand(report, options.json, extra);
  return exitCode == 0 ? run.ending.code : exitCode;
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<RunOptions>();
  addProgramOptions(app, options->program);
  addJsonOption(app, options->json);
  addLimitOptions(app, options->limits);
  addWorldOptions(app, options->program.flags, options->environment);
  app.add_option("--trace", options->trace, "Write the simulator's timeline, for Perfetto, to this file")
      ->type_name("FILE")
      ->check(whyNotReportFile);
  app.add_flag("--enable-simt", options->program.flags.isPureSimt, "Take each kernel as the code of one thread");
  app.add_flag("--auto-sync", options->autoSync, "Add the waits that the vendor's --cce-auto-sync inserts");
  return [options](const std::vector<std::string> &arguments) { return run(*options, arguments); };
}

const bool kRegistered = registerCommand({"run", "Run Ascend C on the simulator, or CUDA on the CPU", declareOptions});

} // namespace
} // namespace cu2asc::cli
