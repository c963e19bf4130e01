#include "translator/cli/VerifyCheck.h"

#include "translator/cli/Reports.h"
#include "translator/cli/StatusLine.h"
#include "translator/cli/VerifyCase.h"
#include "translator/frontend/Respell.h"
#include "translator/report/Print.h"

#include <iostream>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

nlohmann::json detailsOf(const CaseOutcome &result) {
  const verify::Outcome &outcome = result.outcome;
  nlohmann::json differences = nlohmann::json::array();
  for (const verify::Difference &difference : outcome.differences) {
    differences.push_back({{"kernel", difference.kernel},
                           {"launch", difference.launch},
                           {"buffer", difference.buffer},
                           {"index", difference.first.index},
                           {"byte", difference.first.byte},
                           {"expected", difference.first.expected},
                           {"actual", difference.first.actual},
                           {"count", difference.count},
                           {"map", difference.map}});
  }
  nlohmann::json details = {{"built", outcome.translationBuilt},
                            {"cached", outcome.originalWasCached},
                            {"compared_bytes", outcome.comparedBytes},
                            {"worst_error", outcome.worstError},
                            {"tolerance", outcome.tolerance},
                            {"differences", differences},
                            {"busy_us", busyTimes(outcome.report.kernels, outcome.launches)}};
  for (const auto &[sizes, verdict] : result.trials)
    details["trials"].push_back({{"sizes", sizes}, {"verdict", toString(verdict)}});
  if (result.smallestFailing) details["smallest_failing"] = *result.smallestFailing;
  return details;
}

void printSummary(const CaseOutcome &result) {
  const verify::Outcome &outcome = result.outcome;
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
  if (result.smallestFailing) std::cout << " at " << cases::describe(*result.smallestFailing);
  if (outcome.report.verdict == Verdict::Equivalent) {
    std::cout << ": " << outcome.comparedBytes << " bytes of results compared";
    if (outcome.worstError > 0)
      std::cout << llvm::formatv(", worst error {0:e1} against a tolerance of {1:e1}", outcome.worstError,
                                 outcome.tolerance)
                       .str();
    if (result.trials.size() > 1)
      std::cout << "; and at " << llvm::count(llvm::make_second_range(result.trials), Verdict::Equivalent) - 1 << " of "
                << result.trials.size() - 1 << " other sizes";
  }
  std::cout << std::endl;
}

/// A limit for a kernel that never ran must not pass, or a rename would switch it off.
void applyEstimateLimits(const VerifyOptions &options, Report &report) {
  if (report.verdict != Verdict::Equivalent) return;
  for (const auto &[name, most] : options.mostMicroseconds) {
    std::optional<double> estimate;
    SourcePlace place;
    const auto named = std::ranges::find(report.kernels, name, &KernelReport::name);
    if (named != report.kernels.end()) place = named->place;
    // A device function that was added by hand may do any translated kernel's work.
    const bool takesAdded = named != report.kernels.end() && !named->variants.empty();
    for (const KernelReport &kernel : report.kernels)
      if (kernel.run && (name.empty() || kernel.name == name || (takesAdded && kernel.variants.empty())))
        estimate = estimate.value_or(0) + kernel.run->estimatedMicroseconds;
    if (estimate && *estimate <= most) continue;
    if (estimate)
      report.diagnostics.add("too-slow", place,
                             llvm::formatv("the estimate for {0} is {1:f3} us, and the limit {2:f3} us",
                                           name.empty() ? "all kernels" : "'" + name + "'", *estimate, most));
    else
      report.diagnostics.add("usage", {}, "--max-us names '" + name + "', and no such kernel ran");
    if (report.verdict != Verdict::TooSlow) report.verdict = estimate ? Verdict::TooSlow : Verdict::Refused;
  }
}

/// Code that a person may have changed is shown right only where it ran.
void reportWhatDidNotRun(const VerifyOptions &options, const std::vector<OutputFile> &files, CaseOutcome &result) {
  Report &report = result.outcome.report;
  if (report.verdict != Verdict::Equivalent) return;
  std::set<std::string> started;
  for (const world::Launch &launch : llvm::concat<world::Launch>(result.outcome.launches, result.sweptLaunches))
    started.insert(launch.kernel);
  for (const KernelReport &kernel : report.kernels) {
    if ((options.against.empty() && !kernel.isHandWritten) || (options.testCase.isGiven() && !kernel.run)) continue;
    std::vector<std::string> idle;
    for (const KernelVariant &variant : kernel.variants) {
      const auto defines = [&](const OutputFile &file) {
        return llvm::StringRef(file.bytes).contains(variant.entry + '(');
      };
      if (!started.contains(variant.entry) && llvm::any_of(files, defines)) idle.push_back(variant.entry);
    }
    if (!idle.empty())
      report.diagnostics.add("not-run", kernel.place, "this check never started " + llvm::join(idle, " or "));
  }
}

CaseOutcome verifyEither(const VerifyOptions &options, verify::Request request, Candidates &candidates,
                         std::string &name) {
  CaseOutcome refusal;
  Diagnostics &problems = refusal.outcome.report.diagnostics;
  const std::optional<Program> original = options.program.collect(problems);
  if (original && std::ranges::count(original->sources, ".asc", &fs::path::extension) != 0)
    problems.add("invalid-input", {}, "INPUT is the CUDA program; name a translation with --against");
  if (options.testCase.isGiven() && !request.arguments.empty())
    problems.add("usage", {}, "a case has no program to take the arguments after --");
  if (!original || problems.hasErrors()) return refusal;

  if (!options.testCase.isGiven()) {
    request.source = original->sources.front();
    const verify::Builds builds(*original, respellCuda,
                                [&](Diagnostics &diagnostics) { return candidates.ofProgram(*original, diagnostics); });
    return {verify::verifyProgram(builds, request)};
  }
  try {
    const cases::Case given = options.testCase.read();
    name = given.function;
    return verifyCase(given, *original, request, candidates);
  } catch (const cases::BadCase &problem) {
    problems.add("invalid-case", {options.testCase.file.string()}, problem.what());
    return refusal;
  }
}

} // namespace

CheckResult runCheck(const std::string &name, const VerifyOptions &options, const std::vector<std::string> &arguments) {
  const verify::Clock::time_point start = verify::Clock::now();
  std::string ownName = nameOfInput(options.program.flags.sources);
  Candidates candidates(options);
  CaseOutcome result;
  {
    StatusLine status(name.empty() ? ownName : name);
    verify::Request request = options.request;
    request.arguments = arguments;
    request.limits = options.limits.fromNow();
    request.onStage = [&](std::string_view stage) { status.setStage(stage); };
    result = verifyEither(options, std::move(request), candidates, ownName);
  }
  Report &report = result.outcome.report;
  candidates.relocate(report);
  reportWhatDidNotRun(options, candidates.files(), result);
  applyEstimateLimits(options, report);

  if (options.showOutput) std::cout << result.outcome.output << std::flush;
  printDiagnostics(std::cerr, report.diagnostics);
  printSummary(result);
  return {name.empty() ? ownName : name, report, detailsOf(result), candidates.files(),
          std::chrono::duration<double>(verify::Clock::now() - start).count()};
}

} // namespace cu2asc::cli
