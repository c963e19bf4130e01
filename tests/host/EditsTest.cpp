// What the edited text looks like, and what is refused. ProgramsTest runs such text.
#include "tests/host/Project.h"

namespace cu2asc::test {
namespace {

using HostEdits = Project;

TEST_F(HostEdits, KeepEveryOtherByte) {
  const std::string before = "\xEF\xBB\xBF// \xD6\xD0\xCE\xC4 caf\xE9\r\n",
                    middle = "\tconst char *s  =  \"cudaFree(p) \xE9\"; /* dim3 */\r\n";
  EXPECT_EQ(translated(before + "#include <cuda.h>\r\n" + middle + "void f(int *p) {\r\n\tcudaFree(p); // Done.\r\n}"),
            before + "#include \"cu2asc/runtime.h\"\r\n" + middle +
                "void f(int *p) {\r\n\tcu2asc::waitForDevice();\r\n\tif (p) aclrtFree(p); // Done.\r\n}");
}

TEST_F(HostEdits, EvaluateAnArgumentOnce) {
  const std::string text = translated(R"(#include <vector>
int next();
#define COPY(n) cudaMemcpy(d, d, n, cudaMemcpyDefault)
void f(int *d, int **all, int i, std::vector<int> &v) {
  cudaMemset(d, 0, next());
  cudaFree(all[i++]);
  COPY(i);
  if (i) cudaFree(i > 1 ? d : *all);
  cudaMemset(d, 0, // Zeros.
             v.size() * 4);
})");
  EXPECT_THAT(text, HasSubstr("cu2asc::fill(d, 0, next());"));
  EXPECT_THAT(text, HasSubstr("cu2asc::release(all[i++]);"));
  EXPECT_THAT(text, HasSubstr("#define COPY(n) cu2asc::copy(d, d, n, ACL_MEMCPY_DEFAULT)"));
  EXPECT_THAT(text,
              HasSubstr("if (i) CU2ASC_WHEN_IDLE((i > 1 ? d : *all) ? aclrtFree(i > 1 ? d : *all) : ACL_SUCCESS);"));
  EXPECT_THAT(text, HasSubstr("aclrtMemset(d, v.size() * 4, 0, // Zeros.\n             v.size() * 4);"));
}

TEST_F(HostEdits, WaitOnceForARunOfCopies) {
  EXPECT_THAT(translated("void f(int *d) {\n  cudaMemset(d, 0, 4);\n  cudaFree(d);\n}\n"),
              HasSubstr("{\n  cu2asc::waitForDevice();\n  aclrtMemset(d, 4, 0, 4);\n  if (d) aclrtFree(d);\n}"));
}

TEST_F(HostEdits, AllowForWhatAnInactiveBranchDoes) {
  write("main.cu", R"(__managed__ int total;
void f(int *d) {
  cudaFree(d);
#ifdef DEBUG
  total = cudaGetLastError();
#endif
})");
  EXPECT_THAT(translate().linesOf("inactive-branch"), ElementsAre(5));
  EXPECT_THAT(output(), testing::AllOf(HasSubstr("CU2ASC_WHEN_IDLE("), HasSubstr("#ifdef DEBUG\n#error")));
}

TEST_F(HostEdits, KeepAKernelsFailureUntilAReset) {
  translated(R"(#include <cstdio>
__global__ void k(int n) { assert(n > 0); }
int main() {
  k<<<1, 1>>>(0);
  cudaGetLastError();
  printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
  printf("%s ", cudaGetErrorName(cudaStreamSynchronize(0)));
  cudaDeviceReset();
  printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
})");
  EXPECT_THAT(run().out, testing::EndsWith("cudaErrorAssert cudaErrorAssert cudaSuccess"));
}

TEST_F(HostEdits, LeaveTheUsersOwnNamesAlone) {
  const std::string own = "namespace mine { int cudaFree(int); struct dim3 {}; }\nint f(int n) { int half = n / 2; "
                          "mine::dim3 d; return mine::cudaFree(half); }\n";
  const std::string text = translated("#include <cuda_fp16.h>\n" + own + "half h; dim3 g;\n");
  EXPECT_THAT(text, HasSubstr(own + "cu2asc::HostHalf h; cu2asc::Dim3 g;"));
}

TEST_F(HostEdits, RenameGlobalNamesThatAscendHasToo) {
  write("event_t.h", "struct event_t { int block_num; };\nnamespace own { int pipe_t = 1; }\n");
  write("main.cu", R"(#include <cstdio>
#include <event_t.h>
#include <cuda_bf16.h>
using bfloat16_t = __nv_bfloat16;
enum Mode { PIPE_V = 3, PIPE_V_ = 4 };
namespace { int block_idx = 5; }
namespace used { enum { PIPE_ALL }; }
using namespace used;
typedef __nv_bfloat16 nv_bfloat16;
__global__ void k(event_t *e, bfloat16_t more) { e[threadIdx.x].block_num = PIPE_V * PIPE_V_ + __bfloat162float(more); }
int main() {
  event_t *e;
  cudaMallocManaged(&e, 8);
  k<<<1, 2>>>(e, __float2bfloat16(block_idx + own::pipe_t + PIPE_ALL));
  cudaDeviceSynchronize();
  printf("%d", e[1].block_num);
})");
  EXPECT_THAT(translate({"-I", in}).linesOf("renamed"), testing::UnorderedElementsAre(1, 4, 5, 6, 7));
  EXPECT_THAT(output("event_t.h"), AllOf(HasSubstr("struct event_t_ { int block_num; };"), HasSubstr("pipe_t = 1")));
  EXPECT_EQ(printed(), "18");
}

TEST_F(HostEdits, ExpandAMacroInOneUnitAndStillEditTheOthers) {
  write("kernel.h", "#define FILL(name) __global__ void name(int *v) { *v = 7; }\nFILL(fill)\n");
  write("start.cu", "#include \"kernel.h\"\nvoid start(int *v) { fill<<<1, 1>>>(v); }\n");
  write("main.cpp", "#include <cstdio>\n#include <cuda_runtime.h>\nvoid start(int *);\nint main() {\n  int *v;\n"
                    "  cudaMallocManaged(&v, 4);\n  start(v);\n  cudaDeviceSynchronize();\n  printf(\"%d\", *v);\n}\n");
  EXPECT_EQ(translate().exitCode, 0);
  EXPECT_EQ(printed(), "7");
}

TEST_F(HostEdits, RefuseAHeaderThatMacrosMakeIntoTwoKernels) {
  write("kernel.h", "__global__ void NAME(int *v) { *v = VALUE; }\n");
  write("main.cu", "#define NAME one\n#define VALUE 1\n#include \"kernel.h\"\n#undef NAME\n#undef VALUE\n"
                   "#define NAME two\n#define VALUE 2\n#include \"kernel.h\"\nint main() { one<<<1, 1>>>(0); }\n");
  const Outcome outcome = translate();
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.err, HasSubstr("'one' shares its text with"));
}

TEST_F(HostEdits, RemoveDeviceFunctionsWithTheirComments) {
  EXPECT_THAT(translated("int a;\n\n/// Gone.\ntemplate <class T>\n__device__ T f(T x) { return x; }\n\nint b;\n"),
              testing::EndsWith("int a;\n\nint b;\n"));
}

TEST_F(HostEdits, RefuseOnlyWhatTheProgramReaches) {
  const std::string functions = R"(#include <cstdio>
struct Image { cudaArray_t array = nullptr; int width = 3; };
void upload(Image &image) { cudaFreeArray(image.array); }
__global__ void grow(void **p) { *p = malloc(4); }
void both(Image &image) { upload(image); grow<<<1, 1>>>(nullptr); }
)";
  write("main.cu", functions + "int main() { printf(\"%d %zu\", Image().width, sizeof(Image)); }\n");
  EXPECT_THAT(translate().linesOf("unreached-code"), testing::UnorderedElementsAre(3, 4));
  EXPECT_EQ(printed(), "3 16");
  for (const char *entry : {"int main() { Image image; both(image); }\n", "// A library.\n"}) {
    write("main.cu", functions + entry);
    const Outcome outcome = translate();
    EXPECT_THAT(outcome.linesOf("host-api"), ElementsAre(3)) << entry;
    EXPECT_THAT(outcome.linesOf("device-heap"), ElementsAre(4)) << entry;
  }
}

TEST_F(HostEdits, RefuseWhatNoOneEditFits) {
  const std::pair<const char *, const char *> cases[] = {
      {"void wait(cudaStream_t) {}\nvoid wait(cudaEvent_t) {}\n", "become one"},
      {"#define CALL(name) cuda##name()\nint main() { CALL(DeviceSynchronize); }\n", "is made by ##"},
      {"__global__ void k() {}\n#define RUN(f) f<<<1, 1>>>()\nint main() { auto p = k; RUN(k); RUN(p); }\n",
       "both kernels and pointers"}};
  for (const auto &[source, complaint] : cases) {
    write("main.cu", source);
    const Outcome outcome = translate();
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

TEST_F(HostEdits, RefuseAKernelThatTwoUnitsReadDifferently) {
  write("k.cuh", "static __global__ void k(int *v) { *v = N; }\n");
  write("one.cu", "#define N 1\n#include \"k.cuh\"\nvoid one(int *v) { k<<<1, 1>>>(v); }\n");
  write("two.cu", "#define N 2\n#include \"k.cuh\"\nvoid two(int *v) { k<<<1, 1>>>(v); }\n");
  EXPECT_THAT(translate().linesOf("host-construct"), ElementsAre(1));
}

} // namespace
} // namespace cu2asc::test
