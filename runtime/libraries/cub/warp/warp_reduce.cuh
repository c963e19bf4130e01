/// Reduces a value from each lane of a logical warp. The first lane gets the result.
#pragma once

#include <cub/detail/lanes.cuh>

namespace cub {

template <class T, int kLanes = detail::kWarpThreads, int kArchitecture = 0> class WarpReduce {
public:
  struct TempStorage {};

  __device__ explicit WarpReduce(TempStorage &) {}

  __device__ T Sum(T value) { return Reduce(value, cub::Sum()); }
  __device__ T Sum(T value, int valid) { return Reduce(value, cub::Sum(), valid); }

  template <class Op> __device__ T Reduce(T value, Op op) {
    if constexpr (kFolds<Op>)
      return detail::foldWarp<detail::kFoldOf<Op, T>>(value);
    else
      return Reduce(value, op, kLanes);
  }

  template <class Op> __device__ T Reduce(T value, Op op, int valid) {
    const detail::Lanes lanes = detail::logicalWarp<kLanes>();
    if constexpr (kFolds<Op>)
      return Reduce(lanes.rank < valid ? value : detail::identity<detail::kFoldOf<Op, T>, T>(), op);
    else
      return lanes.reduce(value, op, valid);
  }

private:
  template <class Op> static constexpr bool kFolds =
      kLanes == detail::kWarpThreads && detail::kFoldOf<Op, T> != detail::Fold::None;
};

} // namespace cub
