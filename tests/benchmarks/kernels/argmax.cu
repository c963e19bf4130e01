// Picks the most likely token of each row of logits, one block a row.
#include "arrays.cuh"

#include <cfloat>

constexpr int BLOCK = 256;

__global__ void argmax(const float *logits, int *tokens, int cols) {
  __shared__ float bestValue[BLOCK];
  __shared__ int bestIndex[BLOCK];
  const float *row = logits + (size_t)blockIdx.x * cols;
  int tid = threadIdx.x;
  float value = -FLT_MAX;
  int index = 0;
  for (int c = tid; c < cols; c += BLOCK) {
    if (row[c] > value) {
      value = row[c];
      index = c;
    }
  }
  bestValue[tid] = value;
  bestIndex[tid] = index;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s >>= 1) {
    if (tid < s && bestValue[tid + s] > bestValue[tid]) {
      bestValue[tid] = bestValue[tid + s];
      bestIndex[tid] = bestIndex[tid + s];
    }
    __syncthreads();
  }
  if (tid == 0) tokens[blockIdx.x] = bestIndex[0];
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *logits = randomArray<float>(n, -10, 10);
  int *tokens = deviceArray<int>(rows);
  argmax<<<rows, BLOCK>>>(logits, tokens, cols);
  download(tokens, rows);
}
