// Each program in programs/ checks itself on the CUDA reference, and has to do the same once translated.
#include "tests/host/Project.h"

#include <regex>

namespace cu2asc::test {
namespace {

std::vector<std::string> programNames() {
  std::set<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(sourcePath("tests/host/programs")))
    names.insert(entry.path().stem());
  return {names.begin(), names.end()};
}

class HostProgram : public Project, public testing::WithParamInterface<std::string> {};

TEST_P(HostProgram, IsEquivalentAndKeepsNoCudaName) {
  const std::string source = sourcePath("tests/host/programs/" + GetParam() + ".cu");
  const Outcome translation = runTool({"translate", source, "-o", out});
  ASSERT_EQ(translation.exitCode, 0) << translation.err;
  EXPECT_FALSE(std::regex_search(output(GetParam() + ".asc"), std::regex("\\bcu(da)?[A-Z]|__device__|__host__")));
  const Outcome outcome = runWithReport({"verify", source, "--against", out, "--show-output"});
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("PASS"));
}

INSTANTIATE_TEST_SUITE_P(Host, HostProgram, testing::ValuesIn(programNames()),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace cu2asc::test
