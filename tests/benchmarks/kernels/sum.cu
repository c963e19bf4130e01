// Sums an array: a grid-stride loop, a tree in shared memory, then one atomic a block.
#include "arrays.cuh"

constexpr int BLOCK = 256;

__global__ void sum(const float *in, float *total, int n) {
  __shared__ float partial[BLOCK];
  int tid = threadIdx.x;
  float mine = 0.0f;
  for (int i = blockIdx.x * BLOCK + tid; i < n; i += BLOCK * gridDim.x) mine += in[i];
  partial[tid] = mine;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] += partial[tid + s];
    __syncthreads();
  }
  if (tid == 0) atomicAdd(total, partial[0]);
}

int main(int argc, char **argv) {
  const int n = sizeArgument(argc, argv, 1);
  float *in = randomArray<float>(n, 0, 1), *total = upload(std::vector<float>(1));
  sum<<<std::min(ceilDiv(n, BLOCK * 256), 1024), BLOCK>>>(in, total, n);
  download(total, 1);
}
