#include "runtime/verify/Findings.h"

namespace cu2asc::verify {
namespace {

/// One mistake usually spoils every later result.
constexpr std::size_t kMostDifferences = 5;

std::string bufferName(const world::Observation &observation, const std::string &name) {
  if (!name.empty()) return name;
  return observation.allocation == world::kNoAllocation ? "a device variable"
                                                        : "allocation " + std::to_string(observation.allocation + 1);
}

std::string counted(std::size_t count, const std::string &noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

class Reporter {
public:
  Reporter(const Recording &original, Outcome &outcome) : original_(original), outcome_(outcome) {}

  void add(const MemoryFinding &finding) {
    const ArrayComparison &array = finding.array;
    const std::uint64_t launch = finding.observation->writer;
    const Difference difference{launch == 0 ? "" : original_.journal.launches.at(launch - 1).kernel,
                                launch,
                                bufferName(*finding.observation, array.name),
                                array.first,
                                array.mismatches,
                                array.values,
                                array.map};
    outcome_.worstError = std::max(
        outcome_.worstError,
        array.agreement <= Agreement::Widened || array.agreement >= Agreement::Unstable ? array.worstError : 0);
    outcome_.tolerance = std::max(outcome_.tolerance, array.tolerance);
    if (array.agreement <= Agreement::Close ||
        !said_.emplace(array.agreement, difference.kernel + ' ' + difference.buffer).second)
      return;

    std::string subject = "'" + difference.buffer + "'";
    if (launch != 0) subject += llvm::formatv(" after launch {0}, of kernel '{1}',", launch, difference.kernel);
    const std::string detail = llvm::formatv(
        "{0} differs in {1} of {2}; the first is at index {3}{4}, where CUDA gives {5} and the translation {6}",
        subject, array.mismatches, counted(array.values, "value"), array.first.index,
        array.first.byte == 0 ? "" : ", byte " + std::to_string(array.first.byte), array.first.expected,
        array.first.actual);
    const auto kernel = std::ranges::find(outcome_.report.kernels, difference.kernel, &KernelReport::name);
    const SourcePlace place = kernel == outcome_.report.kernels.end() ? SourcePlace() : kernel->place;
    if (array.agreement == Agreement::Widened)
      say("tolerance-widened", place,
          llvm::formatv("{0} has a worst error of {1:e1}, within a tolerance of {2:e1}", subject, array.worstError,
                        array.tolerance));
    else
      add(array.agreement, place, subject, detail, difference, "different-result");
  }

  void add(const TextFinding &finding) {
    const TextComparison &text = finding.text;
    const std::string unit = text.isBinary ? "byte" : "line";
    const std::string detail = llvm::formatv(
        "{0} differs in {1}; the first is {2} {3}, where CUDA gives {4} and the translation {5}", finding.name,
        counted(text.mismatches, unit), unit, text.first.index, text.first.expected, text.first.actual);
    if (text.agreement == Agreement::Widened)
      say("tolerance-widened", {}, detail);
    else
      add(text.agreement, {}, finding.name, detail, {"", 0, finding.name, text.first, text.mismatches},
          "different-output");
  }

  void say(const char *id, SourcePlace place, std::string message) {
    outcome_.report.diagnostics.add(id, std::move(place), std::move(message));
  }

private:
  void add(Agreement agreement, const SourcePlace &place, const std::string &subject, const std::string &detail,
           const Difference &difference, const char *differentId) {
    if (agreement == Agreement::Permuted)
      say("order-ignored", place, subject + " holds the same elements in another order");
    if (agreement == Agreement::Unordered)
      say("order-dependent", place, subject + " depends on the order of threads, and was not compared");
    if (agreement < Agreement::Unstable || outcome_.differences.size() >= kMostDifferences) return;
    say(agreement == Agreement::Unstable ? "unstable-result" : differentId, place, detail);
    outcome_.differences.push_back(difference);
  }

  const Recording &original_;
  Outcome &outcome_;
  std::set<std::pair<Agreement, std::string>> said_;
};

} // namespace

void reportComparison(const Comparison &comparison, const Recording &original, const Recording &translated,
                      Outcome &outcome) {
  Reporter reporter(original, outcome);
  for (const MemoryFinding &finding : comparison.memory) reporter.add(finding);
  for (const TextFinding &finding : comparison.texts) reporter.add(finding);
  if (comparison.exitCodesDiffer)
    reporter.say("different-output", {},
                 "the CUDA program " + original.ending.describe() + " and the translation " +
                     translated.ending.describe());
  else if (original.ending.code != 0)
    reporter.say("both-failed", {}, "both programs " + original.ending.describe());
  if (original.journal.has(world::Notice::WroteHostMemory))
    reporter.say("compared-by-output", {},
                 "kernels write a managed variable or registered host memory, whose bytes were not compared");
  if (original.journal.has(world::Notice::LaunchFailed))
    reporter.say("launch-failed", {}, "a launch of the CUDA program has a shape that CUDA rejects, and did not run");
  std::size_t uncompared = 0;
  for (const MemoryFinding &finding : comparison.memory)
    if (finding.array.agreement == Agreement::Unordered)
      uncompared += finding.observation->bytes * finding.observation->rows;
  outcome.comparedBytes = comparison.resultBytes - std::min(uncompared, comparison.resultBytes);

  Verdict &verdict = outcome.report.verdict;
  verdict = comparison.agreement() == Agreement::Different ? Verdict::Different : Verdict::Inconclusive;
  if (comparison.agreement() >= Agreement::Unstable) return;
  const bool reliesOnOutput = llvm::any_of(
      comparison.memory, [](const MemoryFinding &finding) { return finding.array.agreement == Agreement::Unordered; });
  const bool printsResults = original.journal.has(world::Notice::DevicePrinted) ||
                             (original.journal.has(world::Notice::WroteHostMemory) && !original.output.empty());
  if (comparison.lacksContents) {
    reporter.say("limit-reached", {}, "the programs made more results than can be recorded, and not all are identical");
  } else if (!comparison.unpaired.empty()) {
    const world::Observation &missed = *comparison.unpaired.front();
    reporter.say("nothing-compared", {},
                 llvm::formatv("the translation never showed the host '{0}' as launch {1} left it",
                               bufferName(missed, missed.views.empty() ? "" : missed.views.front().name),
                               missed.writer));
  } else if (comparison.resultBytes == 0 && !printsResults) {
    reporter.say("nothing-compared", {}, "no kernel made a result that the host could see");
  } else if (reliesOnOutput && original.output.empty() && original.errors.empty()) {
    reporter.say("nothing-compared", {},
                 "results depend on the order of threads, and the program prints nothing about them");
  } else {
    verdict = Verdict::Equivalent;
  }
}

} // namespace cu2asc::verify
