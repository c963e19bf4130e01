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

/// Stands for the type that the operator gives. Only kernels can find it, since host code may lack a device function.
template <class Op, class A, class B> struct ResultOf {};

/// Likewise for the elements of a view, which a device function may compute.
template <class View> struct ComputedBy {};
template <class View> using ElementOf =
    std::conditional_t<std::is_pointer_v<View>, std::remove_cv_t<std::remove_pointer_t<View>>, ComputedBy<View>>;

template <class Op, class A, class B> auto accumulatorOf() {
  if constexpr (kDeclaredFold<Op> != Fold::None && std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
    return decltype(Op()(A(), B()))();
  else
    return ResultOf<Op, A, B>();
}

/// Partial results have the type that the operator gives. This is that type, or stands for it.
template <class Op, class A, class B> using Accumulator = decltype(accumulatorOf<Op, A, B>());

template <class Sum> constexpr size_t kMostBytes = sizeof(Sum);
template <class Op, class A, class B> constexpr size_t kMostBytes<ResultOf<Op, A, B>> =
    std::max({sizeof(A), sizeof(B), sizeof(double)});

template <class Sum> struct Resolved {
  using Type = Sum;
};
template <class View> struct Resolved<ComputedBy<View>> {
  using Type = std::decay_t<decltype(std::declval<View &>()[0])>;
};
template <class Op, class A, class B> struct Resolved<ResultOf<Op, A, B>> {
  using Type =
      std::decay_t<decltype(std::declval<Op &>()(std::declval<A &>(), std::declval<typename Resolved<B>::Type &>()))>;
  static_assert(sizeof(Type) <= kMostBytes<ResultOf<Op, A, B>>, "give an initial value of the operator's result type");
};

/// A result for each chunk, of an `Accumulator` or any other type.
template <class Sum> struct Partials {
  static constexpr size_t kBytes = kMostChunks * kMostBytes<Sum>;

  void *data;

  __device__ auto &operator[](long long chunk) const {
    return static_cast<typename Resolved<Sum>::Type *>(data)[chunk];
  }
};

} // namespace cub::detail
