/// Scans a value from each lane of a logical warp. A last argument, if there is one, gets the warp's total.
#pragma once

#include <cub/detail/lanes.cuh>

namespace cub {

template <class T, int kLanes = detail::kWarpThreads, int kArchitecture = 0> class WarpScan {
public:
  struct TempStorage {};

  __device__ explicit WarpScan(TempStorage &) {}

  template <class... Total> __device__ void InclusiveSum(T value, T &result, Total &...total) {
    InclusiveScan(value, result, cub::Sum(), total...);
  }

  template <class... Total> __device__ void ExclusiveSum(T value, T &result, Total &...total) {
    ExclusiveScan(value, result, T{}, cub::Sum(), total...);
  }

  template <class Op, class... Total> __device__ void InclusiveScan(T value, T &result, Op op, Total &...total) {
    const detail::Lanes lanes = detail::logicalWarp<kLanes>();
    for (int distance = 1; distance < kLanes; distance *= 2) {
      const T earlier = lanes.read(value, lanes.rank >= distance ? lanes.rank - distance : lanes.rank);
      if (lanes.rank >= distance) value = op(earlier, value);
    }
    result = value;
    ((total = lanes.read(value, kLanes - 1)), ...);
  }

  template <class Op, class... Total>
  __device__ void ExclusiveScan(T value, T &result, T initial, Op op, Total &...total) {
    const detail::Lanes lanes = detail::logicalWarp<kLanes>();
    InclusiveScan(value, value, op, total...);
    const T earlier = lanes.read(value, lanes.rank > 0 ? lanes.rank - 1 : 0);
    result = lanes.rank > 0 ? static_cast<T>(op(initial, earlier)) : initial;
  }

  __device__ T Broadcast(T value, unsigned lane) { return detail::logicalWarp<kLanes>().read(value, lane); }
};

} // namespace cub
