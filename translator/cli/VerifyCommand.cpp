#include "common/Files.h"
#include "runtime/verify/Verify.h"
#include "translator/cli/Running.h"
#include "translator/frontend/Respell.h"
#include "translator/project/Inputs.h"
#include "translator/project/Manifest.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <llvm/Support/FormatVariadic.h>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kExitInternalError = 70;
constexpr double kDefaultSeconds = 600;

struct VerifyOptions {
  ProgramOptions program;
  TranslateOptions translate;
  LimitOptions limits{kDefaultSeconds, defaultMemoryLimit()};
  verify::Tolerance tolerance;
  fs::path against;
  fs::path json;
  std::vector<std::string> environment;
  bool showOutput = false;
};

std::optional<verify::Candidate> readCandidate(const fs::path &folder, Program flags, Diagnostics &diagnostics) {
  flags.sources = {folder};
  std::optional<Program> program = collectProgram(std::move(flags), diagnostics);
  if (!program) return std::nullopt;
  // The original may lie beside a translation that was written by hand.
  std::erase_if(program->sources, [](const fs::path &source) { return source.extension() == ".cu"; });
  if (program->sources.empty())
    diagnostics.add("invalid-input", {folder.string()}, "this folder holds no Ascend C source");
  const std::optional<Manifest> manifest = readManifest(folder, diagnostics);
  if (diagnostics.hasErrors()) return std::nullopt;
  return verify::Candidate{*program, manifest ? manifest->kernels : std::vector<KernelReport>()};
}

std::optional<verify::Candidate> translateInto(const fs::path &folder, const Program &original,
                                               const TranslateOptions &options, Diagnostics &diagnostics) {
  const Translation translation = translateProgram(original, options);
  diagnostics.append(translation.report.diagnostics);
  if (translation.report.verdict != Verdict::Translated || !writeTranslation(translation, folder, false, diagnostics))
    return std::nullopt;
  std::optional<verify::Candidate> candidate =
      readCandidate(folder, {.target = original.target, .linkFlags = original.linkFlags}, diagnostics);
  if (!candidate) return std::nullopt;
  return verify::Candidate{candidate->program, translation.report.kernels, /*isFresh=*/true};
}

nlohmann::json detailsOf(const verify::Outcome &outcome) {
  nlohmann::json differences = nlohmann::json::array();
  for (const verify::Difference &difference : outcome.differences)
    differences.push_back({{"kernel", difference.kernel},
                           {"launch", difference.launch},
                           {"buffer", difference.buffer},
                           {"index", difference.first.index},
                           {"byte", difference.first.byte},
                           {"expected", difference.first.expected},
                           {"actual", difference.first.actual},
                           {"count", difference.count}});
  return {{"built", outcome.translationBuilt}, {"compared_bytes", outcome.comparedBytes},
          {"worst_error", outcome.worstError}, {"tolerance", outcome.tolerance},
          {"differences", differences},        {"busy_us", busyTimes(outcome.report.kernels, outcome.launches)}};
}

void printSummary(const verify::Outcome &outcome) {
  const auto ran =
      llvm::make_filter_range(outcome.report.kernels, [](const KernelReport &kernel) { return kernel.run; });
  std::size_t width = std::string_view("kernel").size();
  for (const KernelReport &kernel : ran) width = std::max(width, kernel.name.size());
  const auto printRow = [&](const std::string &name, const auto &...cells) {
    std::cout << name << std::string(width - name.size(), ' ')
              << llvm::formatv("  {0,-8}  {1,8}  {2,5}  {3,14}\n", cells...).str();
  };
  if (!ran.empty()) printRow("kernel", "lowering", "launches", "cores", "estimated time");
  for (const KernelReport &kernel : ran)
    printRow(kernel.name, toString(kernel.lowering), kernel.run->launches, kernel.run->cores,
             llvm::formatv("{0:f1} us", kernel.run->estimatedMicroseconds).str());
  std::cout << toString(outcome.report.verdict);
  if (outcome.report.verdict == Verdict::Equivalent) {
    std::cout << ": " << outcome.comparedBytes << " bytes of results compared";
    if (outcome.worstError > 0)
      std::cout << llvm::formatv(", worst error {0:e1} against a tolerance of {1:e1}", outcome.worstError,
                                 outcome.tolerance)
                       .str();
  }
  std::cout << '\n';
}

int run(const VerifyOptions &options, const std::vector<std::string> &arguments) {
  Report refusal;
  const std::optional<Program> original = options.program.collect(refusal.diagnostics);
  if (original && std::ranges::count(original->sources, ".asc", &fs::path::extension) != 0)
    refusal.diagnostics.add("invalid-input", {}, "INPUT is the CUDA program; name a translation with --against");
  if (refusal.diagnostics.hasErrors()) return finishCommand(refusal, options.json);

  const ScratchFolder scratch; // Diagnostics quote the translation in it.
  removeOnInterrupt(scratch.path());
  const auto findCandidate = [&](Diagnostics &diagnostics) {
    return options.against.empty() ? translateInto(scratch / "ascend", *original, options.translate, diagnostics)
                                   : readCandidate(options.against, options.program.flags, diagnostics);
  };
  const verify::Outcome outcome =
      verify::verifyProgram({*original, respellCuda, findCandidate, arguments, options.limits.fromNow(),
                             options.tolerance, scratch.path(), options.environment});

  if (options.showOutput) std::cout << outcome.output << std::flush;
  const int exitCode = finishCommand(outcome.report, options.json, detailsOf(outcome));
  printSummary(outcome);
  return std::ranges::count(outcome.report.diagnostics.all(), "internal-error", &Diagnostic::id) != 0
             ? kExitInternalError
             : exitCode;
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<VerifyOptions>();
  addProgramOptions(app, options->program);
  addTranslateOptions(app, options->translate);
  addJsonOption(app, options->json);
  addLimitOptions(app, options->limits);
  addWorldOptions(app, options->program.flags, options->environment);
  app.add_option("--against", options->against, "Take the translation in this folder as it stands")->type_name("DIR");
  const auto factor = [](const std::string &text) {
    double value = 0;
    return !llvm::StringRef(text).getAsDouble(value) && value >= 0 && value <= 1 ? "" : "it must be from 0 to 1";
  };
  app.add_option("--rtol", options->tolerance.relative, "The error allowed, as a share of each value")->check(factor);
  app.add_option("--atol", options->tolerance.absolute, "And as a share of its array's root mean square")
      ->check(factor);
  app.add_flag("--show-output", options->showOutput, "Print what the translation printed");
  return [options](const std::vector<std::string> &arguments) { return run(*options, arguments); };
}

const bool kRegistered =
    registerCommand({"verify", "Run a CUDA program and its translation, and compare them", declareOptions});

} // namespace
} // namespace cu2asc::cli
