// Kernels that the vector unit is slow at, and whose memory DMA can move: hardware threads compute on the tiles.
#include "../../kernels/programs/expect.cuh"

constexpr int kCount = 20011;

__global__ void in_double(const double *x, double *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] = x[i] * 0.1 + i;
}

__global__ void backwards(const short *x, short *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 30000 / (x[n - 1 - i] | 1);
}

__global__ void fields(const int2 *x, const int *table, int2 *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int2 pair = x[i];
  y[i] = make_int2(pair.x % pair.y + blockDim.x, table[pair.y]);
}

__global__ void rows_with_edges(const int *x, int *y, int width) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * width + column;
  if (column >= width) return;
  y[i] = column == 0 ? -1 : 1000 % (x[i - 1] | 1);
}

int main() {
  const int blocks = (kCount + 127) / 128;
  const Array<double> reals(kCount, scrambled), scaled(kCount);
  in_double<<<7, 96>>>(reals.data, scaled.data, kCount);
  scaled.expect("in_double", [](int i) { return scrambled(i) * 0.1 + i; });

  const Array<short> shorts(kCount, scrambled), quotients(kCount);
  backwards<<<blocks, 128>>>(shorts.data, quotients.data, kCount);
  quotients.expect("backwards", [](int i) { return 30000 / (scrambled(kCount - 1 - i) | 1); });

  const Array<int2> pairs(kCount, [](int i) { return make_int2(i, i % 50 + 1); }), results(kCount);
  const Array<int> values(kCount, scrambled), rests(15000);
  fields<<<blocks, 128>>>(pairs.data, values.data, results.data, kCount);
  results.check("fields", [](int i, int2 got) { return got.x == i % (i % 50 + 1) + 128 && got.y == scrambled(i % 50 + 1); });

  rows_with_edges<<<dim3(40, 3), 128>>>(values.data, rests.data, 5000);
  rests.expect("rows_with_edges", [](int i) { return i % 5000 == 0 ? -1 : 1000 % (scrambled(i - 1) | 1); });
  return finish();
}
