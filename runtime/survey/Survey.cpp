#include "runtime/survey/Survey.h"

#include "common/Files.h"
#include "runtime/verify/Process.h"

#include <llvm/Support/SHA256.h>

namespace cu2asc::survey {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int kExitInternalError = 70;

/// `verify` keeps to its limit while programs run. This is for a build that overruns it.
constexpr auto kGrace = 120s;

std::vector<std::string> commandFor(const Subject &subject, const Settings &settings, const fs::path &report) {
  std::vector<std::string> command = {"cu2asc",         "verify",
                                      "--json",         report,
                                      "--time-limit",   std::to_string(settings.seconds),
                                      "--memory-limit", std::to_string(settings.mebibytes)};
  for (const std::vector<std::string> *words : {&subject.sources, &settings.options, &subject.options})
    llvm::append_range(command, *words);
  command.emplace_back("--");
  llvm::append_range(command, subject.arguments);
  return command;
}

void readReport(const nlohmann::json &report, Result &result) {
  result.outcome = report.at("verdict");
  result.built = report.value("built", false);
  std::set<std::string> seen;
  for (const nlohmann::json &diagnostic : report.at("diagnostics")) {
    if (!seen.insert(diagnostic.at("id")).second) continue;
    if (diagnostic.at("severity") == "error") result.blockers.push_back(diagnostic);
    if (diagnostic.at("severity") == "warning") result.caveats.push_back(diagnostic.at("id"));
  }
  if (seen.contains("limit-reached")) result.outcome = "too-large";
  for (const nlohmann::json &kernel : report.at("kernels"))
    if (kernel.contains("launches")) ++result.lowerings[kernel.at("lowering")];
}

} // namespace

std::string fingerprintOf(const Subject &subject, const Settings &settings) {
  static const std::set<fs::path> kCode = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inl"};
  std::set<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry &entry :
       fs::recursive_directory_iterator(subject.folder, fs::directory_options::skip_permission_denied, ignored))
    if (kCode.contains(entry.path().extension())) files.insert(entry);
  llvm::SHA256 hash;
  hash.update(llvm::join(commandFor(subject, settings, {}), "\n"));
  for (const fs::path &file : files) hash.update(readFile(file).value_or(""));
  return llvm::toHex(hash.final(), /*LowerCase=*/true).substr(0, 16);
}

Result verifySubject(const Subject &subject, const Settings &settings) {
  const ScratchFolder scratch;
  const verify::Clock::time_point start = verify::Clock::now();
  verify::Process process{.executable = settings.tool,
                          .arguments = commandFor(subject, settings, scratch / "report.json"),
                          .environment = {"TMPDIR=" + scratch.path().string()}, // What it leaves if stopped goes too.
                          .folder = subject.folder,
                          .input = "/dev/null",
                          .output = "/dev/null",
                          .errors = scratch / "errors"};
  if (settings.seconds > 0)
    process.limits.deadline = start + std::chrono::seconds(std::llround(settings.seconds)) + kGrace;
  const verify::Ending ending = verify::runProcess(process);

  Result result{.name = subject.name, .fingerprint = fingerprintOf(subject, settings)};
  result.seconds = std::chrono::duration<double>(verify::Clock::now() - start).count();
  const bool crashed = ending.kind == verify::Ending::Signalled || ending.code == kExitInternalError;
  if (const auto report = nlohmann::json::parse(readFile(scratch / "report.json").value_or(""), nullptr, false);
      report.is_object()) {
    readReport(report, result);
  } else {
    const std::string errors = readFile(process.errors).value_or("");
    const char *id = ending.hitLimit() ? "limit-reached" : "usage";
    result.outcome = ending.hitLimit() ? "too-large" : "refused";
    result.blockers.push_back({crashed ? "internal-error" : id, "",
                               "verify " + ending.describe() + ": " + errors.substr(0, errors.find('\n'))});
  }
  if (crashed) result.outcome = "crashed";
  return result;
}

std::vector<RankedBlocker> rankBlockers(const std::vector<Result> &results) {
  std::map<std::string, RankedBlocker> byId;
  for (const Result &result : results)
    for (const Blocker &blocker : result.blockers)
      byId.try_emplace(blocker.id, RankedBlocker{blocker.id, {}, blocker})
          .first->second.programs.push_back(result.name);
  std::vector<RankedBlocker> ranked;
  llvm::append_range(ranked, llvm::make_second_range(byId));
  std::ranges::sort(ranked, [](const RankedBlocker &a, const RankedBlocker &b) {
    return a.programs.size() != b.programs.size() ? a.programs.size() > b.programs.size() : a.id < b.id;
  });
  return ranked;
}

} // namespace cu2asc::survey
