/// Stands in for PyTorch's header, which a CPU build cannot compile.
#pragma once

#include <c10/util/Exception.h>
#include <cuda.h>
#include <cuda_runtime.h>

// Functions, where PyTorch has macros, so that the rules for names apply to them.
inline void C10_CUDA_CHECK(cudaError_t result) {
  if (result != cudaSuccess) cudaGetLastError();
  TORCH_CHECK(result == cudaSuccess, "CUDA error: ", cudaGetErrorString(result));
}

inline void AT_CUDA_CHECK(cudaError_t result) { C10_CUDA_CHECK(result); }
inline void THCudaCheck(cudaError_t result) { C10_CUDA_CHECK(result); }
inline void C10_CUDA_KERNEL_LAUNCH_CHECK() { C10_CUDA_CHECK(cudaGetLastError()); }
