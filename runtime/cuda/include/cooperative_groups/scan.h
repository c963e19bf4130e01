/// Prefix sums over a tile or a coalesced group.
#pragma once

#include "reduce.h"

#ifdef __CUDA__

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operator combine = {}) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta);
    if (group.thread_rank() >= delta) value = combine(earlier, value);
  }
  return value;
}

template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operator combine = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

} // namespace cooperative_groups

#endif
