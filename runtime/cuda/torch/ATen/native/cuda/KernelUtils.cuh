/// Stands in for PyTorch's header. Its fast form differs from the plain one only in speed on a GPU.
#pragma once

#include <ATen/cuda/Atomic.cuh>

namespace at::native {

template <class T, class Index>
__device__ void fastAtomicAdd(T *tensor, Index index, Index /*elements*/, T value, bool /*isFast*/) {
  gpuAtomicAddNoReturn(tensor + index, value);
}

} // namespace at::native
