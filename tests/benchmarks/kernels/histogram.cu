// A 256-bin histogram of 32-bit samples, counted in shared memory and then merged.
#include "arrays.cuh"

constexpr int BINS = 256;

__global__ void histogram(const int *samples, unsigned int *bins, int n) {
  __shared__ unsigned int counts[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) counts[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&counts[samples[i]], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) atomicAdd(&bins[b], counts[b]);
}

int main(int argc, char **argv) {
  const int n = sizeArgument(argc, argv, 1);
  int *samples = randomArray<int>(n, 0, BINS);
  unsigned int *bins = upload(std::vector<unsigned int>(BINS));
  histogram<<<std::min(ceilDiv(n, 256 * 256), 1024), 256>>>(samples, bins, n);
  download(bins, BINS);
}
