// Every kernel here is a matrix product for some launches, and is started with one for which it is not.
#include "matrices.cuh"

#include <cmath>

#define PRODUCT(name)                                                                                                  \
  __global__ void name(const float *a, const float *b, float *c, int n, int k, int step, int ldc) {                    \
    const int i = ROW, j = COLUMN;                                                                                     \
    if (i >= n || j >= n) return;                                                                                      \
    float s = 0;                                                                                                       \
    for (int p = 0; p < k; ++p) s += a[i * n + p * step] * b[p * n + j];                                               \
    c[i * ldc + j] += s + 1;                                                                                           \
  }

PRODUCT(noTerms)
PRODUCT(sparseFactor)
PRODUCT(backwardFactor)
PRODUCT(backwardResult)
PRODUCT(resultAmidFactor)

__global__ void gapsBetweenBlocks(const float *a, const float *b, float *c, int n) {
  const int i = blockIdx.y * 8 + threadIdx.y, j = blockIdx.x * 8 + threadIdx.x;
  float s = 0;
  for (int p = 0; p < n; ++p) s += a[i * n + p] * b[p * n + j];
  c[i * n + j] = s;
}

__global__ void endsWithinRow(const float *a, const float *b, float *c, int n) {
  const int at = COLUMN;
  if (at >= n * n) return;
  float s = 0;
  for (int p = 0; p < n; ++p) s += a[at / n * n + p] * b[p * n + at % n];
  c[at] = s;
}

__global__ void endsWithinOnlyRow(const float *a, const float *b, float *c, int n) {
  const int i = blockIdx.y, j = COLUMN % n;
  float s = 0;
  for (int p = 0; p < n; ++p) s += a[i * n + p] * b[p * n + j];
  c[i * n + j] = s;
}

__global__ void wrappingIndex(const float *a, const float *b, float *c, int n) {
  const int i = ROW, j = COLUMN;
  float s = 0;
  for (int p = 0; p < n; ++p) s += a[static_cast<unsigned char>(i * 2 * n + p)] * b[p * n + j];
  c[i * n + j] = s;
}

__global__ void skipsFactors(const float *a, const float *b, float *c, int n, float alpha) {
  const int i = ROW, j = COLUMN;
  float s = 0;
  if (alpha != 0)
    for (int p = 0; p < n; ++p) s += a[i * n + p] * b[p * n + j];
  c[i * n + j] = alpha * s + 1;
}

__global__ void padsOneFactor(const float *a, const float *b, float *c, int n, int k) {
  __shared__ float as[8][8], bs[8][8];
  const int tx = threadIdx.x, ty = threadIdx.y, i = ROW, j = COLUMN;
  float s = 0;
  for (int t = 0; t < k; t += 8) {
    as[ty][tx] = t + tx < k ? a[i * n + t + tx] : 0;
    bs[ty][tx] = b[(t + ty) * n + j];
    __syncthreads();
    for (int p = 0; p < 8; ++p) s += as[ty][p] * bs[p][tx];
    __syncthreads();
  }
  c[i * n + j] = s;
}

__global__ void readsOwnStore(const float *a, const float *b, const float *d, float *c, int n) {
  const int i = ROW, j = COLUMN;
  c[i * n + j] = 0;
  for (int p = 0; p < n; ++p) c[i * n + j] += a[i * n + p] * b[p * n + j];
  c[i * n + j] += d[i * n + j];
}

int main() {
  const int n = 16;
  const dim3 grid(2, 2), block(8, 8);
  Floats a(4 * n * n), b(n * n), c(n * n);
  noTerms<<<grid, block>>>(a, b, c, n, 0, 1, n);
  sparseFactor<<<grid, block>>>(a, b, c, n, n, 2, n);
  backwardFactor<<<grid, block>>>(a + n, b, c, n, n, -1, n);
  backwardResult<<<grid, block>>>(a, b, c + (n - 1) * n, n, n, 1, -n);
  resultAmidFactor<<<dim3(1, 2), block>>>(a, b, a + 8, n, 8, 1, n);
  gapsBetweenBlocks<<<grid, dim3(8, 4)>>>(a, b, Floats(n * n), n);
  endsWithinRow<<<3, 35>>>(a, b, Floats(n * n), n);
  endsWithinOnlyRow<<<dim3(2, n), 5>>>(a, b, Floats(n * n), n);
  wrappingIndex<<<grid, block>>>(a, b, Floats(n * n), n);
  skipsFactors<<<grid, block>>>(nullptr, nullptr, Floats(n * n), n, 0);
  readsOwnStore<<<grid, block>>>(a, b, c, c, n);
  b.set(14 * n + 3, INFINITY);
  padsOneFactor<<<grid, block>>>(a, b, Floats(n * n), n, 12);
}
