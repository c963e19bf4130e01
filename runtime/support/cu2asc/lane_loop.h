/// Hands lanes to the scalar unit: one at a time, or folded into one value.
#pragma once

#include "cu2asc/lane_memory.h"

namespace cu2asc {

/// Visits the active lanes in order. While it lives, the scalar unit may read and write any tensor.
///
///   for (LaneLoop each(mask, count); each.More(); each.Next()) sum += values.GetValue(each.lane);
class LaneLoop {
public:
  __aicore__ inline explicit LaneLoop(uint32_t count) : active_(Mask(), count), count_(count), isMasked_(false) {}

  __aicore__ inline LaneLoop(const Mask &mask, uint32_t count)
      : active_(mask, count), count_(count), isMasked_(true), pending_(active_.Word(0)) {
    Next();
  }

  __aicore__ inline bool More() const { return lane < count_; }

  __aicore__ inline void Next() {
    if (!isMasked_) {
      ++lane;
      return;
    }
    while (pending_ == 0) {
      lane = wordStart_ += 64;
      if (lane >= count_) return;
      pending_ = active_.Word(lane / 64);
    }
    lane = wordStart_ + static_cast<uint32_t>(AscendC::ScalarGetSFFValue<1>(pending_));
    pending_ &= pending_ - 1;
  }

  uint32_t lane = 0;

private:
  detail::MaskReader active_;
  uint32_t count_;
  bool isMasked_;
  uint32_t wordStart_ = 0;
  uint64_t pending_ = 0; ///< The lanes of this word that are yet to come.
};

/// For use inside a `LaneLoop`.
__aicore__ inline bool LaneIsSet(const Mask &mask, uint32_t lane) {
  return (mask.GetValue(lane / 8) >> lane % 8 & 1) != 0;
}

enum class Combine { Add, Min, Max };

namespace detail {

template <Combine kHow, typename L> __aicore__ inline L Neutral() {
  if constexpr (kSame<L, int32_t>) {
    return kHow == Combine::Add ? 0 : kHow == Combine::Min ? kLargestInt : kSignBit;
  } else { // -0, infinity and -infinity.
    return bitCast<float>(kHow == Combine::Add ? 0x80000000U : kHow == Combine::Min ? 0x7F800000U : 0xFF800000U);
  }
}

template <Combine kHow, typename L> __aicore__ inline L Combined(L a, L b) {
  if constexpr (kHow != Combine::Add) {
    if constexpr (kSame<L, float>) {
      if (a == b) { // -0 is below +0.
        return bitCast<float>(kHow == Combine::Min ? bitCast<uint32_t>(a) | bitCast<uint32_t>(b)
                                                   : bitCast<uint32_t>(a) & bitCast<uint32_t>(b));
      }
    }
    return a != a || (kHow == Combine::Min ? b < a : b > a) ? b : a;
  } else if constexpr (kSame<L, int32_t>) {
    return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
  } else {
    return a + b;
  }
}

template <Combine kHow, typename L>
__aicore__ inline void CombineLanes(const Lanes<L> &dst, const Lanes<L> &a, const Lanes<L> &b, uint32_t count) {
  const Steps v(count);
  kHow == Combine::Add ? v.Add(dst, a, b) : kHow == Combine::Min ? v.Min(dst, a, b) : v.Max(dst, a, b);
}

/// Folds every 8 lanes into one. `count` is a multiple of 64.
template <Combine kHow>
__aicore__ inline void FoldBlocks(const Lanes<float> &dst, const Lanes<float> &a, uint32_t count) {
  const int32_t repeats = static_cast<int32_t>(count / 64);
  if (kHow == Combine::Add) AscendC::BlockReduceSum(dst, a, repeats, 64, 1, 1, 8);
  if (kHow == Combine::Min) AscendC::BlockReduceMin(dst, a, repeats, 64, 1, 1, 8);
  if (kHow == Combine::Max) AscendC::BlockReduceMax(dst, a, repeats, 64, 1, 1, 8);
  VectorBarrier();
}

/// Folds up to 64 lanes into the first of `dst`.
template <Combine kHow>
__aicore__ inline void FoldRepeat(const Lanes<float> &dst, const Lanes<float> &a, uint32_t count) {
  constexpr AscendC::ReduceOrder kValue = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
  const int32_t lanes = static_cast<int32_t>(count);
  if (kHow == Combine::Add) AscendC::WholeReduceSum(dst, a, lanes, 1, 1, 1, 8);
  if (kHow == Combine::Min) AscendC::WholeReduceMin(dst, a, lanes, 1, 1, 1, 8, kValue);
  if (kHow == Combine::Max) AscendC::WholeReduceMax(dst, a, lanes, 1, 1, 1, 8, kValue);
  VectorBarrier();
}

/// Takes scratch tensors 0 and 1; `lanes` may be the latter. A NaN in any lane gives NaN.
template <Combine kHow, typename L> __aicore__ inline L FoldAll(Lanes<L> lanes, Scratch &scratch, uint32_t count) {
  constexpr bool kIsFloat = kSame<L, float>;
  for (uint32_t turn = 0; count > (kIsFloat ? 1 : 8); turn ^= 1) {
    const Lanes<L> next = scratch.Get<L>(turn);
    uint32_t kept = RoundUp((count + 1) / 2, 8);
    if (kIsFloat && count <= 64) {
      FoldRepeat<kHow>(As<float>(next), As<float>(lanes), count);
      kept = 1;
    } else if (kIsFloat && count % 64 == 0) {
      FoldBlocks<kHow>(As<float>(next), As<float>(lanes), count);
      kept = count / 8;
    } else {
      if (2 * kept != count) Steps(kept).Set(next, lanes);
      CombineLanes<kHow>(next, lanes, lanes[kept], count - kept);
    }
    lanes = next;
    count = kept;
  }
  OrderPipes<HardEvent::V_S>();
  L result = lanes.GetValue(0);
  for (uint32_t lane = 1; lane < count; ++lane) result = Combined<kHow>(result, lanes.GetValue(lane));
  OrderPipes<HardEvent::S_V>();
  return result;
}

template <Combine kHow, typename L> __aicore__ inline L FoldInTurn(const Lanes<L> &lanes, LaneLoop &&each, L result) {
  for (; each.More(); each.Next()) result = Combined<kHow>(result, lanes.GetValue(each.lane));
  return result;
}

} // namespace detail

/// Combines float or int32_t lanes in any order. Like `fminf` and `fmaxf`, `Min` and `Max` give NaN only if every lane
/// is NaN.
template <Combine kHow, typename L> __aicore__ inline L Fold(const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  VectorBarrier();
  const L result = detail::FoldAll<kHow>(source, scratch, count);
  return kHow == Combine::Add || result == result ? result : detail::FoldInTurn<kHow>(source, LaneLoop(count), result);
}

/// With no active lane it gives the value that changes nothing: zero, or the type's extreme.
template <Combine kHow, typename L>
__aicore__ inline L Fold(const Lanes<L> &source, const Mask &mask, Scratch &scratch, uint32_t count) {
  VectorBarrier();
  detail::Steps(count).Select(scratch.Get<L>(1), mask, source, detail::Neutral<kHow, L>());
  const L result = detail::FoldAll<kHow>(scratch.Get<L>(1), scratch, count);
  if (kHow == Combine::Add || result == result) return result;
  return detail::FoldInTurn<kHow>(source, LaneLoop(mask, count), result);
}

} // namespace cu2asc
