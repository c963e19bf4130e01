#include "tests/differential/generator/Trial.h"

#include "tests/harness/Tool.h"

#include <regex>

namespace cu2asc::differential {
namespace {

/// Starting the tool costs as much as several kernels do, so the shrinker tries this many cuts in one program.
constexpr size_t kCutsAtOnce = 8;

std::string kindOf(const test::Outcome &outcome) {
  std::string kind = "exit " + std::to_string(outcome.exitCode);
  if (!outcome.report.is_object()) return kind;
  for (const nlohmann::json &diagnostic : outcome.report.value("diagnostics", nlohmann::json::array())) {
    if (diagnostic.value("severity", "") == "error") return kind + " " + diagnostic.value("id", "");
  }
  return kind;
}

/// The first kernel that the tool names after its first error.
std::optional<size_t> namedKernel(const std::string &output) {
  const size_t error = output.find("error");
  std::smatch match;
  const std::string rest = error == std::string::npos ? "" : output.substr(error);
  if (!std::regex_search(rest, match, std::regex("kernel([0-9]+)k"))) return std::nullopt;
  return std::stoul(match[1]);
}

} // namespace

void skipOptimization() { setenv("CU2ASC_UNOPTIMIZED", "1", 1); }

std::optional<Failure> verify(std::span<const Kernel> kernels, const std::string &lowering, Rungs *rungs,
                              const std::string &target) {
  const ScratchFolder folder;
  const std::string source = test::writeSource(folder, "generated.cu", programOf(kernels));
  const test::Outcome outcome = test::runWithReport({"verify", source, "--lowering=" + lowering, "--target=" + target});
  if (outcome.exitCode == 0) {
    for (const nlohmann::json &kernel : outcome.report.at("kernels")) {
      if (rungs != nullptr) ++(*rungs)[kernel.at("lowering")];
    }
    return std::nullopt;
  }
  const Failure failure{0, kindOf(outcome), outcome.err + outcome.out};
  if (kernels.size() == 1) return failure;
  if (const std::optional<size_t> named = namedKernel(failure.output); named && *named < kernels.size())
    return Failure{*named, failure.kind, failure.output};

  const size_t half = kernels.size() / 2;
  if (std::optional<Failure> early = verify(kernels.first(half), lowering, nullptr, target)) return early;
  std::optional<Failure> late = verify(kernels.subspan(half), lowering, nullptr, target);
  if (!late) return Failure{0, failure.kind + " only with other kernels", failure.output};
  late->index += half;
  return late;
}

Kernel shrink(Kernel kernel, const std::string &kind, const Trial &trial) {
  for (std::vector<Cut> cuts = possibleCuts(kernel.code); !cuts.empty();) {
    std::vector<Kernel> candidates(std::min(cuts.size(), kCutsAtOnce), kernel);
    for (size_t k = 0; k < candidates.size(); ++k) nodeAt(candidates[k].code, cuts[k].path) = cuts[k].replacement;
    const std::optional<Failure> failure = trial(candidates);
    if (failure && failure->kind != kind) {
      cuts.erase(cuts.begin() + static_cast<std::ptrdiff_t>(failure->index));
      continue;
    }
    const size_t passed = failure ? failure->index : candidates.size();
    for (const Cut &cut : std::span(cuts).first(passed))
      nodeAt(kernel.code, cut.path).needed |= cut.replacement.parts.empty();
    if (failure) {
      nodeAt(kernel.code, cuts[passed].path) = cuts[passed].replacement;
      cuts = possibleCuts(kernel.code);
    } else {
      cuts.erase(cuts.begin(), cuts.begin() + static_cast<std::ptrdiff_t>(passed));
    }
  }
  return kernel;
}

} // namespace cu2asc::differential
