/// CUB's operators, and which operators may be applied in any order.
#pragma once

#include <cub/util_type.cuh>
#include <functional>
#include <limits>

namespace cub {

namespace detail {

enum class Fold { None, Sum, Min, Max };

template <class Op, class = void> constexpr Fold kDeclaredFold = Fold::None;
template <class Op> constexpr Fold kDeclaredFold<Op, std::void_t<decltype(Op::kFold)>> = Op::kFold;
template <class T> constexpr Fold kDeclaredFold<std::plus<T>> = Fold::Sum;

/// `None` unless the operator is a known one, on a number that one shuffle can move.
template <class Op, class T> constexpr Fold kFoldOf =
    std::is_arithmetic_v<T> && sizeof(T) >= 4 ? kDeclaredFold<Op> : Fold::None;

template <Fold kFold, class T> __device__ T identity() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) return kFold == Fold::Sum ? -T{0} : Limits::quiet_NaN();
  return kFold == Fold::Sum ? 0 : kFold == Fold::Min ? Limits::max() : Limits::lowest();
}

/// A minimum or maximum skips NaN.
template <Fold kFold, class T> __device__ T fold(T a, T b) {
  return kFold == Fold::Sum ? a + b : kFold == Fold::Min ? ::min(a, b) : ::max(a, b);
}

} // namespace detail

struct Sum {
  static constexpr detail::Fold kFold = detail::Fold::Sum;
  template <class A, class B> __host__ __device__ auto operator()(const A &a, const B &b) const { return a + b; }
};

struct Min {
  static constexpr detail::Fold kFold = detail::Fold::Min;
  template <class A, class B> __host__ __device__ std::common_type_t<A, B> operator()(A a, B b) const {
    return b < a ? b : a;
  }
};

struct Max {
  static constexpr detail::Fold kFold = detail::Fold::Max;
  template <class A, class B> __host__ __device__ std::common_type_t<A, B> operator()(A a, B b) const {
    return b > a ? b : a;
  }
};

struct ArgMin {
  template <class Pair> __host__ __device__ Pair operator()(Pair a, Pair b) const {
    return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

struct ArgMax {
  template <class Pair> __host__ __device__ Pair operator()(Pair a, Pair b) const {
    return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

} // namespace cub
