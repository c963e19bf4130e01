/// `cooperative_groups::reduce` and its operators.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups {

#define __CU2ASC_GROUP_OPERATOR(name, result)                                                                          \
  template <class T> struct name {                                                                                     \
    __device__ T operator()(T a, T b) const { return result; }                                                         \
  };
__CU2ASC_GROUP_OPERATOR(plus, a + b)
__CU2ASC_GROUP_OPERATOR(less, b < a ? b : a)
__CU2ASC_GROUP_OPERATOR(greater, a < b ? b : a)
__CU2ASC_GROUP_OPERATOR(bit_and, a &b)
__CU2ASC_GROUP_OPERATOR(bit_or, a | b)
__CU2ASC_GROUP_OPERATOR(bit_xor, a ^ b)
#undef __CU2ASC_GROUP_OPERATOR

template <unsigned Size, class Parent, class T, class Operator>
__device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator combine) {
  using Warp = details::warp_tile<(Size < 32 ? Size : 32)>;
  for (unsigned bits = Warp::size() / 2; bits > 0; bits /= 2) value = combine(value, Warp::shfl_xor(value, bits));
  if constexpr (Size > 32) value = tile.combine_warps(value, combine);
  return value;
}

template <class T, class Operator> __device__ T reduce(const coalesced_group &group, T value, Operator combine) {
  for (unsigned delta = 1; delta < 32; delta *= 2) {
    const T later = group.shfl_down(value, delta);
    if (group.thread_rank() + delta < group.size()) value = combine(value, later);
  }
  return group.shfl(value, 0);
}

} // namespace cooperative_groups

#endif
