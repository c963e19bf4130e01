/// Scans a value, or an array of them, from each thread of a block.
#pragma once

#include <cub/thread/thread_operators.cuh>

namespace cub {

namespace detail {

/// Leaves each thread's inclusive result in its slot, for all to read.
template <int kThreads, class T, int kSlots, class Op>
__device__ T scanSlots(Slots<T, kSlots> &slots, int rank, T value, Op op) {
  slots[rank] = value;
  __syncthreads();
  for (int distance = 1; distance < kThreads; distance *= 2) {
    if (rank >= distance) value = op(slots[rank - distance], value);
    __syncthreads();
    slots[rank] = value;
    __syncthreads();
  }
  return value;
}

template <class T> __device__ T &itemOf(T &value, int) { return value; }
template <class T, int kItems> __device__ T &itemOf(T (&values)[kItems], int item) { return values[item]; }

} // namespace detail

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/// A last argument is a `T` that gets the block's total, or a functor that turns that total into the block's prefix.
template <class T, int kX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int kY = 1, int kZ = 1, int kArchitecture = 0>
class BlockScan {
  static constexpr int kThreads = kX * kY * kZ;

public:
  struct TempStorage : detail::Slots<T, kThreads + 1> {};

  __device__ BlockScan() : slots_(ownStorage()) {}
  __device__ explicit BlockScan(TempStorage &storage) : slots_(storage) {}

  template <class In, class Out, class... Last> __device__ void InclusiveSum(const In &in, Out &out, Last &...last) {
    InclusiveScan(in, out, Sum(), last...);
  }

  template <class In, class Out, class... Last> __device__ void ExclusiveSum(const In &in, Out &out, Last &...last) {
    scan<false, true>(in, out, T{}, Sum(), last...);
  }

  template <class In, class Out, class Op, class... Last>
  __device__ void InclusiveScan(const In &in, Out &out, Op op, Last &...last) {
    scan<true, false>(in, out, T{}, op, last...);
  }

  template <class In, class Out, class Op, class... Last>
  __device__ void ExclusiveScan(const In &in, Out &out, T initial, Op op, Last &...last) {
    scan<false, true>(in, out, initial, op, last...);
  }

  template <class In, class Out, class Op, class Prefix, class = std::enable_if_t<!std::is_convertible_v<Op, T>>>
  __device__ void ExclusiveScan(const In &in, Out &out, Op op, Prefix &prefix) {
    scan<false, true>(in, out, T{}, op, prefix);
  }

private:
  __device__ static TempStorage &ownStorage() {
    __shared__ TempStorage storage;
    return storage;
  }

  __device__ static int rank() { return detail::threadRank<kX, kY, kZ>(); }

  /// The whole first warp calls the functor, and its first thread's answer counts.
  template <class Prefix> __device__ T ask(Prefix &prefix) {
    if (rank() < 32) {
      const T answer = prefix(T(slots_[kThreads - 1]));
      if (rank() == 0) slots_[kThreads] = answer;
    }
    __syncthreads();
    return slots_[kThreads];
  }

  template <bool kInclusive, bool kHasInitial, class In, class Out, class Op, class... Last>
  __device__ void scan(const In &in, Out &out, T initial, Op op, Last &...last) {
    constexpr int kItems = std::is_array_v<Out> ? std::extent_v<Out> : 1;
    constexpr bool kAsks = (!std::is_same_v<Last, T> || ...), kIsSeeded = kHasInitial || kAsks;
    T own = detail::itemOf(in, 0);
    for (int item = 1; item < kItems; ++item) own = op(own, T(detail::itemOf(in, item)));
    detail::scanSlots<kThreads>(slots_, rank(), own, op);
    if constexpr (kAsks)
      initial = ask(last...);
    else
      ((last = slots_[kThreads - 1]), ...);
    T running = initial;
    if (rank() >= 1) running = kIsSeeded ? T(op(initial, slots_[rank() - 1])) : slots_[rank() - 1];
    for (int item = 0; item < kItems; ++item) {
      const T value = detail::itemOf(in, item);
      const T next = kIsSeeded || item > 0 || rank() >= 1 ? T(op(running, value)) : value;
      detail::itemOf(out, item) = kInclusive ? next : running;
      running = next;
    }
  }

  TempStorage &slots_;
};

} // namespace cub
