#include "runtime/verify/Verify.h"

#include "common/Files.h"
#include "runtime/simulator/driver/Driver.h"

#include <future>
#include <iostream>
#include <unistd.h>

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

bool hasDiagnostic(const Diagnostics &diagnostics, std::string_view id) {
  return std::ranges::count(diagnostics.all(), id, &Diagnostic::id) != 0;
}

std::string lastLineOf(const Recording &run) {
  const llvm::StringRef text = llvm::StringRef(run.errors.empty() ? run.output : run.errors).rtrim();
  return text.empty() ? "" : "; it last printed \"" + text.substr(text.rfind('\n') + 1).take_front(200).str() + '"';
}

class Verifier {
public:
  explicit Verifier(const Request &request) : request_(request) {}

  Outcome run() {
    Diagnostics ofOriginal;
    auto originalBuild = std::async(std::launch::async, [&] {
      return reference::build(request_.original, request_.respell, originalPath(), ofOriginal);
    });
    const std::optional<Candidate> candidate = request_.findCandidate(diagnostics());
    if (!candidate) return std::move(outcome_);
    outcome_.report.kernels = candidate->kernels;

    Diagnostics ofCandidate;
    auto candidateBuild = std::async(
        std::launch::async, [&] { return buildForSimulator(candidate->program, translatedPath(), ofCandidate); });
    const std::optional<reference::Built> built = originalBuild.get();
    diagnostics().append(ofOriginal);
    std::optional<Recording> original;
    if (built) {
      if (built->readsStandardInput) keepStandardInput();
      original = record(originalPath(), {});
    }
    outcome_.translationBuilt = candidateBuild.get();
    if (!built) return std::move(outcome_);

    diagnostics().append(ofCandidate);
    if (!outcome_.translationBuilt)
      rejectBuild(*candidate, ofCandidate);
    else if (acceptOriginal(*original) && !dependsOnUnsetMemory(*original))
      runAndCompare(*original);
    excuseRaces();
    return std::move(outcome_);
  }

private:
  Diagnostics &diagnostics() { return outcome_.report.diagnostics; }
  fs::path originalPath() const { return request_.scratch / "original"; }
  fs::path translatedPath() const { return request_.scratch / "translated"; }

  /// Every run reads the same input.
  void keepStandardInput() {
    if (isatty(STDIN_FILENO)) return;
    input_ = request_.scratch / "input";
    if (const std::error_code error = writeFile(input_, std::string(std::istreambuf_iterator<char>(std::cin), {})))
      throw std::system_error(error);
  }

  Recording record(const fs::path &executable, world::Settings settings,
                   std::optional<Clock::duration> allowance = {}) {
    const fs::path &source = request_.original.sources.front();
    Process process{.executable = executable,
                    .arguments = {"./" + source.stem().string()},
                    .environment = request_.environment,
                    .input = input_,
                    .limits = request_.limits};
    llvm::append_range(process.arguments, request_.arguments);
    if (allowance)
      process.limits.deadline =
          std::min(Clock::now() + *allowance, process.limits.deadline.value_or(Clock::time_point::max()));
    settings.store = request_.scratch / "store";
    settings.racyAllocations = racyAllocations_;
    settings.home = fs::absolute(source).parent_path();
    return recordEverything(process, request_.scratch / ("run" + std::to_string(++runs_)), std::move(settings));
  }

  void rejectBuild(const Candidate &candidate, const Diagnostics &errors) {
    if (hasDiagnostic(errors, "device-language"))
      outcome_.report.verdict = Verdict::Fault;
    else if (candidate.isFresh)
      diagnostics().add("internal-error", {}, "the translation does not build");
  }

  bool reportLimit(const Recording &run, const std::string &who) {
    if (run.ending.hitLimit())
      diagnostics().add(
          "limit-reached", {},
          llvm::formatv("{0} {1} after {2} launches", who, run.ending.describe(), run.journal.launches.size()));
    return run.ending.hitLimit();
  }

  bool acceptOriginal(const Recording &run) {
    outcome_.report.verdict = Verdict::Inconclusive;
    if (reportLimit(run, "the CUDA program")) return false;
    if (run.journal.fault)
      diagnostics().add(toDiagnostic(*run.journal.fault));
    else if (run.ending.kind == Ending::Signalled)
      diagnostics().add("original-crashed", {}, "the CUDA program " + run.ending.describe() + lastLineOf(run));
    else if (run.journal.launches.empty())
      diagnostics().add("no-launch", {},
                        "the CUDA program launched no kernel and " + run.ending.describe() + lastLineOf(run));
    return run.finished() && !run.journal.launches.empty();
  }

  /// Both sides start shared memory as zeros, which a GPU does not promise.
  bool dependsOnUnsetMemory(const Recording &original) {
    if (original.journal.suspicions.empty()) return false;
    const Recording spoilt = record(originalPath(), {.spoilSharedMemory = true}, 5s + 10 * original.duration);
    if (spoilt.ending.hitLimit() ||
        (spoilt.finished() && compareRuns(original, spoilt, {}, request_.tolerance).agreement() <= Agreement::Close))
      return false;
    diagnostics().add(toDiagnostic(original.journal.suspicions.front().fault));
    return true;
  }

  /// A race in the translation is no fault of its own where the original has one too. True if that may be so.
  bool findOriginalRaces(const Recording &translated) {
    const std::optional<world::Fault> &fault = translated.journal.fault;
    if (!fault || (fault->id != "core-race" && fault->id != "pipe-race")) return false;
    const Recording watched = record(originalPath(), {.findGlobalRaces = true});
    for (const world::Suspicion &suspicion : watched.journal.suspicions) {
      if (suspicion.allocation == world::kNoAllocation) continue;
      racyAllocations_.push_back(suspicion.allocation);
      diagnostics().add(toDiagnostic(suspicion.fault));
    }
    return !racyAllocations_.empty();
  }

  bool acceptTranslated(const Recording &run) {
    outcome_.launches = run.journal.launches;
    outcome_.output = run.output;
    addLaunches(outcome_.report.kernels, run.journal.launches);
    if (run.finished()) return true;
    if (reportLimit(run, "the translation")) return false;
    outcome_.report.verdict = Verdict::Fault;
    if (run.journal.fault)
      diagnostics().add(toDiagnostic(*run.journal.fault));
    else
      diagnostics().add("program-crashed", {}, "the translation " + run.ending.describe() + lastLineOf(run));
    return false;
  }

  /// Runs the original under another schedule and other roundings. It may then fail or never end, and shows nothing.
  Reruns rerun(const Recording &original, const world::Settings &base) {
    const auto attempt = [&](bool reversed, world::Rounding rounding) -> std::optional<Recording> {
      world::Settings settings = base;
      settings.reverseThreads = reversed;
      settings.rounding = rounding;
      Recording run = record(originalPath(), settings, 5s + 10 * original.duration);
      return run.finished() ? std::optional(std::move(run)) : std::nullopt;
    };
    return {attempt(true, world::Rounding::Nearest),
            {attempt(false, world::Rounding::Up), attempt(false, world::Rounding::Down)}};
  }

  /// Reruns are made only if something needs explaining.
  Comparison compare(const Recording &original, const Recording &translated, const world::Settings &rerunSettings) {
    Comparison plain = compareRuns(original, translated, {}, request_.tolerance);
    if (plain.agreement() <= Agreement::Close) return plain;
    return compareRuns(original, translated, rerun(original, rerunSettings), request_.tolerance);
  }

  bool launchesCorrespond(const Recording &original, const Recording &translated) const {
    return std::ranges::equal(original.journal.launches, translated.journal.launches,
                              [&](const world::Launch &cuda, const world::Launch &ascend) {
                                const KernelReport *kernel = kernelOfEntry(outcome_.report.kernels, ascend.kernel);
                                return !kernel || kernel->variants.empty() || kernel->name == cuda.kernel;
                              });
  }

  /// Starts each launch of the translation from the original's state. That finds the first wrong launch, or shows that
  /// none is wrong and rounding has only grown. False if it settles nothing.
  bool replay(const Comparison &whole) {
    const Recording original = record(originalPath(), {.recordEachLaunch = true});
    if (!original.finished() || original.journal.has(world::Notice::StoreFull)) return false;
    const world::Settings replaying{.plan = original.settings.journal, .replay = true};
    const Recording translated = record(translatedPath(), replaying);
    if (!translated.finished()) return false;
    Comparison stepwise = compare(original, translated, replaying);

    const auto wrong = std::ranges::find(stepwise.memory, Agreement::Different,
                                         [](const MemoryFinding &finding) { return finding.array.agreement; });
    if (wrong != stepwise.memory.end()) {
      const std::uint64_t launches = wrong->observation->launches;
      std::erase_if(stepwise.memory,
                    [&](const MemoryFinding &finding) { return finding.observation->launches != launches; });
      stepwise.texts = whole.texts;
      stepwise.exitCodesDiffer = false;
    } else if (whole.outcomeDiffers() || stepwise.agreement() == Agreement::Different) {
      return false;
    } else if (stepwise.agreement() == Agreement::Identical) {
      return false; // No launch rounded otherwise, so the cause lies elsewhere.
    } else if (stepwise.agreement() < Agreement::Unstable) {
      diagnostics().add(
          "rounding-drift", {},
          "the results drift apart, but each launch matches when it starts from the CUDA program's state");
    }
    reportComparison(stepwise, original, translated, outcome_);
    return true;
  }

  void runAndCompare(const Recording &original) {
    Recording translated = record(translatedPath(), {.plan = original.settings.journal});
    if (findOriginalRaces(translated)) translated = record(translatedPath(), {.plan = original.settings.journal});
    if (!acceptTranslated(translated)) return;
    const Comparison whole = compare(original, translated, {});
    if (whole.agreement() >= Agreement::Unstable && launchesCorrespond(original, translated) && replay(whole)) return;
    reportComparison(whole, original, translated, outcome_);
  }

  /// Where the original races, another result may be one that it can give too.
  void excuseRaces() {
    Verdict &verdict = outcome_.report.verdict;
    if (verdict == Verdict::Different && !racyAllocations_.empty()) verdict = Verdict::Inconclusive;
  }

  const Request &request_;
  Outcome outcome_;
  fs::path input_ = "/dev/null";
  std::vector<std::uint32_t> racyAllocations_;
  unsigned runs_ = 0;
};

} // namespace

Outcome verifyProgram(const Request &request) { return Verifier(request).run(); }

} // namespace cu2asc::verify
