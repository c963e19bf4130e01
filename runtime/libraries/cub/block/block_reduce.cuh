/// Reduces values from each thread of a block. The first thread gets the result.
#pragma once

#include <cub/detail/lanes.cuh>

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

template <class T, int kX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int kY = 1, int kZ = 1,
          int kArchitecture = 0>
class BlockReduce {
  static constexpr int kThreads = kX * kY * kZ, kWarp = detail::kWarpThreads;

public:
  struct TempStorage : detail::Slots<T, (kThreads + kWarp - 1) / kWarp> {};

  __device__ BlockReduce() : totals_(ownStorage()) {}
  __device__ explicit BlockReduce(TempStorage &storage) : totals_(storage) {}

  __device__ T Sum(T value) { return Reduce(value, cub::Sum()); }
  __device__ T Sum(T value, int valid) { return Reduce(value, cub::Sum(), valid); }
  template <int kItems> __device__ T Sum(T (&values)[kItems]) { return Reduce(values, cub::Sum()); }

  template <int kItems, class Op> __device__ T Reduce(T (&values)[kItems], Op op) {
    T own = values[0];
    for (int item = 1; item < kItems; ++item) own = op(own, values[item]);
    return Reduce(own, op);
  }

  template <class Op> __device__ T Reduce(T value, Op op) {
    constexpr detail::Fold kFold = detail::kFoldOf<Op, T>;
    if constexpr (kFold != detail::Fold::None && kThreads % kWarp == 0)
      return foldWarps<kFold>(value, kThreads / kWarp);
    else
      return reduceInOrder(value, op, kThreads, kThreads);
  }

  /// Programs also use this form to launch fewer threads than `kX`.
  template <class Op> __device__ T Reduce(T value, Op op, int valid) {
    constexpr detail::Fold kFold = detail::kFoldOf<Op, T>;
    valid = ::min(valid, kThreads);
    if constexpr (kFold != detail::Fold::None) {
      if (blockDim.x % kWarp == 0) {
        if (valid < static_cast<int>(blockDim.x) * kY * kZ) // Mostly false, and then the same for all threads.
          if (rank() >= valid) value = detail::identity<kFold, T>();
        return foldWarps<kFold>(value, (valid + kWarp - 1) / kWarp);
      }
      return foldInSharedMemory<kFold>(value, valid);
    } else {
      return reduceInOrder(value, op, valid, blockDim.x * kY * kZ);
    }
  }

private:
  __device__ static TempStorage &ownStorage() {
    __shared__ TempStorage storage;
    return storage;
  }

  __device__ static int rank() { return detail::threadRank<kX, kY, kZ>(); }

  template <detail::Fold kFold> __device__ T foldWarps(T value, int warps) {
    value = detail::foldWarp<kFold>(value);
    if constexpr (kThreads == kWarp) return value;
    const int lane = rank() % kWarp;
    if (lane == 0) totals_[rank() / kWarp] = value;
    __syncthreads();
    return detail::foldWarp<kFold>(lane < warps ? totals_[lane] : detail::identity<kFold, T>());
  }

  /// For a block that ends within a warp, where shuffles would keep the kernel from the vector unit.
  template <detail::Fold kFold> __device__ static T foldInSharedMemory(T value, int valid) {
    __shared__ T values[kThreads];
    values[rank()] = value;
    __syncthreads();
    for (int distance = detail::kMostThreads / 2; distance > 0; distance /= 2) {
      if (rank() < ::min(distance, valid - distance))
        values[rank()] = detail::fold<kFold>(values[rank()], values[rank() + distance]);
      __syncthreads();
    }
    value = values[0];
    __syncthreads();
    return value;
  }

  template <class Op> __device__ T reduceInOrder(T value, Op op, int valid, int threads) {
    const int warp = rank() / kWarp, lane = rank() % kWarp;
    value = detail::Lanes{0, ::min(threads - warp * kWarp, kWarp), lane}.reduce(value, op, valid - warp * kWarp);
    if constexpr (kThreads <= kWarp) return value;
    if (lane == 0) totals_[warp] = value;
    __syncthreads();
    T total = totals_[0];
    for (int next = 1; next * kWarp < valid; ++next) total = op(total, totals_[next]);
    return total;
  }

  TempStorage &totals_;
};

} // namespace cub
