// Where C++ promises nothing, the reference does as PTX is documented to. Prints each check that fails.
#include <climits>
#include <cooperative_groups.h>
#include <cuda_bf16.h>

#define CHECK(condition) if (!(condition)) printf("FAIL line %d\n", __LINE__)

__global__ void arithmetic(float huge, float notANumber, int forty, int minusOne, float third) {
  CHECK((int)huge == INT_MAX && (int)-huge == INT_MIN && (unsigned)-huge == 0 && (int)notANumber == 0);
  CHECK((1u << forty) == 0 && (-8 >> forty) == -1 && (0x80000000u >> forty) == 0);
  CHECK(INT_MIN / minusOne == INT_MIN && INT_MAX - minusOne == INT_MIN);
  CHECK(third * 3.0f - 1.0f == 0.0f && fmaf(third, 3.0f, -1.0f) == 0x1p-25f);
  // Rounding through float would lose the last bit, and make these ties.
  CHECK((float)__int2bfloat16_rn(0x1010001 * minusOne) == -0x1.02p24f);
  CHECK((float)__nv_bfloat16((0x101ull << forty << 15) + 1) == 0x1.02p63f);
}

__global__ void inlinePtx(const float *source) {
  unsigned lane, below, field, low, high;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  CHECK(lane == threadIdx.x % 32 && below == (1u << lane) - 1);
  asm("bfe.u32 %0, %1, 4, 8;" : "=r"(field) : "r"(0x12345678));
  CHECK(field == 0x67);
  asm("bfe.s32 %0, %1, 8, 8;" : "=r"(field) : "r"(0x8000));
  CHECK(field == 0xffffff80);
  asm("bfi.b32 %0, %1, %2, 8, 4;" : "=r"(field) : "r"(0xf), "r"(1));
  CHECK(field == 0xf01);
  asm("prmt.b32 %0, %1, %2, 0x7610;" : "=r"(field) : "r"(0x33221100), "r"(0x77665544));
  CHECK(field == 0x77661100);
  asm("lop3.b32 %0, %1, %2, %3, 0xEA;" : "=r"(field) : "r"(0xc), "r"(0xa), "r"(1));
  CHECK(field == 9);
  asm("add.cc.u32 %0, %2, 1; addc.u32 %1, 0, 0;" : "=r"(low), "=r"(high) : "r"(0xffffffff));
  CHECK(low == 0 && high == 1);
  float first, second;
  asm("ld.global.nc.v2.f32 {%0, %1}, [%2];" : "=f"(first), "=f"(second) : "l"(source));
  CHECK(first == 1.5f && second == 2.5f);
}

__global__ void divergence() {
  const unsigned lane = threadIdx.x;
  if (lane % 2 == 0) CHECK(__activemask() == 0x55555555);
  CHECK(__activemask() == 0xffffffff);
  if (lane >= 8) return;
  CHECK(__ballot_sync(0xff, lane & 1) == 0xaa && __shfl_down_sync(0xff, lane, 1, 4) == (lane % 4 == 3 ? lane : lane + 1));
  __shared__ unsigned tile[8];
  tile[lane] = lane;
  CHECK(__syncthreads_count(1) == 8);
  CHECK((tile + 8)[~lane] == 7 - lane);
}

// A later warp, and a later block, hold what the first one waits for.
__global__ void waitForOthers(int *total) {
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 63) ready = 1;
  while (ready == 0) continue;
  atomicAdd(total, 1);
  cooperative_groups::this_grid().sync();
  CHECK(*total == 3 * 64);
}

// Both ends of the last block pass the guard, though the threads between do not.
__global__ void wrappingGuard(int *marks, unsigned offset) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + offset >= 10) marks[i] = 1;
}

int main() {
  int *marks;
  cudaMallocManaged(&marks, 1024 * 64 * sizeof(int));
  memset(marks, 0, 1024 * 64 * sizeof(int));
  wrappingGuard<<<1024, 64>>>(marks, 0u - (1023 * 64 + 20));
  cudaDeviceSynchronize();
  for (int i = 0; i < 64; ++i) CHECK(marks[1023 * 64 + i] == (i < 20 || i >= 30));
  arithmetic<<<1, 1>>>(1e20f, NAN, 40, -1, 1.0f / 3.0f);
  float *values;
  cudaMallocManaged(&values, 3 * sizeof(float));
  values[0] = 1.5f, values[1] = 2.5f, values[2] = 0;
  inlinePtx<<<1, 64>>>(values);
  divergence<<<1, 32>>>();
  void *total = &values[2], *arguments[] = {&total};
  CHECK(cudaLaunchCooperativeKernel(waitForOthers, 3, 64, arguments) == cudaSuccess);
  CHECK(cudaDeviceSynchronize() == cudaSuccess && *(int *)total == 3 * 64);
  printf("done\n");
}
