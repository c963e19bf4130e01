// C = alpha * A * B + beta * C, one thread an element.
#include "arrays.cuh"

__global__ void sgemm(int m, int n, int k, float alpha, const float *a, const float *b, float beta, float *c) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < m && col < n) {
    float sum = 0.0f;
    for (int i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = alpha * sum + beta * c[row * n + col];
  }
}

int main(int argc, char **argv) {
  const int m = sizeArgument(argc, argv, 1), n = sizeArgument(argc, argv, 2), k = sizeArgument(argc, argv, 3);
  float *a = randomArray<float>(m * k, -1, 1), *b = randomArray<float>(k * n, -1, 1),
        *c = randomArray<float>(m * n, -1, 1);
  sgemm<<<dim3(ceilDiv(n, 16), ceilDiv(m, 16)), dim3(16, 16)>>>(m, n, k, 1.5f, a, b, 0.5f, c);
  download(c, m * n);
}
