#include "runtime/verify/Verify.h"

#include "common/Files.h"
#include "runtime/verify/Cache.h"

#include <poll.h>
#include <unistd.h>

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string lastLineOf(const Recording &run) {
  const llvm::StringRef text = llvm::StringRef(run.errors.empty() ? run.output : run.errors).rtrim();
  return text.empty() ? "" : "; it last printed \"" + text.substr(text.rfind('\n') + 1).take_front(200).str() + '"';
}

bool readsStandardInput(const reference::Built &built) {
  return llvm::any_of(built.symbols, [](llvm::StringRef name) {
    return llvm::is_contained({"stdin", "_ZSt3cin", "scanf", "getchar", "read"}, name) || name.ends_with("_scanf");
  });
}

class Verifier {
public:
  Verifier(const Builds &builds, const Request &request) : builds_(builds), request_(request) {}

  Outcome run() {
    const std::optional<Candidate> &candidate = builds_.candidate(diagnostics());
    if (!candidate) return std::move(outcome_);
    outcome_.report.kernels = candidate->kernels;

    request_.onStage("building");
    const std::optional<reference::Built> &built = builds_.original(diagnostics());
    std::optional<Recording> original;
    if (built) {
      if (request_.input)
        keepInput(*request_.input);
      else if (readsStandardInput(*built) && !isatty(STDIN_FILENO) && !keepStandardInput())
        return std::move(outcome_);
      original = recordOriginal(*built);
    }
    Diagnostics ofCandidate;
    outcome_.translationBuilt = builds_.translation(ofCandidate);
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
  fs::path originalPath() const { return builds_.originalPath(); }
  fs::path translatedPath() const { return builds_.translatedPath(); }

  /// Every run reads the same input.
  void keepInput(std::string_view bytes) {
    input_ = scratch_ / "input";
    if (const std::error_code error = writeFile(input_, bytes)) throw std::system_error(error);
  }

  /// False if the time ran out first.
  bool keepStandardInput() {
    request_.onStage("reading standard input");
    std::string bytes;
    std::array<char, 1 << 16> chunk;
    while (Clock::now() < request_.limits.deadline.value_or(Clock::time_point::max())) {
      pollfd input{STDIN_FILENO, POLLIN};
      if (poll(&input, 1, /*timeout=*/200) <= 0) continue;
      const ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
      if (count <= 0) {
        keepInput(bytes);
        return true;
      }
      bytes.append(chunk.data(), count);
    }
    outcome_.report.verdict = Verdict::Inconclusive;
    diagnostics().add("limit-reached", {},
                      "standard input did not end in time; if the program needs none, add </dev/null");
    return false;
  }

  Process processFor(const fs::path &executable) const {
    Process process{.executable = executable,
                    .arguments = {"./" + request_.source.stem().string()},
                    .environment = request_.environment,
                    .input = input_,
                    .limits = request_.limits};
    llvm::append_range(process.arguments, request_.arguments);
    return process;
  }

  world::Settings completed(world::Settings settings) const {
    settings.store = scratch_ / "store";
    settings.racyAllocations = racyAllocations_;
    settings.maxLaunches = request_.maxLaunches;
    settings.home = fs::absolute(request_.source).parent_path();
    return settings;
  }

  fs::path nextFolder() { return scratch_ / ("run" + std::to_string(++runs_)); }

  Recording record(const fs::path &executable, const world::Settings &settings,
                   std::optional<Clock::duration> allowance = {}) {
    Process process = processFor(executable);
    if (allowance)
      process.limits.deadline =
          std::min(Clock::now() + *allowance, process.limits.deadline.value_or(Clock::time_point::max()));
    return recordEverything(process, nextFolder(), completed(settings));
  }

  Recording recordOriginal(const reference::Built &built) {
    request_.onStage("running the CUDA program");
    if (request_.cache.empty()) return record(originalPath(), {});
    const std::string obstacle = builds_.linksLibraries() ? "it links a host library" : whyNotCacheable(built);
    if (!obstacle.empty()) {
      diagnostics().add("not-cached", {}, "the CUDA program's run is not cached: " + obstacle);
      return record(originalPath(), {});
    }
    const CachedRun cached(request_.cache, processFor(originalPath()), completed({}));
    if (std::optional<Recording> earlier = cached.restore(nextFolder())) {
      outcome_.originalWasCached = true;
      return std::move(*earlier);
    }
    Recording run = record(originalPath(), {.recordFileReads = true});
    if (const std::string problem = run.finished() ? cached.keep(run) : ""; !problem.empty())
      diagnostics().add("not-cached", {}, "the CUDA program's run is not cached: " + problem);
    return run;
  }

  void rejectBuild(const Candidate &candidate, const Diagnostics &errors) {
    if (errors.has("device-language"))
      outcome_.report.verdict = Verdict::Fault;
    else if (candidate.isFresh && llvm::none_of(candidate.kernels, std::mem_fn(&KernelReport::isHandWritten)))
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
    request_.onStage("looking for the cause of a difference");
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

  /// Says what went uncompared. False if the two sides cannot have skipped the same work.
  bool acceptSkips(const Recording &original, const Recording &translated) {
    std::map<std::string, std::size_t> skipped;
    for (const world::SkippedLaunch &launch : original.journal.skippedLaunches) ++skipped[launch.kernel];
    for (const auto &[name, count] : skipped) {
      const auto kernel = std::ranges::find(outcome_.report.kernels, name, &KernelReport::name);
      const std::size_t ran = std::ranges::count(original.journal.launches, name, &world::Launch::kernel);
      diagnostics().add("launches-skipped", kernel == outcome_.report.kernels.end() ? SourcePlace() : kernel->place,
                        llvm::formatv("{0} of the {1} launches of '{2}' were skipped on both sides, and not compared",
                                      count, count + ran, name));
    }
    if (skipped.empty() || (launchesCorrespond(original, translated) &&
                            translated.journal.skippedLaunches.size() == original.journal.skippedLaunches.size()))
      return true;
    diagnostics().add("nothing-compared", {},
                      "--max-launches needs a translation that launches once for each launch of the original");
    return false;
  }

  void reportUnknownBuffers(const Recording &original) {
    std::set<std::string_view> known(kFloatTypeNames.begin(), kFloatTypeNames.end());
    for (const world::Observation &observation : original.journal.observations)
      for (const world::View &view : observation.views) known.insert(view.name);
    for (const Factors *factors : {&request_.tolerance.relative, &request_.tolerance.absolute})
      for (const std::string &name : llvm::make_first_range(factors->given))
        if (!name.empty() && !known.contains(name))
          diagnostics().add("unused-tolerance", {}, "no floating type or compared buffer is named '" + name + "'");
  }

  void runAndCompare(const Recording &original) {
    reportUnknownBuffers(original);
    request_.onStage("running the translation");
    Recording translated = record(translatedPath(), {.plan = original.settings.journal});
    if (findOriginalRaces(translated)) translated = record(translatedPath(), {.plan = original.settings.journal});
    if (!acceptTranslated(translated) || !acceptSkips(original, translated)) return;
    const Comparison whole = compare(original, translated, {});
    if (whole.agreement() < Agreement::Unstable || !launchesCorrespond(original, translated) || !replay(whole))
      reportComparison(whole, original, translated, outcome_);
    compareWithExpected(request_.expected, original, translated, request_.tolerance, outcome_);
  }

  /// Where the original races, another result may be one that it can give too.
  void excuseRaces() {
    Verdict &verdict = outcome_.report.verdict;
    if (verdict == Verdict::Different && !racyAllocations_.empty()) verdict = Verdict::Inconclusive;
  }

  const Builds &builds_;
  const Request &request_;
  const ScratchFolder scratch_;
  Outcome outcome_;
  fs::path input_ = "/dev/null";
  std::vector<std::uint32_t> racyAllocations_;
  unsigned runs_ = 0;
};

} // namespace

Outcome verifyProgram(const Builds &builds, const Request &request) { return Verifier(builds, request).run(); }

} // namespace cu2asc::verify
