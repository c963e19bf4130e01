// Python's remainder, as a CUDA programmer writes it. The argument is the side of a square; 8192 is the vendor's.
#include "../../kernels/programs/expect.cuh"

#include <cstdlib>

__host__ __device__ inline int floorMod(int x, int y) {
  const int rest = x % y;
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

__global__ void floor_mod(const int *x, const int *y, int *z, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) z[i] = floorMod(x[i], y[i]);
}

int main(int, char **argv) {
  const int n = atoi(argv[1]) * atoi(argv[1]);
  const auto dividend = [](int i) { return static_cast<int>(i * 2654435761u); };
  const auto divisor = [](int i) { return (i % 1000 + 2) * (i % 3 == 0 ? -1 : 1); };
  const Array<int> x(n, dividend), y(n, divisor), z(n);
  floor_mod<<<(n + 255) / 256, 256>>>(x.data, y.data, z.data, n);
  z.expect("floor_mod", [&](int i) { return floorMod(dividend(i), divisor(i)); });
  return finish();
}
