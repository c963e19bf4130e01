#include "tests/host/Project.h"

namespace cu2asc::test {
namespace {

class SeveralDevices : public Project {};

TEST_F(SeveralDevices, ShareEventsStreamsAndPools) {
  write("main.cu", R"(#include <cstdio>
#include <cstdlib>
#define CHECK(call) if ((call) != cudaSuccess) exit(1)
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
int main() {
  int host[4] = {1, 2, 3, 4}, *source, *result;
  cudaStream_t first, second;
  cudaEvent_t uploaded;
  cudaMemPool_t pool;
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaEventCreate(&uploaded));
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMallocAsync(&source, sizeof host, first));
  CHECK(cudaMemcpyAsync(source, host, sizeof host, cudaMemcpyHostToDevice, first));
  CHECK(cudaEventRecord(uploaded, first));

  CHECK(cudaSetDevice(1));
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  CHECK(cudaMemPoolSetAccess(pool, &access, 1));
  CHECK(cudaStreamCreate(&second));
  CHECK(cudaMalloc(&result, sizeof host));
  CHECK(cudaStreamWaitEvent(second, uploaded));
  twice<<<1, 4, 0, second>>>(source, result);
  CHECK(cudaMemcpy(host, result, sizeof host, cudaMemcpyDeviceToHost));
  CHECK(cudaStreamDestroy(first));
  CHECK(cudaEventDestroy(uploaded));
  printf("%d", host[3]);
}
)");
  const Outcome outcome = runWithReport({"verify", in / "main.cu", "--devices", "2", "--show-output"});
  EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("8"));
}

} // namespace
} // namespace cu2asc::test
