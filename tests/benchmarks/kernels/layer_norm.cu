// Layer normalisation of each row, one block a row.
#include "arrays.cuh"
#include "block_sum.cuh"

__global__ void layerNorm(const float *__restrict__ in, const float *__restrict__ gamma, const float *__restrict__ beta,
                          float *__restrict__ out, int cols, float epsilon) {
  const float *x = in + (size_t)blockIdx.x * cols;
  float *y = out + (size_t)blockIdx.x * cols;

  float total = 0.0f;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) total += x[c];
  float mean = blockSum(total) / cols;

  float squares = 0.0f;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) {
    float d = x[c] - mean;
    squares += d * d;
  }
  float scale = rsqrtf(blockSum(squares) / cols + epsilon);

  for (int c = threadIdx.x; c < cols; c += blockDim.x) y[c] = (x[c] - mean) * scale * gamma[c] + beta[c];
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *in = randomArray<float>(n, -2, 3), *out = deviceArray<float>(n);
  float *gamma = randomArray<float>(cols, 0.5f, 1.5f), *beta = randomArray<float>(cols, -1, 1);
  layerNorm<<<rows, 256>>>(in, gamma, beta, out, cols, 1e-5f);
  download(out, n);
}
