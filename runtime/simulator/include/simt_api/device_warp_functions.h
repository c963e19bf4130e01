/// Votes, shuffles and reductions. Each acts on the lanes that are active, and waits for no other.
#pragma once

#include "simt_api/device_atomic_functions.h"

namespace cu2asc::sim {

template <class T> CU2ASC_API T shuffle(T value, int32_t source) {
  static_assert(sizeof(T) <= 8 && !std::is_same_v<T, double> && !std::is_pointer_v<T>,
                "a shuffle does not take this type");
  return fromBits<T>(cu2asc_device_meet(0, Meeting::Shuffle, bitsOf(value), source));
}

template <class T> CU2ASC_API T reduceWarp(Meeting meeting, T value) {
  static_assert(kIsOneOf<T, int32_t, uint32_t, float>, "a warp reduces int32_t, uint32_t or float");
  return fromBits<T>(cu2asc_device_meet(0, meeting, bitsOf(value), static_cast<uint32_t>(dataTypeOf<T>())));
}

} // namespace cu2asc::sim

CU2ASC_API int32_t laneid() { return cu2asc::sim::threadIdentity.lane; }
CU2ASC_API int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
CU2ASC_API int32_t lanemask_lt() { return lanemask_eq() - 1; }
CU2ASC_API int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
CU2ASC_API int32_t lanemask_gt() { return ~lanemask_le(); }
CU2ASC_API int32_t lanemask_ge() { return ~lanemask_lt(); }

CU2ASC_API uint32_t asc_ballot(int32_t predicate) {
  return cu2asc::sim::cu2asc_device_meet(0, cu2asc::sim::Meeting::Ballot, predicate != 0, 0);
}
CU2ASC_API uint32_t asc_activemask() { return asc_ballot(1); }
CU2ASC_API int32_t asc_any(int32_t predicate) { return asc_ballot(predicate) != 0; }
CU2ASC_API int32_t asc_all(int32_t predicate) { return asc_ballot(predicate == 0) == 0; }

template <class T> CU2ASC_API T asc_shfl(T value, int32_t lane, int32_t width = warpSize) {
  return cu2asc::sim::shuffle(value, (laneid() & -width) + (lane & (width - 1)));
}
template <class T> CU2ASC_API T asc_shfl_up(T value, uint32_t delta, int32_t width = warpSize) {
  const uint32_t before = laneid() & (width - 1);
  return cu2asc::sim::shuffle(value, delta <= before ? laneid() - delta : laneid());
}
template <class T> CU2ASC_API T asc_shfl_down(T value, uint32_t delta, int32_t width = warpSize) {
  const uint32_t after = ~laneid() & (width - 1);
  return cu2asc::sim::shuffle(value, delta <= after ? laneid() + delta : laneid());
}
template <class T> CU2ASC_API T asc_shfl_xor(T value, int32_t mask, int32_t width = warpSize) {
  const int32_t other = laneid() ^ mask;
  return cu2asc::sim::shuffle(value, other <= (laneid() | (width - 1)) ? other : laneid());
}

template <class T> CU2ASC_API T asc_reduce_add(T x) { return cu2asc::sim::reduceWarp(cu2asc::sim::Meeting::Sum, x); }
template <class T> CU2ASC_API T asc_reduce_min(T x) { return cu2asc::sim::reduceWarp(cu2asc::sim::Meeting::Least, x); }
template <class T> CU2ASC_API T asc_reduce_max(T x) {
  return cu2asc::sim::reduceWarp(cu2asc::sim::Meeting::Greatest, x);
}
