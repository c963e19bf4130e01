/// Stands in for PyTorch's header, of which extensions use the packed vector.
#pragma once

#include <cstdint>

namespace at::native::memory {

template <class T, int kCount> struct alignas(sizeof(T) * kCount) aligned_vector {
  T val[kCount];
};

template <int kCount, class T> __device__ aligned_vector<T, kCount> load_vector(const T *base, uint32_t index) {
  return reinterpret_cast<const aligned_vector<T, kCount> *>(base)[index];
}

} // namespace at::native::memory
