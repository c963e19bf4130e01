// Every kernel here is a matrix product, and every launch fits the Cube unit.
#include "matrices.cuh"

__global__ void earlyReturn(const float *a, const float *b, float *c, int m, int n, int k) {
  const int i = ROW, j = COLUMN;
  if (i >= m || j >= n) return;
  float s = 0;
  for (int p = 0; p < k; p++) s = fmaf(b[j + p * n], a[p + k * i], s);
  c[j + n * i] = s;
}

__global__ void columnMajor(const float *a, int lda, const float *b, int ldb, float *c, int ldc, unsigned m, unsigned n,
                            unsigned k) {
  const unsigned i = COLUMN, j = ROW;
  float s = 0;
  if (i < m && j < n)
    for (unsigned p = 0; p < k; ++p) s += a[i + p * lda] * b[p + j * ldb];
  if (i < m && j < n) c[i + j * ldc] = s;
}

__global__ void walkingPointers(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
  const size_t i = ROW, j = COLUMN;
  if (i < m && j < n) {
    a += i * k;
    b += j;
    float s = 0;
    for (size_t left = k; left > 0; --left, b += n) s += *a++ * *b;
    c[i * n + j] = s;
  }
}

__global__ void flatIndex(const float *a, const float *b, float *c, int m, int n, int k) {
  const int at = COLUMN;
  if (at >= m * n) return;
  float s = 0;
  for (int p = 0; p < k; ++p) s += a[at / n * k + p] * b[at % n * k + p];
  c[at] = s;
}

__global__ void blockPerRow(const float *a, const float *b, float *c, int k) {
  float s = 0;
  for (int p = 0; p < k; ++p) s += a[blockIdx.x * k + p] * b[p * blockDim.x + threadIdx.x];
  c[blockIdx.x * blockDim.x + threadIdx.x] = s;
}

__global__ void addsInMemory(const float *a, const float *b, float *c, int m, int n, int k, float beta) {
  const int i = ROW, j = COLUMN;
  if (i < m && j < n) {
    c[i * n + j] *= beta;
    for (int p = 0; p < k; ++p) c[i * n + j] += a[i * k + p] * b[p * n + j];
  }
}

__global__ void chosenLayouts(const float *a, bool flipA, const float *b, int flipB, float *c, int m, int n, int k) {
  const int i = ROW, j = COLUMN;
  if (i >= m || j >= n) return;
  float s = 0;
  for (int p = 0; p < k; ++p) s += (flipA ? a[p * m + i] : a[i * k + p]) * b[flipB ? j * k + p : p * n + j];
  c[i * n + j] = s;
}

template <class T> __global__ void batched(const T *a, const T *b, T *c, int m, int n, int k, long long strideB) {
  const int i = ROW, j = COLUMN;
  a += blockIdx.z * m * k, b += blockIdx.z * strideB, c += blockIdx.z * m * n;
  if (i >= m || j >= n) return;
  float s = 0;
  for (int p = 0; p < k; ++p) s += float(a[p * m + i]) * float(b[p * n + j]);
  c[i * n + j] = T(s);
}

__global__ void linearLayer(const half *x, const half *w, const half *bias, half *y, int m, int n, int k) {
  const int i = ROW, j = COLUMN;
  if (i >= m || j >= n) return;
  float s = bias ? __half2float(bias[j]) : 0.0f;
  for (int p = 0; p < k; ++p) s += __half2float(x[i * k + p]) * __half2float(w[j * k + p]);
  y[i * n + j] = __float2half(fmaxf(s, 0.0f));
}

__global__ void activation(const float *a, const float *b, const float *perRow, const float *residual, float *c, int m,
                           int n, int k, float beta) {
  const int i = ROW, j = COLUMN;
  if (i >= m || j >= n) return;
  float s = 0;
  for (int p = 0; p < k; ++p) s += a[i * k + p] * b[p * n + j];
  s = s / sqrtf(k) + perRow[i];
  s = s > 0 ? 0.5f * s * (1 + tanhf(s)) : 0.1f * s;
  c[i * n + j] = beta == 0 ? s : s + beta * residual[i * n + j];
}

// As the programming guide has it: no guards, and steps through the matrices.
template <int kSide> __global__ void unguardedTiles(float *c, float *a, float *b, int wa, int wb) {
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int aBegin = wa * kSide * blockIdx.y, aEnd = aBegin + wa - 1;
  float s = 0;
  for (int x = aBegin, y = kSide * blockIdx.x; x <= aEnd; x += kSide, y += kSide * wb) {
    __shared__ float as[kSide][kSide], bs[kSide][kSide];
    as[ty][tx] = a[x + wa * ty + tx];
    bs[ty][tx] = b[y + wb * ty + tx];
    __syncthreads();
    for (int p = 0; p < kSide; ++p) s += as[ty][p] * bs[p][tx];
    __syncthreads();
  }
  c[wb * kSide * blockIdx.y + kSide * blockIdx.x + wb * ty + tx] = s;
}

__global__ void paddedTransposedTiles(const half *a, const half *b, float *c, int m, int n, int k, float alpha) {
  __shared__ float as[8][9], bs[8][9];
  const int tx = threadIdx.x, ty = threadIdx.y, i = ROW, j = COLUMN;
  float s = 0;
  for (int start = 0; start < k; start += 8) {
    if (i >= m || start + tx >= k)
      as[tx][ty] = 0;
    else
      as[tx][ty] = __half2float(a[i * k + start + tx]);
    bs[ty][tx] = 0;
    if (blockIdx.x * 8 + ty < n && start + tx < k) bs[ty][tx] = __half2float(b[(blockIdx.x * 8 + ty) * k + start + tx]);
    __syncthreads();
    float part = 0;
    for (int p = 0; p < 8; ++p) part += as[p][ty] * bs[tx][p];
    s += part;
    __syncthreads();
  }
  if (i < m && j < n) c[i * n + j] = alpha * s;
}

__global__ void shortLastTile(const float *a, const float *b, float *c, int m, int n, int k) {
  extern __shared__ float tiles[];
  const int side = blockDim.x, tx = threadIdx.x, ty = threadIdx.y, i = ROW, j = COLUMN;
  float *as = tiles, *bs = tiles + side * side;
  float s = 0;
  for (int start = 0; start < k; start += side) {
    __syncthreads();
    if (i < m && start + tx < k) as[ty * side + tx] = a[i * k + start + tx];
    if (j < n && start + ty < k) bs[ty * side + tx] = b[(start + ty) * n + j];
    __syncthreads();
    if (i < m && j < n)
      for (int p = 0; p < min(side, k - start); ++p) s += as[ty * side + p] * bs[p * side + tx];
  }
  if (i < m && j < n) c[i * n + j] = s;
}

__global__ void flatBlockTiles(int n, int k, float alpha, const float *a, const float *b, float beta, float *c) {
  __shared__ float as[8 * 8], bs[8 * 8];
  const unsigned column = threadIdx.x % 8, row = threadIdx.x >> 3;
  a += blockIdx.x * 8 * k, b += blockIdx.y * 8, c += blockIdx.x * 8 * n + blockIdx.y * 8;
  float s = 0;
  for (int start = 0; start < k; start += 8) {
    as[row * 8 + column] = a[row * k + column];
    bs[row * 8 + column] = b[row * n + column];
    __syncthreads();
    a += 8, b += 8 * n;
    for (int p = 0; p < 8; ++p) s += as[row * 8 + p] * bs[p * 8 + column];
    __syncthreads();
  }
  c[row * n + column] = alpha * s + beta * c[row * n + column];
}

__global__ void returnsBeforeTiles(const float *a, const float *b, float *c, int n) {
  __shared__ float as[8][8], bs[8][8];
  const int tx = threadIdx.x, ty = threadIdx.y, i = ROW, j = COLUMN;
  if (i >= n || j >= n) return;
  float s = 0;
  for (int t = 0; t < n / 8; ++t) {
    as[ty][tx] = a[i * n + t * 8 + tx];
    bs[ty][tx] = b[(t * 8 + ty) * n + j];
    __syncthreads();
    for (int p = 0; p < 8; ++p) s += as[ty][p] * bs[p][tx];
    __syncthreads();
  }
  c[i * n + j] = s;
}

int main() {
  const int m = 37, n = 70, k = 45;
  const dim3 block(8, 8), grid(blocksFor(n, 8), blocksFor(m, 8)), batches(grid.x, grid.y, 3);
  const Floats a(3 * m * k), b(3 * k * n);
  const Buffer<half> ah(3 * m * k), bh(3 * k * n);
  const Buffer<__nv_bfloat16> ab(3 * m * k), bb(3 * k * n);
  earlyReturn<<<grid, block>>>(a, b, Floats(m * n), m, n, k);
  earlyReturn<<<dim3(2, 1), dim3(16, 3)>>>(a, b, Floats(m * n), m, n, k); // Covers only a corner.
  columnMajor<<<dim3(grid.y, grid.x), block>>>(a, m + 2, b, k + 1, Floats(2 * m * n), m + 5, m, n, k);
  walkingPointers<<<grid, block>>>(a, b, Floats(m * n), m, n, k);
  flatIndex<<<blocksFor(m * n, 96), 96>>>(a, b, Floats(m * n), m, n, k);
  blockPerRow<<<m, n>>>(a, b, Floats(m * n), k);
  addsInMemory<<<grid, block>>>(a, b, Floats(m * n), m, n, k, 0.7f);
  for (int flips = 0; flips < 4; ++flips)
    chosenLayouts<<<grid, block>>>(a, flips & 1, b, flips & 2, Floats(m * n), m, n, k);
  batched<float><<<batches, block>>>(a, b, Floats(3 * m * n), m, n, k, 0);
  batched<half><<<batches, block>>>(ah, bh, Buffer<half>(3 * m * n), m, n, k, k * n);
  batched<__nv_bfloat16><<<batches, block>>>(ab, bb, Buffer<__nv_bfloat16>(3 * m * n), m, n, k, k * n);
  linearLayer<<<grid, block>>>(ah, bh, Buffer<half>(n), Buffer<half>(m * n), m, n, k);
  linearLayer<<<grid, block>>>(ah, bh, nullptr, Buffer<half>(m * n), m, n, k);
  const Floats inPlace(m * n);
  activation<<<grid, block>>>(a, b, Floats(m), inPlace, inPlace, m, n, k, 0.3f);
  activation<<<grid, block>>>(a, b, Floats(m), nullptr, Floats(m * n), m, n, k, 0.0f);
  activation<<<dim3(blocksFor(300, 8), blocksFor(500, 8)), block>>>(a, b, Floats(500), nullptr, Floats(500 * 300), 500, 300, 8, 0.0f);
  unguardedTiles<8><<<dim3(3, 2), block>>>(Floats(16 * 24), a, b, 40, 24);
  paddedTransposedTiles<<<grid, block>>>(ah, bh, Floats(m * n), m, n, k, 1.5f);
  shortLastTile<<<grid, block, 2 * 8 * 8 * sizeof(float)>>>(a, b, Floats(m * n), m, n, k);
  flatBlockTiles<<<dim3(2, 3), 64>>>(24, 40, 1.5f, a, b, -0.5f, Floats(16 * 24));
  returnsBeforeTiles<<<dim3(3, 3), block>>>(a, b, Floats(24 * 24), 24);
}
