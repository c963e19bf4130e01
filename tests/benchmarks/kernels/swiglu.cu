// The SiLU gate of a transformer's feed-forward layer, with 128-bit loads.
#include "arrays.cuh"

__device__ float silu(float x) { return x / (1.0f + expf(-x)); }

__global__ void swiglu(const float4 *__restrict__ gate, const float4 *__restrict__ up, float4 *__restrict__ out,
                       int quads) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < quads) {
    float4 g = gate[i], u = up[i];
    out[i] = make_float4(silu(g.x) * u.x, silu(g.y) * u.y, silu(g.z) * u.z, silu(g.w) * u.w);
  }
}

int main(int argc, char **argv) {
  const int rows = sizeArgument(argc, argv, 1), cols = sizeArgument(argc, argv, 2), n = rows * cols;
  float *gate = randomArray<float>(n, -5, 5), *up = randomArray<float>(n, -1, 1), *out = deviceArray<float>(n);
  swiglu<<<ceilDiv(n / 4, 256), 256>>>((const float4 *)gate, (const float4 *)up, (float4 *)out, n / 4);
  download(out, n);
}
