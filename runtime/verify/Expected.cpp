#include "runtime/verify/Expected.h"

#include "common/Files.h"

namespace cu2asc::verify {
namespace {

const world::Observation *findCopy(const Recording &run, std::size_t laterCopies) {
  for (const world::Observation &observation : llvm::reverse(run.journal.observations))
    if (observation.occasion == world::Occasion::Copy && laterCopies-- == 0) return &observation;
  return nullptr;
}

} // namespace

void compareWithExpected(const std::vector<ExpectedCopy> &expected, const Recording &original,
                         const Recording &translated, const Tolerance &tolerance, Outcome &outcome) {
  const auto stored = [&](const std::string &name) {
    return readFile(std::filesystem::path(original.settings.store) / name).value_or("");
  };
  Report &report = outcome.report;
  for (const ExpectedCopy &copy : expected) {
    const world::Observation *shape = findCopy(original, copy.laterCopies);
    const world::Observation *result = findCopy(translated, copy.laterCopies);
    const std::string cuda = shape ? stored(shape->contents) : "", actual = result ? stored(result->contents) : "";
    const std::string tags = !shape || shape->tags.size() == 1 ? "" : stored(shape->tags);
    if (cuda.size() != copy.bytes.size() || actual.size() != cuda.size() ||
        (shape->tags.size() != 1 && tags.size() != cuda.size())) {
      report.diagnostics.add("nothing-compared", {copy.file}, "'" + copy.buffer + "' never came back to the host");
      if (report.verdict == Verdict::Equivalent) report.verdict = Verdict::Inconclusive;
      continue;
    }
    const auto findDifference = [&](std::string_view bytes) -> std::optional<ArrayComparison> {
      for (ArrayComparison &array :
           compareValues(*shape, tags.empty() ? shape->tags : tags, {copy.bytes, bytes}, tolerance))
        if (array.agreement > Agreement::Close) return std::move(array);
      return std::nullopt;
    };
    const std::optional<ArrayComparison> array = findDifference(actual);
    if (!array) continue;
    report.diagnostics.add(
        "unexpected-result", {copy.file},
        llvm::formatv("'{0}' differs in {1} of {2} values; the first is at index {3}, where this file has {4} and the "
                      "translation {5}. The CUDA reference {6}",
                      copy.buffer, array->mismatches, array->values, array->first.index, array->first.expected,
                      array->first.actual, findDifference(cuda) ? "differs from the file too" : "matches the file"));
    outcome.differences.push_back({"", 0, copy.buffer, array->first, array->mismatches, array->values, array->map});
    report.verdict = Verdict::Different;
  }
}

} // namespace cu2asc::verify
