#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;

/// The program has to pass its own checks, and these kernels have to run with this lowering.
void expectPass(const std::string &name, const std::string &lowering, const std::vector<std::string> &kernels) {
  const std::string source = sourcePath("tests/libraries/programs/" + name);
  const Outcome verified = runWithReport({"verify", source});
  ASSERT_EQ(verified.verdict(), "equivalent") << verified.out << verified.err;
  for (const std::string &kernel : kernels) EXPECT_EQ(verified.kernel(kernel).at("lowering"), lowering) << kernel;
  EXPECT_EQ(runTool({"run", source}).out, "PASS\n");
}

TEST(Cub, WarpsAndBlocks) { expectPass("cub_blocks.cu", "vector", {"sum_and_max", "scan_values", "fewer_threads"}); }

TEST(Cub, TheWholeDevice) { expectPass("cub_device.cu", "vector", {"cub_scan"}); }

TEST(Cub, SumsInTheOperatorsType) { expectPass("cub_widening.cu", "scalar", {"cub_reduce", "cub_scan"}); }

TEST(Thrust, VectorsAndAlgorithms) {
  expectPass("thrust.cu", "vector", {"thrust_transform", "cub_reduce", "cub_scan"});
}

TEST(Cublas, MultipliesOnTheCubeUnit) {
  expectPass("cublas.cpp", "cube", {"cublas_sgemm", "cublas_hgemm", "cublas_gemm_ex"});
}

Outcome translate(std::string_view source, std::vector<std::string> options = {}) {
  const ScratchFolder scratch;
  options.insert(options.begin(), {"translate", writeSource(scratch, "main.cu", source)});
  return runWithReport(options);
}

TEST(Libraries, AReachedCallIsRefusedWithTheNearestOperator) {
  const char *source = R"(#include <cublasLt.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand_kernel.h>
#include <cusolverDn.h>
#include <cusparse.h>
static void unreached(cufftHandle plan) { cufftExecC2C(plan, nullptr, nullptr, CUFFT_FORWARD); }
int main() {
  cublasSdot(nullptr, 0, nullptr, 1, nullptr, 1, nullptr); // here
  curandGenerateNormal(nullptr, nullptr, 0, 0, 1); // here
})";
  const Outcome outcome = translate(source);
  EXPECT_EQ(outcome.linesOf("host-api"), markedLines(source, "// here"));
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("aclnnDot"), HasSubstr("aclnnInplaceNormal")));
}

TEST(Libraries, WhatIsNotDeclaredIsStillExplained) {
  EXPECT_THAT(translate("#include <cublas_v2.h>\nint main() { cublasSgemvBatched(); }").err,
              HasSubstr("aclnnAddmv [host-api]"));
  EXPECT_THAT(translate("#include <thrust/unique.h>").err,
              HasSubstr("part of Thrust that cu2asc has [library-subset]"));
  EXPECT_THAT(translate("#include <cub/cub.cuh>\ncub::DeviceSelect selector;").err,
              HasSubstr("part of CUB that cu2asc has [library-subset]"));
}

TEST(Libraries, IncludingOneAddsNoKernelsAndNoWarnings) {
  const Outcome outcome =
      translate("#include <cub/cub.cuh>\n#include <cublas_v2.h>\n#include <thrust/sort.h>\nint main() {}");
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.report.at("kernels"), testing::IsEmpty());
}

TEST(Torch, HasToBeNamed) {
  EXPECT_THAT(translate("#include <torch/extension.h>").err, HasSubstr("[torch-needed]"));
  EXPECT_THAT(translate("int main() {}", {"--torch", "/bin/false"}).err, HasSubstr("is not a Python that has PyTorch"));
}

TEST(Dtypes, LeaveOtherInstancesToFailWhenLaunched) {
  const ScratchFolder scratch;
  const std::string source = writeSource(scratch, "main.cu", R"(#include <cstdio>
template <class Index, class T> __global__ void twice(T *p, Index) { p[threadIdx.x] = 2; }
int main() {
  float *p, value;
  cudaMalloc(&p, 8);
  twice<<<1, 1>>>(p, 1L);
  cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost);
  std::printf("%g", value);
  twice<<<1, 1>>>(reinterpret_cast<double *>(p), 1L);
})");
  ASSERT_EQ(runTool({"translate", source, "--dtypes", "float16,float32", "-o", scratch / "out"}).exitCode, 0);
  const Outcome outcome = runTool({"run", scratch / "out"});
  EXPECT_EQ(outcome.out, "2");
  EXPECT_THAT(outcome.err, HasSubstr("'twice' was translated only for float16, float32"));
}

TEST(Overloads, TheOneThatDeviceCodeMeansIsLaunched) {
  const ScratchFolder scratch;
  const std::string source = writeSource(scratch, "main.cu", R"(#include <cstdio>
#include <cuda.h>
#include <type_traits>
template <class T> struct Fast : std::false_type {};
#if defined(OTHER_VENDOR) || CUDA_VERSION >= 12000
__device__ int one() { return 1; }
#if __CUDA_ARCH__ >= 800
template <> struct Fast<int> : std::true_type {};
#endif
#endif
template <class T> __global__ std::enable_if_t<Fast<T>::value> fill(T *p) { *p = one(); }
template <class T> __global__ std::enable_if_t<!Fast<T>::value> fill(T *p) { *p = 2; }
template <class T> void show() {
  T *p, value;
  cudaMalloc(&p, sizeof value);
  fill<<<1, 1>>>(p);
  cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%d", static_cast<int>(value));
}
int main() { show<int>(), show<short>(); })");
  ASSERT_EQ(runTool({"translate", source, "-o", scratch / "out"}).exitCode, 0);
  const Outcome outcome = runTool({"run", scratch / "out"});
  EXPECT_EQ(outcome.out, "12") << outcome.err;
}

} // namespace
} // namespace cu2asc::test
