/// Stands in for PyTorch's header, which a CPU build cannot compile.
#pragma once

#include <ATen/Context.h>
#include <c10/cuda/CUDAStream.h>

namespace at::cuda {

inline cudaDeviceProp *getDeviceProperties(c10::DeviceIndex) {
  static cudaDeviceProp properties;
  C10_CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  return &properties;
}

inline cudaDeviceProp *getCurrentDeviceProperties() { return getDeviceProperties(0); }
inline int warp_size() { return getCurrentDeviceProperties()->warpSize; }

} // namespace at::cuda
