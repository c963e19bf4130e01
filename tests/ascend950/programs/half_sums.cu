// Atomic sums of 16-bit floats whose results nothing uses, beside host code that converts them.
#include "../../kernels/programs/expect.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __global__ void sums(T *totals, T step) {
  __shared__ T partial[3];
  if (threadIdx.x < 3) partial[threadIdx.x] = 0.0f;
  __syncthreads();
  atomicAdd(partial + threadIdx.x % 3, step);
  __syncthreads();
  if (threadIdx.x < 3) atomicAdd(totals + threadIdx.x, partial[threadIdx.x]);
}

int main() {
  const Array<__half> halves(4);
  sums<<<5, 96>>>(halves.data, __float2half(0.5f));
  halves.check("half", [](int i, __half got) { return __half2float(got) == (i < 3 ? 80 : 0); });
  const Array<__nv_bfloat16> brains(4);
  sums<<<5, 96>>>(brains.data, __float2bfloat16(-0.25f));
  brains.check("bfloat16", [](int i, __nv_bfloat16 got) { return __bfloat162float(got) == (i < 3 ? -40 : 0); });
  return finish();
}
