/// The vector unit has no scatter, so to store rows in local memory, each element works out which lane it wants.
#pragma once

#include "cu2asc/rows_base.h"

namespace cu2asc::detail {

/// The elements that rows reach, with a partial last row taken as whole.
struct Extent {
  __aicore__ inline Extent(int32_t first, const Rows &rows, uint32_t count)
      : columns{rows.stride, rows.width == 0 ? count : rows.width},
        lines{rows.pitch, rows.width == 0 ? 1 : Quotient(count - 1, rows.width) + 1},
        begin(first + columns.Lowest() + lines.Lowest()), end(begin + columns.Span() + lines.Span() - 1) {}

  __aicore__ inline bool IsTransposed() const { return !columns.IsInside(lines); }
  __aicore__ inline const Axis &Inner() const { return IsTransposed() ? lines : columns; }
  __aicore__ inline const Axis &Outer() const { return IsTransposed() ? columns : lines; }

  Axis columns;
  Axis lines;
  int64_t begin;
  int64_t end;
};

/// For `count` elements, from `first` past the extent's lowest: whether a lane lies there, and its offset in bytes. No
/// two lanes may share an element. Takes scratch tensors 0 and 2; `hits` may be in the latter.
template <typename L> __aicore__ __attribute__((noinline)) void FindLanes(const Lanes<int32_t> &offsets,
                                                                          const Mask &hits, const Extent &extent,
                                                                          int32_t first, Scratch &scratch,
                                                                          uint32_t count) {
  constexpr int32_t kBytes = sizeof(L);
  const Axis &inner = extent.Inner();
  const Axis &outer = extent.Outer();
  const int32_t rowBytes = static_cast<int32_t>(extent.columns.count) * kBytes;
  const int32_t innerBytes = (extent.IsTransposed() ? rowBytes : kBytes) * (inner.step < 0 ? -1 : 1);
  const int32_t outerBytes = (extent.IsTransposed() ? kBytes : rowBytes) * (outer.step < 0 ? -1 : 1);
  const int32_t lowestLane = (innerBytes < 0 ? -innerBytes * static_cast<int32_t>(inner.count - 1) : 0) +
                             (outerBytes < 0 ? -outerBytes * static_cast<int32_t>(outer.count - 1) : 0);
  const uint32_t innerStep = static_cast<uint32_t>(Distance(inner.step));
  const uint32_t outerStep = static_cast<uint32_t>(Distance(outer.step));
  const Lanes<int32_t> miss = scratch.Get<int32_t>(0);
  const Lanes<int32_t> index = scratch.Get<int32_t>(2);
  const Steps v(RoundUp(count, 64));
  // Each index is a guess that is clamped to its axis; `miss` is how far the guesses land from the element.
  v.Add(miss, scratch.LaneNumbers(), first);
  if (outer.count > 1) {
    DivideSmall(v, offsets, miss, outerStep);
    v.Min(offsets, offsets, outer.count - 1);
    v.Mul(index, offsets, outerStep);
    v.Sub(miss, miss, index);
    v.Mul(offsets, offsets, outerBytes);
  }
  innerStep == 1 ? v.Max(index, miss, 0) : DivideSmall(v, index, miss, innerStep);
  v.Min(index, index, inner.count - 1);
  if (innerStep == 1) v.Sub(miss, miss, index);
  v.Mul(outer.count > 1 || innerStep != 1 ? index : offsets, index, innerBytes);
  if (outer.count > 1) v.Add(offsets, offsets, index);
  if (innerStep != 1) { // With no tensor to spare, the test is scaled as the index is.
    if (outer.count == 1) v.Set(offsets, index);
    v.Mul(miss, miss, innerBytes);
    v.Mul(index, index, innerStep);
    v.Sub(miss, miss, index);
  }
  if (lowestLane != 0) v.Add(offsets, offsets, lowestLane);
  v.Compare(hits, miss, CMPMODE::EQ, 0);
}

/// The offsets of the last few gathers, which cost more to work out than to use.
class Patterns {
public:
  static constexpr uint32_t kLoad = ~0U;

  __aicore__ inline Patterns() {}

  __aicore__ inline void Init(AscendC::TPipe &pipe) {
    pipe.InitBuffer(buffer_, kSlots * kSlotBytes);
    room_ = kElements;
  }

  __aicore__ inline bool HaveRoomFor(uint32_t elements) const { return elements <= room_; }

  /// Picks a slot, and gives false if it has yet to be filled. `lead` is `kLoad`, or where in its block a store starts.
  __aicore__ inline bool Find(const Rows &rows, uint32_t count, uint32_t elementBytes, uint32_t lead) {
    const Key key = KeyOf(rows, count, elementBytes, lead);
    for (slot_ = 0; slot_ < kSlots; ++slot_) {
      if (keys_[slot_].shape == key.shape && keys_[slot_].lead == lead && keys_[slot_].steps == key.steps) return true;
    }
    slot_ = filled_++ % kSlots;
    keys_[slot_] = key;
    uses_[slot_] = {};
    return false;
  }

  /// Where a slot was last used, so that the same access need work nothing out again.
  struct Use {
    int32_t offset = kSignBit; ///< Of the first lane, in bytes.
    uint32_t start = 0;
    uint32_t elements = 0;
  };

  __aicore__ inline Use &Last() { return uses_[slot_]; }

  /// Picks the slot that was last used for this very access, if there is one.
  __aicore__ inline bool Recall(const Rows &rows, uint32_t count, uint32_t elementBytes, int32_t offset, bool isLoad) {
    const Key key = KeyOf(rows, count, elementBytes, 0);
    for (slot_ = 0; slot_ < kSlots && room_ != 0; ++slot_) {
      const Key &kept = keys_[slot_];
      if (uses_[slot_].offset == offset && (kept.lead == kLoad) == isLoad && kept.shape == key.shape &&
          kept.steps == key.steps)
        return true;
    }
    return false;
  }

  __aicore__ inline Lanes<int32_t> Offsets() { return buffer_.GetWithOffset<int32_t>(kElements, slot_ * kSlotBytes); }
  __aicore__ inline Mask Hits() {
    return buffer_.GetWithOffset<uint8_t>(kElements / 8, slot_ * kSlotBytes + kElements * 4);
  }

private:
  static constexpr uint32_t kSlots = 4;
  static constexpr uint32_t kElements = 1280; ///< A block's worth, in padded rows.
  static constexpr uint32_t kSlotBytes = kElements * 4 + kElements / 8;

  struct Key {
    uint64_t steps = 0;
    uint32_t shape = 0;
    uint32_t lead = 0;
  };

  __aicore__ static inline Key KeyOf(const Rows &rows, uint32_t count, uint32_t elementBytes, uint32_t lead) {
    return {static_cast<uint64_t>(rows.stride) << 32 | static_cast<uint32_t>(rows.pitch),
            rows.width << 18 | count << 3 | elementBytes, lead};
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  Key keys_[kSlots];
  Use uses_[kSlots];
  uint32_t room_ = 0;
  uint32_t slot_ = 0;
  uint32_t filled_ = 0;
};

} // namespace cu2asc::detail
