// Softmax of each row, one block a row, with trees in shared memory.
#include "arrays.cuh"

#include <cfloat>

constexpr int BLOCK = 256;

__global__ void softmax(const float *__restrict__ in, float *__restrict__ out, int cols) {
  __shared__ float partial[BLOCK];
  const float *x = in + (size_t)blockIdx.x * cols;
  float *y = out + (size_t)blockIdx.x * cols;
  int tid = threadIdx.x;

  float top = -FLT_MAX;
  for (int c = tid; c < cols; c += BLOCK) top = fmaxf(top, x[c]);
  partial[tid] = top;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] = fmaxf(partial[tid], partial[tid + s]);
    __syncthreads();
  }
  top = partial[0];
  __syncthreads();

  float total = 0.0f;
  for (int c = tid; c < cols; c += BLOCK) total += expf(x[c] - top);
  partial[tid] = total;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] += partial[tid + s];
    __syncthreads();
  }
  total = partial[0];

  for (int c = tid; c < cols; c += BLOCK) y[c] = expf(x[c] - top) / total;
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *in = randomArray<float>(n, -8, 8), *out = deviceArray<float>(n);
  softmax<<<rows, BLOCK>>>(in, out, cols);
  download(out, n);
}
