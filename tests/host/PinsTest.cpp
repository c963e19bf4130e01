// Rebuilding a translation under other macros, constants or layouts has to fail, not give stale results.
#include "tests/host/Project.h"

namespace cu2asc::test {
namespace {

using Pins = Project;

constexpr const char *kStale = "translate again";

std::string programPrinting(const std::string &declarations, const std::string &value) {
  return "#include <cstdio>\n" + declarations + "\n__global__ void k(int *v) { *v = " + value + R"(; }
int main() {
  int *v;
  cudaMallocManaged(&v, 4);
  k<<<1, 1>>>(v);
  cudaDeviceSynchronize();
  printf("%d", *v);
}
)";
}

TEST_F(Pins, HoldAMacrosValue) {
  translated(programPrinting("#ifndef N\n#define N 5\n#endif\n#define TWICE(x) (2 * (x))\n#define M TWICE(N)", "M"));
  EXPECT_EQ(printed({"-DN=5", "-DUNRELATED"}), "10");
  EXPECT_THAT(printed({"-DN=6"}), HasSubstr(kStale));
}

TEST_F(Pins, HoldAMacroFromTheCommandLine) {
  translated(programPrinting("#include <cuda_fp16.h>", "T(LEAST(N, 3))"),
             {"-DN=__INT_MAX__", "-DT=half", "-DLEAST(a,b)=min(a,b)"});
  EXPECT_EQ(printed(), "3");
  for (const char *changed : {"-DN=2", "-DLEAST(a,b)=a"}) EXPECT_THAT(printed({changed}), HasSubstr(kStale));
}

TEST_F(Pins, HoldEachBranchThatDeviceCodeDependsOn) {
  translated(programPrinting(R"(
#ifdef WIDE
typedef long Count;
#else
typedef char Count;
#endif
#if !defined(SUBTRACT)
#define OP(a, b) a + b
#else
#define OP(a, b) a - b
#endif
__device__ int f() {
#if defined(__CUDA_ARCH__) && LEVEL > 1
  return 100;
#else
  return OP(10, sizeof(Count));
#endif
})",
                             "f()"));
  EXPECT_EQ(printed({"-DLEVEL=1"}), "11");
  for (const char *changed : {"-DWIDE", "-DSUBTRACT", "-DLEVEL=2"})
    EXPECT_THAT(printed({changed}), HasSubstr(kStale)) << changed;
}

TEST_F(Pins, HoldWhatAFunctorInAnotherFileUses) {
  write("apply.cuh", "template <class F> __global__ void apply(int *v, F f) { *v = f(); }\n");
  translated(R"(#include "apply.cuh"
#define GAIN 4
struct Gain { __device__ int operator()() const { return GAIN; } };
void run(int *v) { apply<<<1, 1>>>(v, Gain()); }
int main() {}
)");
  editOutput("main.asc", "#define GAIN 4", "#define GAIN 5");
  EXPECT_THAT(printed(), HasSubstr(kStale));
}

TEST_F(Pins, HoldConstantsAndLayouts) {
  const std::string original = translated(programPrinting(R"(
namespace n { const int kStep = 3; }
enum { kLow, kHigh };
constexpr float kScale = 0.1f;
typedef struct { char a; int b; } Pair;)",
                                                          "n::kStep + kHigh + 100 * kScale + sizeof(Pair)"));
  EXPECT_EQ(printed(), "22");
  const std::pair<const char *, const char *> edits[] = {{"kStep = 3", "kStep = 4"},
                                                         {"kLow, kHigh", "kHigh, kLow"},
                                                         {"0.1f", "0.2f"},
                                                         {"char a; int b;", "int b; char a;"}};
  for (const auto &[from, to] : edits) {
    ASSERT_FALSE(writeFile(out / "main.asc", original));
    editOutput("main.asc", from, to);
    EXPECT_THAT(printed(), HasSubstr(kStale)) << to;
  }
}

TEST_F(Pins, AllowWhatTheArchitectureChooses) {
  translated(programPrinting(R"(
#if __CUDA_ARCH__ >= 700
#define LANES 8
#define MODERN
constexpr int kExtra = 1;
#else
#define LANES 4
constexpr int kExtra = 2;
#endif
__device__ int f() {
#ifdef MODERN
  return LANES + kExtra;
#endif
})",
                             "f()"));
  EXPECT_EQ(printed(), "9");
}

TEST_F(Pins, AnInstantiationThatWasNotTranslatedDoesNotBuild) {
  translated("#ifndef N\n#define N 1\n#endif\ntemplate <int K> __global__ void k(int *v) { *v = K; }\nint main() { "
             "k<N><<<1, 1>>>(nullptr); }\n");
  EXPECT_THAT(printed({"-DN=2"}), HasSubstr(kStale));
}

TEST_F(Pins, CoverDefaultArgumentsAndRivalDefinitions) {
  translated(R"(#include <cstdio>
#ifndef BASE
#define BASE 2
#endif
enum { kBase = BASE, kNext };
template <int N = kNext> __device__ int chosen() { return N; }
template <class T> struct Traits { static constexpr int kScale = 2; };
#ifdef SPECIAL
template <> struct Traits<float> { static constexpr int kScale = 7; };
#endif
__device__ int plain(int x) { return x + 1; }
#ifdef SHADOWED
#define plain(x) (x * 7)
#endif
__global__ void k(int *v) { *v = plain(chosen() * Traits<float>::kScale); }
int main() {
  int *v;
  cudaMallocManaged(&v, 4);
  k<<<1, 1>>>(v);
  cudaDeviceSynchronize();
#ifdef CHATTY
  printf("v is ");
#endif
  printf("%d", *v);
}
)");
  EXPECT_EQ(printed({"-DCHATTY"}), "v is 7");
  for (const char *flag : {"-DBASE=5", "-DSPECIAL", "-DSHADOWED"})
    EXPECT_THAT(printed({flag}), HasSubstr(kStale)) << flag;
}

TEST_F(Pins, AnotherHeadForTheSameBodyIsBarred) {
  translated(R"(#include <cstdio>
#ifdef WIDE
__global__ void k(int *v, long n) {
#else
__global__ void k(int *v, short n) {
#endif
  *v = sizeof n;
}
int main() {
  int *v;
  cudaMallocManaged(&v, 4);
  k<<<1, 1>>>(v, 0);
  cudaDeviceSynchronize();
  printf("%d", *v);
}
)");
  EXPECT_EQ(printed(), "2");
  EXPECT_THAT(printed({"-DWIDE"}), HasSubstr(kStale));
}

TEST_F(Pins, AKernelInAnInactiveBranchIsTranslatedOrBarred) {
  const char *source = R"(#include <cstdio>
#ifdef EXTRA
__global__ void k(int *v) { *v = 2; }
#elif defined(LEFT) && defined(RIGHT)
__global__ void k(int *v) { *v = 3; } // barred
#else
__global__ void k(int *v) { *v = 1; }
#endif
int main() {
  int *v;
  cudaMallocManaged(&v, 4);
  k<<<1, 1>>>(v);
  cudaDeviceSynchronize();
  printf("%d", *v);
}
)";
  write("main.cu", source);
  EXPECT_EQ(translate().linesOf("inactive-branch"), markedLines(source, "// barred"));
  EXPECT_EQ(printed(), "1");
  EXPECT_EQ(printed({"-DEXTRA"}), "2");
  EXPECT_THAT(printed({"-DLEFT", "-DRIGHT"}), HasSubstr(kStale));
}

} // namespace
} // namespace cu2asc::test
