/// Sums for threads that each load a pack of neighbouring elements, once those elements are lanes.
#pragma once

#include "cu2asc/lanes_base.h"

namespace cu2asc {

/// dst[l] = the sum of the `kGroup` lanes of `source` from l * kGroup on. `kGroup` is 2 or 8, and divides `count`.
template <uint32_t kGroup>
__aicore__ inline void SumNeighbours(const Lanes<float> &dst, const Lanes<float> &source, uint32_t count) {
  constexpr uint32_t kRepeatLanes = 64, kMostLanes = 128 * kRepeatLanes;
  for (uint32_t done = 0; done < count;) {
    const uint32_t left = detail::Smaller(count - done, kMostLanes);
    const int32_t lanes = static_cast<int32_t>(detail::Smaller(left, kRepeatLanes));
    const int32_t repeats = left < kRepeatLanes ? 1 : static_cast<int32_t>(left / kRepeatLanes);
    if constexpr (kGroup == 2) {
      AscendC::PairReduceSum(dst[done / kGroup], source[done], repeats, lanes, 1, 1, 8);
    } else {
      AscendC::BlockReduceSum(dst[done / kGroup], source[done], repeats, lanes, 1, 1, 8);
    }
    done += static_cast<uint32_t>(lanes * repeats);
  }
  VectorBarrier();
}

/// totals[(first + l) % width] += terms[l], in order of l. `width` is a multiple of 8.
__aicore__ inline void AddRound(const Lanes<float> &totals, const Lanes<float> &terms, uint64_t first, uint32_t width,
                                uint32_t count) {
  uint32_t column = first == 0 ? 0 : static_cast<uint32_t>(first % width);
  if (column % 8 != 0) { // Only in a long row, with an odd number of warps. An instruction cannot start there.
    OrderPipes<AscendC::HardEvent::V_S>();
    for (uint32_t lane = 0; lane < count; ++lane, column = column + 1 == width ? 0 : column + 1)
      totals.SetValue(column, totals.GetValue(column) + terms.GetValue(lane));
    return OrderPipes<AscendC::HardEvent::S_V>();
  }
  for (uint32_t done = 0; done < count; column = 0) {
    const uint32_t lanes = detail::Smaller(width - column, count - done);
    detail::Steps(lanes).Add(totals[column], totals[column], terms[done]);
    done += lanes;
  }
}

} // namespace cu2asc
