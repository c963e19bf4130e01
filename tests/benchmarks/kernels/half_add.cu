// Adds two arrays of halves.
#include "arrays.cuh"

__global__ void halfAdd(const half *a, const half *b, half *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = __hadd(a[i], b[i]);
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  half *a = randomArray<half>(n, -4, 4), *b = randomArray<half>(n, -4, 4), *c = deviceArray<half>(n);
  halfAdd<<<ceilDiv(n, 256), 256>>>(a, b, c, n);
  download(c, n);
}
