/// How a device-wide call shares out its input, and its temporary storage.
#pragma once

#include <algorithm>
#include <cub/thread/thread_operators.cuh>
#include <iterator>

namespace cub::detail {

/// A multiple of each chip's number of cores.
constexpr int kMostChunks = 240;

/// A run of the input for each block, or for each thread.
struct Chunks {
  long long items, length;

  static Chunks of(long long items, long long granule, int most = kMostChunks) {
    return {items, std::max(1LL, (items + granule * most - 1) / (granule * most)) * granule};
  }

  int count() const { return std::max(1LL, (items + length - 1) / length); }
  __device__ long long startOf(int chunk) const { return chunk * length; }
  __device__ int lengthOf(int chunk) const { return ::min(length, items - startOf(chunk)); }
};

/// Hands out the caller's temporary storage, or only adds up what is needed if that is null.
class Scratch {
public:
  Scratch(void *storage, size_t &bytes) : storage_(static_cast<char *>(storage)), bytes_(bytes) {}

  template <class T> T *take(size_t count) {
    T *const start = storage_ ? reinterpret_cast<T *>(storage_ + used_) : nullptr;
    used_ += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    return start;
  }

  /// Runs the work once everything has been taken, unless the call only asks for the size.
  template <class Work> cudaError_t run(Work work) {
    if (storage_ == nullptr)
      bytes_ = std::max(used_, kAlignment);
    else if (bytes_ < used_)
      return cudaErrorInvalidValue;
    else
      work();
    return cudaSuccess;
  }

private:
  static constexpr size_t kAlignment = 256;

  char *storage_;
  size_t &bytes_, used_ = 0;
};

template <class It, class = void> constexpr bool kHasDeviceView = false;
template <class It> constexpr bool kHasDeviceView<It, std::void_t<decltype(std::declval<It>().view())>> = true;

/// What a kernel indexes in place of one of Thrust's iterators.
template <class It> auto viewOf(It iterator) {
  if constexpr (kHasDeviceView<It>)
    return iterator.view();
  else
    return iterator;
}

template <class It> using ValueOf = std::remove_cv_t<typename std::iterator_traits<It>::value_type>;

template <class Op, class A, class B> auto accumulatorOf() {
  if constexpr (kDeclaredFold<Op> != Fold::None && std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
    return static_cast<decltype(Op()(A(), B())) *>(nullptr);
  else
    return static_cast<A *>(nullptr);
}

/// The type of partial results: that of the first operand, unless a known operator widens it.
template <class Op, class A, class B> using Accumulator = std::remove_pointer_t<decltype(accumulatorOf<Op, A, B>())>;

} // namespace cub::detail
