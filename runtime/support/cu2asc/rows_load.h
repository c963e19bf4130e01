/// Reads rows of lanes from global memory. The entry points are in "cu2asc/lane_rows.h".
#pragma once

#include "cu2asc/rows_base.h"

namespace cu2asc {
namespace detail {

constexpr uint32_t kMostBursts = 4095;

/// How DMA lays out a grid of elements in local memory. Elements that lie close keep their spacing; the others get a
/// block each.
template <typename M> class Window {
public:
  __aicore__ inline Window(const Axis &columns, const Axis &rows)
      : isTransposed_(!columns.IsInside(rows)), inner_(isTransposed_ ? rows : columns),
        outer_(isTransposed_ ? columns : rows),
        isDense_(inner_.count == 1 || Distance(inner_.step) <= int64_t{kPerBlockOf<M>}),
        isOneBurst_(isDense_ && (outer_.count == 1 || Distance(outer_.step) <= inner_.Span())) {
    innerPitch_ = inner_.count == 1 ? 0 : isDense_ ? static_cast<uint32_t>(Distance(inner_.step)) : kPerBlockOf<M>;
    length_ = (inner_.count - 1) * innerPitch_ + 1;
    outerPitch_ = outer_.count == 1 ? 0
                  : isOneBurst_     ? static_cast<uint32_t>(Distance(outer_.step))
                                    : RoundUp(length_, kPerBlockOf<M>);
  }

  /// The window with as many of the rows as fit in `budget` elements, which may be none.
  __aicore__ static inline uint32_t RowsThatFit(const Axis &columns, Axis rows, uint32_t budget) {
    while (rows.count != 0) {
      const uint64_t elements = Window(columns, rows).Elements();
      if (elements <= budget) break;
      rows.count = rows.count == 1 ? 0 : Larger(1, static_cast<uint32_t>(uint64_t{rows.count} * budget / elements));
    }
    return rows.count;
  }

  __aicore__ inline uint64_t Elements() const { return uint64_t{outer_.count - 1} * outerPitch_ + length_; }
  __aicore__ inline bool IsDense() const { return isDense_; }

  /// Column c of row r is at `Origin() + c * ColumnStep() + r * RowStep()`.
  __aicore__ inline int32_t Origin() const {
    return static_cast<int32_t>((inner_.step < 0 ? length_ - 1 : 0) +
                                (outer_.step < 0 ? (outer_.count - 1) * outerPitch_ : 0));
  }
  __aicore__ inline int32_t ColumnStep() const { return isTransposed_ ? OuterStep() : InnerStep(); }
  __aicore__ inline int32_t RowStep() const { return isTransposed_ ? InnerStep() : OuterStep(); }

  /// `first` is column 0 of row 0.
  __aicore__ inline void Fill(const Lanes<M> &window, const __gm__ M *first) const {
    const __gm__ M *lowest = first + inner_.Lowest() + outer_.Lowest();
    if (isOneBurst_) return Read(window, lowest, static_cast<uint32_t>(Elements()));
    if (isDense_) return ReadEvery(window, lowest, length_, outer_);
    for (uint32_t line = 0; line < outer_.count; ++line)
      ReadEvery(window[line * outerPitch_], lowest + line * Distance(outer_.step), 1, inner_);
  }

private:
  __aicore__ inline int32_t InnerStep() const { return static_cast<int32_t>(innerPitch_) * (inner_.step < 0 ? -1 : 1); }
  __aicore__ inline int32_t OuterStep() const { return static_cast<int32_t>(outerPitch_) * (outer_.step < 0 ? -1 : 1); }

  __aicore__ static inline void ReadEvery(const Lanes<M> &dst, const __gm__ M *from, uint32_t length,
                                          const Axis &axis) {
    const uint64_t distance = static_cast<uint64_t>(Distance(axis.step));
    const uint32_t most = distance <= kLargestBurstStride ? kMostBursts : 1;
    for (uint32_t done = 0; done < axis.count; done += most) {
      Read(dst[done * RoundUp(length, kPerBlockOf<M>)], from + done * distance, length,
           {Smaller(most, axis.count - done), most == 1 ? 0 : static_cast<uint32_t>(distance - length)});
    }
  }

  bool isTransposed_;
  Axis inner_;
  Axis outer_;
  bool isDense_;
  bool isOneBurst_;
  uint32_t innerPitch_;
  uint32_t outerPitch_;
  uint32_t length_;
};

/// Loads a box of any layout through windows. Spoils a few lanes before the box, so boxes go from last to first.
template <typename L, typename M> __aicore__ __attribute__((noinline)) void
LoadBox(const Lanes<L> &dst, const __gm__ M *first, const Rows &rows, const Box &box, Scratch &scratch) {
  const Axis columns{rows.stride, box.columns};
  const uint32_t most = Window<M>::RowsThatFit(columns, {rows.pitch, box.rows}, WindowElements<M>(scratch));
  for (uint32_t left = box.rows; left != 0;) {
    uint32_t taken = Smaller(most, left);
    // Fewer rows can mean another layout, and so a larger window.
    taken = Larger(1, Window<M>::RowsThatFit(columns, {rows.pitch, taken}, WindowElements<M>(scratch)));
    left -= taken;
    const Box part{box.row + left, taken, box.column, box.columns};
    const uint32_t begin = part.FirstLane(rows.width);
    const uint32_t end = part.EndLane(rows.width);
    const __gm__ M *corner = first + part.row * rows.pitch + part.column * rows.stride;
    if (taken == 1) {
      LoadStrided(dst, corner - begin * rows.stride, rows.stride, begin, end, scratch);
      continue;
    }
    const Window<M> window(columns, {rows.pitch, taken});
    const uint32_t elements = static_cast<uint32_t>(window.Elements());
    BeginLoad();
    window.Fill(scratch.Get<M>(0), corner);

    const uint32_t start = begin / 16 * 16;
    const Steps v(end - start);
    const Lanes<int32_t> offsets = scratch.Get<int32_t>(1);
    const int32_t origin = window.Origin() - static_cast<int32_t>(part.row) * window.RowStep() -
                           static_cast<int32_t>(part.column) * window.ColumnStep();
    Positions(v, offsets, scratch.LaneNumbers()[start], origin * kPickBytes<M>,
              {window.ColumnStep() * kPickBytes<M>, window.RowStep() * kPickBytes<M>, rows.width},
              scratch.Get<int32_t>(2));
    if (start != begin || box.columns != rows.width) {
      v.Max(offsets, offsets, 0);
      v.Min(offsets, offsets, static_cast<int32_t>(elements - 1) * kPickBytes<M>);
    }
    OrderPipes<HardEvent::MTE2_V>();
    Pick(v, dst[start], scratch.Get<M>(0), elements, offsets, scratch.Get<float>(2));
  }
}

/// Loads adjacent columns of rows that each start a block, so that DMA puts every element in its lane's place.
template <typename L, typename M> __aicore__ inline void LoadWholeBlocks(const Lanes<L> &dst, const __gm__ M *first,
                                                                         const Rows &rows, Boxes boxes, bool isFull,
                                                                         Scratch &scratch, uint32_t count) {
  constexpr bool kIsDirect = sizeof(M) == sizeof(L);
  const Lanes<M> packed = kIsDirect ? As<M>(dst) : scratch.Get<M>(0);
  if (!isFull) Steps((count * sizeof(M) + 1) / 2).Set(As<int16_t>(packed), 0);
  BeginLoad();
  while (boxes.More()) {
    const Box box = boxes.Next();
    const uint32_t lead = box.column % kPerBlockOf<M>;
    Read(
        packed[box.FirstLane(rows.width) - lead], first + box.row * rows.pitch + box.column, box.columns,
        {box.rows, static_cast<uint32_t>(rows.pitch - box.columns), (rows.width - lead - box.columns) / kPerBlockOf<M>},
        lead);
  }
  OrderPipes<HardEvent::MTE2_V>();
  if constexpr (!kIsDirect) Widen(Steps(count), dst, packed, scratch.Get<float>(2));
}

/// Whether a copy can take the rows as bursts, with no element moved in local memory.
template <typename M> __aicore__ inline bool AreWholeBlocks(const Rows &rows) {
  return rows.stride == 1 && rows.width % kPerBlockOf<M> == 0 && rows.pitch >= rows.width &&
         static_cast<uint64_t>(rows.pitch) <= kLargestBurstStride;
}

/// `rows` has a width.
template <typename L, typename M> __aicore__ __attribute__((noinline)) void
LoadBoxes(const Lanes<L> &dst, const __gm__ M *first, const Rows &rows, Boxes boxes, Scratch &scratch, uint32_t count) {
  const bool isFull = boxes.IsOneRun() && boxes.Begin() == 0 && boxes.End() == count;
  if (!boxes.More()) return Steps(count).Set(dst, 0);
  if (AreWholeBlocks<M>(rows)) return LoadWholeBlocks(dst, first, rows, boxes, isFull, scratch, count);
  if (rows.stride == 0) {
    const Lanes<L> values = scratch.Get<L>(3);
    const uint32_t total = (count - 1) / rows.width + 1;
    if (!isFull || total % 8 != 0) Steps(RoundUp(total, 8)).Set(values, 0);
    LoadRange(values, first, rows.pitch, boxes.Begin() / rows.width, (boxes.End() - 1) / rows.width + 1, scratch);
    return FillRows(dst, values, 0, rows.width, scratch, count);
  }
  if (rows.pitch == 0) {
    uint32_t begin = rows.width;
    uint32_t end = 0;
    while (boxes.More()) {
      const Box box = boxes.Next();
      begin = Smaller(begin, box.column);
      end = Larger(end, box.column + box.columns);
    }
    if (end - begin != rows.width) Steps(rows.width).Set(dst, 0);
    LoadRange(dst, first, rows.stride, begin, end, scratch);
    return RepeatRow(dst, dst, rows.width, scratch, count);
  }
  if (!isFull) Steps(count).Set(dst, 0);
  while (boxes.More()) LoadBox(dst, first, rows, boxes.Next(), scratch);
}

} // namespace detail

/// Serves a load in a loop from a copy that covers many trips.
template <typename M> class Panel {
public:
  /// The most local memory that `Init` takes.
  static constexpr uint32_t kLocalBytes = 32 * 1024 + 64;

  __aicore__ inline Panel() {}
  __aicore__ inline void Init(AscendC::TPipe &pipe) { pipe.InitBuffer(buffer_, kLocalBytes); }

  /// Call it before each loop.
  __aicore__ inline void Reset() { tripsHeld_ = 0; }

  /// dst[l] = first[l * stride]. The next trip must read at `first + step` with the same stride and count, and nothing
  /// may store to what is read. `tripsLeft` includes this one; no later trip's elements are touched.
  template <typename L> __aicore__ inline void Load(const Lanes<L> &dst, const __gm__ M *first, int64_t stride,
                                                    int64_t step, uint64_t tripsLeft, Scratch &scratch,
                                                    uint32_t count) {
    using namespace detail;
    if (tripsHeld_ == 0) Refill(first, {stride, count}, step, tripsLeft);
    if (tripsHeld_ == 0) return LoadLanes(dst, first, stride, scratch, count);

    const Steps v(count);
    Lanes<Held> held = buffer_.template Get<Held>();
    if ((laneStep_ == 1 || count == 1) && next_ % kPerBlockOf<Held> == 0) {
      held = held[next_];
    } else {
      constexpr int32_t kBytes = sizeof(Held);
      const Lanes<Held> picked = sizeof(Held) == sizeof(L) ? As<Held>(dst) : scratch.Get<Held>(1);
      if (laneStep_ < 0) {
        Ramp(scratch.Get<int32_t>(0), next_ * kBytes, laneStep_ * kBytes, scratch, count);
      } else {
        v.Mul(scratch.Get<int32_t>(0), scratch.LaneNumbers(), laneStep_ * kBytes);
      }
      v.Gather(As<BitsOf<Held>>(picked), As<BitsOf<Held>>(held), scratch.Get<int32_t>(0),
               laneStep_ < 0 ? 0 : next_ * kBytes);
      held = picked;
    }
    if constexpr (sizeof(M) == 1) {
      v.Cast(dst, held, RoundMode::CAST_RINT);
    } else if (As<uint8_t>(held).GetPhyAddr() != As<uint8_t>(dst).GetPhyAddr()) {
      Widen(v, dst, held, scratch.Get<float>(2));
    }
    next_ += tripStep_;
    --tripsHeld_;
  }

private:
  /// There is no gather of bytes, so they arrive in the last third of the buffer and are held as halves.
  using Held = std::conditional_t<sizeof(M) == 1, half, M>;
  static constexpr uint32_t kElements = sizeof(M) == 1 ? kLocalBytes / 3 / 32 * 32 : kLocalBytes / sizeof(M);

  __aicore__ __attribute__((noinline)) void Refill(const __gm__ M *first, const detail::Axis &lanes, int64_t step,
                                                   uint64_t tripsLeft) {
    using namespace detail;
    const uint32_t wanted = tripsLeft < kElements ? static_cast<uint32_t>(tripsLeft) : kElements;
    const uint32_t trips = Window<M>::RowsThatFit(lanes, {step, wanted}, kElements);
    if (trips < 2) return;
    const Window<M> window(lanes, {step, trips});
    const Lanes<M> arrived = buffer_.template Get<M>()[sizeof(M) == 1 ? 2 * kElements : 0];
    BeginLoad();
    window.Fill(arrived, first);
    OrderPipes<HardEvent::MTE2_V>();
    if constexpr (sizeof(M) == 1)
      Steps(static_cast<uint32_t>(window.Elements())).Cast(buffer_.template Get<half>(), arrived);
    next_ = window.Origin();
    laneStep_ = window.ColumnStep();
    tripStep_ = window.RowStep();
    tripsHeld_ = trips;
  }

  AscendC::TBuf<AscendC::TPosition::VECIN> buffer_;
  uint32_t tripsHeld_ = 0;
  int32_t next_ = 0; ///< Where lane 0 of the next trip is.
  int32_t laneStep_ = 0;
  int32_t tripStep_ = 0;
};

} // namespace cu2asc
