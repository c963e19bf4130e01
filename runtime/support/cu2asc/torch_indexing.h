/// PyTorch's descriptions of strided tensors, which host code fills in for kernels. Their headers assume CUDA.
#pragma once

#pragma push_macro("__host__")
#pragma push_macro("__device__")
#undef __host__
#undef __device__
#define __host__
#define __device__
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <ATen/cuda/detail/IntegerDivider.cuh>
#pragma pop_macro("__device__")
#pragma pop_macro("__host__")
