/// CUDA's exactly defined floating-point functions on lanes. An operand of type `B` is a tensor or a scalar.
#pragma once

#include "cu2asc/lanes_integer.h"

namespace cu2asc {
namespace detail {

__aicore__ inline float Infinity() { return bitCast<float>(0x7F800000U); }

/// dst = magnitude with the sign bit of `sign` added. Spoils `temporary`.
__aicore__ inline void AddSign(const Steps &v, const Lanes<float> &dst, const Lanes<float> &magnitude,
                               const Lanes<float> &sign, const Lanes<float> &temporary) {
  v.ShiftRight<uint32_t>(temporary, sign, 31);
  v.ShiftLeft(temporary, temporary, 31);
  v.Or(dst, magnitude, temporary);
}

__aicore__ inline void SignIsClear(const Steps &v, const Mask &dst, const Lanes<float> &a,
                                   const Lanes<int32_t> &temporary) {
  v.ShiftRight<uint32_t>(temporary, As<int32_t>(a), 31);
  v.Compare(dst, temporary, CMPMODE::EQ, 0);
}

/// The instructions give NaN if either operand is NaN; CUDA gives the other operand.
template <bool kLarger, typename T, typename B>
__aicore__ inline void Extreme(const Steps &v, const Lanes<T> &dst, const Lanes<T> &a, const B &b, Scratch &scratch) {
  const Mask mask = scratch.GetMask(0);
  if constexpr (kIsTensor<B>) {
    const Mask bIsNumber = scratch.GetMask(0, 1);
    const Lanes<T> extreme = scratch.Get<T>(1);
    v.Compare(mask, a, CMPMODE::EQ, a);
    v.Compare(bIsNumber, b, CMPMODE::EQ, b);
    kLarger ? v.Max(extreme, a, b) : v.Min(extreme, a, b);
    v.Select(extreme, mask, extreme, b);
    v.Select(dst, bIsNumber, extreme, a);
  } else {
    const float bound = static_cast<float>(b);
    if (bound != bound) return v.Set(dst, a);
    // A tie matters only between zeros, where -0 is the smaller.
    const bool isNegative = bitCast<int32_t>(bound) < 0;
    const CMPMODE keepsA =
        kLarger ? (isNegative ? CMPMODE::GE : CMPMODE::GT) : (isNegative ? CMPMODE::LT : CMPMODE::LE);
    v.Compare(mask, a, keepsA, b);
    v.Select(dst, mask, a, b);
  }
}

} // namespace detail

template <typename T, typename B>
__aicore__ inline void Fmax(const Lanes<T> &dst, const Lanes<T> &a, const B &b, Scratch &scratch, uint32_t count) {
  detail::Extreme<true>(detail::Steps(count), dst, a, b, scratch);
}

template <typename T, typename B>
__aicore__ inline void Fmin(const Lanes<T> &dst, const Lanes<T> &a, const B &b, Scratch &scratch, uint32_t count) {
  detail::Extreme<false>(detail::Steps(count), dst, a, b, scratch);
}

/// One of the operands is a scalar. Multiplying by a reciprocal would round twice.
template <typename T, typename A, typename B>
__aicore__ inline void Divide(const Lanes<T> &dst, const A &a, const B &b, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  if constexpr (detail::kSame<B, float>) {
    const uint32_t bits = bitCast<uint32_t>(b) << 1;
    const bool isPowerOfTwo = bits << 8 == 0 && bits != 0 && bits < 0xFE000000U;
    if (isPowerOfTwo) return v.Mul(dst, a, 1.0f / b);
  }
  v.Div(dst, detail::Spread<T>(v, a, scratch, 0), detail::Spread<T>(v, b, scratch, 0));
}

enum class Arithmetic { Add, Subtract, Multiply, Divide };

/// A float has so many more bits than a bf16 that rounding twice gives the same as rounding once.
template <Arithmetic kOperation, typename A, typename B> __aicore__ inline void
ComputeBfloat16(const Lanes<float> &dst, const A &a, const B &b, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> left = detail::Spread<float>(v, a, scratch, 0);
  if constexpr (kOperation == Arithmetic::Add) v.Add(dst, left, b);
  if constexpr (kOperation == Arithmetic::Multiply) v.Mul(dst, left, b);
  if constexpr (kOperation == Arithmetic::Subtract) v.Sub(dst, left, detail::Spread<float>(v, b, scratch, 0));
  if constexpr (kOperation == Arithmetic::Divide) v.Div(dst, left, detail::Spread<float>(v, b, scratch, 0));
  RoundToBfloat16(dst, dst, scratch, count);
}

/// a * b + c with one rounding. `dst` must not be an operand.
template <typename T, typename B, typename C>
__aicore__ inline void Fma(const Lanes<T> &dst, const Lanes<T> &a, const B &b, const C &c, uint32_t count) {
  const detail::Steps v(count);
  v.Set(dst, c);
  v.AddProduct(dst, a, b);
}

/// `floorf` and its kin. The cast alone would lose the sign of a zero.
__aicore__ inline void RoundToIntegral(const Lanes<float> &dst, const Lanes<float> &a, AscendC::RoundMode mode,
                                       Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  v.Cast(scratch.Get<float>(0), a, mode);
  detail::AddSign(v, dst, scratch.Get<float>(0), a, dst);
}

__aicore__ inline void CopySign(const Lanes<float> &dst, const Lanes<float> &a, const Lanes<float> &b, Scratch &scratch,
                                uint32_t count) {
  const detail::Steps v(count);
  v.Abs(scratch.Get<float>(0), a);
  detail::AddSign(v, dst, scratch.Get<float>(0), b, dst);
}

/// The `Rsqrt` instruction is only an estimate.
__aicore__ inline void InverseSqrt(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::Steps(count).Sqrt(dst, a);
  Divide(dst, 1.0f, dst, scratch, count);
}

__aicore__ inline void IsNan(const Mask &dst, const Lanes<float> &a, uint32_t count) {
  CompareLanes<Relation::NotEqual>(dst, a, a, count);
}

/// `Equal` tests for an infinity, and `Less` for a finite value.
template <Relation kRelation>
__aicore__ inline void CompareWithInfinity(const Mask &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::Steps(count).Abs(scratch.Get<float>(0), a);
  CompareLanes<kRelation>(dst, scratch.Get<float>(0), detail::Infinity(), count);
}

__aicore__ inline void SignBit(const Mask &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  detail::SignIsClear(v, dst, a, scratch.Get<int32_t>(0));
  v.Not(dst, dst);
}

} // namespace cu2asc
