#include "tests/harness/Tool.h"

#include <gmock/gmock.h>
#include <regex>

namespace cu2asc::test {
namespace {

std::string program(const std::string &name) { return sourcePath("tests/cube/programs/" + name); }

/// The kernels that the report does, or does not, put on the Cube unit.
std::vector<std::string> kernelsWhereCubeIs(bool used, const Outcome &outcome) {
  EXPECT_EQ(outcome.exitCode, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.report.at("kernels"), testing::Not(testing::IsEmpty()));
  std::vector<std::string> names;
  for (const nlohmann::json &kernel : outcome.report.at("kernels"))
    if ((kernel.at("lowering") == "cube") == used) names.push_back(kernel.at("name"));
  return names;
}

TEST(Cube, TakesEverySpellingOfAProduct) {
  EXPECT_THAT(kernelsWhereCubeIs(false, runWithReport({"verify", program("spellings.cu")})), testing::IsEmpty());
}

TEST(Cube, LeavesWhatOnlyLooksLikeOne) {
  EXPECT_THAT(kernelsWhereCubeIs(true, runWithReport({"translate", program("near_misses.cu")})), testing::IsEmpty());
}

TEST(Cube, FallsBackForALaunchThatDoesNotFit) {
  const std::string source = program("unfit_launches.cu");
  EXPECT_THAT(kernelsWhereCubeIs(false, runWithReport({"translate", source})), testing::IsEmpty());
  EXPECT_THAT(kernelsWhereCubeIs(true, runWithReport({"verify", source})), testing::IsEmpty());
}

TEST(Cube, StaysOutOfTheScalarBaseline) {
  const Outcome outcome = runWithReport({"translate", program("spellings.cu"), "--lowering=scalar"});
  EXPECT_THAT(kernelsWhereCubeIs(true, outcome), testing::IsEmpty());
}

void expectPass(const std::string &name) {
  const Outcome outcome = runTool({"run", program(name), "-I", sourcePath("runtime/support")});
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("PASS"));
}

TEST(Cube, SupportHeadersMultiplyEveryLayoutAndSize) { expectPass("matmul.asc"); }

TEST(CubeSimulator, NamesEachMistakeAndItsLine) {
  expectPass("misuse.asc");
  const std::string text = readFile(program("misuse.asc")).value();
  const std::regex marker("// ([0-9]+): ([a-z-]+)");
  ASSERT_TRUE(std::regex_search(text, marker));
  for (std::sregex_iterator match(text.begin(), text.end(), marker); match != std::sregex_iterator(); ++match) {
    const Outcome outcome = runWithReport({"run", program("misuse.asc"), "-DFAULT=" + match->str(1)});
    EXPECT_EQ(outcome.linesOf(match->str(2)), markedLines(text, match->str())) << match->str() << '\n' << outcome.err;
  }
}

} // namespace
} // namespace cu2asc::test
