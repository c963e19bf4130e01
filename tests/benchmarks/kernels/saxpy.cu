// y = a * x + y, in a grid-stride loop.
#include "arrays.cuh"

__global__ void saxpy(int n, float a, const float *x, float *y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] = a * x[i] + y[i];
}

int main(int argc, char **argv) {
  const int n = sizeArgument(argc, argv, 1);
  float *x = randomArray<float>(n, -1, 1), *y = randomArray<float>(n, -1, 1);
  saxpy<<<std::min(ceilDiv(n, 256), 4096), 256>>>(n, 2.5f, x, y);
  download(y, n);
}
