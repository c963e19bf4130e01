// Looks up each token's row in an embedding table, one block a token.
#include "arrays.cuh"

__global__ void embedding(const int *__restrict__ tokens, const half *__restrict__ table, half *__restrict__ out,
                          int hidden) {
  const half *row = table + (size_t)tokens[blockIdx.x] * hidden;
  for (int i = threadIdx.x; i < hidden; i += blockDim.x) out[(size_t)blockIdx.x * hidden + i] = row[i];
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  const int vocabulary = 2 * rows;
  std::vector<int> tokens(rows);
  for (int i = 0; i < rows; i++) tokens[i] = i * 7919 % vocabulary;
  half *table = randomArray<half>((size_t)vocabulary * cols, -1, 1), *out = deviceArray<half>(n);
  embedding<<<rows, 256>>>(upload(tokens), table, out, cols);
  download(out, n);
}
