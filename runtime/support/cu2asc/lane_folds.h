/// Reductions that combine values in the very order that CUDA's threads do, so that sums keep their bits.
///
/// Lanes are float or int32_t. `Min` and `Max` of floats ignore NaN, as `fminf` and `fmaxf` do.
#pragma once

#include "cu2asc/lane_loop.h"
#include "cu2asc/lanes_float.h"
#include "cu2asc/warp_lanes.h"

namespace cu2asc {
namespace detail {

/// Whether the instruction differs from CUDA's operation where it meets NaN.
template <Combine kHow, typename L> constexpr bool kSpreadsNan = kHow != Combine::Add && kSame<L, float>;

/// Takes scratch tensors 0 and 1.
template <Combine kHow, typename L> __aicore__ inline void
CombineAsCuda(const Lanes<L> &dst, const Lanes<L> &a, const Lanes<L> &b, Scratch &scratch, uint32_t count) {
  if constexpr (kSpreadsNan<kHow, L>) {
    Extreme<kHow == Combine::Max>(Steps(count), dst, a, b, scratch);
  } else {
    CombineLanes<kHow>(dst, a, b, count);
  }
}

/// One instruction on the first `lanes` of each repeat, with no barrier after it.
template <Combine kHow, typename L>
__aicore__ inline void CombineRepeats(const Lanes<L> &dst, const Lanes<L> &a, const Lanes<L> &b, uint64_t lanes,
                                      uint32_t repeats, const AscendC::BinaryRepeatParams &strides) {
  if (kHow == Combine::Add) AscendC::Add(dst, a, b, lanes, static_cast<uint8_t>(repeats), strides);
  if (kHow == Combine::Min) AscendC::Min(dst, a, b, lanes, static_cast<uint8_t>(repeats), strides);
  if (kHow == Combine::Max) AscendC::Max(dst, a, b, lanes, static_cast<uint8_t>(repeats), strides);
}

/// Takes scratch tensor 0, and waits for the vector unit.
__aicore__ inline bool HasNan(const Lanes<float> &lanes, Scratch &scratch, uint32_t count) {
  const Mask isNumber = scratch.GetMask(0);
  Steps(count).Compare(isNumber, lanes, CMPMODE::EQ, lanes);
  return MaskReader(isNumber, count).Find<0>(0) < count;
}

template <Combine kHow, typename L>
__aicore__ inline void FoldRowsQuickly(const Lanes<L> &totals, const Lanes<L> &rows, uint32_t width, uint32_t count) {
  constexpr uint32_t kStrip = 64;
  uint32_t done = 0;
  // An instruction goes either down a strip of columns or along a row, whichever takes fewer.
  if (count * kStrip > width * width) {
    const AscendC::BinaryRepeatParams down{1, 1, 1, 0, static_cast<uint8_t>(width / 8), 0};
    for (uint32_t left = Quotient(count, width); left != 0;) {
      const uint32_t repeats = Smaller(left, kMostRepeats);
      for (uint32_t column = 0; column < width; column += kStrip)
        CombineRepeats<kHow>(totals[column], rows[done + column], totals[column], Smaller(kStrip, width - column),
                             repeats, down);
      VectorBarrier();
      done += repeats * width;
      left -= repeats;
    }
  }
  for (; done < count; done += width) CombineLanes<kHow>(totals, rows[done], totals, Smaller(width, count - done));
}

/// Halves each warp until a block is left, gives each of its 8 lanes a block, and goes on halving those.
template <Combine kHow, typename L>
__aicore__ inline void FoldWarpsQuickly(const Lanes<L> &dst, const Lanes<L> &source, Scratch &scratch, uint32_t warps) {
  const Lanes<L> halves = scratch.Get<L>(0);
  const Lanes<L> blocks = scratch.Get<L>(1);
  const Lanes<L> spread = scratch.Get<L>(2);
  CombineRepeats<kHow>(halves, source, source[16], 16, warps, {1, 1, 1, 4, 4, 4});
  VectorBarrier();
  CombineRepeats<kHow>(blocks, halves, halves[8], 8, warps, {1, 1, 1, 1, 4, 4});
  VectorBarrier();
  AscendC::Brcb(As<uint32_t>(spread), As<uint32_t>(blocks), static_cast<uint8_t>(warps), {1, 8});
  VectorBarrier();
  CombineRepeats<kHow>(halves, spread, spread[32], 32, warps, {1, 1, 1, 4, 8, 8});
  VectorBarrier();
  CombineRepeats<kHow>(blocks, halves, halves[16], 16, warps, {1, 1, 1, 2, 4, 4});
  VectorBarrier();
  CombineRepeats<kHow>(dst, blocks, blocks[8], kWarp, warps, {1, 0, 0, 4, 2, 2});
  VectorBarrier();
}

} // namespace detail

/// Combines `rows[l]` into `totals[l % width]`, row after row. `width` is a multiple of 8, and `scratch` need only have
/// room for one row, in three tensors.
template <Combine kHow, typename L> __aicore__ inline void FoldRows(const Lanes<L> &totals, const Lanes<L> &rows,
                                                                    uint32_t width, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const uint32_t columns = Smaller(width, count);
  if constexpr (kSpreadsNan<kHow, L>) Steps(columns).Set(scratch.Get<L>(2), totals);
  FoldRowsQuickly<kHow>(totals, rows, width, count);
  if constexpr (kSpreadsNan<kHow, L>) {
    if (!HasNan(totals, scratch, columns)) return;
    Steps(columns).Set(totals, scratch.Get<L>(2));
    for (uint32_t done = 0; done < count; done += width)
      CombineAsCuda<kHow>(totals, totals, rows[done], scratch, Smaller(width, count - done));
  }
}

/// Gives each lane what a butterfly of shuffles by 16, 8, 4, 2 and 1 leaves in it: its warp's lanes, combined. `count`
/// is whole warps, and `dst` is not `source`. Takes four scratch tensors and the lane numbers.
template <Combine kHow, typename L>
__aicore__ inline void FoldWarps(const Lanes<L> &dst, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const uint32_t most = scratch.Capacity() / 2;
  for (uint32_t done = 0; done < count; done += most)
    FoldWarpsQuickly<kHow>(dst[done], source[done], scratch, (Smaller(most, count - done) + kWarp - 1) / kWarp);
  if constexpr (kSpreadsNan<kHow, L>) {
    if (!HasNan(dst, scratch, count)) return;
    Steps(count).Set(dst, source);
    for (uint32_t amount = kWarp / 2; amount != 0; amount /= 2) {
      ShuffleXor(scratch.Get<L>(2), dst, amount, scratch, count);
      CombineAsCuda<kHow>(dst, dst, scratch.Get<L>(2), scratch, count);
    }
  }
}

/// offsets[c] = the byte offset of the first row's lane that holds column c's largest or smallest key. NaN loses to
/// any other key. `width` is a multiple of 8. Takes four scratch tensors and the lane numbers.
template <Combine kHow> __aicore__ inline void FindBestRows(const Lanes<int32_t> &offsets, const Lanes<float> &keys,
                                                            uint32_t width, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Steps row(Smaller(width, count));
  const Mask chosen = scratch.GetMask(0);
  const Lanes<float> numbers = scratch.Get<float>(1);
  const Lanes<float> best = scratch.Get<float>(2);
  const Lanes<int32_t> lanes = scratch.Get<int32_t>(3);
  v.Compare(chosen, keys, CMPMODE::EQ, keys);
  v.Select(numbers, chosen, keys, Neutral<kHow, float>());
  row.Set(best, numbers);
  if (count > width) FoldRowsQuickly<kHow>(best, numbers[width], width, count - width);
  RepeatRow(best, best, width, scratch, count);
  v.Compare(chosen, numbers, CMPMODE::EQ, best);
  v.Select(lanes, chosen, scratch.LaneNumbers(), kLargestInt);
  row.Set(offsets, lanes);
  if (count > width) FoldRowsQuickly<Combine::Min>(offsets, lanes[width], width, count - width);
  row.ShiftLeft(offsets, offsets, 2);
}

/// dst[l] = the lane of `source` whose number, times 4, is `offsets[l]`. Spoils nothing else.
template <typename L> __aicore__ inline void PickLanes(const Lanes<L> &dst, const Lanes<L> &source,
                                                       const Lanes<int32_t> &offsets, uint32_t count) {
  static_assert(sizeof(L) == 4, "the offsets are for 4-byte lanes");
  detail::Steps(count).Gather(dst, source, offsets);
}

/// dst[l] = source[first + l * step].
template <typename L> __aicore__ inline void KeepEvery(const Lanes<L> &dst, const Lanes<L> &source, uint32_t step,
                                                       uint32_t first, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  v.Mul(scratch.Get<int32_t>(0), scratch.LaneNumbers(), step * sizeof(L));
  v.Gather(dst, source, scratch.Get<int32_t>(0), first * sizeof(L));
}

} // namespace cu2asc
