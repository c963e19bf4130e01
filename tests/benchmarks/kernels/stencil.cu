// One Jacobi step of the five-point heat equation.
#include "arrays.cuh"

__global__ void stencil(const float *__restrict__ in, float *__restrict__ out, int width, int height, float alpha) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int i = y * width + x;
    out[i] = in[i] + alpha * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i]);
  }
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *in = randomArray<float>(n, 0, 100), *out = upload(std::vector<float>(n));
  stencil<<<dim3(ceilDiv(cols, 32), ceilDiv(rows, 8)), dim3(32, 8)>>>(in, out, cols, rows, 0.2f);
  download(out, n);
}
