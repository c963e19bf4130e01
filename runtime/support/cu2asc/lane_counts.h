/// Counts how many lanes hold each small value, on a vector unit that has no scatter.
///
/// Each bit of the values becomes a mask. A value's own mask is the AND of those or their inverses, and its count is
/// that mask's number of set bits, so one instruction works on 2048 lanes of each of many values.
#pragma once

#include "cu2asc/lane_loop.h"
#include "cu2asc/rows_base.h"

namespace cu2asc::detail {

/// Takes four scratch tensors. The last holds the values when `Add` is called.
class ValueCounter {
public:
  static constexpr uint32_t kMostValues = 1024;
  static constexpr uint32_t kLanes = 2048;

  /// Values are below `range`, which is at most `kMostValues`.
  __aicore__ inline ValueCounter(Scratch &scratch, uint32_t range)
      : scratch_(scratch), range_(range), bits_(Larger(3, BitsFor(range))),
        lowBits_(Smaller(bits_, BitsFor(scratch.Capacity() / kWords + 1) - 1)), table_(scratch.Get<int32_t>(0)),
        work_(scratch.Get<int32_t>(1)), spare_(scratch.Get<int32_t>(2)) {}

  /// totals[v] += amount * the number of active lanes that hold v. `count` is at most `kLanes`.
  __aicore__ inline void Add(const Lanes<int32_t> &totals, int32_t amount, const Mask *mask, uint32_t count) {
    MakePlanes(mask, count);
    for (uint32_t bit = 0; bit < lowBits_; ++bit) {
      AndEach(table_[kWords << bit], table_, Plane(bit), 1U << bit);
      Steps(kWords << bit).Sub(table_, table_, table_[kWords << bit]);
    }
    for (uint32_t first = 0; first < range_; first += 1U << lowBits_) {
      const uint32_t values = Smaller(1U << lowBits_, RoundUp(range_ - first, 8));
      const Steps one(kWords);
      one.Set(spare_, -1);
      for (uint32_t bit = lowBits_; bit < bits_; ++bit) {
        const bool isSet = (first >> bit & 1) != 0;
        if (!isSet) one.Not(work_, Plane(bit));
        one.And(spare_, spare_, isSet ? Plane(bit) : work_);
      }
      AndEach(work_, table_, spare_, values);
      CountBitsOfEach(values);
      const Steps v(Smaller(values, range_ - first));
      if (amount != 1) v.Mul(spare_, spare_, amount);
      v.Add(totals[first], totals[first], spare_);
    }
  }

  /// Roughly, for each call of `Add`.
  __aicore__ inline uint32_t Cycles() const { return 1500 + 20 * range_ + 500 * (((range_ - 1) >> lowBits_) + 1); }

private:
  static constexpr uint32_t kWords = kLanes / 32; ///< In a mask, which is one repeat.
  static constexpr uint32_t kMostBits = 10;

  __aicore__ static inline uint32_t BitsFor(uint32_t range) {
    return 64 - static_cast<uint32_t>(AscendC::ScalarCountLeadingZero(range - 1));
  }

  __aicore__ inline Lanes<int32_t> Plane(uint32_t bit) const { return scratch_.Get<int32_t>(3)[bit * kWords]; }

  /// Leaves the planes, and then the constants of `CountBitsOfEach`, where the values were, and the active lanes as the
  /// table's first mask.
  __aicore__ inline void MakePlanes(const Mask *mask, uint32_t count) {
    const uint32_t whole = RoundUp(count, 64);
    const Steps v(whole);
    const Steps one(kWords);
    Steps(whole).Set(spare_, -1);
    Steps(count).Set(spare_, scratch_.Get<int32_t>(3));
    if (mask != nullptr) Steps(count).Select(spare_, *mask, spare_, -1);
    Steps(bits_ * kWords).Set(Plane(0), 0);
    one.Set(table_, 0);
    for (uint32_t bit = 0; bit <= bits_; ++bit) {
      const bool isSign = bit == bits_;
      if (!isSign) v.ShiftLeft(work_, spare_, 31 - bit);
      v.ShiftRight<uint32_t>(work_, isSign ? spare_ : work_, 31);
      v.Compare(As<uint8_t>(isSign ? table_ : Plane(bit)), work_, CMPMODE::EQ, isSign ? 0 : 1);
    }
    one.Set(Plane(kMostBits), 0x55555555);
    one.Set(Plane(kMostBits + 1), 0x33333333);
    one.Set(Plane(kMostBits + 2), 0x0F0F0F0F);
  }

  __aicore__ static inline void AndEach(const Lanes<int32_t> &dst, const Lanes<int32_t> &masks,
                                        const Lanes<int32_t> &mask, uint32_t count) {
    AscendC::And(As<uint16_t>(dst), As<uint16_t>(masks), As<uint16_t>(mask), uint64_t{2 * kWords},
                 static_cast<uint8_t>(count), {1, 1, 1, 8, 8, 0});
    VectorBarrier();
  }

  /// From the masks in `work_` to `spare_`. Bits are summed in ever wider fields.
  __aicore__ inline void CountBitsOfEach(uint32_t masks) {
    const Steps v(masks * kWords);
    v.ShiftRight<uint32_t>(spare_, work_, 1);
    AndEach(spare_, spare_, Plane(kMostBits), masks);
    v.Sub(work_, work_, spare_);
    v.ShiftRight<uint32_t>(spare_, work_, 2);
    AndEach(spare_, spare_, Plane(kMostBits + 1), masks);
    AndEach(work_, work_, Plane(kMostBits + 1), masks);
    v.Add(work_, work_, spare_);
    v.ShiftRight<uint32_t>(spare_, work_, 4);
    v.Add(work_, work_, spare_);
    AndEach(work_, work_, Plane(kMostBits + 2), masks);
    v.Mul(work_, work_, 0x01010101);
    v.ShiftRight<uint32_t>(work_, work_, 24);
    v.Cast(As<float>(spare_), work_);
    FoldBlocks<Combine::Add>(As<float>(work_), As<float>(spare_), masks * kWords);
    FoldBlocks<Combine::Add>(As<float>(spare_), As<float>(work_), masks * 8);
    Steps(masks).Cast(spare_, As<float>(spare_), RoundMode::CAST_RINT);
  }

  Scratch &scratch_;
  uint32_t range_;
  uint32_t bits_;
  uint32_t lowBits_;     ///< As many as the table has room for.
  Lanes<int32_t> table_; ///< A mask for each value of the low bits.
  Lanes<int32_t> work_;
  Lanes<int32_t> spare_;
};

} // namespace cu2asc::detail
