// CUDA programs translated for the Ascend 950, run, and held to the lowering that they should get.
#include "tests/differential/generator/Trial.h"
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;

Outcome expectEquivalent(const std::string &program, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"verify", sourcePath("tests/" + program), "--target=950"});
  Outcome outcome = runWithReport(options);
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err << outcome.out;
  return outcome;
}

struct Expected {
  const char *program;
  const char *kernel;
  const char *lowering;
  int leastCores;
};

std::ostream &operator<<(std::ostream &stream, const Expected &expected) { return stream << expected.program; }

using Ascend950Choice = testing::TestWithParam<Expected>;

TEST_P(Ascend950Choice, IsEquivalentOnTheFasterUnit) {
  const Outcome outcome = expectEquivalent("programs/" + std::string(GetParam().program) + ".cu");
  const nlohmann::json &kernel = outcome.kernel(GetParam().kernel);
  EXPECT_EQ(kernel.at("lowering"), GetParam().lowering);
  EXPECT_GE(kernel.at("cores"), GetParam().leastCores);
  EXPECT_THAT(outcome.linesOf("one-core"), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, Ascend950Choice,
                         testing::Values(Expected{"map/gelu_elu", "activate", "vector", 32},
                                         Expected{"block/softmax_rows", "softmax", "vector", 32},
                                         Expected{"block/fir_halo", "fir", "simt", 64},
                                         Expected{"irregular/hash_set_cas", "insert_keys", "simt", 32},
                                         Expected{"irregular/collatz_compact", "findLong", "simt", 64},
                                         Expected{"irregular/spmv_csr_double", "spmv_csr", "simt", 32},
                                         Expected{"semantics/jumps_and_wide_grid", "score", "simt", 32}),
                         [](const auto &info) { return info.param.kernel; });

using Ascend950Threads = testing::TestWithParam<std::string>;

TEST_P(Ascend950Threads, KeepCudasMeaning) {
  const Outcome outcome = expectEquivalent(GetParam() + ".cu", {"--lowering=simt"});
  for (const nlohmann::json &kernel : outcome.report.at("kernels"))
    EXPECT_EQ(kernel.at("lowering"), kernel.at("name") == "whole_grid" ? "scalar" : "simt") << kernel;
}

INSTANTIATE_TEST_SUITE_P(, Ascend950Threads,
                         testing::Values("ascend950/programs/threads", "kernels/programs/atomics",
                                         "kernels/programs/barriers", "kernels/programs/numbers",
                                         "kernels/programs/warps"),
                         [](const auto &info) { return std::filesystem::path(info.param).filename().string(); });

TEST(Ascend950, StagesTilesForThreads) {
  const Outcome outcome = expectEquivalent("ascend950/programs/staged.cu");
  for (const nlohmann::json &kernel : outcome.report.at("kernels")) {
    EXPECT_EQ(kernel.at("lowering"), "simt") << kernel;
    EXPECT_THAT(kernel.at("variants").at(0).at("entry").get<std::string>(), testing::EndsWith("_staged"));
    EXPECT_GT(kernel.at("ub_bytes"), 1024) << "no tiles were used in " << kernel;
  }
}

TEST(Ascend950, FloorModBeatsThreadsOnGlobalMemory) {
  const auto workOf = [](const std::string &lowering) {
    const Outcome outcome =
        expectEquivalent("ascend950/programs/floor_mod.cu", {"--lowering=" + lowering, "--", "2048"});
    const nlohmann::json &kernel = outcome.kernel("floor_mod");
    return kernel.at("estimated_us").get<double>() - kernel.at("launch_us").get<double>();
  };
  EXPECT_GE(workOf("simt") / workOf("auto"), 1.4);
}

TEST(Ascend950, CubeSupportMultipliesEveryLayoutAndSize) {
  const Outcome outcome = runTool(
      {"run", sourcePath("tests/cube/programs/matmul.asc"), "-I", sourcePath("runtime/support"), "--target=950"});
  EXPECT_THAT(outcome.out, testing::StartsWith("PASS")) << outcome.err;
  EXPECT_EQ(expectEquivalent("programs/matmul/hgemm_tiled.cu").kernel("tiledGemm").at("lowering"), "cube");
}

TEST(Ascend950, ManagedMemoryLivesOnTheHostWithAWarning) {
  const Outcome outcome = expectEquivalent("ascend950/programs/managed.cu");
  EXPECT_THAT(outcome.linesOf("substitute"),
              testing::UnorderedElementsAreArray(
                  markedLines(*readFile(sourcePath("tests/ascend950/programs/managed.cu")), "// warns")));
}

TEST(Ascend950, OutputBuildsWithCudasArithmeticAndReportsAFailedAssert) {
  const ScratchFolder folder;
  const Outcome translated = runTool({"translate", "--target=950", "--lowering=simt", "-o", folder / "out",
                                      writeSource(folder, "main.cu", R"(#include <cassert>
__global__ void guarded(int n) {
  assert(threadIdx.x < n);
  __syncthreads();
}
int main() {
  guarded<<<1, 2>>>(1);
  printf("%s\n", cudaDeviceSynchronize() == cudaErrorAssert ? "asserted" : "passed");
})")});
  ASSERT_EQ(translated.exitCode, 0) << translated.err;
  EXPECT_THAT(*readFile(folder / "out/CMakeLists.txt"),
              testing::AllOf(HasSubstr("CMAKE_ASC_ARCHITECTURES dav-3510"), HasSubstr("ASC>:--cce-ftz=false>"),
                             HasSubstr("cc --npu-arch=dav-3510 --cce-ftz=false")));
  const Outcome outcome = runTool({"run", folder / "out"});
  EXPECT_EQ(outcome.out, "asserted\n");
  EXPECT_THAT(outcome.err, HasSubstr("main.cu:3: Assertion `threadIdx.x < n` failed."));
}

/// Translates one of our programs for threads, and runs only the translation.
std::pair<Outcome, std::string> runOnThreads(const std::string &name) {
  const ScratchFolder folder;
  const Outcome translated = runWithReport({"translate", "--target=950", "--lowering=simt", "-o", folder / "out",
                                            sourcePath("tests/ascend950/programs/" + name + ".cu")});
  const Outcome ran = runTool({"run", folder / "out"});
  EXPECT_EQ(ran.out, "PASS\n") << translated.err << ran.err;
  return {translated, readFile(folder / "out/ascend950/programs" / (name + ".asc")).value_or("")};
}

TEST(Ascend950, HalfSumsUseTheHardwaresAtomic) {
  EXPECT_THAT(runOnThreads("half_sums").second,
              testing::AllOf(HasSubstr("AddAtomically("), testing::Not(HasSubstr("asc_atomic_cas"))));
}

TEST(Ascend950, CommonFunctionsAreQuickAndWithinCudasBounds) {
  EXPECT_THAT(runOnThreads("quick_math").second,
              testing::AllOf(HasSubstr("quick::Pow("), testing::Not(HasSubstr("cu2asc/simt/math.h"))));
}

TEST(Ascend950, ABroadcastThatLacksItsSecondBarrierGetsOne) {
  EXPECT_THAT(runOnThreads("broadcasts").first.linesOf("added-barrier"),
              testing::UnorderedElementsAreArray(
                  markedLines(*readFile(sourcePath("tests/ascend950/programs/broadcasts.cu")), "// races")));
}

TEST(Ascend950, WarnsOfAHandWrittenGridBarrier) {
  const ScratchFolder folder;
  const Outcome outcome = runWithReport({"translate", "--target=950", writeSource(folder, "main.cu", R"(
__global__ void meet(unsigned *arrived) {
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x) continue;
})")});
  EXPECT_THAT(outcome.linesOf("waits-for-blocks"), testing::ElementsAre(4));
}

TEST(Ascend950, ShortRowsWithARaggedEndGoToThreads) {
  const ScratchFolder folder;
  const Outcome outcome = runWithReport({"verify", "--target=950", writeSource(folder, "main.cu", R"(
__global__ void bias(float *values, const float *terms, int columns, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += terms[i % columns] + 1;
}
int main() {
  float *values;
  cudaMalloc(&values, 40000);
  cudaMemset(values, 0, 40000);
  bias<<<36, 256>>>(values, values + 9216, 3, 9001);
})")});
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(outcome.kernel("bias").at("lowering"), "simt");
}

TEST(Ascend950, ThreadsAreRefusedForA2) {
  const Outcome outcome = runTool({"translate", sourcePath("tests/programs/map/saxpy.cu"), "--lowering=simt"});
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.err, HasSubstr("needs a target with threads"));
}

TEST(Ascend950, RandomKernelsMatchCuda) {
  constexpr int kKernels = 30;
  differential::skipOptimization();
  std::vector<differential::Kernel> kernels;
  constexpr int kFirstSeed = 101; // Seed 115 passes one buffer twice, to a variant whose test has alternatives.
  for (int seed = kFirstSeed; seed < kFirstSeed + kKernels; ++seed)
    kernels.push_back(differential::generateKernel(seed));
  std::map<std::string, differential::Rungs> rungs;
  for (const std::string lowering : {"simt", "auto"})
    if (const auto failure = differential::verify(kernels, lowering, &rungs[lowering], "950"))
      ADD_FAILURE() << "replay with: random_kernels --target 950 --lowering " << lowering << " --count 1 --first "
                    << failure->index + kFirstSeed << "\n"
                    << failure->output;
  EXPECT_EQ(rungs["simt"], (differential::Rungs{{"simt", kKernels}}));
  EXPECT_GT(rungs["auto"]["vector"], 0);
  EXPECT_EQ(rungs["auto"]["scalar"], 0);
}

} // namespace
} // namespace cu2asc::test
