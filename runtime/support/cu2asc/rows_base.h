/// Lanes seen as rows and columns: their positions, and moves between rows inside local memory.
#pragma once

#include "cu2asc/lane_memory.h"

namespace cu2asc {

/// Lane `row * width + column` belongs at element `column * stride + row * pitch`. The last row may be partial, and a
/// width of 0 means one row.
struct Rows {
  int64_t stride;
  int64_t pitch;
  uint32_t width;
};

/// An unsigned index that has wrapped below zero, as `i - 1` does in an inactive lane, becomes negative again.
__aicore__ inline int64_t SignedIndex(uint32_t index) {
  return index >= 0xF0000000U ? int64_t{static_cast<int32_t>(index)} : int64_t{index};
}

namespace detail {

__aicore__ inline int64_t Distance(int64_t step) { return step < 0 ? -step : step; }
__aicore__ inline uint32_t Larger(uint32_t a, uint32_t b) { return a < b ? b : a; }

/// The same positions, with a width of 0 if they are evenly spaced.
__aicore__ inline Rows Simplest(const Rows &rows, uint32_t count) {
  if (count == 1) return {1, 0, 0};
  if (rows.width == 0 || rows.width >= count || rows.pitch == rows.stride * rows.width) return {rows.stride, 0, 0};
  return rows.width == 1 ? Rows{rows.pitch, 0, 0} : rows;
}

/// Evenly spaced elements.
struct Axis {
  int64_t step;
  uint32_t count;

  __aicore__ inline int64_t Reach() const { return step * (count - 1); }
  /// Of the lowest element, from the first.
  __aicore__ inline int64_t Lowest() const { return step < 0 ? Reach() : 0; }
  __aicore__ inline int64_t Span() const { return Distance(Reach()) + 1; }
  /// Whether this axis should run inside `other` when they are copied together.
  __aicore__ inline bool IsInside(const Axis &other) const {
    return other.count == 1 || (count != 1 && Distance(step) <= Distance(other.step));
  }
};

/// dst = a / divisor, exact for `a` from 0 up to 2^15.
__aicore__ inline void DivideSmall(const Steps &v, const Lanes<int32_t> &dst, const Lanes<int32_t> &a,
                                   uint32_t divisor) {
  const uint32_t bits = 64 - static_cast<uint32_t>(AscendC::ScalarCountLeadingZero(divisor - 1));
  if ((divisor & (divisor - 1)) == 0) return v.ShiftRight<uint32_t>(dst, a, bits);
  v.Mul(dst, a, static_cast<int32_t>((1U << (15 + bits)) / divisor + 1));
  v.ShiftRight<uint32_t>(dst, dst, 15 + bits);
}

/// dst[i] = first + the position of lane `numbers[i]`, wrapping round. `rows` has a width.
__aicore__ inline void Positions(const Steps &v, const Lanes<int32_t> &dst, const Lanes<int32_t> &numbers,
                                 int32_t first, const Rows &rows, const Lanes<int32_t> &temporary) {
  DivideSmall(v, dst, numbers, rows.width);
  const int32_t jump = static_cast<int32_t>(rows.pitch - rows.stride * rows.width);
  if (jump != 1) v.Mul(dst, dst, jump);
  if (rows.stride != 0 && rows.stride != 1) v.Mul(temporary, numbers, static_cast<int32_t>(rows.stride));
  if (rows.stride != 0) v.Add(dst, dst, rows.stride == 1 ? numbers : temporary);
  if (first != 0) v.Add(dst, dst, first);
}

/// The integer that the vector unit copies a `T` as.
template <typename T> using BitsOf = std::conditional_t<sizeof(T) == 4, int32_t, int16_t>;

/// Where rows start in local memory, in 32-byte blocks from each to the next.
struct BlockPitches {
  uint32_t dst;
  uint32_t source;
  /// 0 to fill each row with copies of its source's first block.
  uint32_t alongSource = 1;
};

constexpr uint32_t kMostRepeats = 255;
constexpr uint32_t kLargestCopyPitch = 4095;

/// One instruction, with no barrier after it, that copies up to 256 bytes of each row.
template <typename T> __aicore__ inline void CopyStrip(const Lanes<T> &dst, const Lanes<T> &source,
                                                       const BlockPitches &pitches, uint32_t width, uint32_t rows) {
  AscendC::Copy(As<BitsOf<T>>(dst), As<BitsOf<T>>(source), uint64_t{width}, static_cast<uint8_t>(rows),
                {1, static_cast<uint16_t>(pitches.alongSource), static_cast<uint16_t>(pitches.dst),
                 static_cast<uint16_t>(pitches.source)});
}

template <typename T> __aicore__ __attribute__((noinline)) void
CopyAnyRows(const Lanes<T> &dst, const Lanes<T> &source, const BlockPitches &pitches, uint32_t width, uint32_t count) {
  constexpr uint32_t kStrip = 256 / sizeof(T);
  const uint32_t dstPitch = pitches.dst * kPerBlockOf<T>;
  const uint32_t sourcePitch = pitches.source * kPerBlockOf<T>;
  const uint32_t along = pitches.alongSource;
  uint32_t row = 0;
  // An instruction goes either down a strip of columns or along a row, whichever takes fewer.
  const uint32_t wholeRows = Quotient(count, width);
  if (wholeRows * kStrip > width && Larger(pitches.dst, pitches.source) <= kLargestCopyPitch) {
    for (; row < wholeRows; row += Smaller(kMostRepeats, wholeRows - row)) {
      for (uint32_t column = 0; column < width; column += kStrip) {
        CopyStrip(dst[row * dstPitch + column], source[row * sourcePitch + column * along], pitches,
                  Smaller(kStrip, width - column), Smaller(kMostRepeats, wholeRows - row));
      }
    }
  }
  const BlockPitches across{8, 8 * along, along};
  for (; row * width < count; ++row) {
    const uint32_t length = Smaller(width, count - row * width);
    const uint32_t whole = length / kStrip * kStrip;
    if (whole != 0) CopyStrip(dst[row * dstPitch], source[row * sourcePitch], across, kStrip, whole / kStrip);
    if (whole != length)
      CopyStrip(dst[row * dstPitch + whole], source[row * sourcePitch + whole * along], across, length - whole, 1);
  }
}

/// Copies `count` elements as rows of `width`.
template <typename T> __aicore__ inline void CopyRows(const Lanes<T> &dst, const Lanes<T> &source,
                                                      const BlockPitches &pitches, uint32_t width, uint32_t count) {
  const uint32_t rows = Quotient(count, width);
  if (width * sizeof(T) <= 256 && rows * width == count && rows <= kMostRepeats &&
      (pitches.dst | pitches.source) <= kLargestCopyPitch) {
    CopyStrip(dst, source, pitches, width, rows);
  } else {
    CopyAnyRows(dst, source, pitches, width, count);
  }
  VectorBarrier();
}

/// dst[l] = source[skipped + l / width], for `skipped` under 16. Takes scratch tensor 0.
template <typename T> __aicore__ inline void FillRows(const Lanes<T> &dst, const Lanes<T> &source, uint32_t skipped,
                                                      uint32_t width, Scratch &scratch, uint32_t count) {
  using Bits = std::make_unsigned_t<BitsOf<T>>;
  const uint32_t values = skipped + Quotient(count - 1, width) + 1;
  if ((width % kPerBlockOf<T> == 0 || width >= count) && values <= scratch.Capacity() / 8) {
    AscendC::Brcb(scratch.Get<Bits>(0), As<Bits>(source), static_cast<uint8_t>((values + 7) / 8), {1, 8});
    VectorBarrier();
    return CopyRows(dst, scratch.Get<T>(0)[skipped * kPerBlockOf<T>], {width / kPerBlockOf<T>, 1, 0}, width, count);
  }
  constexpr int32_t kBytes = sizeof(T);
  const Steps v(count);
  const Lanes<int32_t> offsets = scratch.Get<int32_t>(0);
  Positions(v, offsets, scratch.LaneNumbers(), static_cast<int32_t>(skipped) * kBytes, {0, kBytes, width}, offsets);
  v.Gather(dst, source, offsets);
}

/// Some columns of some rows.
struct Box {
  uint32_t row;
  uint32_t rows;
  uint32_t column;
  uint32_t columns;

  __aicore__ inline uint32_t FirstLane(uint32_t width) const { return row * width + column; }
  __aicore__ inline uint32_t EndLane(uint32_t width) const { return (row + rows - 1) * width + column + columns; }
};

/// Covers each row's first to last active lane with boxes, from the last row up.
class Boxes {
public:
  /// All of the first `count` lanes.
  __aicore__ inline Boxes(uint32_t width, uint32_t count) : width_(width), end_(count) {}

  __aicore__ inline Boxes(uint32_t width, const MaskReader &active)
      : width_(width), begin_(active.Find<1>(0)), end_(active.End()) {
    if (active.Find<0>(begin_, end_) < end_) broken_ = &active;
  }

  /// Of the lanes that are not yet covered.
  __aicore__ inline uint32_t Begin() const { return begin_; }
  __aicore__ inline uint32_t End() const { return end_; }
  __aicore__ inline bool IsOneRun() const { return broken_ == nullptr; }
  __aicore__ inline bool More() const { return begin_ < end_; }

  __aicore__ inline Box Next() {
    const uint32_t row = Quotient(end_ - 1, width_);
    uint32_t start = row * width_;
    const uint32_t first = IsOneRun() ? Larger(begin_, start) : broken_->Find<1>(start, end_);
    Box box{row, 1, first - start, end_ - first};
    if (IsOneRun()) {
      if (box.columns == width_) box.row = Quotient(begin_ + width_ - 1, width_);
      end_ = box.row * width_;
    } else {
      for (end_ = broken_->End(start); More(); end_ = broken_->End(start), --box.row) {
        start -= width_;
        if (end_ != start + box.column + box.columns || broken_->Find<1>(start, end_) != start + box.column) break;
      }
    }
    box.rows = row + 1 - box.row;
    return box;
  }

private:
  uint32_t width_;
  uint32_t begin_ = 0;
  uint32_t end_;
  const MaskReader *broken_ = nullptr; ///< The mask, unless its active lanes are one run.
};

} // namespace detail

/// dst[l] = first + the position of lane l, wrapping round.
__aicore__ inline void RampRows(const Lanes<int32_t> &dst, int32_t first, const Rows &given, Scratch &scratch,
                                uint32_t count) {
  const Rows rows = detail::Simplest(given, count);
  if (rows.width == 0) return Ramp(dst, first, static_cast<int32_t>(rows.stride), scratch, count);
  detail::Positions(detail::Steps(count), dst, scratch.LaneNumbers(), first, rows, scratch.Get<int32_t>(0));
}

/// dst[l] = source[l % width]. `dst` may be `source`.
template <typename T> __aicore__ inline void RepeatRow(const Lanes<T> &dst, const Lanes<T> &source, uint32_t width,
                                                       Scratch &scratch, uint32_t count) {
  using namespace detail;
  const bool isInPlace = dst.GetPhyAddr() == source.GetPhyAddr();
  if (width == 0 || width >= count) {
    if (!isInPlace) Steps(count).Set(dst, source);
  } else if (width % kPerBlockOf<T> == 0) {
    const uint32_t kept = isInPlace ? width : 0;
    CopyRows(dst[kept], source, {width / kPerBlockOf<T>, 0}, width, count - kept);
  } else {
    const Steps v(count);
    Positions(v, scratch.Get<int32_t>(0), scratch.LaneNumbers(), 0, {sizeof(T), 0, width}, scratch.Get<int32_t>(1));
    if (isInPlace) Steps(width).Set(scratch.Get<T>(1), source);
    v.Gather(dst, isInPlace ? scratch.Get<T>(1) : source, scratch.Get<int32_t>(0));
  }
}

} // namespace cu2asc
