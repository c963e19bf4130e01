// Inclusive prefix sum: each block scans its part in shared memory, and the blocks' totals are added afterwards.
#include "arrays.cuh"

constexpr int BLOCK = 1024;

__global__ void scanBlocks(const int *in, int *out, int *totals, int n) {
  __shared__ int values[BLOCK];
  int tid = threadIdx.x, i = blockIdx.x * BLOCK + tid;
  values[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (int offset = 1; offset < BLOCK; offset *= 2) {
    int before = tid >= offset ? values[tid - offset] : 0;
    __syncthreads();
    values[tid] += before;
    __syncthreads();
  }
  if (i < n) out[i] = values[tid];
  if (tid == BLOCK - 1) totals[blockIdx.x] = values[tid];
}

__global__ void addTotals(int *out, const int *totals, int n) {
  int i = (blockIdx.x + 1) * BLOCK + threadIdx.x;
  if (i < n) out[i] += totals[blockIdx.x];
}

void scan(const int *in, int *out, int n) {
  const int blocks = ceilDiv(n, BLOCK);
  int *totals = deviceArray<int>(blocks);
  scanBlocks<<<blocks, BLOCK>>>(in, out, totals, n);
  if (blocks == 1) return;
  int *scanned = deviceArray<int>(blocks);
  scan(totals, scanned, blocks);
  addTotals<<<blocks - 1, BLOCK>>>(out, scanned, n);
}

int main(int argc, char **argv) {
  const int n = sizeArgument(argc, argv, 1);
  int *in = randomArray<int>(n, 0, 16), *out = deviceArray<int>(n);
  scan(in, out, n);
  download(out, n);
}
