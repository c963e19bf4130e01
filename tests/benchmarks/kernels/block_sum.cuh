// The usual sum over a block: shuffles within each warp, then over the warps.
#pragma once

__inline__ __device__ float warpSum(float value) {
  for (int offset = 16; offset > 0; offset >>= 1) value += __shfl_xor_sync(0xffffffff, value, offset);
  return value;
}

// Every thread gets the result.
__inline__ __device__ float blockSum(float value) {
  __shared__ float warpTotals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = warpSum(value);
  __syncthreads();
  if (lane == 0) warpTotals[warp] = value;
  __syncthreads();
  return warpSum(lane < blockDim.x / 32 ? warpTotals[lane] : 0.0f);
}
