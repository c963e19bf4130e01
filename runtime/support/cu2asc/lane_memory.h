/// Moves lanes to and from memory, where elements may be narrower than lanes and need not be adjacent.
///
/// `M` is the type in memory and `L` the type of the lanes. Every function takes three scratch tensors and the lane
/// numbers, except that `Unpack` takes two and `GatherLanes` four.
#pragma once

#include "cu2asc/lanes_integer.h"

namespace cu2asc {
namespace detail {

using AscendC::HardEvent;

constexpr uint32_t kBlockBytes = 32;

/// The most elements that `Pick` can choose from, when it has to widen them first or they fill one scratch tensor.
template <typename M> __aicore__ inline uint32_t WindowElements(const Scratch &scratch) {
  return scratch.Capacity() * (sizeof(M) == 4 ? 1 : 2);
}

/// What `Pick` wants an element's index multiplied by.
template <typename M> constexpr int32_t kPickBytes = sizeof(M) == 4 ? 4 : 2;

/// dst[l] = window[offsets[l] / kPickBytes<M>], from a window of `elements`. Spoils `offsets` and `temporary`.
template <typename L, typename M>
__aicore__ inline void Pick(const Steps &v, const Lanes<L> &dst, const Lanes<M> &window, uint32_t elements,
                            const Lanes<int32_t> &offsets, const Lanes<float> &temporary) {
  if constexpr (sizeof(M) == sizeof(L)) {
    v.Gather(dst, As<L>(window), offsets);
  } else if constexpr (sizeof(M) == 2) {
    v.Gather(As<uint16_t>(temporary), As<uint16_t>(window), offsets);
    Widen(v, dst, As<M>(temporary), As<float>(offsets));
  } else { // There is no gather of bytes.
    Steps(elements).Cast(As<half>(temporary), window);
    v.Gather(As<half>(dst), As<half>(temporary), offsets);
    v.Cast(offsets, As<half>(dst), RoundMode::CAST_RINT);
    v.Set(dst, offsets);
  }
}

/// Keeps one element in every 2 or 4, which is several times quicker than a gather.
template <int32_t kStride, typename T>
__aicore__ inline void KeepField(const Lanes<T> &dst, const Lanes<T> &window, uint32_t field, uint32_t count) {
  const uint8_t pattern = static_cast<uint8_t>((kStride == 2 ? 1 : 3) + field);
  uint64_t kept = 0;
  AscendC::GatherMask(dst, window, pattern, true, (count - 1) * kStride + field + 1,
                      AscendC::GatherMaskParams{1, 1, 8, 0}, kept);
  VectorBarrier();
}

template <typename M> __aicore__ inline AscendC::GlobalTensor<M> GlobalAt(const __gm__ M *address) {
  AscendC::GlobalTensor<M> tensor;
  tensor.SetGlobalBuffer(const_cast<__gm__ M *>(address));
  return tensor;
}

template <typename M> constexpr uint32_t kPerBlockOf = kBlockBytes / sizeof(M);

/// Equal runs of elements. In local memory each run starts a 32-byte block.
struct Bursts {
  uint32_t count = 1;
  uint32_t gap = 0;      ///< Elements between runs in global memory.
  uint32_t localGap = 0; ///< Whole blocks between runs in local memory.
};

/// Puts `lead` zeros, less than a block of them, before each run, and fills its last block with zeros.
template <typename M> __aicore__ inline void Read(const Lanes<M> &dst, const __gm__ M *from, uint32_t elements,
                                                  const Bursts &bursts = {}, uint32_t lead = 0) {
  constexpr uint32_t kSize = sizeof(M);
  AscendC::DataCopyPadExtParams<M> padding;
  padding.isPad = true;
  padding.leftPadding = static_cast<uint8_t>(lead);
  padding.rightPadding = static_cast<uint8_t>((0U - lead - elements) % kPerBlockOf<M>);
  AscendC::DataCopyPad(dst, GlobalAt(from),
                       AscendC::DataCopyExtParams{static_cast<uint16_t>(bursts.count), elements * kSize,
                                                  bursts.gap * kSize, bursts.localGap, 0},
                       padding);
}

template <typename M>
__aicore__ inline void Write(__gm__ M *to, const Lanes<M> &source, uint32_t elements, const Bursts &bursts = {}) {
  constexpr uint32_t kSize = sizeof(M);
  AscendC::DataCopyPad(GlobalAt(to), source,
                       AscendC::DataCopyExtParams{static_cast<uint16_t>(bursts.count), elements * kSize,
                                                  bursts.localGap, bursts.gap * kSize, 0});
}

/// Holds later loads until the vector unit is done with their destination and earlier stores have landed.
__aicore__ inline void BeginLoad() {
  OrderPipes<HardEvent::MTE3_MTE2>();
  OrderPipes<HardEvent::V_MTE2>();
}

/// Holds later stores until their source is ready and earlier reads and copies are done with global memory.
__aicore__ inline void BeginStore() {
  OrderPipes<HardEvent::S_MTE3>();
  OrderPipes<HardEvent::V_MTE3>();
  OrderPipes<HardEvent::MTE2_MTE3>();
  AscendC::PipeBarrier<PIPE_MTE3>();
}

/// The lanes as memory holds them: `source` itself, or scratch tensor 1. Spoils scratch tensor 2.
template <typename M, typename L>
__aicore__ inline Lanes<M> Packed(const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  if constexpr (sizeof(M) == sizeof(L)) {
    return As<M>(source);
  } else {
    Narrow(Steps(count), scratch.Get<M>(1), source, scratch.Get<int32_t>(2), scratch.Capacity());
    return scratch.Get<M>(1);
  }
}

/// DMA takes the gap between bursts as 32 bits of bytes.
constexpr uint64_t kLargestBurstStride = uint64_t{1} << 29;

template <typename L, typename M> __aicore__ inline void LoadAdjacent(const Lanes<L> &dst, const __gm__ M *first,
                                                                      uint32_t begin, uint32_t end, Scratch &scratch) {
  const uint32_t lead = begin % kPerBlockOf<M>;
  BeginLoad();
  if constexpr (sizeof(M) == sizeof(L)) {
    Read(As<M>(dst)[begin - lead], first + begin, end - begin, {}, lead);
    OrderPipes<HardEvent::MTE2_V>();
  } else {
    Read(scratch.Get<M>(0), first + begin, end - begin, {}, lead);
    OrderPipes<HardEvent::MTE2_V>();
    Widen(Steps(end - begin + lead), dst[begin - lead], scratch.Get<M>(0), scratch.Get<float>(2));
  }
}

template <typename L, typename M>
__aicore__ __attribute__((noinline)) void LoadStrided(const Lanes<L> &dst, const __gm__ M *first, int64_t stride,
                                                      uint32_t begin, uint32_t end, Scratch &scratch) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(M);
  const Lanes<M> window = scratch.Get<M>(0);
  const Lanes<int32_t> offsets = scratch.Get<int32_t>(1);
  const uint64_t distance = static_cast<uint64_t>(stride < 0 ? -stride : stride);
  // Elements that lie close are read with all that is between them; the others one to a block.
  const bool isDense = distance <= kPerBlock;
  const uint32_t pitch = isDense ? static_cast<uint32_t>(distance) : kPerBlock;
  const uint32_t step = pitch == 0 ? scratch.Capacity() : WindowElements<M>(scratch) / pitch / 16 * 16;

  OrderPipes<HardEvent::MTE3_MTE2>();
  for (uint32_t start = begin / 16 * 16; start < end; start += step) {
    const uint32_t skipped = start < begin ? begin - start : 0;
    const uint32_t count = Smaller(step, end - start);
    const uint32_t loaded = count - skipped;
    const uint32_t span = (loaded - 1) * pitch + 1;
    const __gm__ M *lowest = first + stride * (start + (stride < 0 ? count - 1 : skipped));
    OrderPipes<HardEvent::V_MTE2>();
    if (isDense) {
      Read(window, lowest, span);
    } else if (distance <= kLargestBurstStride) {
      Read(window, lowest, 1, {loaded, static_cast<uint32_t>(distance - 1)});
    } else {
      for (uint32_t lane = 0; lane < loaded; ++lane) Read(window[lane * kPerBlock], lowest + lane * distance, 1);
    }
    OrderPipes<HardEvent::MTE2_V>();

    const Steps v(count);
    const int32_t bytes = static_cast<int32_t>(pitch) * kPickBytes<M>;
    const int32_t last = static_cast<int32_t>(loaded - 1) * bytes;
    const int32_t before = static_cast<int32_t>(skipped) * bytes;
    Ramp(offsets, stride < 0 ? last + before : -before, stride < 0 ? -bytes : bytes, scratch, count);
    if (skipped != 0) {
      v.Max(offsets, offsets, 0);
      v.Min(offsets, offsets, last);
    }
    Pick(v, dst[start], window, span, offsets, scratch.Get<float>(2));
  }
}

/// Loads the lanes from `begin` up to `end`, and may spoil up to 31 on either side.
template <typename L, typename M> __aicore__ inline void
LoadRange(const Lanes<L> &dst, const __gm__ M *first, int64_t stride, uint32_t begin, uint32_t end, Scratch &scratch) {
  if (stride == 1) return LoadAdjacent(dst, first, begin, end, scratch);
  LoadStrided(dst, first, stride, begin, end, scratch);
}

template <typename M, typename L>
__aicore__ inline void StoreAdjacent(__gm__ M *first, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  const Lanes<M> packed = Packed<M>(source, scratch, count);
  BeginStore();
  Write(first, packed, count);
  OrderPipes<HardEvent::MTE3_V>();
}

/// Stores runs of lanes. DMA reads only from the start of a 32-byte block, so an element that does not follow
/// such a start in memory is first given a block of its own.
template <typename M, typename L> class RunWriter {
public:
  __aicore__ inline RunWriter(__gm__ M *first, int64_t stride, const Lanes<L> &source, Scratch &scratch, uint32_t count)
      : first_(first), stride_(stride), source_(source), scratch_(scratch), count_(count), isReversed_(stride < 0) {
    const Steps v(count);
    VectorBarrier();
    if (isReversed_) { // DMA cannot step backwards.
      constexpr int32_t kBytes = sizeof(L);
      source_ = scratch.Get<L>(0);
      Ramp(scratch.Get<int32_t>(2), static_cast<int32_t>(count - 1) * kBytes, -kBytes, scratch, count);
      v.Gather(source_, source, scratch.Get<int32_t>(2));
      first_ += stride * (count - 1);
      stride_ = -stride;
    }
    packed_ = Packed<M>(source_, scratch, count);
    BeginStore();
  }

  __aicore__ inline ~RunWriter() { OrderPipes<HardEvent::MTE3_V>(); }

  /// Stores the lanes from `begin` up to `end`, each `shift` elements further on than its number says.
  __aicore__ inline void Store(uint32_t begin, uint32_t end, int64_t shift = 0) {
    __gm__ M *first = first_ + shift;
    if (stride_ == 0) begin = end - 1;
    uint32_t lane = isReversed_ ? count_ - end : begin;
    const uint32_t stop = lane + (end - begin);
    const uint32_t singles = stride_ == 1 ? Smaller(RoundUp(lane, kPerBlock), stop) : stop;
    const uint32_t group = scratch_.Capacity() / 8;
    const bool canBurst = stride_ != 0 && static_cast<uint64_t>(stride_) <= kLargestBurstStride;
    while (lane < singles) {
      const uint32_t start = lane / group * group;
      const uint32_t bursts = canBurst ? Smaller(start + group, singles) - lane : 1;
      if (start != spreadStart_) SpreadGroup(start, Smaller(group, count_ - start));
      Write(first + stride_ * lane, scratch_.Get<M>(2)[(lane - start) * kPerBlock], 1,
            {bursts, canBurst ? static_cast<uint32_t>(stride_ - 1) : 0});
      lane += bursts;
    }
    if (lane < stop) Write(first + lane, packed_[lane], stop - lane);
  }

private:
  static constexpr uint32_t kPerBlock = kBlockBytes / sizeof(M);

  __aicore__ inline void SpreadGroup(uint32_t start, uint32_t lanes) {
    const uint8_t repeats = static_cast<uint8_t>((lanes + 7) / 8);
    const AscendC::BrcbRepeatParams adjacent{1, 8};
    OrderPipes<HardEvent::MTE3_V>();
    if constexpr (sizeof(M) == 2) {
      AscendC::Brcb(scratch_.Get<uint16_t>(2), As<uint16_t>(packed_)[start], repeats, adjacent);
    } else { // A byte is the first one of its lane.
      AscendC::Brcb(scratch_.Get<uint32_t>(2), As<uint32_t>(source_)[start], repeats, adjacent);
    }
    VectorBarrier();
    OrderPipes<HardEvent::V_MTE3>();
    spreadStart_ = start;
  }

  __gm__ M *first_;
  int64_t stride_;
  Lanes<L> source_;
  Lanes<M> packed_;
  Scratch &scratch_;
  uint32_t count_;
  bool isReversed_;
  uint32_t spreadStart_ = ~0U;
};

/// The largest of the lanes, which it spoils. There is no reduction of integers, so it folds them in halves.
__aicore__ inline int32_t Largest(const Lanes<int32_t> &lanes, uint32_t count) {
  while (count > 8) {
    const uint32_t kept = RoundUp((count + 1) / 2, 8);
    Steps(count - kept).Max(lanes, lanes, lanes[kept]);
    count = kept;
  }
  OrderPipes<HardEvent::V_S>();
  int32_t largest = kSignBit;
  for (uint32_t lane = 0; lane < count; ++lane) {
    const int32_t value = lanes.GetValue(lane);
    if (value > largest) largest = value;
  }
  OrderPipes<HardEvent::S_V>();
  return largest;
}

/// Gathers by reading all from `lowest` to `highest`, a window at a time.
template <typename L, typename M>
__aicore__ inline void GatherByWindows(const Lanes<L> &dst, const __gm__ M *base, const Lanes<int32_t> &indexes,
                                       int32_t lowest, int32_t highest, Scratch &scratch, uint32_t count) {
  const Steps v(count);
  const Lanes<int32_t> offsets = scratch.Get<int32_t>(1);
  const int64_t size = WindowElements<M>(scratch);
  for (int64_t next = lowest; next <= highest; next += size) {
    const int32_t start = static_cast<int32_t>(next);
    const int32_t last = static_cast<int32_t>(next + size <= highest ? next + size - 1 : highest);
    const uint32_t elements = static_cast<uint32_t>(last - start + 1);
    OrderPipes<HardEvent::V_MTE2>();
    Read(scratch.Get<M>(0), base + start, elements);
    v.Max(offsets, indexes, start);
    v.Min(offsets, offsets, last);
    v.Add(offsets, offsets, Negated(start));
    v.Mul(offsets, offsets, kPickBytes<M>);
    OrderPipes<HardEvent::MTE2_V>();
    Pick(v, start == lowest ? dst : scratch.Get<L>(3), scratch.Get<M>(0), elements, offsets, scratch.Get<float>(2));
    if (start == lowest) continue;
    Order<Relation::GreaterEqual>(v, scratch.GetMask(2), indexes, start, offsets);
    v.Select(dst, scratch.GetMask(2), scratch.Get<L>(3), dst);
  }
}

/// Gathers with one small copy for each lane.
template <typename L, typename M> __aicore__ inline void GatherByElements(const Lanes<L> &dst, const __gm__ M *base,
                                                                          const Lanes<int32_t> &indexes,
                                                                          Scratch &scratch, uint32_t count) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(M);
  const Lanes<M> window = scratch.Get<M>(0);
  const uint32_t step = WindowElements<M>(scratch) / kPerBlock;
  OrderPipes<HardEvent::V_S>();
  for (uint32_t start = 0; start < count; start += step) {
    const uint32_t lanes = Smaller(step, count - start);
    OrderPipes<HardEvent::V_MTE2>();
    for (uint32_t lane = 0; lane < lanes; ++lane)
      Read(window[lane * kPerBlock], base + indexes.GetValue(start + lane), 1);
    Ramp(scratch.Get<int32_t>(1), 0, kPerBlock * kPickBytes<M>, scratch, lanes);
    OrderPipes<HardEvent::MTE2_V>();
    Pick(Steps(lanes), dst[start], window, (lanes - 1) * kPerBlock + 1, scratch.Get<int32_t>(1), scratch.Get<float>(2));
  }
  OrderPipes<HardEvent::S_V>();
}

/// `mask` is null when every lane is active.
template <typename L, typename M> __aicore__ inline void Gather(const Lanes<L> &dst, const __gm__ M *base,
                                                                const Lanes<int32_t> &indexes, const Mask *mask,
                                                                Scratch &scratch, uint32_t count) {
  const Steps v(count);
  const Lanes<int32_t> folded = scratch.Get<int32_t>(1);
  VectorBarrier();
  v.Set(folded, indexes);
  if (mask != nullptr) v.Select(folded, *mask, folded, kSignBit);
  const int32_t highest = Largest(folded, count);
  v.Not(folded, indexes);
  if (mask != nullptr) v.Select(folded, *mask, folded, kSignBit);
  const int32_t lowest = ~Largest(folded, count);
  if (lowest > highest) return v.Set(dst, 0);

  OrderPipes<HardEvent::MTE3_MTE2>();
  // Rough cycles: a window costs its copy, a gather and two waits; a lane costs the issue of its own copy.
  const int64_t windows = (int64_t{highest} - lowest) / WindowElements<M>(scratch) + 1;
  if (windows == 1 || windows * ((scratch.Capacity() + count) / 4 + 800) < int64_t{count} * 40) {
    GatherByWindows(dst, base, indexes, lowest, highest, scratch, count);
  } else if (mask == nullptr) {
    GatherByElements(dst, base, indexes, scratch, count);
  } else {
    v.Select(scratch.Get<int32_t>(3), *mask, indexes, lowest);
    GatherByElements(dst, base, scratch.Get<int32_t>(3), scratch, count);
  }
}

} // namespace detail

/// dst[l] = window[l * kStride + field]. For a negative stride, lane 0 reads the last of `count` groups.
template <int32_t kStride, typename L, typename M> __aicore__ inline void
Unpack(const Lanes<L> &dst, const Lanes<M> &window, uint32_t field, Scratch &scratch, uint32_t count) {
  static_assert(kStride != 0 && kStride >= -16 && kStride <= 16, "a larger stride needs LoadLanes");
  using namespace detail;
  if (kStride == 1 && field * sizeof(M) % kBlockBytes == 0)
    return Widen(Steps(count), dst, window[field], scratch.Get<float>(0));
  if constexpr ((kStride == 2 || kStride == 4) && sizeof(M) == sizeof(L)) {
    if (field < kStride) return KeepField<kStride>(dst, As<L>(window), field, count);
  }
  constexpr uint32_t kPitch = kStride < 0 ? -kStride : kStride;
  const uint32_t step = sizeof(M) == 1 ? (WindowElements<M>(scratch) - kBlockBytes) / kPitch / 16 * 16 : count;
  for (uint32_t start = 0; start < count; start += step) {
    const uint32_t lanes = Smaller(step, count - start);
    const uint32_t lowest = (kStride < 0 ? count - start - lanes : start) * kPitch + field;
    const uint32_t lead = lowest % (kBlockBytes / sizeof(M));
    const uint32_t last = lead + (lanes - 1) * kPitch;
    Ramp(scratch.Get<int32_t>(0), static_cast<int32_t>(kStride < 0 ? last : lead) * kPickBytes<M>,
         kStride * kPickBytes<M>, scratch, lanes);
    Pick(Steps(lanes), dst[start], window[lowest - lead], last + 1, scratch.Get<int32_t>(0), scratch.Get<float>(1));
  }
}

/// The inverse of `Unpack` for every field at once. Field f is at `fields[f * scratch.Capacity()]`.
template <int32_t kStride, typename M, typename L>
__aicore__ inline void Pack(const Lanes<M> &window, const Lanes<L> &fields, Scratch &scratch, uint32_t count) {
  static_assert(kStride != 0 && kStride >= -16 && kStride <= 16, "a larger stride needs StoreLanes");
  using namespace detail;
  const uint32_t capacity = scratch.Capacity();
  if (kStride == 1) return Narrow(Steps(count), window, fields, scratch.Get<int32_t>(0), capacity);

  constexpr int32_t kPitch = kStride < 0 ? -kStride : kStride;
  constexpr int32_t kBytes = sizeof(L);
  constexpr int32_t kLaneStep = kStride < 0 ? -kBytes : kBytes;
  const int32_t fieldStep = static_cast<int32_t>(capacity) * kBytes;
  const Lanes<int32_t> offsets = scratch.Get<int32_t>(0);
  const Lanes<int32_t> temporary = scratch.Get<int32_t>(1);
  const uint32_t total = count * kPitch;
  // When each piece holds whole groups, its offsets are the last piece's plus a constant.
  const bool isPeriodic = capacity >= 32 * kPitch;
  const uint32_t step = isPeriodic ? capacity - capacity % (32 * kPitch) : capacity;
  for (uint32_t start = 0; start < total; start += step) {
    const uint32_t elements = Smaller(step, total - start);
    const Steps v(elements);
    if (start != 0 && isPeriodic) {
      v.Add(offsets, offsets, static_cast<int32_t>(step) / kPitch * kLaneStep);
    } else { // Element j is field j - group * pitch, where group = j / pitch is exact by multiplication for such small
             // j.
      const int32_t firstGroup = static_cast<int32_t>(start) / kPitch;
      Ramp(offsets, static_cast<int32_t>(start) % kPitch, 1, scratch, elements);
      v.Mul(temporary, offsets, ((1 << 17) + kPitch - 1) / kPitch);
      v.ShiftRight<uint32_t>(temporary, temporary, 17);
      v.Mul(temporary, temporary, kLaneStep - kPitch * fieldStep);
      v.Mul(offsets, offsets, fieldStep);
      v.Add(offsets, offsets, temporary);
      v.Add(offsets, offsets, (kStride < 0 ? static_cast<int32_t>(count) - 1 - firstGroup : firstGroup) * kBytes);
    }
    if constexpr (sizeof(M) == sizeof(L)) {
      v.Gather(As<L>(window)[start], fields, offsets);
    } else {
      v.Gather(scratch.Get<L>(2), fields, offsets);
      Narrow(v, window[start], scratch.Get<L>(2), temporary, capacity);
    }
  }
}

// The functions below order themselves after earlier vector instructions and DMA, and before later vector
// instructions. They do not see scalar stores that `GlobalMemory` has yet to flush.

/// dst[l] = first[l * stride].
template <typename L, typename M> __aicore__ inline void LoadLanes(const Lanes<L> &dst, const __gm__ M *first,
                                                                   int64_t stride, Scratch &scratch, uint32_t count) {
  VectorBarrier();
  detail::LoadRange(dst, first, stride, 0, count, scratch);
}

/// Reads nothing beyond the first and last active lanes. Inactive lanes get arbitrary values.
template <typename L, typename M> __aicore__ inline void LoadLanes(const Lanes<L> &dst, const __gm__ M *first,
                                                                   int64_t stride, const Mask &mask, Scratch &scratch,
                                                                   uint32_t count) {
  const detail::MaskReader active(mask, count);
  const uint32_t begin = active.Find<1>(0);
  const uint32_t end = active.End();
  VectorBarrier();
  if (begin != 0 || end != count) detail::Steps(count).Set(dst, 0);
  if (begin < end) detail::LoadRange(dst, first, stride, begin, end, scratch);
}

/// first[l * stride] = source[l].
template <typename M, typename L> __aicore__ inline void
StoreLanes(__gm__ M *first, int64_t stride, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  VectorBarrier();
  if (stride == 1 || count == 1) return detail::StoreAdjacent(first, source, scratch, count);
  detail::RunWriter<M, L>(first, stride, source, scratch, count).Store(0, count);
}

/// Writes the active lanes and no other byte.
template <typename M, typename L> __aicore__ inline void StoreLanes(__gm__ M *first, int64_t stride,
                                                                    const Lanes<L> &source, const Mask &mask,
                                                                    Scratch &scratch, uint32_t count) {
  const detail::MaskReader active(mask, count);
  uint32_t begin = active.Find<1>(0);
  if (begin == count) return;
  if (stride == 0) begin = active.End() - 1;
  detail::RunWriter<M, L> writer(first, stride, source, scratch, count);
  while (begin < count) {
    const uint32_t end = active.Find<0>(begin);
    writer.Store(begin, end);
    begin = active.Find<1>(end);
  }
}

/// dst[l] = base[indexes[l]], with signed indexes. `dst` must not be `indexes`.
template <typename L, typename M> __aicore__ inline void GatherLanes(const Lanes<L> &dst, const __gm__ M *base,
                                                                     const Lanes<int32_t> &indexes, Scratch &scratch,
                                                                     uint32_t count) {
  detail::Gather(dst, base, indexes, nullptr, scratch, count);
}

/// Reads nothing beyond the lowest and highest active indexes. Inactive lanes get arbitrary values.
template <typename L, typename M> __aicore__ inline void GatherLanes(const Lanes<L> &dst, const __gm__ M *base,
                                                                     const Lanes<int32_t> &indexes, const Mask &mask,
                                                                     Scratch &scratch, uint32_t count) {
  detail::Gather(dst, base, indexes, &mask, scratch, count);
}

} // namespace cu2asc
