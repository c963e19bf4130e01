// Prints the processor seconds of the fastest of several launches of the kernel that -DWORK names.
#include "plain_kernels.h"

__global__ void kernel(int count, const float *x, float *y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) WORK::at(i, x, y);
}

int main() {
  float *x, *y;
  cudaMallocManaged(&x, kElements * sizeof(float));
  cudaMallocManaged(&y, kElements * sizeof(float));
  for (int i = 0; i < kElements; ++i) x[i] = y[i] = i % 7;
  double fastest = INFINITY;
  for (int round = 0; round < 9; ++round) {
    const clock_t start = clock();
    kernel<<<WORK::kThreads / 256, 256>>>(WORK::kThreads, x, y);
    fastest = fmin(fastest, double(clock() - start) / CLOCKS_PER_SEC);
  }
  printf("%g\n", fastest);
}
