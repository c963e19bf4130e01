/// A CUDA block's shared memory, for a block that runs with its threads as lanes.
#pragma once

#include "cu2asc/global_memory.h"
#include "cu2asc/lane_counts.h"
#include "cu2asc/lane_folds.h"
#include "cu2asc/rows_inverse.h"

namespace cu2asc {

/// Addresses are byte offsets, and the steps of a `Rows` count elements. The functions on lanes are for int32_t,
/// uint32_t, float and half, and take up to four scratch tensors and the lane numbers.
class SharedMemory {
public:
  __aicore__ inline SharedMemory() {}

  /// Takes at most `bytes` + 640 of local memory, and zeroes it.
  __aicore__ inline void Init(AscendC::TPipe &pipe, uint32_t bytes) {
    bytes_ = detail::RoundUp(bytes == 0 ? 1 : bytes, detail::kBlockBytes);
    pipe.InitBuffer(buffer_, kFront + bytes_ + kBack);
    memory_ = (__ubuf__ uint8_t *)All<uint8_t>().GetPhyAddr();
    detail::Steps((kFront + bytes_ + kBack) / 4).Set(buffer_.Get<int32_t>(), 0);
    detail::Steps(kPatternBytes / 4).Set(buffer_.Get<int32_t>(), -1);
  }

  /// Takes 21 KiB more, to remember the gathers that tiles in two dimensions need.
  __aicore__ inline void KeepPatterns(AscendC::TPipe &pipe) { patterns_.Init(pipe); }

  /// For use inside a `LaneLoop`, which does the waiting.
  template <typename M> __aicore__ inline __ubuf__ M &At(int32_t offset) const {
    return *reinterpret_cast<__ubuf__ M *>(memory_ + offset);
  }

  template <typename M> __aicore__ inline M Read(int32_t offset) {
    if (vectorWrote_) WaitForVector();
    scalarTouched_ = true;
    return bitCast<M>(At<typename detail::Word<sizeof(M)>::Type>(offset));
  }

  template <typename M> __aicore__ inline void Write(int32_t offset, M value) {
    using Word = typename detail::Word<sizeof(M)>::Type;
    if (vectorWrote_ || vectorRead_) WaitForVector();
    scalarTouched_ = true;
    At<Word>(offset) = bitCast<Word>(value);
  }

  /// A lane whose address is outside the memory keeps its value, or gets an arbitrary one.
  template <typename M, typename L> __aicore__ inline void Load(const Lanes<L> &dst, int32_t offset, const Rows &given,
                                                                Scratch &scratch, uint32_t count) {
    static_assert(sizeof(M) == sizeof(L), "narrower elements need a lane loop");
    const Rows rows = detail::Simplest(given, count);
    WaitForScalar();
    vectorRead_ = true;
    if (rows.width == 0 && rows.stride == 1) return LoadRun(dst, offset, scratch, count);
    if (patterns_.Recall(rows, count, sizeof(L), offset, true))
      return detail::Steps(count).Gather(dst, All<L>(), patterns_.Offsets(), patterns_.Last().start * sizeof(L));
    LoadAnyRows(dst, offset / kSize<L>, rows, scratch, count);
  }

  /// A lane whose address is outside the memory gets an arbitrary value.
  template <typename M, typename L>
  __aicore__ inline void Gather(const Lanes<L> &dst, const Lanes<int32_t> &offsets, Scratch &scratch, uint32_t count) {
    static_assert(sizeof(M) == sizeof(L), "narrower elements need a lane loop");
    WaitForScalar();
    vectorRead_ = true;
    GatherSafely(dst, offsets, scratch, count);
  }

  template <typename M, typename L> __aicore__ inline void
  Store(int32_t offset, const Rows &given, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
    static_assert(sizeof(M) == sizeof(L), "narrower elements need a lane loop");
    const Rows rows = detail::Simplest(given, count);
    WaitForScalar();
    vectorWrote_ = true;
    if (IsAlignedRun(offset, rows)) return detail::Steps(LanesInside<L>(offset, count)).Set(From<L>(offset), source);
    if (!patterns_.Recall(rows, count, sizeof(L), offset, false))
      return StoreAnyRows(offset / kSize<L>, rows, source, nullptr, scratch, count);
    const detail::Patterns::Use &use = patterns_.Last();
    Overlay(All<L>()[use.start], source, patterns_.Offsets(), patterns_.Hits(), scratch, use.elements);
  }

  /// Inactive lanes may have any address.
  template <typename M, typename L> __aicore__ inline void
  Store(int32_t offset, const Rows &given, const Lanes<L> &source, const Mask &mask, Scratch &scratch, uint32_t count) {
    static_assert(sizeof(M) == sizeof(L), "narrower elements need a lane loop");
    const Rows rows = detail::Simplest(given, count);
    WaitForScalar();
    vectorWrote_ = true;
    if (!IsAlignedRun(offset, rows)) return StoreAnyRows(offset / kSize<L>, rows, source, &mask, scratch, count);
    detail::Steps(LanesInside<L>(offset, count)).Select(From<L>(offset), mask, source, From<L>(offset));
  }

  /// A step of a tree: the run of float or int32_t lanes at `offset` is combined with the one at `other`.
  template <Combine kHow, typename L>
  __aicore__ inline void Merge(int32_t offset, int32_t other, Scratch &scratch, uint32_t count) {
    const int32_t gap = other - offset;
    if (count <= kFewMerged && gap > 0) {
      if (vectorWrote_ || vectorRead_) WaitForVector();
      scalarTouched_ = true;
      for (int32_t at = offset; count != 0; --count, at += kSize<L>)
        At<L>(at) = detail::Combined<kHow, L>(At<L>(at), At<L>(at + gap));
      return;
    }
    WaitForScalar();
    vectorWrote_ = true;
    if ((offset | other) % detail::kBlockBytes != 0 || detail::Distance(gap) < count * sizeof(L))
      return MergeAnyRuns<kHow, L>(offset, other, scratch, count);
    detail::CombineAsCuda<kHow>(From<L>(offset), From<L>(offset), From<L>(other), scratch, count);
  }

  /// Adds lanes of float or int32_t to the run at `offset`.
  template <typename L>
  __aicore__ inline void Add(int32_t offset, const Lanes<L> &terms, Scratch &scratch, uint32_t count) {
    WaitForScalar();
    vectorWrote_ = true;
    if (IsAlignedRun(offset, {1, 0, 0}))
      return detail::Steps(LanesInside<L>(offset, count)).Add(From<L>(offset), From<L>(offset), terms);
    const Lanes<L> sums = scratch.Get<L>(3);
    LoadRun(sums, offset, scratch, count);
    detail::Steps(count).Add(sums, sums, terms);
    Store<L>(offset, {1, 0, 0}, sums, scratch, count);
  }

  /// A histogram's step: adds `amount` to the int32_t at each lane's offset.
  __aicore__ inline void Count(const Lanes<int32_t> &offsets, int32_t amount, Scratch &scratch, uint32_t count) {
    CountSome(offsets, amount, nullptr, scratch, count);
  }

  __aicore__ inline void Count(const Lanes<int32_t> &offsets, int32_t amount, const Mask &mask, Scratch &scratch,
                               uint32_t count) {
    CountSome(offsets, amount, &mask, scratch, count);
  }

private:
  using Axis = detail::Axis;
  using Extent = detail::Extent;

  template <typename L> static constexpr int32_t kSize = sizeof(L);

  /// Up to this many lanes, the scalar unit stores them sooner than a gather can.
  static constexpr uint32_t kFewLanes = 32;
  static constexpr uint32_t kFewMerged = 4;

  /// The buffer starts with the pattern of `Shift`, and then a block that lets it read from just before the memory.
  static constexpr uint32_t kMostShifted = 2048;
  static constexpr uint32_t kPatternBytes = kMostShifted / 8 + detail::kBlockBytes;
  static constexpr uint32_t kFront = kPatternBytes + detail::kBlockBytes;
  static constexpr uint32_t kBack = 256; ///< A comparison reads on to a whole repeat.

  template <typename L> __aicore__ inline Lanes<L> All() {
    return buffer_.GetWithOffset<L>((bytes_ + kBack) / sizeof(L), kFront);
  }

  /// Copies a run that starts within a block. Dropping the lanes before it is several times quicker than a gather.
  template <typename L> __aicore__ inline void Shift(const Lanes<L> &dst, int32_t first, uint32_t count) {
    using Bits = std::make_unsigned_t<detail::BitsOf<L>>;
    const uint32_t at = static_cast<uint32_t>(first) + kFront / sizeof(L);
    const uint32_t dropped = at % detail::kPerBlockOf<L>;
    if (dropped != dropped_) detail::Steps(1).Set(buffer_.Get<uint16_t>(), 0xFFFFU << dropped);
    dropped_ = dropped;
    uint64_t kept = 0;
    AscendC::GatherMask(detail::As<Bits>(dst), buffer_.Get<Bits>()[at - dropped], buffer_.Get<Bits>(), true,
                        dropped + count, AscendC::GatherMaskParams{1, 1, 8, 0}, kept);
    VectorBarrier();
  }

  __aicore__ inline void WaitForVector() {
    OrderPipes<AscendC::HardEvent::V_S>();
    vectorWrote_ = vectorRead_ = false;
  }

  __aicore__ inline void WaitForScalar() {
    if (scalarTouched_) OrderPipes<AscendC::HardEvent::S_V>();
    scalarTouched_ = false;
    VectorBarrier();
  }

  template <typename L> __aicore__ inline Lanes<L> From(int32_t offset) { return All<L>()[offset / kSize<L>]; }

  __aicore__ inline bool IsAlignedRun(int32_t offset, const Rows &rows) const {
    const uint32_t start = static_cast<uint32_t>(offset);
    return rows.width == 0 && rows.stride == 1 && start < bytes_ && start % detail::kBlockBytes == 0;
  }

  template <typename L> __aicore__ inline uint32_t LanesInside(int32_t offset, uint32_t count) const {
    return detail::Smaller(count, (bytes_ - offset) / sizeof(L));
  }

  template <typename L> __aicore__ inline bool Holds(const Extent &extent) const {
    return extent.begin >= 0 && extent.end * kSize<L> <= bytes_;
  }

  template <typename L> __aicore__ static inline bool AreWholeBlocks(int32_t first, const Rows &rows) {
    return rows.stride == 1 && rows.pitch >= 0 && (first | rows.pitch | rows.width) % detail::kPerBlockOf<L> == 0;
  }

  template <typename L> __aicore__ inline void GatherSafely(const Lanes<L> &dst, const Lanes<int32_t> &offsets,
                                                            Scratch &scratch, uint32_t count) {
    const detail::Steps v(count);
    const Lanes<int32_t> safe = scratch.Get<int32_t>(0);
    v.ShiftRight<uint32_t>(safe, offsets, sizeof(L) / 2);
    v.Min(safe, safe, bytes_ / sizeof(L) - 1);
    v.ShiftLeft(safe, safe, sizeof(L) / 2);
    v.Gather(dst, All<L>(), safe);
  }

  template <typename L>
  __aicore__ inline void LoadRun(const Lanes<L> &dst, int32_t offset, Scratch &scratch, uint32_t count) {
    using detail::Steps;
    const uint32_t start = static_cast<uint32_t>(offset);
    if (start % detail::kBlockBytes == 0 && start + uint64_t{count} * sizeof(L) <= bytes_)
      return Steps(count).Set(dst, From<L>(offset));
    // Only the lanes from `begin` up to `end` are inside.
    const int64_t first = offset / kSize<L>;
    const int64_t begin = first < 0 ? -first : 0;
    const int64_t room = int64_t{bytes_} / kSize<L> - first;
    const int64_t end = room < count ? room : count;
    if (start % detail::kBlockBytes != 0 && begin < end && count <= kMostShifted) {
      const uint32_t from = static_cast<uint32_t>(begin) / detail::kPerBlockOf<L> * detail::kPerBlockOf<L>;
      return Shift(dst[from], static_cast<int32_t>(first + from), static_cast<uint32_t>(end) - from);
    }
    if (start % detail::kBlockBytes != 0 && begin < end) {
      const Steps v(count);
      const Lanes<int32_t> offsets = scratch.Get<int32_t>(0);
      Ramp(offsets, begin == 0 ? 0 : offset, kSize<L>, scratch, count);
      if (begin != 0) Steps(static_cast<uint32_t>(begin)).Set(offsets, 0);
      if (end != count) v.Min(offsets, offsets, bytes_ - sizeof(L) - (begin == 0 ? start : 0));
      return v.Gather(dst, All<L>(), offsets, begin == 0 ? start : 0);
    }
    if (begin < end) Steps(static_cast<uint32_t>(end - begin)).Set(dst[begin], All<L>()[first + begin]);
  }

  template <Combine kHow, typename L> __aicore__ __attribute__((noinline)) void
  MergeAnyRuns(int32_t offset, int32_t other, Scratch &scratch, uint32_t count) {
    const Lanes<L> merged = scratch.Get<L>(3);
    LoadRun(merged, offset, scratch, count);
    LoadRun(scratch.Get<L>(2), other, scratch, count);
    detail::CombineAsCuda<kHow>(merged, merged, scratch.Get<L>(2), scratch, count);
    Store<L>(offset, {1, 0, 0}, merged, scratch, count);
  }

  __aicore__ __attribute__((noinline)) void CountSome(const Lanes<int32_t> &offsets, int32_t amount, const Mask *mask,
                                                      Scratch &scratch, uint32_t count) {
    using namespace detail;
    constexpr uint32_t kCyclesInTurn = 16;
    constexpr uint32_t kFewCounted = 256;
    WaitForScalar();
    vectorWrote_ = true;
    const uint32_t active = mask == nullptr ? count : MaskReader(*mask, count).CountSet();
    if (active > kFewCounted) {
      const int32_t lowest = mask == nullptr ? Fold<Combine::Min>(offsets, scratch, count)
                                             : Fold<Combine::Min>(offsets, *mask, scratch, count);
      const int32_t highest = mask == nullptr ? Fold<Combine::Max>(offsets, scratch, count)
                                              : Fold<Combine::Max>(offsets, *mask, scratch, count);
      const int32_t base = lowest & -static_cast<int32_t>(kBlockBytes);
      const uint32_t range = static_cast<uint32_t>(highest - base) / 4 + 1;
      const uint32_t most = Smaller(ValueCounter::kLanes, scratch.Capacity());
      ValueCounter counter(scratch, range);
      if (range <= ValueCounter::kMostValues && (count + most - 1) / most * counter.Cycles() < active * kCyclesInTurn) {
        for (uint32_t done = 0; done < count; done += most) {
          const Steps v(Smaller(most, count - done));
          v.Add(scratch.Get<int32_t>(3), offsets[done], -base);
          v.ShiftRight<uint32_t>(scratch.Get<int32_t>(3), scratch.Get<int32_t>(3), 2);
          const Mask part = mask == nullptr ? Mask() : (*mask)[done / 8];
          counter.Add(From<int32_t>(base), amount, mask == nullptr ? nullptr : &part, Smaller(most, count - done));
        }
        return;
      }
    }
    if (active == count) return CountInTurn(offsets, amount, LaneLoop(count));
    CountInTurn(offsets, amount, LaneLoop(*mask, count));
  }

  __aicore__ inline void CountInTurn(const Lanes<int32_t> &offsets, int32_t amount, LaneLoop &&each) const {
    for (; each.More(); each.Next()) At<uint32_t>(offsets.GetValue(each.lane)) += static_cast<uint32_t>(amount);
  }

  /// Takes scratch tensors 0 and 1.
  template <typename L> __aicore__ __attribute__((noinline)) void
  LoadAnyRows(const Lanes<L> &dst, int32_t first, const Rows &rows, Scratch &scratch, uint32_t count) {
    using namespace detail;
    constexpr uint32_t kPerBlock = kPerBlockOf<L>;
    const Lanes<L> memory = All<L>();
    const Extent extent(first, rows, count);
    const bool isInside = Holds<L>(extent);
    if (isInside && AreWholeBlocks<L>(first, rows)) {
      const uint32_t pitch = static_cast<uint32_t>(rows.pitch);
      return CopyRows(dst, memory[first], {rows.width / kPerBlock, pitch / kPerBlock}, rows.width, count);
    }
    if (isInside && rows.stride == 0 && (rows.width == 0 || rows.pitch == 1))
      return FillRows(dst, memory[first - first % kPerBlock], first % kPerBlock, extent.columns.count, scratch, count);

    const Steps v(count);
    if (isInside && patterns_.HaveRoomFor(count)) {
      if (!patterns_.Find(rows, count, sizeof(L), Patterns::kLoad)) {
        RampRows(patterns_.Offsets(), static_cast<int32_t>(first - extent.begin) * kSize<L>,
                 {rows.stride * kSize<L>, rows.pitch * kSize<L>, rows.width}, scratch, count);
      }
      patterns_.Last() = {first * kSize<L>, static_cast<uint32_t>(extent.begin), count};
      return v.Gather(dst, memory, patterns_.Offsets(), static_cast<uint32_t>(extent.begin) * sizeof(L));
    }
    const Lanes<int32_t> offsets = scratch.Get<int32_t>(1);
    // Where no lane lies below the first, the gather adds its address for nothing.
    const int32_t base = isInside && extent.begin == first ? first * kSize<L> : 0;
    RampRows(offsets, first * kSize<L> - base, {rows.stride * kSize<L>, rows.pitch * kSize<L>, rows.width}, scratch,
             count);
    if (extent.begin < 0) v.Max(offsets, offsets, 0);
    if (!isInside) v.Min(offsets, offsets, bytes_ - sizeof(L));
    v.Gather(dst, memory, offsets, base);
  }

  /// `mask` is null when every lane is active.
  template <typename L> __aicore__ __attribute__((noinline)) void StoreAnyRows(int32_t first, const Rows &rows,
                                                                               const Lanes<L> &source, const Mask *mask,
                                                                               Scratch &scratch, uint32_t count) {
    using namespace detail;
    const uint32_t active = mask == nullptr ? count : MaskReader(*mask, count).CountSet();
    const Extent extent(first, rows, count);
    const Axis &inner = extent.Inner();
    const Axis &outer = extent.Outer();
    const bool isOneToOne = inner.step != 0 && (outer.count == 1 || Distance(outer.step) >= inner.Span());
    const bool canCopy = isOneToOne && AreWholeBlocks<L>(first, rows) && Holds<L>(extent);
    const int64_t span = extent.end - extent.begin;
    const bool canGather = isOneToOne && active > kFewLanes && span < 32000 && span < int64_t{active} * 24 &&
                           extent.columns.count * extent.lines.count == count;
    if (!canGather && !(canCopy && (active == count || active > kFewLanes))) {
      if (active == count) return StoreInTurn(first, rows, source, LaneLoop(count));
      return StoreInTurn(first, rows, source, LaneLoop(*mask, count));
    }

    Lanes<L> values = source;
    if (active != count) { // Inactive lanes store what is there already.
      values = scratch.Get<L>(3);
      LoadAnyRows(values, first, rows, scratch, count);
      Steps(count).Select(values, *mask, source, values);
    }
    if (!canCopy) return Scatter(first, extent, rows, values, scratch, count);
    const uint32_t pitch = static_cast<uint32_t>(rows.pitch);
    CopyRows(All<L>()[first], values, {pitch / kPerBlockOf<L>, rows.width / kPerBlockOf<L>}, rows.width, count);
  }

  template <typename L>
  __aicore__ inline void StoreInTurn(int32_t first, const Rows &rows, const Lanes<L> &source, LaneLoop &&each) const {
    using Word = typename detail::Word<sizeof(L)>::Type;
    const __ubuf__ Word *values = (const __ubuf__ Word *)source.GetPhyAddr();
    const int32_t stride = static_cast<int32_t>(rows.stride);
    const int32_t jump = static_cast<int32_t>(rows.pitch - rows.stride * rows.width);
    uint32_t rowEnd = rows.width == 0 ? ~0U : rows.width;
    for (; each.More(); each.Next()) {
      for (; each.lane >= rowEnd; rowEnd += rows.width) first += jump;
      At<Word>((first + static_cast<int32_t>(each.lane) * stride) * kSize<L>) = values[each.lane];
    }
  }

  template <typename L> __aicore__ static inline void Overlay(const Lanes<L> &memory, const Lanes<L> &values,
                                                              const Lanes<int32_t> &offsets, const Mask &isStored,
                                                              Scratch &scratch, uint32_t elements) {
    const detail::Steps v(elements);
    v.Gather(scratch.Get<L>(0), values, offsets);
    v.Select(memory, isStored, scratch.Get<L>(0), memory);
  }

  template <typename L> __aicore__ inline void Scatter(int32_t first, const Extent &extent, const Rows &rows,
                                                       const Lanes<L> &values, Scratch &scratch, uint32_t count) {
    using namespace detail;
    const int64_t size = bytes_ / sizeof(L);
    const int32_t end = static_cast<int32_t>(extent.end < size ? extent.end : size);
    int32_t start = static_cast<int32_t>(extent.begin < 0 ? 0 : extent.begin / kPerBlockOf<L> * kPerBlockOf<L>);
    const bool isKept = Holds<L>(extent) && patterns_.HaveRoomFor(end - start);
    const bool isKnown = isKept && patterns_.Find(rows, count, sizeof(L), static_cast<uint32_t>(extent.begin - start));
    for (uint32_t done = 0; start < end;
         done += scratch.Capacity(), start += static_cast<int32_t>(scratch.Capacity())) {
      const uint32_t elements = Smaller(scratch.Capacity(), static_cast<uint32_t>(end - start));
      const Lanes<int32_t> offsets = isKept ? patterns_.Offsets()[done] : scratch.Get<int32_t>(1);
      const Mask isStored = isKept ? patterns_.Hits()[done / 8] : scratch.GetMask(2);
      if (!isKnown)
        FindLanes<L>(offsets, isStored, extent, static_cast<int32_t>(start - extent.begin), scratch, elements);
      Overlay(All<L>()[start], values, offsets, isStored, scratch, elements);
      const bool isWhole = done == 0 && start + static_cast<int32_t>(elements) == end;
      if (isKept && isWhole) patterns_.Last() = {first * kSize<L>, static_cast<uint32_t>(start), elements};
    }
  }

  AscendC::TBuf<AscendC::TPosition::VECIN> buffer_;
  detail::Patterns patterns_;
  __ubuf__ uint8_t *memory_ = nullptr;
  uint32_t bytes_ = 0;
  uint32_t dropped_ = 0; ///< The zeros that the pattern starts with.
  // What each unit has done that the other has not yet waited for.
  bool vectorWrote_ = true;
  bool vectorRead_ = false;
  bool scalarTouched_ = false;
};

} // namespace cu2asc
