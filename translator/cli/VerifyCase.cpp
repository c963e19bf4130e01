#include "translator/cli/VerifyCase.h"

#include "translator/cases/Harness.h"
#include "translator/cases/Sweep.h"
#include "translator/frontend/Respell.h"

#include <llvm/ADT/STLExtras.h>

namespace cu2asc::cli {
namespace {

using cases::Sizes;

constexpr auto kNever = verify::Clock::time_point::max();
constexpr std::chrono::seconds kTimeForLargeSize(20);

bool hasFailed(const verify::Outcome &outcome) {
  return outcome.report.verdict == Verdict::Different || outcome.report.verdict == Verdict::Fault;
}

const Diagnostic *firstError(const verify::Outcome &outcome) {
  for (const Diagnostic &diagnostic : outcome.report.diagnostics.all())
    if (findDiagnosticKind(diagnostic.id)->severity == Severity::Error) return &diagnostic;
  return nullptr;
}

class CaseVerifier {
public:
  CaseVerifier(const cases::Case &given, const cases::Signature &signature, const verify::Builds &builds,
               const verify::Request &request)
      : given_(given), signature_(signature), builds_(builds), request_(request) {}

  CaseOutcome run(const cases::Call &first) {
    result_.outcome = verify(given_.sizes, first);
    result_.trials.emplace_back(given_.sizes, result_.outcome.report.verdict);
    if (!given_.sweeps || given_.sizes.empty() || given_.usesFiles() || !result_.outcome.translationBuilt)
      return std::move(result_);
    if (hasFailed(result_.outcome))
      shrinkFrom(given_.sizes);
    else if (result_.outcome.report.verdict == Verdict::Equivalent)
      sweep(first);
    return std::move(result_);
  }

private:
  verify::Outcome verify(const Sizes &sizes, const cases::Call &call,
                         verify::Clock::time_point deadline = kNever) const {
    verify::Request request = request_;
    if (deadline < request.limits.deadline.value_or(kNever)) request.limits.deadline = deadline;
    request.source = signature_.source;
    request.input = cases::encode(call);
    request.onStage = [&](std::string_view stage) {
      request_.onStage(std::string(stage) + ' ' + cases::describe(sizes));
    };
    std::size_t laterCopies = 0;
    for (const cases::Buffer &buffer : llvm::reverse(call.buffers)) {
      if (buffer.expected)
        request.expected.push_back({laterCopies, buffer.name, buffer.expectedFile, *buffer.expected});
      laterCopies += !buffer.isOnHost;
    }
    verify::Outcome outcome = verify::verifyProgram(builds_, request);
    judgeAsCall(outcome.report);
    return outcome;
  }

  /// A program may expect a failure, and may print what makes up for an uncompared buffer. A case does neither.
  void judgeAsCall(Report &report) const {
    const Diagnostics &found = report.diagnostics;
    if (given_.isEntry && found.has("host-access"))
      report.diagnostics.add("invalid-case", {},
                             "if the function takes that buffer in host memory, name it with --host");
    const bool hasFailedCall = found.has("both-failed") || found.has("launch-failed");
    if (report.verdict != Verdict::Equivalent || !(hasFailedCall || found.has("order-dependent"))) return;
    report.verdict = Verdict::Inconclusive;
    report.diagnostics.add("nothing-compared", {},
                           hasFailedCall ? "the call fails in the CUDA original too"
                                         : "a result depends on the order of threads");
  }

  /// Formulas that suit the sizes given may make no sense at others.
  verify::Outcome attempt(const Sizes &sizes, verify::Clock::time_point deadline = kNever) const try {
    return verify(sizes, cases::makeCall(given_, signature_, sizes), deadline);
  } catch (const cases::BadCase &problem) {
    verify::Outcome outcome{{Verdict::Inconclusive}};
    outcome.report.diagnostics.add("invalid-case", {}, problem.what());
    return outcome;
  }

  std::size_t bytesAt(const Sizes &sizes) const try {
    std::size_t bytes = 0;
    for (const cases::Buffer &buffer : cases::makeCall(given_, signature_, sizes).buffers) bytes += buffer.bytes.size();
    return bytes;
  } catch (const cases::BadCase &) {
    return 0;
  }

  void sweep(const cases::Call &first) {
    const auto [x, y, z] = first.block;
    // An entry chooses its own blocks, so the usual sizes stand in.
    const std::set<std::int64_t> blocks =
        given_.isEntry ? std::set<std::int64_t>{128, 256, 1024}
                       : std::set<std::int64_t>{static_cast<std::int64_t>(x), static_cast<std::int64_t>(y > 1 ? y : x)};
    std::vector<Sizes> all = cases::awkwardSizes(given_.sizes, blocks);
    const std::vector<Sizes> large =
        cases::largeSizes(given_.sizes, [&](const Sizes &sizes) { return bytesAt(sizes); });
    llvm::append_range(all, large);
    for (const Sizes &sizes : all) {
      // Work may grow much faster than memory, and nobody asked for this size.
      const bool isOptional = llvm::is_contained(large, sizes);
      verify::Outcome outcome = attempt(sizes, isOptional ? verify::Clock::now() + kTimeForLargeSize : kNever);
      result_.trials.emplace_back(sizes, outcome.report.verdict);
      if (hasFailed(outcome)) {
        result_.outcome = std::move(outcome);
        return shrinkFrom(sizes);
      }
      const Diagnostic *error = firstError(outcome);
      if (!error) {
        llvm::append_range(result_.sweptLaunches, outcome.launches);
        continue;
      }
      Report &report = result_.outcome.report;
      if ((error->id == "limit-reached" && !isOptional) || !outcome.differences.empty()) {
        report.diagnostics.add(error->id, {}, error->message + ", at " + cases::describe(sizes));
        report.verdict = Verdict::Inconclusive;
        return;
      }
      report.diagnostics.add("size-skipped", error->place,
                             cases::describe(sizes) + " shows nothing: " + error->message);
    }
  }

  void shrinkFrom(const Sizes &failing) {
    const Sizes smallest = cases::shrink(failing, [&](const Sizes &sizes) {
      verify::Outcome outcome = attempt(sizes);
      const bool fails = hasFailed(outcome);
      if (fails) result_.outcome = std::move(outcome);
      return fails;
    });
    result_.smallestFailing = smallest;
    std::string flags;
    for (const auto &[name, size] : smallest) flags += " --size " + name + '=' + std::to_string(size);
    result_.outcome.report.diagnostics.add(
        "smallest-case", {}, "the smallest failing case found is shown; repeat it with" + flags + " --no-sweep");
  }

  const cases::Case &given_;
  const cases::Signature &signature_;
  const verify::Builds &builds_;
  const verify::Request &request_;
  CaseOutcome result_;
};

} // namespace

CaseOutcome verifyCase(const cases::Case &given, Program program, const verify::Request &request,
                       Candidates &candidates) {
  CaseOutcome refusal;
  program.definitions.emplace_back(cases::kHiddenMain);
  const std::optional<cases::Signature> signature =
      cases::findSignature(given, program, refusal.outcome.report.diagnostics);
  if (!signature) return refusal;
  const cases::Call first = cases::makeCall(given, *signature, given.sizes);

  const ScratchFolder scratch;
  const std::filesystem::path harness = scratch / "case.cu";
  if (const std::error_code error = writeFile(harness, cases::harnessSource(given, *signature)))
    throw std::system_error(error);
  std::erase(program.sources, signature->source);
  program.sources.insert(program.sources.begin(), harness);
  const verify::Builds builds(program, respellCuda, [&](Diagnostics &diagnostics) {
    return candidates.ofHarness(program, signature->source, diagnostics);
  });
  CaseOutcome result = CaseVerifier(given, *signature, builds, request).run(first);
  result.outcome.report.diagnostics.append(refusal.outcome.report.diagnostics);
  return result;
}

} // namespace cu2asc::cli
