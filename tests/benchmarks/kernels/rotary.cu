// Rotary position embedding, in place: one block a token, one thread a pair of features.
#include "arrays.cuh"

__global__ void rotary(float *__restrict__ query, const float *__restrict__ cosines, const float *__restrict__ sines,
                       int heads, int headSize) {
  int token = blockIdx.x;
  int pairs = headSize / 2;
  for (int i = threadIdx.x; i < heads * pairs; i += blockDim.x) {
    int head = i / pairs, d = i % pairs;
    float *q = query + ((size_t)token * heads + head) * headSize;
    float c = cosines[token * pairs + d], s = sines[token * pairs + d];
    float x = q[d], y = q[d + pairs];
    q[d] = x * c - y * s;
    q[d + pairs] = y * c + x * s;
  }
}

int main(int argc, char **argv) {
  const int tokens = sizeArgument(argc, argv, 1), heads = sizeArgument(argc, argv, 2),
            headSize = sizeArgument(argc, argv, 3);
  const int n = tokens * heads * headSize, angles = tokens * headSize / 2;
  float *query = randomArray<float>(n, -2, 2);
  float *cosines = randomArray<float>(angles, -1, 1), *sines = randomArray<float>(angles, -1, 1);
  rotary<<<tokens, 512>>>(query, cosines, sines, heads, headSize);
  download(query, n);
}
