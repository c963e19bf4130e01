#include "tests/workflow/Desk.h"

namespace cu2asc::test {
namespace {

constexpr const char *kLibrary = R"(#include <cuda_fp16.h>
struct Affine { float scale; int shift; };
template <class T, int kStep> __global__ void apply(T *out, const T *in, Affine how, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = T(float(in[i]) * how.scale + how.shift * kStep);
}
__global__ void twice(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] * 2.0f;
}
__global__ void unguarded(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
)";
constexpr const char *kTwice = "lib.cu --kernel twice --grid 'cdiv(n,64)' --block 64 ";

std::string npy(const std::vector<float> &values, const std::string &type = "<f4") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + std::to_string(values.size()) + ",), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(float));
}

class Cases : public Desk {
protected:
  void SetUp() override { write("lib.cu", kLibrary); }

  static std::vector<int> sizesTried(const Outcome &outcome) {
    std::vector<int> sizes;
    for (const nlohmann::json &trial : outcome.report.at("trials")) sizes.push_back(trial.at("sizes").at("n"));
    return sizes;
  }
};

TEST_F(Cases, FlagsDescribeATemplateKernelWhichIsSwept) {
  const Outcome outcome = verify("lib.cu --kernel 'apply<__half, 2>' --grid 'cdiv(n,64)' --block 64 --arg n=1000 "
                                 "--arg out=n --arg in=n --arg how.scale=0.5 --arg how.shift=3 --range in=-8,8");
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(outcome.kernel("apply").at("lowering"), "vector");
  EXPECT_EQ(outcome.report.at("compared_bytes"), 2000);
  EXPECT_THAT(sizesTried(outcome), ElementsAre(1000, 1, 7, 33, 63, 65, 4096000));
}

TEST_F(Cases, TheSweepFindsADroppedTailAndShrinksIt) {
  ASSERT_EQ(translate("lib.cu -o out").exitCode, 0);
  edit("out/lib.asc", "&launch, float *v, int n) {", "&launch, float *v, int n) { if (n > 20) n -= n % 4;");
  const std::string words = std::string(kTwice) + "--size n=1024 --arg v=n --against out";
  EXPECT_EQ(verify(words + " --no-sweep").verdict(), "equivalent");
  const Outcome outcome = verify(words);
  ASSERT_EQ(outcome.verdict(), "different") << outcome.err;
  const int smallest = outcome.report.at("smallest_failing").at("n");
  EXPECT_TRUE(smallest > 20 && smallest < 33) << smallest;
  EXPECT_EQ(outcome.report.at("differences").at(0).at("index"), smallest - smallest % 4);
}

TEST_F(Cases, ASizeAtWhichTheOriginalIsFaultyIsNamedAndSkipped) {
  const Outcome outcome = verify("lib.cu --kernel unguarded --grid 'cdiv(n,64)' --block 64 --size n=128 --arg v=n");
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_THAT(outcome.linesOf("size-skipped"), ElementsAre(11, 11, 11, 11, 11));
  EXPECT_THAT(outcome.out, HasSubstr("at 1 of 6 other sizes"));
}

TEST_F(Cases, SavedResultsAreHeldAgainstTheTranslation) {
  write("in.npy", npy({1, 2, 3}));
  write("right.npy", npy({2, 4, 6}));
  write("wrong.npy", npy({2, 4, 7}));
  const std::string words = std::string(kTwice) + "--arg n=3 --arg v=in.npy --expect v=";
  EXPECT_EQ(verify(words + "right.npy").verdict(), "equivalent");
  const Outcome outcome = verify(words + "wrong.npy");
  EXPECT_EQ(outcome.verdict(), "different");
  EXPECT_THAT(outcome.err, ContainsRegex("wrong.npy.*index 2.*unexpected-result"));
}

TEST_F(Cases, AnEntryRunsThroughTheUsersOwnLauncher) {
  copyLibrarySample();
  const Outcome outcome = verify("kernels.cu --case row_sums.case.json --size rows=5 --no-sweep");
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(outcome.kernel("sumRows").at("launches"), 1);
  EXPECT_EQ(outcome.report.at("compared_bytes"), 20);
}

TEST_F(Cases, AResultInHostMemoryIsCompared) {
  write("lib.cu", std::string(kLibrary) + R"(void first(float *v, float *result) {
  twice<<<1, 4>>>(v, 4);
  float value;
  cudaMemcpy(&value, v, sizeof value, cudaMemcpyDeviceToHost);
  *result = value;
})");
  ASSERT_EQ(translate("lib.cu -o out").exitCode, 0);
  const std::string words = "lib.cu --entry first --arg v=4 --arg result=1 --range v=3 --against out";
  EXPECT_THAT(verify(words).err, HasSubstr("name it with --host"));
  edit("out/lib.asc", "*result = value", "*result = value + 1");
  const Outcome outcome = verify(words + " --host result");
  EXPECT_EQ(outcome.verdict(), "different");
  EXPECT_THAT(outcome.err, HasSubstr("result[0] is 7.0"));
}

TEST_F(Cases, WhatACallDoesNotShowIsNotEquivalent) {
  write("lib.cu", std::string(kLibrary) + R"(__global__ void last(int *v) { atomicExch(v, threadIdx.x); }
int racing(int *v) { last<<<1, 32>>>(v); return 0; }
int failing(float *v) { twice<<<1, 4>>>(v, 4); twice<<<1, 2000>>>(v, 4); return cudaGetLastError() != cudaSuccess; })");
  const Outcome failed = verify("lib.cu --entry failing --arg v=4");
  EXPECT_EQ(failed.verdict(), "inconclusive");
  EXPECT_THAT(failed.err, HasSubstr("[launch-failed]"));

  ASSERT_EQ(translate("lib.cu -o out").exitCode, 0);
  edit("out/lib.asc", "last(cu2asc::Launch(1, 32)", "last(cu2asc::Launch(1, 7)");
  EXPECT_EQ(verify("lib.cu --entry racing --arg v=1 --against out").verdict(), "inconclusive");
}

TEST_F(Cases, ADeviceVariableThatACaseCannotReachIsNamed) {
  write("lib.cu", R"(__constant__ float gain;
__constant__ float unused;
__device__ float amplified(float x) { return gain * x; }
__global__ void amplify(float *v) { v[threadIdx.x] = amplified(v[threadIdx.x]); })");
  EXPECT_THAT(verify("lib.cu --kernel amplify --grid 1 --block 8 --arg v=8").linesOf("variable-out-of-reach"),
              ElementsAre(1));
}

TEST_F(Cases, AFlagChangesASizeAndItsParameterTogether) {
  write("case.json", R"({"version": 1, "kernel": "twice", "grid": 1, "block": 64, "args": {"n": 9, "v": "n"}})");
  for (const std::string flag : {"--arg", "--size"})
    EXPECT_EQ(verify("lib.cu --case case.json --no-sweep " + flag + " n=20").report.at("compared_bytes"), 80);
}

TEST_F(Cases, ALaunchersNameSaysWhichKernelItStarts) {
  write("lib.cu", R"(namespace a { __global__ void fill(int *v) { *v = 1; } }
namespace b { template <int k> __global__ void fill(int *v) { *v = k; }
template __global__ void fill<-1>(int *); template __global__ void fill<1>(int *); }
__global__ void rows(float (*m)[4]) { m[0][0] = 1; })");
  const Outcome outcome = translate("lib.cu");
  EXPECT_THAT(outcome.out, HasSubstr("a_fill_launch\n"));
  EXPECT_THAT(outcome.out, HasSubstr("b_fill_1_negative_launch, b_fill_1_launch\n"));
  EXPECT_THAT(outcome.linesOf("no-c-launcher"), ElementsAre(4));
}

TEST_F(Cases, AMistakeIsRefusedWithItsCure) {
  write("mask.cu", "__global__ void clear(bool *mask) { *mask = false; }");
  write("ints.npy", npy({1}, "<i4"));
  write("future.json", R"({"version": 2, "kernel": "twice"})");
  write("typo.json", R"({"version": 1, "kernel": "twice", "gird": 1})");
  const std::string twice = kTwice;
  for (const auto &[words, message] : std::vector<std::pair<std::string, std::string>>{
           {"lib.cu --kernel twice", "still needs --arg n=VALUE --arg v=COUNT --grid BLOCKS --block THREADS"},
           {"lib.cu --kernel apply", "give all its template arguments"},
           {"lib.cu --kernel missing", "defines no 'missing'"},
           {"lib.cu --kernel 'twice;}'", "is not a function's name"},
           {"lib.cu --entry twice", "name it with --kernel"},
           {twice + "--arg n=4 --arg w=4", "there is no parameter 'w'"},
           {twice + "--arg n=4 --arg v=n/0", "a divisor is 0"},
           {twice + "--arg n=4 --arg v=1e12", "must be a whole number from 1 to"},
           {twice + "--arg n=1 --arg v=ints.npy", "convert it with astype"},
           {"mask.cu --kernel clear --grid 1 --block 1 --arg mask=ints.npy", "convert it with astype"},
           {twice + "--arg n=4 --arg v=n --size N=9", "uses the size 'N'"},
           {"lib.cu --case future.json", "version"},
           {"lib.cu --case typo.json", "gird"}}) {
    const Outcome outcome = verify(words);
    EXPECT_EQ(outcome.exitCode, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << words;
  }
}

TEST_F(Cases, TheSamplesCallALauncherFromCppAndPython) {
  copyLibrarySample();
  const Outcome outcome = shell(R"(cu2asc translate -o out >/dev/null
    cu2asc cc -shared -I out out/kernels.asc -o libkernels.so
    cu2asc cc load_by_name.cpp -o load_by_name
    ./load_by_name ./libkernels.so
    python3 call_from_python.py ./libkernels.so)");
  EXPECT_EQ(outcome.out, "y[999] = 1999\ny[999] = 1999\n") << outcome.err;
  EXPECT_EQ(outcome.exitCode, 0);
}

} // namespace
} // namespace cu2asc::test
