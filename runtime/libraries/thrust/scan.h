/// Prefix sums, by any associative operator.
#pragma once

#include <cub/device/device_scan.cuh>
#include <thrust/transform.h>

namespace thrust {

namespace detail {

/// Unlike CUB's, these scans keep the type of the initial value, or else of the input.
template <bool kInclusive, class In, class Out, class T, class Op>
Out scan(Policy<true> policy, In first, In last, Out out, T initial, Op op) {
  const Temporary<T> totals(cub::detail::kMostChunks);
  cub::detail::scan<kInclusive>(viewOf(first), viewOf(out), last - first, op, initial,
                                cub::detail::Partials<T>{totals.get()}, policy.stream);
  policy.finish();
  return out + (last - first);
}

} // namespace detail

template <bool kOnDevice, class In, class Out, class Op = plus<>>
Out inclusive_scan(detail::Policy<kOnDevice> policy, In first, In last, Out out, Op op = Op()) {
  using T = detail::ValueOf<In>;
  if constexpr (kOnDevice)
    return detail::scan<true>(policy, first, last, out, T(), op);
  else
    return std::partial_sum(first, last, out, op);
}

template <bool kOnDevice, class In, class Out, class T = detail::ValueOf<In>, class Op = plus<>>
Out exclusive_scan(detail::Policy<kOnDevice> policy, In first, In last, Out out, T initial = T(), Op op = Op()) {
  if constexpr (kOnDevice)
    return detail::scan<false>(policy, first, last, out, initial, op);
  else
    return std::exclusive_scan(first, last, out, initial, op);
}

// Without a policy.
template <class It, class... Rest, class = detail::IfIterator<It>> auto inclusive_scan(It first, Rest... rest) {
  return thrust::inclusive_scan(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto exclusive_scan(It first, Rest... rest) {
  return thrust::exclusive_scan(detail::policyFor<It, Rest...>(), first, rest...);
}

} // namespace thrust
