// Multiplies a matrix by a vector, one warp a row.
#include "arrays.cuh"

__global__ void matvec(const float *__restrict__ a, const float *__restrict__ x, float *__restrict__ y, int rows,
                       int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  float dot = 0.0f;
  for (int c = threadIdx.x; c < cols; c += 32) dot += a[(size_t)row * cols + c] * x[c];
  for (int offset = 16; offset > 0; offset /= 2) dot += __shfl_down_sync(0xffffffff, dot, offset);
  if (threadIdx.x == 0) y[row] = dot;
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *a = randomArray<float>(n, -1, 1), *x = randomArray<float>(cols, -1, 1), *y = deviceArray<float>(rows);
  matvec<<<ceilDiv(rows, 8), dim3(32, 8)>>>(a, x, y, rows, cols);
  download(y, rows);
}
