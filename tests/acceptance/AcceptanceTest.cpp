/// Every program in tests/programs ends as the README there says.
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>
#include <set>

namespace cu2asc::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> programsIn(std::initializer_list<const char *> folders) {
  std::set<std::string> programs;
  for (const char *folder : folders)
    for (const fs::directory_entry &entry : fs::directory_iterator(sourcePath("tests/programs") / folder))
      programs.insert(fs::path(folder) / entry.path().filename());
  return {programs.begin(), programs.end()};
}

std::string nameOf(const testing::TestParamInfo<std::string> &info) {
  std::string name = fs::path(info.param).replace_extension();
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

class Program : public testing::TestWithParam<std::string> {
protected:
  static std::string path() { return sourcePath("tests/programs") / GetParam(); }
  static std::vector<unsigned> marked(std::string_view marker) {
    return markedLines(readFile(path()).value_or(""), marker);
  }

  static std::vector<unsigned> errorLines(const Outcome &outcome) {
    std::vector<unsigned> lines;
    for (const nlohmann::json &diagnostic : outcome.report.at("diagnostics"))
      if (diagnostic.at("severity") == "error") lines.push_back(diagnostic.at("line"));
    return lines;
  }

  static Outcome expectEquivalent(const std::string &lowering) {
    Outcome outcome = runWithReport({"verify", path(), "--lowering=" + lowering, "--show-output"});
    EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
    EXPECT_EQ(outcome.exitCode, 0);
    EXPECT_THAT(outcome.out, testing::HasSubstr("PASS"));
    return outcome;
  }
};

class Kernels : public Program {};
class HostCode : public Program {};
class Unsupported : public Program {};
class Buggy : public Program {};

TEST_P(Kernels, AreEquivalentUnderBothLowerings) {
  const Outcome automatic = expectEquivalent("auto");
  // Where nothing but scalar code was generated, the other lowering is the same program.
  const auto hasOnlyScalar = [](const nlohmann::json &kernel) {
    return std::ranges::all_of(kernel.at("variants"),
                               [](const nlohmann::json &variant) { return variant.at("lowering") == "scalar"; });
  };
  if (HasFailure() || std::ranges::all_of(automatic.report.at("kernels"), hasOnlyScalar)) return;
  const Outcome scalar = expectEquivalent("scalar");
  for (const nlohmann::json &kernel : scalar.report.at("kernels")) EXPECT_EQ(kernel.at("lowering"), "scalar");
}

TEST_P(HostCode, IsEquivalent) { expectEquivalent("auto"); }

TEST_P(Unsupported, IsRefusedAtItsLine) {
  const Outcome outcome = runWithReport({"verify", path()});
  EXPECT_EQ(outcome.exitCode, 2) << outcome.err;
  EXPECT_EQ(outcome.verdict(), "refused");
  EXPECT_THAT(errorLines(outcome), testing::IsSupersetOf(marked("// refuse"))) << outcome.err;
}

TEST_P(Buggy, IsInconclusiveAtItsLine) {
  const Outcome outcome = runWithReport({"verify", path()});
  EXPECT_EQ(outcome.exitCode, 3) << outcome.err;
  EXPECT_EQ(outcome.verdict(), "inconclusive");
  EXPECT_THAT(errorLines(outcome), testing::ElementsAre(testing::AnyOfArray(marked("// fault")))) << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(Acceptance, Kernels,
                         testing::ValuesIn(programsIn({"map", "block", "irregular", "matmul", "semantics"})), nameOf);
INSTANTIATE_TEST_SUITE_P(Acceptance, HostCode, testing::ValuesIn(programsIn({"host", "spelling"})), nameOf);
INSTANTIATE_TEST_SUITE_P(Acceptance, Unsupported, testing::ValuesIn(programsIn({"refuse"})), nameOf);
INSTANTIATE_TEST_SUITE_P(Acceptance, Buggy, testing::ValuesIn(programsIn({"buggy"})), nameOf);

} // namespace
} // namespace cu2asc::test
