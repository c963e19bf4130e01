/// The algorithms that treat each element by itself.
#pragma once

#include <numeric>
#include <thrust/device_ptr.h>
#include <thrust/functional.h>

namespace thrust {

namespace detail {

constexpr int kThreads = 256;

inline unsigned blocksFor(long long count) { return (count + kThreads - 1) / kThreads; }

template <class In, class Out> __global__ void thrust_transform(In in, Out out, long long count) {
  const long long index = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index < count) out[index] = in[index];
}

template <class In, class Function> __global__ void thrust_for_each(In in, long long count, Function function) {
  const long long index = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index < count) function(in[index]);
}

template <class View, class Out> Out write(Policy<true> policy, View in, long long count, Out out) {
  if (count > 0) thrust_transform<<<blocksFor(count), kThreads, 0, policy.stream>>>(in, viewOf(out), count);
  policy.finish();
  return out + count;
}

template <class T> struct Stepped {
  T first, step;

  __host__ __device__ T operator[](long long index) { return first + step * static_cast<T>(index); }
};

} // namespace detail

template <bool kOnDevice, class In, class Out, class Function>
Out transform(detail::Policy<kOnDevice> policy, In first, In last, Out out, Function function) {
  if constexpr (kOnDevice)
    return detail::write(policy, detail::mapped(first, function), last - first, out);
  else
    return std::transform(first, last, out, function);
}

template <bool kOnDevice, class In, class Other, class Out, class Function>
Out transform(detail::Policy<kOnDevice> policy, In first, In last, Other other, Out out, Function function) {
  if constexpr (kOnDevice)
    return detail::write(policy, detail::combined(first, other, function), last - first, out);
  else
    return std::transform(first, last, other, out, function);
}

template <bool kOnDevice, class Out, class T>
void fill(detail::Policy<kOnDevice> policy, Out first, Out last, const T &value) {
  if constexpr (kOnDevice)
    detail::write(policy, detail::Repeated<detail::ValueOf<Out>>{static_cast<detail::ValueOf<Out>>(value)},
                  last - first, first);
  else
    std::fill(first, last, value);
}

template <bool kOnDevice, class Out, class T>
Out fill_n(detail::Policy<kOnDevice> policy, Out first, std::ptrdiff_t count, const T &value) {
  thrust::fill(policy, first, first + count, value);
  return first + count;
}

template <bool kOnDevice, class Out, class T = detail::ValueOf<Out>>
void sequence(detail::Policy<kOnDevice> policy, Out first, Out last, T start = 0, T step = 1) {
  detail::Stepped<T> values{start, step};
  if constexpr (kOnDevice)
    detail::write(policy, values, last - first, first);
  else
    for (long long index = 0; index < last - first; ++index) first[index] = values[index];
}

template <bool kOnDevice, class In, class Function>
In for_each(detail::Policy<kOnDevice> policy, In first, In last, Function function) {
  if constexpr (kOnDevice) {
    const long long count = last - first;
    if (count > 0)
      detail::thrust_for_each<<<detail::blocksFor(count), detail::kThreads, 0, policy.stream>>>(detail::viewOf(first),
                                                                                                count, function);
    policy.finish();
  } else {
    std::for_each(first, last, function);
  }
  return last;
}

template <class Out, class Function, class = std::enable_if_t<detail::kMemoryOf<Out> == detail::Memory::Host>>
void generate(Out first, Out last, Function function) {
  std::generate(first, last, function);
}

// Without a policy.
template <class It, class... Rest, class = detail::IfIterator<It>> auto transform(It first, Rest... rest) {
  return thrust::transform(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto fill(It first, Rest... rest) {
  return thrust::fill(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto fill_n(It first, Rest... rest) {
  return thrust::fill_n(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto sequence(It first, Rest... rest) {
  return thrust::sequence(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto for_each(It first, Rest... rest) {
  return thrust::for_each(detail::policyFor<It, Rest...>(), first, rest...);
}

} // namespace thrust
