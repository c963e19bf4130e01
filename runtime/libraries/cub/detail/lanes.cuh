/// Moves and combines values between the lanes of a warp.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <string.h>

namespace cub::detail {

constexpr int kWarpThreads = 32, kMostThreads = 1024;

/// `count` lanes in a row, of which this thread is number `rank`.
struct Lanes {
  int first, count, rank;

  __device__ unsigned mask() const { return count == kWarpThreads ? ~0u : ((1u << count) - 1) << first; }

  /// The value of the group's lane `source`.
  template <class T> __device__ T read(T value, int source) const {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= 4) {
      return __shfl_sync(mask(), value, first + source);
    } else {
      unsigned words[(sizeof(T) + 3) / 4] = {};
      memcpy(words, &value, sizeof value);
      for (unsigned i = 0; i < sizeof words / 4; ++i) words[i] = __shfl_sync(mask(), words[i], first + source);
      memcpy(&value, words, sizeof value);
      return value;
    }
  }

  /// Gives the first lane the result for the first `valid`, with the operands in order.
  template <class T, class Op> __device__ T reduce(T value, Op op, int valid) const {
    for (int distance = 1; distance < count; distance *= 2) {
      const bool hasPartner = rank + distance < ::min(valid, count);
      const T later = read(value, hasPartner ? rank + distance : rank);
      if (hasPartner) value = op(value, later);
    }
    return value;
  }
};

/// A logical warp whose size is no power of two takes a whole warp.
template <int kCount> __device__ Lanes logicalWarp() {
  const int lane = ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % kWarpThreads;
  if (kCount == kWarpThreads || kWarpThreads % kCount != 0) return {0, kCount, lane};
  return {lane / kCount * kCount, kCount, lane % kCount};
}

template <Fold kFold, class T> __device__ T foldWarp(T value) {
  for (int distance = kWarpThreads / 2; distance > 0; distance /= 2)
    value = fold<kFold>(value, __shfl_xor_sync(~0u, value, distance));
  return value;
}

} // namespace cub::detail
