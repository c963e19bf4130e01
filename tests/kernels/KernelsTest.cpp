// Whole programs, translated and compared with the original. Each also checks itself against host code.
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;

std::filesystem::path programPath(const std::string &name) {
  return sourcePath("tests/kernels/programs/" + name + ".cu");
}

class Kernels : public testing::TestWithParam<std::tuple<const char *, const char *>> {};

TEST_P(Kernels, AreEquivalentAndRemarkOnWhatIsSlow) {
  const auto [name, lowering] = GetParam();
  const Outcome outcome = runWithReport({"verify", programPath(name), std::string("--lowering=") + lowering});
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err << outcome.out;
  const std::string source = readFile(programPath(name)).value();
  EXPECT_EQ(outcome.linesOf("workspace-spill"), markedLines(source, "// spills"));
  EXPECT_THAT(outcome.linesOf("one-core"), IsSupersetOf(markedLines(source, "// one core")));
  EXPECT_THAT(outcome.linesOf("emulated-double"), IsSupersetOf(markedLines(source, "// emulated")));
}

INSTANTIATE_TEST_SUITE_P(
    , Kernels,
    testing::Combine(testing::Values("atomics", "barriers", "language", "memory", "numbers", "warps"),
                     testing::Values("scalar", "auto")),
    [](const auto &info) { return std::string(std::get<0>(info.param)) + "_" + std::get<1>(info.param); });

TEST(Shrunk, KernelsAreEquivalentOnTheVectorUnit) {
  const Outcome outcome = runWithReport({"verify", programPath("shrunk")});
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err << outcome.out;
  for (const nlohmann::json &kernel : outcome.report.at("kernels"))
    EXPECT_EQ(kernel.at("lowering"), "vector") << kernel;
}

TEST(Refusals, OneRunNamesEveryPlace) {
  const Outcome outcome = runWithReport({"translate", programPath("refused")});
  ASSERT_EQ(outcome.exitCode, 2) << outcome.err;
  const std::string source = readFile(programPath("refused")).value();
  for (const std::string id :
       {"device-construct", "device-function", "device-heap", "device-recursion", "function-pointer", "inline-ptx"}) {
    ASSERT_FALSE(markedLines(source, "// " + id).empty()) << id;
    EXPECT_THAT(outcome.linesOf(id), testing::UnorderedElementsAreArray(markedLines(source, "// " + id))) << id;
  }
}

TEST(Refusals, KernelThatInlinesWithoutEndIsRefused) {
  const ScratchFolder folder;
  const Outcome outcome = runWithReport({"translate", writeSource(folder, "large.cu", R"(
template <int N> __device__ int twice(int x) { return twice<N - 1>(twice<N - 1>(x)); }
template <> __device__ int twice<0>(int x) { return x * x; }
__global__ void large(int *p) { *p = twice<40>(*p); }
int main() { large<<<1, 1>>>(nullptr); }
)")});
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_EQ(outcome.linesOf("kernel-too-large"), std::vector{4U}) << outcome.err;
}

/// Translates the source, and runs the translation on the simulator.
Outcome runTranslated(std::string_view source, std::vector<std::string> options = {}) {
  const ScratchFolder folder;
  const std::string output = (folder.path() / "ascend").string();
  options.insert(options.begin(), {"translate", writeSource(folder, "main.cu", source), "-o", output});
  const Outcome translated = runTool(options);
  return translated.exitCode == 0 ? runTool({"run", output}) : translated;
}

TEST(Failures, FailedAssertEndsItsThreadAndIsReported) {
  const Outcome outcome = runTranslated(R"(#include <cassert>
__global__ void guarded(int *p, int n) {
  assert(threadIdx.x < n);
  p[threadIdx.x * 100000] = 1;
}
int main() {
  int *p;
  cudaMalloc(&p, 4);
  guarded<<<1, 2>>>(p, 1);
  printf("%s\n", cudaDeviceSynchronize() == cudaErrorAssert ? "asserted" : "passed");
})");
  EXPECT_EQ(outcome.out, "asserted\n");
  EXPECT_THAT(outcome.err, HasSubstr("main.cu:3: Assertion `threadIdx.x < n` failed."));
}

TEST(Failures, ThreadsThatCannotMeetStopTheKernel) {
  const Outcome outcome = runTranslated(R"(__global__ void specialised(int *p, int n) {
  __shared__ int slot;
  if (threadIdx.x < 32) {
    for (int k = 0; k < n; ++k) { slot = k; __syncthreads(); __syncthreads(); }
  } else {
    for (int k = 0; k < n; ++k) { __syncthreads(); p[k] = slot; __syncthreads(); }
  }
}
int main() {
  int *p;
  cudaMalloc(&p, 8);
  specialised<<<1, 33>>>(p, 2);
  return cudaDeviceSynchronize() != cudaSuccess;
})");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.err, HasSubstr("main.cu:3: threads wait for each other in different arms"));
}

TEST(Doubles, DemotionComputesInFloatAndKeepsTheLayout) {
  constexpr std::string_view kSource = R"(__global__ void third(double *p, double by) { p[1] = sqrt(p[0]) / by; }
int main() {
  double host[2] = {4, 0}, *p;
  cudaMalloc(&p, sizeof host);
  cudaMemcpy(p, host, sizeof host, cudaMemcpyHostToDevice);
  third<<<1, 1>>>(p, 3);
  cudaMemcpy(host, p, sizeof host, cudaMemcpyDeviceToHost);
  printf("%a\n", host[1]);
})";
  EXPECT_EQ(runTranslated(kSource).out, "0x1.5555555555555p-1\n");
  EXPECT_EQ(runTranslated(kSource, {"--fp64=demote"}).out, "0x1.555556p-1\n");
}

} // namespace
} // namespace cu2asc::test
