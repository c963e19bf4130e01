// The textbook tiled matrix product, on halves, summed in float.
#include "arrays.cuh"

constexpr int TILE = 16;

__global__ void hgemm(const half *a, const half *b, half *c, int m, int n, int k) {
  __shared__ half aTile[TILE][TILE], bTile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0.0f;
  for (int t = 0; t < k; t += TILE) {
    aTile[ty][tx] = row < m && t + tx < k ? a[row * k + t + tx] : __float2half(0.0f);
    bTile[ty][tx] = t + ty < k && col < n ? b[(t + ty) * n + col] : __float2half(0.0f);
    __syncthreads();
    for (int i = 0; i < TILE; i++) sum += __half2float(aTile[ty][i]) * __half2float(bTile[i][tx]);
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = __float2half(sum);
}

int main(int argc, char **argv) {
  const int m = sizeArgument(argc, argv, 1), n = sizeArgument(argc, argv, 2), k = sizeArgument(argc, argv, 3);
  half *a = randomArray<half>(m * k, -1, 1), *b = randomArray<half>(k * n, -1, 1), *c = deviceArray<half>(m * n);
  hgemm<<<dim3(ceilDiv(n, TILE), ceilDiv(m, TILE)), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
  download(c, m * n);
}
