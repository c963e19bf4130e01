/// The integer operations that the vector unit lacks, built exactly from those that it has.
///
/// `Sign` is int32_t or uint32_t and says how to read the lanes. An operand of type `B` is a tensor or a scalar.
#pragma once

#include "cu2asc/lanes_convert.h"

namespace cu2asc {
namespace detail {

/// Flipping the top bit turns unsigned order into signed order.
__aicore__ inline Lanes<int32_t> Biased(const Steps &v, const Lanes<int32_t> &a, Scratch &scratch, uint32_t tensor) {
  v.Add(scratch.Get<int32_t>(tensor), a, kSignBit);
  return scratch.Get<int32_t>(tensor);
}

__aicore__ inline int32_t Biased(const Steps &, uint32_t a, Scratch &, uint32_t) {
  return static_cast<int32_t>(a ^ 0x80000000U);
}

/// The operand as a tensor: itself, or a scratch tensor filled with it.
template <typename T, typename B>
__aicore__ inline Lanes<T> Spread(const Steps &v, const B &b, Scratch &scratch, uint32_t tensor) {
  if constexpr (kIsTensor<B>) {
    return b;
  } else {
    v.Set(scratch.Get<T>(tensor), b);
    return scratch.Get<T>(tensor);
  }
}

/// Integers can only be tested for equality, but a <= b just when min(a, b) == a.
template <Relation kRelation, typename B> __aicore__ inline void
Order(const Steps &v, const Mask &dst, const Lanes<int32_t> &a, const B &b, const Lanes<int32_t> &extreme) {
  if (kRelation == Relation::LessEqual || kRelation == Relation::Greater) {
    v.Min(extreme, a, b);
  } else {
    v.Max(extreme, a, b);
  }
  v.Compare(dst, extreme, CMPMODE::EQ, a);
  if (kRelation == Relation::Less || kRelation == Relation::Greater) v.Not(dst, dst);
}

/// dst = a < 0 ? -1 : 1.
__aicore__ inline void SignOf(const Steps &v, const Lanes<int32_t> &dst, const Lanes<int32_t> &a) {
  v.ShiftRight<int32_t>(dst, a, 31);
  v.ShiftLeft(dst, dst, 1);
  v.Add(dst, dst, 1);
}

__aicore__ inline void Magnitude(const Steps &v, const Lanes<int32_t> &dst, const Lanes<int32_t> &a) {
  v.Mul(dst, a, -1);
  v.Max(dst, dst, a);
}

/// Unsigned division. Scratch tensor 0 holds the dividend and then the remainder; tensor 1 gets the quotient.
///
/// `inverse` is a little under 1 / divisor, so an estimate is never too large. The first leaves a quotient under 2^14,
/// the second one under 2, and a comparison settles the rest.
template <typename Divisor, typename Inverse> __aicore__ inline void
DivideUnsigned(const Steps &v, const Divisor &divisor, const Inverse &inverse, Scratch &scratch) {
  const Lanes<int32_t> rest = scratch.Get<int32_t>(0);
  const Lanes<int32_t> quotient = scratch.Get<int32_t>(1);
  const Lanes<int32_t> part = scratch.Get<int32_t>(2);
  const Lanes<float> estimate = scratch.Get<float>(3);

  v.ShiftRight<uint32_t>(part, rest, 1);
  v.Cast(estimate, part, RoundMode::CAST_RINT);
  v.Mul(estimate, estimate, inverse);
  v.Cast(quotient, estimate, RoundMode::CAST_TRUNC);
  v.ShiftLeft(quotient, quotient, 1);
  v.Mul(part, quotient, divisor);
  v.Sub(rest, rest, part);

  UnsignedToFloat(v, estimate, rest, As<float>(part));
  v.Mul(estimate, estimate, inverse);
  v.Cast(part, estimate, RoundMode::CAST_TRUNC);
  v.Add(quotient, quotient, part);
  v.Mul(part, part, divisor);
  v.Sub(rest, rest, part);

  const Lanes<int32_t> biasedRest = Biased(v, rest, scratch, 2);
  const Lanes<int32_t> larger = scratch.Get<int32_t>(3);
  v.Max(larger, biasedRest, Biased(v, divisor, scratch, 3));
  v.Sub(part, larger, biasedRest);
  const Mask onceMore = scratch.GetMask(3);
  v.Compare(onceMore, part, CMPMODE::EQ, 0);
  v.Set(part, 1);
  v.Select(part, onceMore, part, 0);
  v.Add(quotient, quotient, part);
  v.Mul(part, part, divisor);
  v.Sub(rest, rest, part);
}

constexpr float kJustUnderOne = 1.0f - 1.0f / (1 << 20);

/// Leaves the remainder and quotient of the magnitudes in scratch tensors 0 and 1.
template <typename Sign, typename B>
__aicore__ inline void DivideMagnitudes(const Steps &v, const Lanes<int32_t> &a, const B &b, Scratch &scratch) {
  constexpr bool kSigned = kSame<Sign, int32_t>;
  const Lanes<int32_t> rest = scratch.Get<int32_t>(0);
  if (kSigned) {
    Magnitude(v, rest, a);
  } else {
    v.Set(rest, a);
  }
  if constexpr (kIsTensor<B>) {
    const Lanes<int32_t> divisor = kSigned ? scratch.Get<int32_t>(5) : b;
    if (kSigned) Magnitude(v, divisor, b);
    const Lanes<float> inverse = scratch.Get<float>(4);
    UnsignedToFloat(v, inverse, divisor, scratch.Get<float>(1));
    v.Set(scratch.Get<float>(1), kJustUnderOne);
    v.Div(inverse, scratch.Get<float>(1), inverse);
    DivideUnsigned(v, divisor, inverse, scratch);
  } else {
    const int32_t value = static_cast<int32_t>(b);
    const uint32_t divisor = static_cast<uint32_t>(kSigned && value < 0 ? Negated(value) : value);
    if (divisor != 0 && (divisor & (divisor - 1)) == 0) {
      const uint32_t bits = static_cast<uint32_t>(AscendC::ScalarGetSFFValue<1>(uint64_t{divisor}));
      v.ShiftRight<uint32_t>(scratch.Get<int32_t>(1), rest, bits);
      v.ShiftLeft(scratch.Get<int32_t>(2), scratch.Get<int32_t>(1), bits);
      v.Sub(rest, rest, scratch.Get<int32_t>(2));
      return;
    }
    const float wide = static_cast<float>(static_cast<int32_t>(divisor >> 16)) * 65536.0f +
                       static_cast<float>(static_cast<int32_t>(divisor & 0xFFFF));
    DivideUnsigned(v, divisor, kJustUnderOne / wide, scratch);
  }
}

/// A barrel shifter, since the instruction takes one amount for all lanes.
template <bool kLeft, typename Sign>
__aicore__ inline void ShiftByLanes(const Steps &v, const Lanes<int32_t> &dst, const Lanes<int32_t> &a,
                                    const Lanes<int32_t> &amounts, Scratch &scratch) {
  const Lanes<int32_t> shifted = scratch.Get<int32_t>(0);
  // Mask 5 is for all the amounts of 32 and more. They are all made first, as `dst` may be `amounts`.
  for (uint32_t bit = 0; bit < 6; ++bit) {
    if (bit < 5) v.ShiftLeft(shifted, amounts, 31 - bit);
    v.ShiftRight<uint32_t>(shifted, bit < 5 ? shifted : amounts, bit < 5 ? 31 : 5);
    v.Compare(scratch.GetMask(1, bit), shifted, CMPMODE::EQ, 0);
  }
  for (uint32_t bit = 0; bit < 6; ++bit) {
    const Lanes<int32_t> &value = bit == 0 ? a : dst;
    if (kLeft) {
      v.ShiftLeft(shifted, value, 1U << bit);
    } else {
      v.ShiftRight<Sign>(shifted, value, 1U << bit);
    }
    v.Select(dst, scratch.GetMask(1, bit), value, shifted);
  }
}

} // namespace detail

/// For the four orderings; `CompareLanes` tests equality.
template <Relation kRelation, typename Sign, typename B> __aicore__ inline void
CompareIntegers(const Mask &dst, const Lanes<int32_t> &a, const B &b, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  if constexpr (detail::kSame<Sign, uint32_t>) {
    const Lanes<int32_t> left = detail::Biased(v, a, scratch, 1);
    detail::Order<kRelation>(v, dst, left, detail::Biased(v, b, scratch, 0), scratch.Get<int32_t>(0));
  } else {
    detail::Order<kRelation>(v, dst, a, b, scratch.Get<int32_t>(0));
  }
}

template <typename B> __aicore__ inline void MinUnsigned(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, const B &b,
                                                         Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const auto other = detail::Biased(v, b, scratch, 0);
  v.Add(dst, a, detail::kSignBit);
  v.Min(dst, dst, other);
  v.Add(dst, dst, detail::kSignBit);
}

template <typename B> __aicore__ inline void MaxUnsigned(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, const B &b,
                                                         Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const auto other = detail::Biased(v, b, scratch, 0);
  v.Add(dst, a, detail::kSignBit);
  v.Max(dst, dst, other);
  v.Add(dst, dst, detail::kSignBit);
}

__aicore__ inline void AbsInteger(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, Scratch &scratch,
                                  uint32_t count) {
  const detail::Steps v(count);
  v.Mul(scratch.Get<int32_t>(0), a, -1);
  v.Max(dst, scratch.Get<int32_t>(0), a);
}

__aicore__ inline void AndLanes(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, uint32_t b, Scratch &scratch,
                                uint32_t count) {
  const detail::Steps v(count);
  v.And(dst, a, detail::Spread<int32_t>(v, b, scratch, 0));
}

__aicore__ inline void OrLanes(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, uint32_t b, Scratch &scratch,
                               uint32_t count) {
  const detail::Steps v(count);
  v.Or(dst, a, detail::Spread<int32_t>(v, b, scratch, 0));
}

/// a ^ b is a + b - 2 * (a & b).
template <typename B> __aicore__ inline void XorLanes(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, const B &b,
                                                      Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<int32_t> both = scratch.Get<int32_t>(0);
  v.And(both, a, detail::Spread<int32_t>(v, b, scratch, 0));
  v.Add(dst, a, b);
  v.Sub(dst, dst, both);
  v.Sub(dst, dst, both);
}

/// As on a GPU, an amount past 32, or below 0, counts as 32.
template <typename B>
__aicore__ inline void ShiftLanesLeft(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, B amount, uint32_t count) {
  detail::Steps(count).ShiftLeft(dst, a, detail::Smaller(static_cast<uint32_t>(amount), 32));
}

template <typename Sign, typename B>
__aicore__ inline void ShiftLanesRight(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, B amount, uint32_t count) {
  detail::Steps(count).ShiftRight<Sign>(dst, a, detail::Smaller(static_cast<uint32_t>(amount), 32));
}

__aicore__ inline void ShiftLanesLeft(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, const Lanes<int32_t> &amounts,
                                      Scratch &scratch, uint32_t count) {
  detail::ShiftByLanes<true, uint32_t>(detail::Steps(count), dst, a, amounts, scratch);
}

template <typename Sign> __aicore__ inline void ShiftLanesRight(const Lanes<int32_t> &dst, const Lanes<int32_t> &a,
                                                                const Lanes<int32_t> &amounts, Scratch &scratch,
                                                                uint32_t count) {
  detail::ShiftByLanes<false, Sign>(detail::Steps(count), dst, a, amounts, scratch);
}

/// A lane that divides by zero gets an arbitrary value and does no harm.
template <typename Sign, typename B> __aicore__ inline void
DivideIntegers(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, const B &b, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  detail::DivideMagnitudes<Sign>(v, a, b, scratch);
  const Lanes<int32_t> quotient = scratch.Get<int32_t>(1);
  const Lanes<int32_t> sign = scratch.Get<int32_t>(0);
  if constexpr (detail::kSame<Sign, uint32_t>) {
    v.Set(dst, quotient);
  } else {
    if constexpr (detail::kIsTensor<B>) {
      detail::SignOf(v, sign, b);
      v.Mul(quotient, quotient, sign);
    } else if (b < 0) {
      v.Mul(quotient, quotient, -1);
    }
    detail::SignOf(v, sign, a);
    v.Mul(dst, quotient, sign);
  }
}

template <typename Sign, typename B> __aicore__ inline void
RemainderOfIntegers(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, const B &b, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  detail::DivideMagnitudes<Sign>(v, a, b, scratch);
  if constexpr (detail::kSame<Sign, uint32_t>) {
    v.Set(dst, scratch.Get<int32_t>(0));
  } else {
    detail::SignOf(v, scratch.Get<int32_t>(1), a);
    v.Mul(dst, scratch.Get<int32_t>(0), scratch.Get<int32_t>(1));
  }
}

/// The number of bits that are set, summed in ever wider fields.
__aicore__ inline void CountBits(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<int32_t> upper = scratch.Get<int32_t>(0);
  const Lanes<int32_t> fields = scratch.Get<int32_t>(1);
  for (uint32_t width = 1; width <= 4; width *= 2) {
    const Lanes<int32_t> &sums = width == 1 ? a : dst;
    v.Set(fields, 0xFFFFFFFFU / ((1U << width) + 1));
    v.ShiftRight<uint32_t>(upper, sums, width);
    v.And(upper, upper, fields);
    v.And(dst, sums, fields);
    v.Add(dst, dst, upper);
  }
  v.Mul(dst, dst, 0x01010101);
  v.ShiftRight<uint32_t>(dst, dst, 24);
}

} // namespace cu2asc
