// GELU in its tanh form.
#include "arrays.cuh"

__global__ void gelu(const float *__restrict__ in, float *__restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = in[i];
  out[i] = 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *in = randomArray<float>(n, -5, 5), *out = deviceArray<float>(n);
  gelu<<<ceilDiv(n, 256), 256>>>(in, out, n);
  download(out, n);
}
