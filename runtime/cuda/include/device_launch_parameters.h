/// `threadIdx`, `blockIdx`, `blockDim`, `gridDim` and `warpSize`.
#pragma once

#include "vector_types.h"

#ifdef __CUDA__
#include <__clang_cuda_builtin_vars.h>

#define __CU2ASC_DEFINE_CONVERSIONS(Builtin)                                                                           \
  __device__ inline Builtin::operator dim3() const { return dim3(x, y, z); }                                           \
  __device__ inline Builtin::operator uint3() const { return uint3{x, y, z}; }
__CU2ASC_DEFINE_CONVERSIONS(__cuda_builtin_threadIdx_t)
__CU2ASC_DEFINE_CONVERSIONS(__cuda_builtin_blockIdx_t)
__CU2ASC_DEFINE_CONVERSIONS(__cuda_builtin_blockDim_t)
__CU2ASC_DEFINE_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef __CU2ASC_DEFINE_CONVERSIONS
#endif
