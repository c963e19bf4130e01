/// Stores lanes that a mask picks here and there, without a DMA for each run of them.
#pragma once

#include "cu2asc/lane_memory.h"

namespace cu2asc {

/// first[l] = source[l] for the active lanes, with 2- or 4-byte elements that lanes hold as they are.
///
/// DMA has no mask, and writing old values back could undo another writer's. But an atomic maximum and then an atomic
/// minimum with the same bits leave just those bits, while the extremes of the type change nothing.
template <typename T> __aicore__ inline void StoreSparse(__gm__ T *first, const Lanes<T> &source, const Mask &mask,
                                                         Scratch &scratch, uint32_t count) {
  using namespace detail;
  using Bits = std::conditional_t<sizeof(T) == 4, int32_t, int16_t>;
  constexpr Bits kHighest = sizeof(T) == 4 ? kLargestInt : 32767;
  constexpr uint32_t kFewRuns = 16;
  uint32_t begin = 0;
  uint32_t end = 0;
  {
    const MaskReader active(mask, count);
    begin = active.Find<1>(0);
    uint32_t next = begin;
    for (uint32_t runs = 0; runs < kFewRuns && next < count; ++runs) next = active.Find<1>(active.Find<0>(next));
    end = next < count ? active.End() : 0;
  }
  // Memory before the first active lane may not exist, and DMA starts at a whole block.
  const uint32_t start = RoundUp(begin, kBlockBytes / sizeof(T));
  if (end <= start) return StoreLanes(first, 1, source, mask, scratch, count);
  if (start != begin) StoreLanes(first, 1, source, mask, scratch, start);

  const Steps v(end);
  const Lanes<T> raised = scratch.Get<T>(0);
  const Lanes<T> lowered = scratch.Get<T>(1);
  VectorBarrier();
  v.Set(As<Bits>(raised), -kHighest - 1);
  v.Set(As<Bits>(lowered), kHighest);
  v.Select(raised, mask, source, raised);
  v.Select(lowered, mask, source, lowered);
  OrderPipes<HardEvent::V_MTE3>();
  OrderPipes<HardEvent::MTE2_MTE3>();
  __gm__ Bits *to = reinterpret_cast<__gm__ Bits *>(first) + start;
  AscendC::PipeBarrier<PIPE_MTE3>();
  AscendC::SetAtomicMax<Bits>();
  Write(to, As<Bits>(raised)[start], end - start);
  AscendC::PipeBarrier<PIPE_MTE3>();
  AscendC::SetAtomicMin<Bits>();
  Write(to, As<Bits>(lowered)[start], end - start);
  AscendC::SetAtomicNone();
  OrderPipes<HardEvent::MTE3_V>();
}

} // namespace cu2asc
