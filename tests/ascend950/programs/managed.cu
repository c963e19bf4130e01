// Managed memory, on a chip that has none.
#include <cstdio>

__managed__ int total = 3; // warns

__global__ void add_up(int *values) { values[threadIdx.x] += atomicAdd(&total, 0); }

int main() {
  int *values, *plain, copy[64];
  cudaMallocManaged(&values, sizeof copy); // warns
  cudaMalloc(&plain, sizeof copy);
  cudaMemset(values, 0, sizeof copy);
  values[5] = 10;
  add_up<<<1, 64>>>(values);
  cudaMemcpyAsync(copy, values, sizeof copy, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize();
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, values);
  printf("%d %d %d %d\n", values[5], copy[6], total, attributes.type == cudaMemoryTypeManaged);
  return cudaFree(values) != cudaSuccess || cudaFree(plain) != cudaSuccess;
}
