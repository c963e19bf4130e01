#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;

Outcome runSource(std::string_view text, std::vector<std::string> options = {}) {
  const ScratchFolder folder;
  options.insert(options.begin(), {"run", writeSource(folder, "main.cu", text)});
  return runWithReport(options);
}

TEST(Reference, BehavesAsAGpuWhereCppPromisesNothing) {
  const Outcome outcome = runTool({"run", sourcePath("tests/reference/programs/gpu_behaviour.cu")});
  EXPECT_EQ(outcome.out, "done\n") << outcome.err;
}

TEST(Reference, FollowsTheRuntimeApi) {
  const Outcome outcome = runTool({"run", sourcePath("tests/reference/programs/runtime_api.cu")});
  EXPECT_EQ(outcome.out, "done\n") << outcome.err;
}

TEST(Reference, NamesTheLineOfEachFault) {
  const std::string source = sourcePath("tests/reference/programs/faults.cu");
  const std::pair<std::string, const char *> cases[] = {
      {"pastTheEnd", "cuda-out-of-bounds"},     {"inLastBlock", "cuda-out-of-bounds"},
      {"beforeTheStart", "cuda-out-of-bounds"}, {"nullPointer", "cuda-out-of-bounds"},
      {"hostPointer", "cuda-out-of-bounds"},    {"localArray", "cuda-out-of-bounds"},
      {"sharedArray", "cuda-out-of-bounds"},    {"dynamicShared", "cuda-out-of-bounds"},
      {"freed", "cuda-use-after-free"},         {"readAfterWrite", "cuda-shared-race"},
      {"writeAfterRead", "cuda-shared-race"},   {"failedAssert", "cuda-assert"}};
  for (const auto &[kernel, id] : cases) {
    const Outcome outcome = runWithReport({"run", source, "--", kernel});
    EXPECT_EQ(outcome.exitCode, 1) << kernel;
    EXPECT_EQ(outcome.linesOf(id), markedLines(readFile(source).value_or(""), "// " + kernel + ':')) << outcome.err;
  }
  const Outcome clean = runTool({"run", source, "--", "clean"});
  EXPECT_EQ(clean.exitCode, 0) << clean.err;
}

TEST(Run, PassesArgumentsOutputAndExitCodeThrough) {
  const Outcome outcome = runSource(R"(
    __global__ void greet(int n) { printf("thread %d of %d\n", threadIdx.x, n); }
    int main(int argc, char **argv) { greet<<<1, 2>>>(argc); cudaDeviceSynchronize(); fputs(argv[1], stderr); return 42; })",
                                    {"--", "two words"});
  EXPECT_EQ(outcome.exitCode, 42);
  EXPECT_EQ(outcome.out, "thread 0 of 2\nthread 1 of 2\n");
  EXPECT_EQ(outcome.err, "two words");
  EXPECT_EQ(outcome.kernel("greet").at("launches"), 1);
}

TEST(Run, ReportsWhatStopsAProgram) {
  EXPECT_EQ(runSource("int main() { undeclared(); }").exitCode, 2);
  EXPECT_THAT(runSource("void missing(); int main() { missing(); }").err, HasSubstr("missing() [reference-link]"));
  EXPECT_THAT(runSource("int main() { abort(); }").err, HasSubstr("[program-crashed]"));
  EXPECT_THAT(runSource(R"(__global__ void k() { asm volatile("brkpt;"); } int main() { k<<<1, 1>>>(); })").err,
              HasSubstr("[reference-unsupported]"));
}

TEST(Run, StopsAtItsLimits) {
  const Outcome endless =
      runSource("__global__ void k() { for (;;) {} } int main() { k<<<1, 1>>>(); }", {"--time-limit=0.2"});
  EXPECT_EQ(endless.exitCode, 3);
  EXPECT_THAT(endless.err, HasSubstr("time limit"));
  const Outcome greedy =
      runSource("char *volatile kept; int main() { memset(kept = (char *)malloc(1 << 27), 1, 1 << 27); for (;;) {} }",
                {"--memory-limit=32", "--time-limit=60"});
  EXPECT_THAT(greedy.err, HasSubstr("memory limit"));
}

} // namespace
} // namespace cu2asc::test
