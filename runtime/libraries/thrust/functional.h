/// Thrust's operators. Those of the standard library are constexpr, so kernels can call them.
#pragma once

#include <cub/thread/thread_operators.cuh>

namespace thrust {

using std::bit_and, std::bit_or, std::bit_xor, std::divides, std::equal_to, std::greater, std::greater_equal, std::less,
    std::less_equal, std::logical_and, std::logical_not, std::logical_or, std::minus, std::modulus, std::multiplies,
    std::negate, std::not_equal_to, std::plus;

template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
  using result_type = Result;
};

template <class T = void> struct minimum {
  static constexpr cub::detail::Fold kFold = cub::detail::Fold::Min;
  __host__ __device__ T operator()(const T &a, const T &b) const { return b < a ? b : a; }
};

template <class T = void> struct maximum {
  static constexpr cub::detail::Fold kFold = cub::detail::Fold::Max;
  __host__ __device__ T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};

template <class T> struct identity {
  __host__ __device__ T operator()(const T &a) const { return a; }
};

template <class T> struct square {
  __host__ __device__ T operator()(const T &a) const { return a * a; }
};

template <> struct minimum<void> : cub::Min {};
template <> struct maximum<void> : cub::Max {};

} // namespace thrust
