/// Exponentials, logarithms and the functions made from them, on float lanes and within CUDA's ulp bounds.
///
/// The polynomials are minimax fits, highest power first. The vendor's own functions promise no such bounds.
#pragma once

#include "cu2asc/lanes_float.h"

namespace cu2asc {
namespace detail {

using Floats = Lanes<float>;

constexpr float kLog2E = 1.442695f;
// The first part has 16 bits, so that its product with an exponent is exact.
constexpr float kLn2High = 0.693145751953125f;
constexpr float kLn2Low = 1.42860677e-6f;

/// dst = (first * x + rest[0]) * x + rest[1] ...
template <typename... Rest> __aicore__ inline void Polynomial(const Steps &v, const Floats &dst, const Floats &x,
                                                              float first, float second, Rest... rest) {
  v.Mul(dst, x, first);
  v.Add(dst, dst, second);
  ((v.Mul(dst, dst, x), v.Add(dst, dst, rest)), ...);
}

/// dst = x + x^3 * P(x^2). Leaves x^2 in `square`.
template <typename... Coefficients> __aicore__ inline void
OddPolynomial(const Steps &v, const Floats &dst, const Floats &x, const Floats &square, Coefficients... coefficients) {
  v.Mul(square, x, x);
  Polynomial(v, dst, square, coefficients...);
  v.Mul(dst, dst, square);
  v.Mul(dst, dst, x);
  v.Add(dst, dst, x);
}

__aicore__ inline void Clamp(const Steps &v, const Floats &dst, const Floats &a, float lowest, float highest) {
  v.Max(dst, a, lowest);
  v.Min(dst, dst, highest);
}

/// n = the integer nearest to x * factor.
__aicore__ inline void NearestMultiple(const Steps &v, const Floats &n, const Floats &x, float factor) {
  v.Mul(n, x, factor);
  v.Cast(n, n, RoundMode::CAST_RINT);
}

/// Splits x into n * ln 2 plus a small rest, which replaces it.
__aicore__ inline void ReduceByLn2(const Steps &v, const Floats &x, const Floats &n) {
  v.AddProduct(x, n, -kLn2High);
  v.AddProduct(x, n, -kLn2Low);
}

/// Turns an integer from -126 to 127 into that power of two.
__aicore__ inline void PowerOfTwo(const Steps &v, const Lanes<int32_t> &exponent) {
  v.Add(exponent, exponent, 127);
  v.ShiftLeft(exponent, exponent, 23);
}

/// dst = value * 2^n for |n| <= 250, in two halves so that neither factor overflows. Spoils the other three.
__aicore__ inline void Scale(const Steps &v, const Floats &dst, const Floats &value, const Floats &n,
                             const Floats &temporary) {
  const Lanes<int32_t> rest = As<int32_t>(n);
  const Lanes<int32_t> part = As<int32_t>(temporary);
  v.Cast(rest, n, RoundMode::CAST_RINT);
  v.ShiftRight<int32_t>(part, rest, 1);
  v.Sub(rest, rest, part);
  PowerOfTwo(v, part);
  PowerOfTwo(v, rest);
  v.Mul(value, value, temporary);
  v.Mul(dst, value, n);
}

/// Replaces x >= 0 by cosh x (for sign 1) or sinh x (for -1). Halving inside the power keeps it from overflowing early.
__aicore__ inline void Hyperbolic(const Steps &v, const Floats &x, float sign, const Floats &n,
                                  const Floats &temporary) {
  v.Min(x, x, 100.0f);
  NearestMultiple(v, n, x, kLog2E);
  ReduceByLn2(v, x, n);
  v.Exp(x, x);
  v.Add(n, n, -1.0f);
  Scale(v, x, x, n, temporary);
  v.Set(temporary, 0.25f * sign);
  v.Div(temporary, temporary, x);
  v.Add(x, x, temporary);
}

/// dst = x == 0 ? x : result, for a function whose steps lose the sign of zero.
__aicore__ inline void KeepZero(const Steps &v, const Floats &dst, const Floats &result, const Floats &x,
                                const Mask &mask) {
  v.Compare(mask, x, CMPMODE::EQ, 0.0f);
  v.Select(dst, mask, x, result);
}

/// Leaves ln x, good to about 30 bits, as the sum of scratch tensors 0 and 1. Spoils tensors 2 to 4.
///
/// With x = m * 2^e and s = (m - 1) / (m + 1), ln x = e * ln 2 + 2 * atanh s.
__aicore__ inline void PreciseLog(const Steps &v, const Floats &x, Scratch &scratch) {
  const Floats high = scratch.Get<float>(0);
  const Floats low = scratch.Get<float>(1);
  const Floats e = scratch.Get<float>(2);
  const Floats s = scratch.Get<float>(3);
  const Floats work = scratch.Get<float>(4);
  const Mask mask = scratch.GetMask(4);

  v.Compare(mask, x, CMPMODE::GE, 1.17549435e-38f);
  v.Mul(high, x, 8388608.0f);
  v.Select(high, mask, x, high);
  v.Add(As<int32_t>(s), As<int32_t>(high), -0x3F3504F3); // So that m is between the roots of 1/2 and 2.
  v.ShiftRight<int32_t>(s, s, 23);
  v.Cast(e, As<int32_t>(s), RoundMode::CAST_RINT);
  v.Add(low, e, -23.0f);
  v.Select(e, mask, e, low);
  v.ShiftLeft(s, s, 23);
  v.Sub(As<int32_t>(high), As<int32_t>(high), As<int32_t>(s));

  v.Add(work, high, 1.0f);
  v.Add(high, high, -1.0f);
  v.Div(s, high, work);
  v.Add(low, s, s); // What the division lost: (f - s * (2 + f)) / (m + 1), where f = m - 1.
  v.Sub(low, low, high);
  v.AddProduct(low, s, high);
  v.Div(low, low, work);

  v.Mul(work, s, s);
  v.Mul(high, low, work);
  v.Add(low, low, high);
  v.Mul(low, low, -2.0f);
  Polynomial(v, high, work, 1.2139718e-1f, 1.4249389e-1f, 2.0000486e-1f, 3.333333e-1f);
  v.Mul(high, high, work);
  v.Add(s, s, s);
  v.AddProduct(low, e, kLn2Low);
  v.AddProduct(low, high, s);

  v.Mul(e, e, kLn2High); // Two sums that keep their rounding errors.
  v.Add(work, e, s);
  v.Sub(e, e, work);
  v.Add(e, e, s);
  v.Add(low, low, e);
  v.Add(high, work, low);
  v.Sub(work, work, high);
  v.Add(low, low, work);

  v.Ln(e, x); // It is infinite or NaN just where the steps above do not apply.
  v.Abs(s, e);
  v.Compare(mask, s, CMPMODE::LT, Infinity());
  v.Select(high, mask, high, e);
  v.Select(low, mask, low, 0.0f);
}

/// dst = ln a * (factor + factorLow), where both are positive.
__aicore__ inline void ScaledLog(const Steps &v, const Floats &dst, const Floats &a, float factor, float factorLow,
                                 Scratch &scratch) {
  PreciseLog(v, a, scratch);
  v.Mul(dst, scratch.Get<float>(0), factorLow);
  v.AddProduct(dst, scratch.Get<float>(1), factor);
  v.AddProduct(dst, scratch.Get<float>(0), factor);
}

/// Leaves |x|^y in scratch tensor 0, except where y * ln |x| is NaN.
__aicore__ inline void PowerOfMagnitude(const Steps &v, const Floats &x, const Floats &y, Scratch &scratch) {
  const Floats high = scratch.Get<float>(0);
  const Floats low = scratch.Get<float>(1);
  const Floats product = scratch.Get<float>(2);
  const Floats error = scratch.Get<float>(3);
  const Mask isModest = scratch.GetMask(4);
  v.Abs(scratch.Get<float>(5), x);
  PreciseLog(v, scratch.Get<float>(5), scratch);
  v.Mul(product, high, y);
  v.Mul(error, product, -1.0f);
  v.AddProduct(error, high, y);
  v.AddProduct(error, low, y);
  Clamp(v, high, product, -110.0f, 100.0f);
  v.Compare(isModest, high, CMPMODE::EQ, product);
  v.Select(error, isModest, error, 0.0f);
  NearestMultiple(v, low, high, kLog2E);
  v.AddProduct(high, low, -kLn2High);
  v.AddProduct(error, low, -kLn2Low);
  v.Add(high, high, error);
  v.Exp(high, high);
  Scale(v, high, high, low, product);
}

} // namespace detail

__aicore__ inline void Exp2(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> n = scratch.Get<float>(0);
  detail::Clamp(v, dst, a, -160.0f, 130.0f);
  v.Cast(n, dst, detail::RoundMode::CAST_RINT);
  v.Sub(dst, dst, n);
  v.Mul(dst, dst, 0.6931472f);
  v.Exp(dst, dst);
  detail::Scale(v, dst, dst, n, scratch.Get<float>(1));
}

__aicore__ inline void Exp10(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> n = scratch.Get<float>(0);
  detail::Clamp(v, dst, a, -48.0f, 40.0f);
  detail::NearestMultiple(v, n, dst, 3.321928f);
  v.AddProduct(dst, n, -3.0103e-1f);
  v.AddProduct(dst, n, 1.4320989e-8f);
  v.Mul(dst, dst, 2.3025851f);
  v.Exp(dst, dst);
  detail::Scale(v, dst, dst, n, scratch.Get<float>(1));
}

/// 2^n * (e^r - 1) + (2^n - 1), where a = n * ln 2 + r.
__aicore__ inline void Expm1(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Floats r = scratch.Get<float>(0);
  const Floats n = scratch.Get<float>(1);
  const Floats work = scratch.Get<float>(2);
  const Mask mask = scratch.GetMask(3);
  Clamp(v, r, a, -20.0f, 89.0f);
  v.Abs(work, r);
  v.Compare(mask, work, CMPMODE::GE, 0.41f); // Just past ln 2 / 2, the two terms would nearly cancel.
  NearestMultiple(v, n, r, kLog2E);
  v.Select(n, mask, n, 0.0f);
  ReduceByLn2(v, r, n);
  Polynomial(v, work, r, 1.981791e-4f, 1.395097e-3f, 8.3335005e-3f, 4.1666307e-2f, 1.6666666e-1f, 0.5f);
  v.Mul(work, work, r);
  v.AddProduct(r, work, r);
  v.Compare(mask, n, CMPMODE::LT, 128.0f);
  v.Min(n, n, 127.0f);
  v.Cast(As<int32_t>(n), n, RoundMode::CAST_RINT);
  PowerOfTwo(v, As<int32_t>(n));
  v.Add(work, n, -1.0f);
  v.AddProduct(work, r, n);
  v.Add(r, work, work);
  v.Select(work, mask, work, r);
  KeepZero(v, dst, work, a, mask);
}

__aicore__ inline void Log2(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::ScaledLog(detail::Steps(count), dst, a, detail::kLog2E, 1.925963e-8f, scratch);
}

__aicore__ inline void Log10(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::ScaledLog(detail::Steps(count), dst, a, 4.3429446e-1f, 1.9699272e-8f, scratch);
}

/// ln u + (a - (u - 1)) / u, where u is 1 + a after rounding.
__aicore__ inline void Log1p(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Floats u = scratch.Get<float>(5);
  const Floats lost = scratch.Get<float>(2);
  const Mask mask = scratch.GetMask(3);
  v.Add(u, a, 1.0f);
  PreciseLog(v, u, scratch);
  v.Add(lost, u, -1.0f);
  v.Sub(lost, a, lost);
  v.Div(lost, lost, u);
  v.Compare(mask, lost, CMPMODE::EQ, lost);
  v.Select(lost, mask, lost, 0.0f);
  v.Add(lost, lost, scratch.Get<float>(1));
  v.Add(lost, lost, scratch.Get<float>(0));
  KeepZero(v, dst, lost, a, mask);
}

/// Either operand may be a scalar.
template <typename A, typename B>
__aicore__ inline void Pow(const Lanes<float> &dst, const A &a, const B &b, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  if constexpr (!kIsTensor<B>) {
    if (b == 2.0f) return v.Mul(dst, a, a);
  }
  const Floats x = Spread<float>(v, a, scratch, 6);
  const Floats y = Spread<float>(v, b, scratch, 6);
  PowerOfMagnitude(v, x, y, scratch);

  const Floats result = scratch.Get<float>(0);
  const Floats work = scratch.Get<float>(1);
  const Floats other = scratch.Get<float>(2);
  const Mask isWhole = scratch.GetMask(3, 0);
  const Mask mask = scratch.GetMask(3, 1);
  const Mask also = scratch.GetMask(3, 2);
  v.Abs(work, x); // (-1)^y has magnitude 1 for an infinite y too. A NaN y is not whole, and is dealt with below.
  v.Compare(mask, work, CMPMODE::EQ, 1.0f);
  v.Compare(also, y, CMPMODE::EQ, 0.0f);
  v.Or(mask, mask, also);
  v.Not(mask, mask);
  v.Select(result, mask, result, 1.0f);

  v.Cast(work, y, RoundMode::CAST_TRUNC);
  v.Compare(isWhole, work, CMPMODE::EQ, y);
  v.Mul(work, work, 0.5f);
  v.Cast(other, work, RoundMode::CAST_TRUNC);
  v.Compare(mask, work, CMPMODE::EQ, other);
  v.Not(mask, mask);
  v.And(mask, mask, isWhole);
  AddSign(v, work, result, x, work);
  v.Select(result, mask, work, result);

  v.Compare(mask, x, CMPMODE::GE, 0.0f);
  v.Compare(also, x, CMPMODE::EQ, -Infinity());
  v.Or(mask, mask, also);
  v.Or(mask, mask, isWhole);
  v.Select(dst, mask, result, bitCast<float>(0x7FFFFFFFU));
}

__aicore__ inline void Tanh(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Floats x = scratch.Get<float>(0);
  const Floats small = scratch.Get<float>(1);
  const Floats work = scratch.Get<float>(2);
  const Mask isSmall = scratch.GetMask(2);
  v.Abs(x, a);
  OddPolynomial(v, small, x, work, -5.695813e-3f, 2.0630825e-2f, -5.373714e-2f, 1.333141e-1f, -3.333328e-1f);
  v.Add(work, x, x); // 1 - 2 / (e^2x + 1) elsewhere.
  v.Exp(work, work);
  v.Add(work, work, 1.0f);
  v.Set(x, -2.0f);
  v.Div(x, x, work);
  v.Add(x, x, 1.0f);
  v.Compare(isSmall, x, CMPMODE::LT, 0.5546f); // tanh 0.625
  v.Select(x, isSmall, small, x);
  AddSign(v, dst, x, a, small);
}

__aicore__ inline void Sinh(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Floats large = scratch.Get<float>(0);
  const Floats small = scratch.Get<float>(1);
  const Mask isSmall = scratch.GetMask(2);
  v.Abs(large, a);
  Hyperbolic(v, large, -1.0f, small, scratch.Get<float>(2));
  OddPolynomial(v, small, a, scratch.Get<float>(2), 2.7822132e-6f, 1.9842896e-4f, 8.3333105e-3f, 1.6666667e-1f);
  v.Compare(isSmall, large, CMPMODE::LT, 1.1752f); // sinh 1
  v.Select(large, isSmall, small, large);
  AddSign(v, dst, large, a, small);
}

__aicore__ inline void Cosh(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  v.Abs(dst, a);
  detail::Hyperbolic(v, dst, 1.0f, scratch.Get<float>(0), scratch.Get<float>(1));
}

__aicore__ inline void Erf(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  using namespace detail;
  const Steps v(count);
  const Floats x = scratch.Get<float>(0);
  const Floats small = scratch.Get<float>(1);
  const Floats large = scratch.Get<float>(2);
  const Mask isSmall = scratch.GetMask(0);
  v.Abs(x, a);
  v.Min(x, x, 4.0f);
  v.Mul(large, x, x);
  Polynomial(v, small, large, -5.9595896e-4f, 4.987353e-3f, -2.6762966e-2f, 1.1281731e-1f, -3.761249e-1f,
             1.2837915e-1f);
  v.Mul(small, small, x);
  v.Add(small, small, x);
  // Elsewhere, 1 - e^(x * P(x) - x).
  Polynomial(v, large, x, -1.1521861e-5f, 3.2564966e-4f, -3.6537584e-3f, 2.378535e-2f, -1.0626317e-1f, -6.351359e-1f,
             -1.2865217e-1f);
  v.Mul(large, large, x);
  v.Sub(large, large, x);
  v.Exp(large, large);
  SubtractFrom(large, 1.0f, large, count);
  v.Compare(isSmall, large, CMPMODE::LT, 0.809f); // erf 0.925
  v.Select(large, isSmall, small, large);
  AddSign(v, dst, large, a, small);
}

} // namespace cu2asc
