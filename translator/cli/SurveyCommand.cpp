#include "common/Files.h"
#include "runtime/survey/Survey.h"
#include "runtime/verify/Workspace.h"
#include "translator/cli/Running.h"
#include "translator/cli/StatusLine.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/ThreadPool.h>
#include <unistd.h>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;
using survey::Result;
using survey::Subject;

constexpr double kDefaultSeconds = 120;

struct SurveyOptions {
  fs::path root, plan, json;
  LimitOptions limits{kDefaultSeconds, defaultMemoryLimit()};
  std::vector<fs::path> includeFolders;
  std::vector<std::string> definitions, only, again;
  std::string target = "a2";
  std::string lowering = "auto";
  std::pair<unsigned, unsigned> shard{1, 1};
  unsigned jobs = 1;
  bool showsProgress = isTerminal(STDERR_FILENO);
};

survey::Settings settingsOf(const SurveyOptions &options) {
  survey::Settings settings{fs::read_symlink("/proc/self/exe"),
                            {"--target=" + options.target, "--lowering=" + options.lowering},
                            options.limits.seconds,
                            options.limits.mebibytes};
  for (const fs::path &folder : options.includeFolders)
    settings.options.push_back("-I" + fs::absolute(folder).string());
  for (const std::string &definition : options.definitions) settings.options.push_back("-D" + definition);
  return settings;
}

std::vector<Subject> chooseSubjects(const SurveyOptions &options, Diagnostics &diagnostics) {
  const auto [shard, shards] = options.shard;
  if (shard < 1 || shard > shards) diagnostics.add("usage", {}, "--shard I/N needs an I from 1 to N");
  const std::vector<Subject> all =
      options.plan.empty() ? survey::discoverSubjects(options.root)
                           : survey::readPlan(options.plan, options.root, diagnostics).value_or(std::vector<Subject>());
  if (all.empty() && !diagnostics.hasErrors())
    diagnostics.add("invalid-input", {options.root.string()}, "this folder holds no CUDA program");
  for (const std::string &name : options.only)
    if (std::ranges::count(all, name, &Subject::name) == 0)
      diagnostics.add("usage", {}, "no program is named '" + name + "'");
  std::vector<Subject> chosen;
  for (std::size_t i = shard - 1; i < all.size() && !diagnostics.hasErrors(); i += shards) chosen.push_back(all[i]);
  return chosen;
}

/// What an earlier run left in the report. Anything unreadable is simply verified again.
std::vector<Result> earlierResults(const fs::path &json) try {
  return nlohmann::json::parse(readFile(json).value_or("")).at("programs");
} catch (const nlohmann::json::exception &) {
  return {};
}

class Progress {
public:
  Progress(fs::path json, std::size_t total, bool isShown) : json_(std::move(json)), total_(total), isShown_(isShown) {}

  void keep(Result result) { results_.push_back(std::move(result)); }

  void add(Result result) {
    const std::scoped_lock lock(mutex_);
    if (isShown_)
      std::cerr << llvm::formatv("[{0}/{1}] {2}: {3}{4} ({5:f1} s)\n", results_.size() + 1, total_, result.name,
                                 result.outcome, result.blockers.empty() ? "" : " [" + result.blockers.front().id + "]",
                                 result.seconds)
                       .str();
    keep(std::move(result));
    save();
  }

  /// Replaces the report in one step, so that an interruption loses nothing.
  std::error_code save() {
    std::ranges::sort(results_, {}, &Result::name);
    if (json_.empty()) return {};
    nlohmann::json report = toJson(Report{verdict()});
    report.update({{"complete", results_.size() == total_},
                   {"outcomes", outcomes()},
                   {"blockers", survey::rankBlockers(results_)},
                   {"programs", results_}});
    std::error_code error;
    if (fs::exists(json_, error) && !fs::is_regular_file(fs::symlink_status(json_, error)))
      return writeFile(json_, jsonText(report));
    const fs::path partial = json_.string() + ".partial";
    if (!(error = writeFile(partial, jsonText(report)))) fs::rename(partial, json_, error);
    return error;
  }

  /// The worst among the programs.
  Verdict verdict() const {
    const std::map<std::string, std::size_t> counts = outcomes();
    if (counts.contains("different")) return Verdict::Different;
    if (counts.contains("fault") || counts.contains("crashed")) return Verdict::Fault;
    if (counts.contains("too-slow")) return Verdict::TooSlow;
    if (counts.contains("refused")) return Verdict::Refused;
    return counts.size() > counts.count("equivalent") || results_.size() != total_ ? Verdict::Inconclusive
                                                                                   : Verdict::Equivalent;
  }

  void printSummary() const {
    std::cout << results_.size() << " programs, of which " << std::ranges::count(results_, true, &Result::built)
              << " translate and build\n";
    for (const auto &[outcome, count] : outcomes()) std::cout << llvm::formatv("{0,5}  {1}\n", count, outcome).str();
    const std::vector<survey::RankedBlocker> blockers = survey::rankBlockers(results_);
    if (!blockers.empty()) std::cout << "\nBlockers, by the number of programs that meet them\n";
    for (const survey::RankedBlocker &blocker : blockers) {
      std::string example = blocker.programs.front() + ": " + blocker.example.message;
      std::ranges::replace_if(example, [](unsigned char c) { return c < ' '; }, '?');
      std::cout << llvm::formatv("{0,5}  {1}, as in {2}\n", blocker.programs.size(), blocker.id, example).str();
    }
  }

private:
  std::map<std::string, std::size_t> outcomes() const {
    std::map<std::string, std::size_t> counts;
    for (const Result &result : results_) ++counts[result.outcome];
    return counts;
  }

  fs::path json_;
  std::size_t total_;
  bool isShown_;
  std::vector<Result> results_;
  std::mutex mutex_;
};

int run(const SurveyOptions &options, const std::vector<std::string> &arguments) {
  Report refusal;
  if (!arguments.empty()) refusal.diagnostics.add("usage", {}, "each program's arguments go in a --plan file");
  const std::vector<Subject> subjects = chooseSubjects(options, refusal.diagnostics);
  // No report is written, since it would replace the one that a later run resumes from.
  if (refusal.diagnostics.hasErrors()) return finishCommand(refusal, {});

  const survey::Settings settings = settingsOf(options);
  const std::vector<Result> earlier = earlierResults(options.json);
  Progress progress(options.json, subjects.size(), options.showsProgress);
  std::vector<const Subject *> pending;
  for (const Subject &subject : subjects) {
    const auto known = std::ranges::find(earlier, subject.name, &Result::name);
    const bool isCurrent = known != earlier.end() && known->fingerprint == survey::fingerprintOf(subject, settings);
    const bool isDue =
        !isCurrent || llvm::is_contained(options.again, known->outcome) || llvm::is_contained(options.again, "all");
    if (options.only.empty() ? isDue : llvm::is_contained(options.only, subject.name))
      pending.push_back(&subject);
    else if (known != earlier.end())
      progress.keep(*known);
  }
  if (const std::error_code error = progress.save()) {
    refusal.diagnostics.add("unwritable-output", {options.json.string()},
                            "cannot write the report: " + error.message());
    return finishCommand(refusal, {});
  }

  const verify::Workspace workspace;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options.jobs));
  for (const Subject *subject : pending)
    pool.async([&, subject] { progress.add(survey::verifySubject(*subject, settings)); });
  pool.wait();
  progress.printSummary();
  return exitCode(progress.verdict());
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<SurveyOptions>();
  app.add_option("DIR", options->root, "A folder of programs")
      ->required()
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("");
  app.add_option("--plan", options->plan, "List the programs, with their sources and arguments")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  app.add_option("-I", options->includeFolders, "Search this folder for headers")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_option("-D", options->definitions, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
  app.add_option("--target", options->target, "The Ascend generation; a2 covers A3")
      ->check(CLI::IsMember({"a2", "950"}));
  app.add_option("--lowering", options->lowering, "scalar is the baseline for speed")
      ->check(CLI::IsMember({"auto", "scalar", "simt"}));
  addJsonOption(app, options->json);
  addLimitOptions(app, options->limits);
  app.add_option("--shard", options->shard, "Take every Nth program, beginning with the Ith")
      ->delimiter('/')
      ->type_name("I/N");
  app.add_option("-j,--jobs", options->jobs, "Verify this many programs at a time")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_flag("--progress", options->showsProgress, "Print a line for each program, even in a pipe");
  app.add_option("--only", options->only, "Verify just these programs")
      ->delimiter(',')
      ->type_name("NAME,...")
      ->allow_extra_args(false);
  app.add_option("--again", options->again, "Do not resume from earlier results with these outcomes")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(
          {"all", "crashed", "different", "equivalent", "fault", "inconclusive", "refused", "too-large"}));
  return [options](const std::vector<std::string> &arguments) { return run(*options, arguments); };
}

const bool kRegistered =
    registerCommand({"survey", "Verify a folder of programs, and rank what blocks them", declareOptions});

} // namespace
} // namespace cu2asc::cli
