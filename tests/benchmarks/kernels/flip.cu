// Mirrors an image. Each thread walks one row.
#include "arrays.cuh"

__global__ void flip(const float *in, float *out, int height, int width) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y < height) {
    for (int x = 0; x < width; x++) out[y * width + x] = in[y * width + (width - 1 - x)];
  }
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *in = randomArray<float>(n, 0, 1), *out = deviceArray<float>(n);
  flip<<<ceilDiv(rows, 128), 128>>>(in, out, rows, cols);
  download(out, n);
}
