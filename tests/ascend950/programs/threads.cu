// Where the hardware's threads differ from CUDA's, and how a grid is shared out among them.
#include "../../kernels/programs/expect.cuh"

#include <cuda_fp16.h>

__global__ void positions(int *out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[i] += i + 1;
}

// Several of these share a core, each with its own shared memory.
__global__ void reverse_blocks(int *out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

// Threads leave before a loop round a barrier, and in it.
__global__ void leaving(int *out, int n) {
  __shared__ int tile[96];
  const int t = threadIdx.x;
  if (blockIdx.x * 96 + t >= n) return;
  tile[t] = 1;
  for (int step = 64; step > 0; step /= 2) {
    __syncthreads();
    if (t >= step) return;
    if (t + step < min(96, n - (int)blockIdx.x * 96)) tile[t] += tile[t + step];
  }
  out[blockIdx.x] = tile[0];
}

// UB has no atomics of 64 bits, and no memory has ones of 16 that give a result.
__global__ void missing_atomics(long long *totals, __half *halves) {
  __shared__ unsigned long long wide;
  __shared__ double real;
  if (threadIdx.x == 0) real = wide = 0;
  __syncthreads();
  atomicAdd(&wide, 3ull << 31);
  atomicAdd(&real, 0.25);
  if (__half2float(atomicAdd(halves + threadIdx.x % 3, __float2half(1.0f))) < 0) atomicAdd(&real, 1);
  __syncthreads();
  if (threadIdx.x == 0) totals[blockIdx.x] = wide + static_cast<long long>(real);
}

// The lanes of a warp make one atomic between them.
__global__ void tickets(int *counter, int *taken) {
  if (threadIdx.x % 3 != 0) taken[atomicAdd(counter, 2) / 2] += 1;
}

// Each lane waits for the one before it.
__global__ void relay(volatile int *values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i > 0 && values[i - 1] == 0) continue;
  values[i] = i > 0 ? values[i - 1] + 2 : 1;
}

// Each lane waits, in a loop, for two higher ones.
__global__ void back_substitution(int *ready, volatile int *values) {
  const int i = threadIdx.x;
  int sum = 1;
  for (int other = i + 1; other <= i + 2 && other < blockDim.x; ++other) {
    while (atomicAdd(ready + other, 0) == 0) continue;
    sum += values[other] * (other == i + 1);
  }
  values[i] = sum;
  __threadfence();
  atomicExch(ready + i, 1);
}

// The form that is safe in lock-step.
__global__ void polling(int *ready) {
  const int i = threadIdx.x;
  for (bool done = false; !done;)
    if (i + 1 == blockDim.x || atomicAdd(ready + i + 1, 0) == 2) done = atomicExch(ready + i, 2) == 1;
}

__global__ void semaphore(int *inside, int *total) {
  while (atomicAdd(inside, 1) >= 4) atomicSub(inside, 1);
  atomicAdd(total, threadIdx.x);
  atomicSub(inside, 1);
}

// A load after an atomic must not find an older line in the cache.
__global__ void own_update(int *values, int *out) {
  const int before = values[threadIdx.x];
  atomicAdd(values + threadIdx.x, 5);
  out[threadIdx.x] = values[threadIdx.x] - before;
}

__global__ void short_warp(int *out) {
  int sum = 1;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void greet(const char *name) {
  if (threadIdx.x == 1) printf("block %d: ", blockIdx.x);
  __syncthreads();
  printf("%s %d%c", name, threadIdx.x, threadIdx.x == 1 ? '\n' : ',');
}

int main() {
  // Parts of blocks; more blocks than a launch can have; full trips and a rest; three dimensions.
  const dim3 shapes[][2] = {{3, 1000}, {70001, 2}, {300, 300}, {{5, 7, 9}, {3, 2, 5}}, {{1, 200, 3}, {16, 16}}};
  for (const auto &[grid, block] : shapes) {
    const Array<int> out(grid.x * grid.y * grid.z * block.x * block.y * block.z);
    positions<<<grid, block>>>(out.data);
    out.expect("positions", [](int i) { return i + 1; });
  }
  const Array<int> reversed(1500 * 50), sums(3), counter(1), taken(200), relayed(80), values(40), changes(40);
  reverse_blocks<<<1500, 50, 50 * sizeof(int)>>>(reversed.data);
  reversed.expect("reverse_blocks", [](int i) { return i / 50 * 50 + 49 - i % 50; });
  leaving<<<3, 96>>>(sums.data, 150);
  sums.expect("leaving", [](int block) { return block == 0 ? 96 : block == 1 ? 54 : 0; });

  const Array<long long> totals(2);
  const Array<__half> halves(4);
  missing_atomics<<<2, 48>>>(totals.data, halves.data);
  totals.expect("missing_atomics", [](int) { return (144ll << 31) + 12; });
  halves.check("missing_atomics", [](int i, __half got) { return __half2float(got) == (i < 3 ? 32 : 0); });
  tickets<<<4, 75>>>(counter.data, taken.data);
  taken.expect("tickets", [](int) { return 1; });
  relay<<<2, 40>>>(relayed.data);
  relayed.expect("relay", [](int i) { return 2 * i + 1; });
  const Array<int> ready(40), solved(40), words(2);
  back_substitution<<<1, 40>>>(ready.data, solved.data);
  solved.expect("back_substitution", [](int i) { return 40 - i; });
  polling<<<1, 40>>>(ready.data);
  ready.expect("polling", [](int) { return 2; });
  semaphore<<<1, 32>>>(words.data, words.data + 1);
  words.expect("semaphore", [](int i) { return i * 496; });
  own_update<<<1, 40>>>(values.data, changes.data);
  changes.expect("own_update", [](int) { return 5; });
  short_warp<<<3, 20>>>(sums.data);
  sums.expect("short_warp", [](int) { return 20; });

  const Array<char> name(7, [](int i) { return "thread"[i]; });
  greet<<<2, 2>>>(name.data);
  cudaDeviceSynchronize();
  return finish();
}
