/// Writes rows of lanes to global memory. The entry points are in "cu2asc/lane_rows.h".
#pragma once

#include "cu2asc/rows_load.h"

namespace cu2asc {
namespace detail {

/// A box as runs of adjacent elements that do not overlap, if it is that.
class Runs {
public:
  __aicore__ inline Runs() {}

  /// Where stores to one address `mayCollapse`, only the last lane's is kept.
  __aicore__ inline Runs(const Rows &rows, Box box, bool mayCollapse) {
    if (mayCollapse && rows.stride == 0) box = {box.row, box.rows, box.column + box.columns - 1, 1};
    if (mayCollapse && rows.pitch == 0) box = {box.row + box.rows - 1, 1, box.column, box.columns};
    const Axis columns{rows.stride, box.columns};
    const Axis lines{rows.pitch, box.rows};
    const bool isTransposed = !columns.IsInside(lines);
    inner_ = isTransposed ? lines : columns;
    outer_ = isTransposed ? columns : lines;
    lowest_ = box.row * rows.pitch + box.column * rows.stride + columns.Lowest() + lines.Lowest();
    lane_ = (box.row + (rows.pitch < 0 ? box.rows - 1 : 0)) * rows.width + box.column +
            (rows.stride < 0 ? box.columns - 1 : 0);
    const int32_t alongRow = rows.stride < 0 ? -1 : 1;
    const int32_t downColumn = static_cast<int32_t>(rows.width) * (rows.pitch < 0 ? -1 : 1);
    innerLanes_ = inner_.count == 1 ? 1 : isTransposed ? downColumn : alongRow;
    outerLanes_ = outer_.count == 1 ? 0 : isTransposed ? alongRow : downColumn;
  }

  template <typename M> __aicore__ inline bool CanStore(const Scratch &scratch) const {
    const int64_t distance = Distance(outer_.step);
    return inner_.Span() == inner_.count && RoundUp(inner_.count, kPerBlockOf<M>) <= scratch.Capacity() &&
           (outer_.count == 1 || (distance >= inner_.count && distance <= int64_t{kLargestBurstStride}));
  }

  template <typename M, typename L>
  __aicore__ inline void Store(__gm__ M *first, const Lanes<L> &source, Scratch &scratch, uint32_t count) const {
    constexpr uint32_t kPerBlock = kPerBlockOf<M>;
    const int64_t distance = Distance(outer_.step);
    const uint32_t gap = outer_.count == 1 ? 0 : static_cast<uint32_t>(distance - inner_.count);
    const uint32_t pitch = RoundUp(inner_.count, kPerBlock);
    if (innerLanes_ == 1 && outerLanes_ >= 0 && (lane_ | static_cast<uint32_t>(outerLanes_)) % kPerBlock == 0) {
      const uint32_t localGap = outer_.count == 1 ? 0 : (outerLanes_ - pitch) / kPerBlock;
      const Lanes<M> packed = Packed<M>(source[lane_], scratch, (outer_.count - 1) * outerLanes_ + inner_.count);
      BeginStore();
      Write(first + lowest_, packed, inner_.count, {outer_.count, gap, localGap});
      return OrderPipes<HardEvent::MTE3_V>();
    }

    constexpr int32_t kBytes = sizeof(L);
    const Lanes<int32_t> offsets = scratch.Get<int32_t>(1);
    const uint32_t most = scratch.Capacity() / pitch;
    for (uint32_t done = 0; done < outer_.count; done += most) {
      const uint32_t runs = Smaller(most, outer_.count - done);
      const uint32_t elements = (runs - 1) * pitch + inner_.count;
      const Steps v(elements);
      RampRows(offsets, (static_cast<int32_t>(lane_) + static_cast<int32_t>(done) * outerLanes_) * kBytes,
               {innerLanes_ * kBytes, outerLanes_ * kBytes, pitch}, scratch, elements);
      if (runs > 1 && pitch != inner_.count) { // The filler between runs must come from some lane.
        innerLanes_ < 0 ? v.Max(offsets, offsets, 0)
                        : v.Min(offsets, offsets, static_cast<int32_t>(count - 1) * kBytes);
      }
      v.Gather(scratch.Get<L>(0), source, offsets);
      const Lanes<M> packed = Packed<M>(scratch.Get<L>(0), scratch, elements);
      BeginStore();
      Write(first + lowest_ + done * distance, packed, inner_.count, {runs, gap});
      OrderPipes<HardEvent::MTE3_V>();
    }
  }

private:
  Axis inner_;
  Axis outer_;
  int64_t lowest_;     ///< The position of the lowest element,
  uint32_t lane_;      ///< and its lane.
  int32_t innerLanes_; ///< Lanes from one element of a run to the next.
  int32_t outerLanes_; ///< Lanes from one run to the next.
};

/// Stores the active lanes if they are a few boxes of runs, and otherwise does nothing and gives false.
template <typename M, typename L>
__aicore__ inline bool TryStoreBoxes(__gm__ M *first, const Rows &rows, const Lanes<L> &source,
                                     const MaskReader *active, bool mayCollapse, Scratch &scratch, uint32_t count) {
  constexpr uint32_t kMostBoxes = 3;
  Runs found[kMostBoxes];
  uint32_t boxCount = 0;
  uint32_t covered = 0;
  Boxes boxes = active == nullptr ? Boxes(rows.width, count) : Boxes(rows.width, *active);
  while (boxes.More()) {
    if (boxCount == kMostBoxes) return false;
    const Box box = boxes.Next();
    covered += box.rows * box.columns;
    found[boxCount] = Runs(rows, box, mayCollapse);
    if (!found[boxCount++].template CanStore<M>(scratch)) return false;
  }
  if (!boxes.IsOneRun() && covered != active->CountSet()) return false;
  while (boxCount != 0) found[--boxCount].Store(first, source, scratch, count);
  return true;
}

/// `rows` has a width, and `active` is null when every lane is.
template <typename M, typename L>
__aicore__ __attribute__((noinline)) void StoreBoxes(__gm__ M *first, const Rows &rows, const Lanes<L> &source,
                                                     const MaskReader *active, bool mayCollapse, Scratch &scratch,
                                                     uint32_t count) {
  VectorBarrier();
  if (TryStoreBoxes(first, rows, source, active, mayCollapse, scratch, count)) return;

  const Axis columns{rows.stride, rows.width};
  const Axis lines{rows.pitch, (count - 1) / rows.width + 1};
  const bool mayOverlap = rows.stride == 0 || (lines.count > 1 && Distance(rows.pitch) < columns.Span() &&
                                               (rows.pitch == 0 || Distance(rows.stride) < lines.Span()));
  RunWriter<M, L> writer(first, rows.stride, source, scratch, count);
  uint32_t begin = active == nullptr ? 0 : active->Find<1>(0);
  while (begin < count) {
    const uint32_t row = begin / rows.width;
    const uint32_t rowEnd = Smaller((row + 1) * rows.width, count);
    const uint32_t end = active == nullptr ? rowEnd : active->Find<0>(begin, rowEnd);
    writer.Store(begin, end, row * (rows.pitch - rows.stride * rows.width));
    if (mayOverlap) AscendC::PipeBarrier<PIPE_MTE3>();
    begin = active == nullptr ? end : active->Find<1>(end);
  }
}

template <typename M, typename L> __aicore__ inline void AddBoxes(__gm__ M *first, const Rows &given,
                                                                  const Lanes<L> &source, const MaskReader *active,
                                                                  Scratch &scratch, uint32_t count) {
  using Summed = std::conditional_t<kSame<M, uint32_t>, int32_t, M>;
  static_assert(kSame<Summed, L>, "DMA adds int32_t, uint32_t, half and float");
  Rows rows = Simplest(given, count);
  if (rows.stride == 0) rows = given;
  if (rows.width == 0) rows.width = count;
  AscendC::SetAtomicAdd<Summed>();
  StoreBoxes(reinterpret_cast<__gm__ Summed *>(first), rows, source, active, false, scratch, count);
  AscendC::SetAtomicNone();
}

} // namespace detail
} // namespace cu2asc
