/// CUDA's shuffles and ballot, where each 32 lanes are a warp.
///
/// `dst` is never `source`. A lane may read one that lies past `count` in its own warp. Every function takes up to two
/// scratch tensors and the lane numbers.
#pragma once

#include "cu2asc/rows_base.h"

namespace cu2asc {
namespace detail {

constexpr uint32_t kWarp = 32;

template <typename T> constexpr uint32_t kSizeBits = sizeof(T) == 4 ? 2 : 1;

/// Gathers by offsets that start as each lane's own, and move in the same way in every warp.
template <typename T> class WarpGather {
public:
  __aicore__ inline WarpGather(Scratch &scratch, uint32_t count) : offsets_(scratch.Get<int32_t>(0)), count_(count) {
    Steps(RoundUp(count, 2 * kWarp)).ShiftLeft(offsets_, scratch.LaneNumbers(), kSizeBits<T>);
  }

  /// Each lane whose bit is set in `lanes` reads `distance` lanes further on.
  __aicore__ inline void Move(uint32_t lanes, int32_t distance) const {
    uint64_t mask[2] = {uint64_t{lanes} << kWarp | lanes, 0};
    AscendC::Adds(offsets_, offsets_, distance * static_cast<int32_t>(sizeof(T)), mask,
                  static_cast<uint8_t>((count_ + 63) / 64), AscendC::UnaryRepeatParams{1, 1, 8, 8});
    VectorBarrier();
  }

  __aicore__ inline void Run(const Lanes<T> &dst, const Lanes<T> &source) const {
    Steps(count_).Gather(dst, source, offsets_);
  }

private:
  Lanes<int32_t> offsets_;
  uint32_t count_;
};

/// Whether lanes move by whole blocks within whole warps, which a plain copy can do.
template <typename T> __aicore__ inline bool MovesBlocks(uint32_t amount, uint32_t count) {
  return amount % kPerBlockOf<T> == 0 && count % kWarp == 0 && count <= kMostRepeats * 16;
}

/// Copies `length` lanes in each group of `group`.
template <typename T> __aicore__ inline void CopyInGroups(const Lanes<T> &dst, const Lanes<T> &source, uint32_t length,
                                                          uint32_t group, uint32_t count) {
  const BlockPitches pitches{group / kPerBlockOf<T>, group / kPerBlockOf<T>};
  CopyStrip(dst, source, pitches, length, Quotient(count, group));
  VectorBarrier();
}

} // namespace detail

/// `sourceLane` counts modulo 32.
template <typename T> __aicore__ inline void Shuffle(const Lanes<T> &dst, const Lanes<T> &source,
                                                     const Lanes<int32_t> &sourceLane, Scratch &scratch,
                                                     uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Lanes<int32_t> offsets = scratch.Get<int32_t>(0);
  const Lanes<int32_t> warps = scratch.Get<int32_t>(1);
  v.ShiftLeft(offsets, sourceLane, 27);
  v.ShiftRight<uint32_t>(offsets, offsets, 27 - kSizeBits<T>);
  if (count > kWarp) {
    Positions(v, warps, scratch.LaneNumbers(), 0, {0, kWarp * sizeof(T), kWarp}, warps);
    v.Add(offsets, offsets, warps);
  }
  v.Gather(dst, source, offsets);
}

template <typename T> __aicore__ inline void ShuffleDown(const Lanes<T> &dst, const Lanes<T> &source, uint32_t amount,
                                                         Scratch &scratch, uint32_t count) {
  using namespace detail;
  if (amount == 0) return Steps(count).Set(dst, source);
  if (MovesBlocks<T>(amount, count)) {
    CopyInGroups(dst, source[amount], kWarp - amount, kWarp, count);
    return CopyInGroups(dst[kWarp - amount], source[kWarp - amount], amount, kWarp, count);
  }
  const WarpGather<T> gather(scratch, count);
  gather.Move(~0U >> amount, static_cast<int32_t>(amount));
  gather.Run(dst, source);
}

template <typename T> __aicore__ inline void ShuffleUp(const Lanes<T> &dst, const Lanes<T> &source, uint32_t amount,
                                                       Scratch &scratch, uint32_t count) {
  using namespace detail;
  if (amount == 0) return Steps(count).Set(dst, source);
  if (MovesBlocks<T>(amount, count)) {
    CopyInGroups(dst[amount], source, kWarp - amount, kWarp, count);
    return CopyInGroups(dst, source, amount, kWarp, count);
  }
  const WarpGather<T> gather(scratch, count);
  gather.Move(~0U << amount, -static_cast<int32_t>(amount));
  gather.Run(dst, source);
}

template <typename T> __aicore__ inline void ShuffleXor(const Lanes<T> &dst, const Lanes<T> &source, uint32_t amount,
                                                        Scratch &scratch, uint32_t count) {
  using namespace detail;
  if (amount == 0) return Steps(count).Set(dst, source);
  if (MovesBlocks<T>(amount, count) && (amount & (amount - 1)) == 0) {
    CopyInGroups(dst, source[amount], amount, 2 * amount, count);
    return CopyInGroups(dst[amount], source, amount, 2 * amount, count);
  }
  const WarpGather<T> gather(scratch, count);
  // The lanes in which `bit` is clear.
  uint32_t lanes = 0x0000FFFFU;
  for (uint32_t bit = kWarp / 2; bit != 0; bit /= 2, lanes ^= lanes << bit) {
    if ((amount & bit) == 0) continue;
    gather.Move(lanes, static_cast<int32_t>(bit));
    gather.Move(~lanes, -static_cast<int32_t>(bit));
  }
  gather.Run(dst, source);
}

/// Every lane reads lane `from` of its warp.
template <typename T> __aicore__ inline void ShuffleFrom(const Lanes<T> &dst, const Lanes<T> &source, uint32_t from,
                                                         Scratch &scratch, uint32_t count) {
  using namespace detail;
  const uint32_t warps = RoundUp((count + kWarp - 1) / kWarp, 8);
  const Steps v(warps);
  const Lanes<int32_t> offsets = scratch.Get<int32_t>(0);
  v.Min(offsets, scratch.LaneNumbers(), static_cast<int32_t>((count - 1) / kWarp));
  v.Mul(offsets, offsets, kWarp * sizeof(T));
  v.Gather(scratch.Get<T>(1), source, offsets, from * sizeof(T));
  FillRows(dst, scratch.Get<T>(1), 0, kWarp, scratch, count);
}

/// Each lane gets the votes of its warp. Lanes past `count` vote 0.
__aicore__ inline void Ballot(const Lanes<int32_t> &dst, const Mask &votes, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const uint32_t whole = count / kWarp * kWarp;
  if (whole != 0) FillRows(dst, As<int32_t>(votes), 0, kWarp, scratch, whole);
  if (whole == count) return;
  const uint64_t last = MaskReader(votes, count).Word(whole / 64) >> whole % 64;
  Steps(count - whole).Set(dst[whole], static_cast<int32_t>(last));
}

} // namespace cu2asc
