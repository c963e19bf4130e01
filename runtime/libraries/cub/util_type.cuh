/// CUB's small types.
#pragma once

#include <cub/version.cuh>
#include <cuda_runtime.h>
#include <type_traits>

namespace cub {

struct NullType {};

template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;

  K key;
  V value;

  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(const K &first, const V &second) : key(first), value(second) {}
};

template <class T> struct DoubleBuffer {
  T *d_buffers[2];
  int selector = 0;

  DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate} {}
  T *Current() const { return d_buffers[selector]; }
  T *Alternate() const { return d_buffers[selector ^ 1]; }
};

namespace detail {

/// Room in shared memory, where nothing may have a constructor.
template <class T, int kCount> struct Slots {
  alignas(T) unsigned char bytes[sizeof(T) * kCount];

  __device__ T &operator[](int index) { return reinterpret_cast<T *>(bytes)[index]; }
};

template <int kX, int kY, int kZ> __device__ int threadRank() {
  return (kZ == 1 ? 0 : threadIdx.z * kX * kY) + (kY == 1 ? 0 : threadIdx.y * kX) + threadIdx.x;
}

} // namespace detail

} // namespace cub
