/// The algorithms that give one value.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <thrust/transform.h>

namespace thrust {

namespace detail {

template <class View, class T, class Op> T reduceView(Policy<true> policy, View in, long long count, T initial, Op op) {
  using Partials = cub::detail::Partials<cub::detail::Accumulator<Op, T, cub::detail::ElementOf<View>>>;
  const Temporary<char> partials(Partials::kBytes);
  const Temporary<T> result(1);
  cub::detail::reduce(in, result.get(), count, op, initial, Partials{partials.get()}, policy.stream);
  policy.finish();
  return *device_pointer_cast(result.get());
}

template <class Test> struct OneIf {
  Test test;

  template <class T> __device__ int operator()(const T &value) { return test(value) ? 1 : 0; }
};

template <class T> struct Equals {
  T wanted;

  template <class Value> __host__ __device__ bool operator()(const Value &value) const { return value == wanted; }
};

} // namespace detail

template <bool kOnDevice, class In, class T = detail::ValueOf<In>, class Op = plus<T>>
T reduce(detail::Policy<kOnDevice> policy, In first, In last, T initial = T(), Op op = Op()) {
  if constexpr (kOnDevice)
    return detail::reduceView(policy, detail::viewOf(first), last - first, initial, op);
  else
    return std::accumulate(first, last, initial, op);
}

template <bool kOnDevice, class In, class Function, class T, class Op>
T transform_reduce(detail::Policy<kOnDevice> policy, In first, In last, Function function, T initial, Op op) {
  if constexpr (kOnDevice)
    return detail::reduceView(policy, detail::mapped(first, function), last - first, initial, op);
  else
    return std::accumulate(first, last, initial,
                           [&](T total, const auto &value) { return op(total, function(value)); });
}

template <bool kOnDevice, class In, class Other, class T, class Add = plus<T>, class Multiply = multiplies<T>>
T inner_product(detail::Policy<kOnDevice> policy, In first, In last, Other other, T initial, Add add = Add(),
                Multiply multiply = Multiply()) {
  if constexpr (kOnDevice)
    return detail::reduceView(policy, detail::combined(first, other, multiply), last - first, initial, add);
  else
    return std::inner_product(first, last, other, initial, add, multiply);
}

template <bool kOnDevice, class In, class Test>
std::ptrdiff_t count_if(detail::Policy<kOnDevice> policy, In first, In last, Test test) {
  if constexpr (kOnDevice) {
    constexpr std::ptrdiff_t kMostAtOnce = std::numeric_limits<int>::max(); // The vector unit counts in 32 bits.
    std::ptrdiff_t total = 0;
    for (std::ptrdiff_t done = 0; done < last - first; done += kMostAtOnce)
      total += detail::reduceView(policy, detail::mapped(first + done, detail::OneIf<Test>{test}),
                                  std::min(last - first - done, kMostAtOnce), 0, plus<int>());
    return total;
  } else {
    return std::count_if(first, last, test);
  }
}

template <bool kOnDevice, class In, class T>
std::ptrdiff_t count(detail::Policy<kOnDevice> policy, In first, In last, T wanted) {
  return thrust::count_if(policy, first, last, detail::Equals<T>{wanted});
}

// Without a policy.
template <class It, class... Rest, class = detail::IfIterator<It>> auto reduce(It first, Rest... rest) {
  return thrust::reduce(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto transform_reduce(It first, Rest... rest) {
  return thrust::transform_reduce(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto inner_product(It first, Rest... rest) {
  return thrust::inner_product(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto count_if(It first, Rest... rest) {
  return thrust::count_if(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto count(It first, Rest... rest) {
  return thrust::count(detail::policyFor<It, Rest...>(), first, rest...);
}

} // namespace thrust
