// RMS normalisation of each row of halves, one block a row, summed in float.
#include "arrays.cuh"
#include "block_sum.cuh"

__global__ void rmsNorm(half *__restrict__ out, const half *__restrict__ in, const half *__restrict__ weight,
                        float epsilon, int hidden) {
  __shared__ float scale;
  float squares = 0.0f;
  for (int i = threadIdx.x; i < hidden; i += blockDim.x) {
    float x = __half2float(in[blockIdx.x * hidden + i]);
    squares += x * x;
  }
  squares = blockSum(squares);
  if (threadIdx.x == 0) scale = rsqrtf(squares / hidden + epsilon);
  __syncthreads();
  for (int i = threadIdx.x; i < hidden; i += blockDim.x) {
    float x = __half2float(in[blockIdx.x * hidden + i]);
    out[blockIdx.x * hidden + i] = __float2half(x * scale * __half2float(weight[i]));
  }
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  half *in = randomArray<half>(n, -2, 2), *weight = randomArray<half>(cols, 0.5f, 1.5f), *out = deviceArray<half>(n);
  rmsNorm<<<rows, 1024>>>(out, in, weight, 1e-6f, cols);
  download(out, n);
}
