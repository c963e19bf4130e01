#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char *kNeedsAnArgument = R"(
__global__ void fill(int *p) { p[threadIdx.x] = VALUE; }
int main(int argc, char **argv) {
  int *p;
  cudaMallocManaged(&p, 64 * sizeof(int));
  if (argc > 1) fill<<<1, atoi(argv[1])>>>(p);
  cudaDeviceSynchronize();
})";

class Survey : public testing::Test {
protected:
  Outcome survey(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"survey", folder_ / "programs", "--json", folder_ / "report.json"});
    Outcome outcome = runTool(options);
    outcome.report = nlohmann::json::parse(readFile(folder_ / "report.json").value_or("{}"));
    return outcome;
  }

  ScratchFolder folder_;
};

TEST_F(Survey, RanksBlockersAndResumes) {
  writeSource(folder_, "programs/good/main.cu", kNeedsAnArgument);
  writeSource(folder_, "programs/group/broken one/main.cu", "int main() { return }");
  writeSource(folder_, "programs/group/broken two/main.cu", "int main() { undeclared; }");
  const Outcome first = survey({"-DVALUE=1"});
  EXPECT_EQ(first.exitCode, 2) << first.err;
  EXPECT_EQ(first.report.at("outcomes"), nlohmann::json({{"inconclusive", 1}, {"refused", 2}}));
  EXPECT_EQ(first.report.at("blockers").at(0).at("id"), "invalid-source");
  EXPECT_EQ(first.report.at("blockers").at(0).at("programs").size(), 2U);
  EXPECT_THAT(first.out, HasSubstr("3 programs, of which 1 translate and build"));

  writeSource(folder_, "programs/group/broken two/main.cu", "int main() { another; }");
  EXPECT_EQ(first.err, "") << "progress is for terminals";
  const Outcome second = survey({"-DVALUE=1", "--progress"});
  EXPECT_THAT(second.err, testing::AllOf(HasSubstr("[3/3] group/broken two"), Not(HasSubstr("good"))));
  EXPECT_EQ(second.report.at("programs").size(), 3U);
}

TEST_F(Survey, FollowsAPlanInShards) {
  writeSource(folder_, "programs/fill/main.cu", kNeedsAnArgument);
  const std::string plan = writeSource(folder_, "plan.json", R"({"version": 1, "options": ["-DVALUE=3"], "programs": [
    {"folder": "fill", "name": "idle"}, {"folder": "fill", "name": "busy", "arguments": ["64"]}]})");
  const Outcome outcome = survey({"--plan", plan, "--shard", "2/2"});
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  ASSERT_EQ(outcome.report.at("programs").size(), 1U);
  EXPECT_EQ(outcome.report.at("programs").at(0).at("name"), "busy");
}

TEST_F(Survey, CountsAProgramThatIsTooLargeApart) {
  writeSource(folder_, "programs/endless.cu", "__global__ void k() {} int main() { for (volatile int i;;) i = 0; }");
  const Outcome outcome = survey({"--time-limit=0.1"});
  EXPECT_EQ(outcome.exitCode, 3);
  EXPECT_EQ(outcome.report.at("outcomes"), nlohmann::json({{"too-large", 1}})) << outcome.err;
}

TEST_F(Survey, RefusesABadPlanOrShard) {
  writeSource(folder_, "programs/fill/main.cu", kNeedsAnArgument);
  const Outcome misspelt = survey(
      {"--plan", writeSource(folder_, "plan.json", R"({"version": 1, "programs": [{"folder": "fill", "args": []}]})")});
  EXPECT_EQ(misspelt.exitCode, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("unknown field 'args' [invalid-plan]"));
  EXPECT_EQ(survey({"--shard", "3/2"}).exitCode, 2);
  EXPECT_EQ(survey({"--shard", "1/0"}).exitCode, 2);
}

} // namespace
} // namespace cu2asc::test
