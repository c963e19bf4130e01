/// Where an algorithm runs: as its first argument says, or else where its iterators point.
#pragma once

#include <cub/detail/chunks.cuh>
#include <stdexcept>

namespace thrust {

struct system_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

using cub::detail::ValueOf, cub::detail::viewOf;

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw system_error(cudaGetErrorString(result));
}

template <bool kOnDevice> struct Policy {
  cudaStream_t stream = nullptr;

  Policy on(cudaStream_t chosen) const { return {chosen}; }
  void finish() const { check(cudaStreamSynchronize(stream)); }
};

enum class Memory { None, Host, Device };

template <class It, class = void> constexpr Memory kMemoryOf = Memory::None;
template <class It> constexpr Memory memoryOf() {
  if constexpr (cub::detail::kHasDeviceView<It>)
    return It::kMemory;
  else
    return std::is_function_v<std::remove_pointer_t<It>> ? Memory::None : Memory::Host;
}
template <class It> constexpr Memory kMemoryOf<It, std::void_t<typename std::iterator_traits<It>::iterator_category>> =
    memoryOf<It>();

/// Iterators that only compute go with the others, or to the device if they are alone.
template <class... Arguments> constexpr auto policyFor() {
  constexpr bool kOnHost = ((kMemoryOf<Arguments> == Memory::Host) || ...);
  static_assert(!kOnHost || ((kMemoryOf<Arguments> != Memory::Device) && ...),
                "only a copy can mix host and device iterators");
  return Policy<!kOnHost>();
}

template <class It> using IfIterator = typename std::iterator_traits<It>::iterator_category;

/// Device memory that lasts for one algorithm.
template <class T> class Temporary {
public:
  explicit Temporary(size_t count) { check(cudaMalloc(&data_, count * sizeof(T))); }
  Temporary(const Temporary &) = delete;
  ~Temporary() { cudaFree(data_); }

  T *get() const { return data_; }

private:
  T *data_ = nullptr;
};

} // namespace detail

inline constexpr detail::Policy<true> device;
inline constexpr detail::Policy<false> host, seq;

namespace cuda {
inline constexpr detail::Policy<true> par, par_nosync;
} // namespace cuda

} // namespace thrust
