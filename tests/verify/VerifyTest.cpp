/// Shows that `verify` can fail, and that it does not where two GPUs would differ too.
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>
#include <regex>

namespace cu2asc::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Prints nothing, so that only the comparison of memory can tell.
constexpr const char *kTwoKernels = R"(
__global__ void add(int n, const float *x, float *sums) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] = x[i] + sums[i];
}
__global__ void square(int n, float *squares) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) squares[i] = squares[i] * squares[i];
}
int main() {
  const int count = 1000;
  float host[count], *x, *y;
  for (int i = 0; i < count; ++i) host[i] = i;
  cudaMalloc(&x, sizeof host);
  cudaMalloc(&y, sizeof host);
  cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(y, host, sizeof host, cudaMemcpyHostToDevice);
  add<<<4, 256>>>(count, x, y);
  square<<<4, 256>>>(count, y);
  cudaMemcpy(host, y, sizeof host, cudaMemcpyDeviceToHost);
})";

std::string replaced(const std::string &text, const std::string &pattern, const std::string &replacement) {
  const std::string result = std::regex_replace(text, std::regex(pattern), replacement);
  EXPECT_NE(result, text) << "nothing matches " << pattern << " in\n" << text;
  return result;
}

class Verify : public testing::Test {
protected:
  Outcome verify(const std::string &source, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"verify", writeSource(folder_, "main.cu", source)});
    return runWithReport(options);
  }

  void translate(const std::string &source) {
    const Outcome outcome = runTool({"translate", writeSource(folder_, "main.cu", source), "-o", translation()});
    ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
  }

  /// Holds the source against its own translation, edited.
  Outcome verifyDamaged(const std::string &source, const std::string &pattern, const std::string &replacement) {
    translate(source);
    writeSource(folder_, "ascend/main.asc",
                replaced(readFile(translation() / "main.asc").value_or(""), pattern, replacement));
    return verify(source, {"--against", translation()});
  }

  /// Holds the source against the translation of an edited source.
  Outcome verifyAgainstEdited(const std::string &source, const std::string &pattern, const std::string &replacement) {
    translate(replaced(source, pattern, replacement));
    return verify(source, {"--against", translation()});
  }

  fs::path translation() const { return folder_ / "ascend"; }

  ScratchFolder folder_;
};

TEST_F(Verify, BlamesAWrongOperationOnTheFirstWrongLaunch) {
  const Outcome outcome = verifyAgainstEdited(kTwoKernels, R"(x\[i\] \+)", "x[i] *");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_EQ(outcome.verdict(), "different");
  const nlohmann::json expected = {{"kernel", "add"}, {"launch", 1},     {"buffer", "sums"}, {"index", 1},
                                   {"byte", 0},       {"expected", "2"}, {"actual", "1"},    {"count", 998}};
  nlohmann::json differences = outcome.report.at("differences");
  const std::vector<int> map = differences.at(0).at("map");
  EXPECT_EQ(std::accumulate(map.begin(), map.end(), 0), 998);
  differences.at(0).erase("map");
  EXPECT_EQ(differences, nlohmann::json::array({expected})) << outcome.err;
  EXPECT_THAT(outcome.linesOf("different-result"), testing::ElementsAre(2));
}

TEST_F(Verify, CatchesADroppedTail) {
  const Outcome outcome = verifyDamaged(kTwoKernels, R"(\), count, y\))", "), count / 8 * 8 - 8, y)");
  ASSERT_EQ(outcome.verdict(), "different") << outcome.err;
  const nlohmann::json &difference = outcome.report.at("differences").at(0);
  EXPECT_EQ(difference.at("kernel"), "square");
  EXPECT_EQ(difference.at("index"), 992);
  EXPECT_EQ(difference.at("count"), 8);
}

TEST_F(Verify, CatchesADroppedWait) {
  const Outcome outcome = verifyDamaged(kTwoKernels, R"(cu2asc::waitForDevice\(\);)", "");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_EQ(outcome.verdict(), "fault") << outcome.err;
}

TEST_F(Verify, CatchesAWrongVectorInstruction) {
  const Outcome outcome = verifyDamaged(kTwoKernels, R"(\bMul\()", "Add(");
  ASSERT_EQ(outcome.verdict(), "different") << outcome.err;
  EXPECT_EQ(outcome.report.at("differences").at(0).at("kernel"), "square");
}

TEST_F(Verify, CatchesADroppedPipeBarrier) {
  const Outcome outcome = verifyDamaged(replaced(kTwoKernels, R"(x\[i\] \+)", "x[i] * x[i] +"),
                                        R"((AscendC::)?PipeBarrier<PIPE_V>\(\);)", "");
  EXPECT_EQ(outcome.verdict(), "fault") << outcome.err;
}

TEST_F(Verify, AResultThatIsNeverShownIsInconclusive) {
  const Outcome outcome = verifyAgainstEdited(kTwoKernels, "cudaMemcpy\\(host, y.*", "");
  EXPECT_EQ(outcome.exitCode, 3);
  EXPECT_THAT(outcome.err, HasSubstr("[nothing-compared]"));
}

TEST_F(Verify, ComparesAResultThatIsFreedUnread) {
  const Outcome outcome = verifyAgainstEdited(replaced(kTwoKernels, "cudaMemcpy\\(host, y.*", "cudaFree(y);"),
                                              R"(\] \* squares)", "] + squares");
  EXPECT_EQ(outcome.verdict(), "different") << outcome.err;
}

TEST_F(Verify, AcceptsATranslationThatFusesLaunches) {
  translate(replaced(replaced(kTwoKernels, "square<<<.*", ""), R"(= (x\[i\] \+ sums\[i\]))", "= ($1) * ($1)"));
  const Outcome outcome = verify(kTwoKernels, {"--against", translation()});
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
}

TEST_F(Verify, NoLaunchIsInconclusive) {
  const Outcome outcome = verify(R"(__global__ void k() {} int main() { puts("usage: main N"); return 1; })");
  EXPECT_EQ(outcome.exitCode, 3);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("[no-launch]"), HasSubstr("usage: main N")));
}

constexpr const char *kUsesTheWorld = R"(
#include <chrono>
#include <random>
__global__ void twice(int *p) { *p *= 2; }
int main(int, char **argv) {
  int *p;
  cudaMallocManaged(&p, sizeof(int));
  fscanf(fopen("beside.txt", "r"), "%d", p);
  srand(time(nullptr));
  *p += rand() % 1000 + std::random_device()() % 1000 + atoi(argv[1]);
  twice<<<1, 1>>>(p);
  cudaDeviceSynchronize();
  printf("%p %lld\n", p, (long long)std::chrono::steady_clock::now().time_since_epoch().count());
  fprintf(fopen(argv[2], "w"), "result %d\n", *p);
})";

TEST_F(Verify, GivesBothSidesOneWorldAndLeavesFilesAlone) {
  writeSource(folder_, "beside.txt", "5");
  const std::string written = writeSource(folder_, "result.txt", "mine");
  const Outcome outcome = verify(kUsesTheWorld, {"--", "7", written});
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(readFile(written), "mine");

  translate(replaced(kUsesTheWorld, "result %d", "other %d"));
  const Outcome damaged = verify(kUsesTheWorld, {"--against", translation(), "--", "7", written});
  EXPECT_EQ(damaged.verdict(), "different");
  EXPECT_THAT(damaged.err, HasSubstr("result.txt' differs in 1 line"));
}

constexpr const char *kCompaction = R"(
__global__ void keepOdd(int *count, int *kept) {
  const int value = threadIdx.x;
  if (value % 2 == 1) kept[atomicAdd(count, 1)] = value;
}
int main() {
  int host[33], *count;
  cudaMalloc(&count, sizeof host);
  cudaMemset(count, 0, sizeof host);
  keepOdd<<<1, 64>>>(count, count + 1);
  cudaMemcpy(host, count, sizeof host, cudaMemcpyDeviceToHost);
})";

TEST_F(Verify, ComparesACompactionAsAMultiset) {
  const Outcome permuted = verifyAgainstEdited(kCompaction, "threadIdx.x", "threadIdx.x ^ 6");
  EXPECT_EQ(permuted.verdict(), "equivalent") << permuted.err;
  EXPECT_THAT(permuted.linesOf("order-ignored"), Not(IsEmpty()));
  EXPECT_EQ(verifyAgainstEdited(kCompaction, "threadIdx.x", "threadIdx.x | 2").verdict(), "different");
}

/// Chaotic: an error doubles at each step.
constexpr const char *kLogisticMap = R"(
__global__ void step(float *x) { x[threadIdx.x] = 3.9f * x[threadIdx.x] * (1 - x[threadIdx.x]); }
int main() {
  float *x;
  cudaMallocManaged(&x, 32 * sizeof(float));
  for (int i = 0; i < 32; ++i) x[i] = (i + 1) / 40.0f;
  for (int i = 0; i < 60; ++i) step<<<1, 32>>>(x);
  cudaDeviceSynchronize();
  printf("%f\n", x[3]);
})";

TEST_F(Verify, TellsDriftFromAWrongLaunch) {
  const Outcome regrouped = verifyAgainstEdited(kLogisticMap, R"(3.9f \* (.*\)))", "3.9f * ($1)");
  EXPECT_EQ(regrouped.verdict(), "equivalent") << regrouped.err;
  EXPECT_THAT(regrouped.linesOf("rounding-drift"), Not(IsEmpty()));
  const Outcome wrong = verifyAgainstEdited(kLogisticMap, "3.9f", "3.901f");
  ASSERT_EQ(wrong.verdict(), "different") << wrong.err;
  EXPECT_EQ(wrong.report.at("differences").at(0).at("launch"), 1);
}

constexpr const char *kLongSum = R"(
__global__ void total(int n, float *sum) {
  float s = 0;
  for (int i = 0; i < n; ++i) s += 0.1f;
  *sum = s;
}
int main() {
  float *sum;
  cudaMallocManaged(&sum, sizeof(float));
  total<<<1, 1>>>(20000, sum);
  cudaDeviceSynchronize();
})";

TEST_F(Verify, WidensTheToleranceOfALongSumByItsErrorBound) {
  const Outcome exact = verifyAgainstEdited(kLongSum, "= s;", "= 2000;");
  EXPECT_EQ(exact.verdict(), "equivalent") << exact.err;
  EXPECT_GT(exact.report.at("worst_error"), 1e-5);
  EXPECT_GT(exact.report.at("tolerance"), exact.report.at("worst_error"));
  EXPECT_EQ(verifyAgainstEdited(kLongSum, "= s;", "= 1990;").verdict(), "different");
}

constexpr const char *kEarlyOut = R"(
__global__ void find(const int *keys, int *found, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n && !*found; i += gridDim.x * blockDim.x)
    if (keys[i] % 1000 == 999) *found = 1; // race
}
int main() {
  int *keys, *found;
  cudaMallocManaged(&keys, 5000 * sizeof(int));
  cudaMallocManaged(&found, sizeof(int));
  for (int i = 0; i < 5000; ++i) keys[i] = i;
  *found = 0;
  find<<<8, 128>>>(keys, found, 5000);
  cudaDeviceSynchronize();
})";

TEST_F(Verify, ARaceOfTheOriginalsOwnIsNoFaultOfTheTranslation) {
  const Outcome outcome = verify(kEarlyOut);
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(outcome.linesOf("cuda-global-race"), markedLines(kEarlyOut, "// race"));
}

TEST_F(Verify, ARaceThatOnlyTheTranslationHasIsAFault) {
  const Outcome outcome = verifyAgainstEdited(kTwoKernels, R"(x\[i\] \+ sums\[i\])", "x[i] + sums[n - 1 - i]");
  EXPECT_EQ(outcome.verdict(), "fault") << outcome.err;
  EXPECT_THAT(outcome.linesOf("cuda-global-race"), IsEmpty());
}

constexpr const char *kUnsetTail = R"(
__global__ void pairs(const float *x, float *sums, int n) {
  __shared__ float s[64];
  if (threadIdx.x < n) s[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  const float other = s[63 - threadIdx.x]; // fault
  sums[threadIdx.x] = other;
}
int main() {
  float *x, *sums;
  cudaMallocManaged(&x, 256);
  cudaMallocManaged(&sums, 256);
  for (int i = 0; i < 64; ++i) x[i] = i;
  pairs<<<1, 64>>>(x, sums, 50);
  cudaDeviceSynchronize();
})";

TEST_F(Verify, UnsetSharedMemoryCountsOnlyWhereResultsDependOnIt) {
  const Outcome used = verify(kUnsetTail);
  EXPECT_EQ(used.verdict(), "inconclusive");
  EXPECT_EQ(used.linesOf("cuda-unset-shared"), markedLines(kUnsetTail, "// fault"));
  EXPECT_EQ(verify(replaced(kUnsetTail, "= other;", "= threadIdx.x < 14 ? 0 : other;")).verdict(), "equivalent");
}

TEST_F(Verify, SaysThatAManagedVariableIsComparedOnlyAsPrinted) {
  const Outcome outcome = verify(R"(__managed__ int total;
__global__ void count() { atomicAdd(&total, 1); }
int main() { count<<<2, 8>>>(); cudaDeviceSynchronize(); printf("%d", total); })");
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("[compared-by-output]"));
}

TEST_F(Verify, DoesNotTakeAVariablesStorageForABufferOfItsSize) {
  const Outcome outcome = verify(R"(__device__ int step = 3;
__global__ void fill(char *bytes) { bytes[threadIdx.x] = step; }
int main() {
  char *first, *second, host[544];
  cudaMalloc(&first, 64);
  fill<<<1, 64>>>(first);
  cudaMalloc(&first, 64);
  cudaMalloc(&second, sizeof host);
  fill<<<1, 544>>>(second);
  cudaMemcpy(host, second, sizeof host, cudaMemcpyDeviceToHost);
})");
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
}

TEST_F(Verify, RefusesWhatItCannotUse) {
  EXPECT_EQ(verify(kTwoKernels, {"--against", folder_ / "missing"}).exitCode, 2);
  EXPECT_EQ(verify("int main() { return }").exitCode, 2);
  EXPECT_EQ(runTool({"verify", sourcePath("tests/programs/faults/hang.asc")}).exitCode, 2);
}

} // namespace
} // namespace cu2asc::test
