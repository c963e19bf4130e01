/// The math functions whose results are exact: rounding, signs, extremes, remainders and exponents.
#pragma once

#include "cu2asc/scalar.h"

namespace cu2asc::soft {

/// 2^power, which must be a normal number.
template <class Real> __aicore__ inline Real twoToThe(int32_t power) {
  return bitCast<Real>(static_cast<BitsOf<Real>>(power + FormatOf<Real>::kBias) << FormatOf<Real>::kFractionBits);
}

template <class Real> __aicore__ inline Real fabs(Real x) { return bitCast<Real>(magnitudeBits(x)); }
template <class Real> __aicore__ inline Real copysign(Real x, Real sign) {
  return bitCast<Real>(magnitudeBits(x) | (bitsOf(sign) & FormatOf<Real>::kSign));
}

// A NaN operand is ignored, and -0 is below +0.
template <class Real> __aicore__ inline Real fmax(Real a, Real b) {
  return a < b || isNan(a) ? b : a == b && isNegative(a) ? b : a;
}
template <class Real> __aicore__ inline Real fmin(Real a, Real b) {
  return b < a || isNan(a) ? b : a == b && isNegative(b) ? b : a;
}

/// To an integral value. Under Nearest, ties go to even unless `kTiesAway`.
template <Rounding kMode, bool kTiesAway = false, class Real> __aicore__ inline Real integral(Real x) {
  using Form = FormatOf<Real>;
  using Bits = BitsOf<Real>;
  const Bits size = magnitudeBits(x);
  const int32_t exponent = static_cast<int32_t>(size >> Form::kFractionBits) - Form::kBias;
  if (exponent >= Form::kFractionBits) return x;
  const bool away = kMode == (isNegative(x) ? Rounding::Down : Rounding::Up);
  if (exponent < 0) {
    const Bits tie = bitsOf(twoToThe<Real>(-1));
    const bool toOne = kMode == Rounding::Nearest ? size > tie || (kTiesAway && size == tie) : away && size != 0;
    return copysign(toOne ? twoToThe<Real>(0) : Real{}, x);
  }
  const Bits unit = Form::kSmallestNormal >> exponent;
  const Bits nearest = unit / 2 - (kTiesAway || (size & unit) != 0 ? 0 : 1);
  const Bits push = kMode == Rounding::Nearest ? nearest : away ? unit - 1 : 0;
  return bitCast<Real>((bitsOf(x) + push) & ~(unit - 1));
}

template <class Real> __aicore__ inline Real floor(Real x) { return integral<Rounding::Down>(x); }
template <class Real> __aicore__ inline Real ceil(Real x) { return integral<Rounding::Up>(x); }
template <class Real> __aicore__ inline Real trunc(Real x) { return integral<Rounding::TowardZero>(x); }
template <class Real> __aicore__ inline Real rint(Real x) { return integral<Rounding::Nearest>(x); }
template <class Real> __aicore__ inline Real round(Real x) { return integral<Rounding::Nearest, true>(x); }

template <class Real> __aicore__ inline Real nextafter(Real from, Real toward) {
  if (isNan(from) || isNan(toward)) return narrow<Real>(notANumber());
  if (from == toward) return toward;
  if (magnitudeBits(from) == 0) return copysign(bitCast<Real>(BitsOf<Real>{1}), toward);
  return bitCast<Real>((from < toward) != isNegative(from) ? bitsOf(from) + 1 : bitsOf(from) - 1);
}

template <class Real> __aicore__ inline Real ldexp(Real x, int32_t power) {
  return isOrdinary(x) ? narrow<Real>(scaled(widen(x), max(-4096, min(power, 4096)))) : x;
}

template <class Real> __aicore__ inline int32_t ilogb(Real x) {
  return isOrdinary(x) ? widen(x).exponent : isinf(x) ? INT32_MAX : INT32_MIN;
}

template <class Real> __aicore__ inline Real logb(Real x) {
  if (isOrdinary(x)) return convert<Real>(ilogb(x));
  return isFinite(x) ? narrow<Real>(infinity(true)) : fabs(x);
}

struct Division {
  uint32_t quotient; ///< Its low bits.
  Extended rest;
};

/// |x| / |y| with the quotient truncated. Both have 53 bits at most, and y is not 0.
__aicore__ inline Division divideWhole(Extended x, Extended y) {
  if (isSmaller(x, y)) return {0, magnitude(x)};
  const uint64_t divisor = y.mantissa >> 11;
  uint64_t rest = x.mantissa >> 11, quotient = 0;
  int32_t remaining = x.exponent - y.exponent;
  do {
    const int32_t step = min(remaining, 11);
    const uint64_t digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    quotient = (quotient << step) + digit;
    remaining -= step;
  } while (remaining > 0);
  return {static_cast<uint32_t>(quotient), normalized(rest, y.exponent - 52)};
}

/// |x| / |y| with the quotient rounded to nearest, ties to even.
__aicore__ inline Division divideNearest(Extended x, Extended y) {
  const Division whole = divideWhole(x, y);
  const Extended twice = scaled(whole.rest, 1);
  const bool up = (whole.quotient & 1) != 0 ? !isSmaller(twice, y) : isSmaller(y, twice);
  return up ? Division{whole.quotient + 1, whole.rest - magnitude(y)} : whole;
}

template <class Real> __aicore__ inline bool canDivide(Real x, Real y) {
  return isFinite(x) && !isNan(y) && magnitudeBits(y) != 0;
}

template <class Real> __aicore__ inline Real fmod(Real x, Real y) {
  return narrow<Real>(canDivide(x, y) ? withSign(divideWhole(widen(x), widen(y)).rest, isNegative(x)) : notANumber());
}

template <class Real> __aicore__ inline Real remainder(Real x, Real y) {
  if (!canDivide(x, y)) return narrow<Real>(notANumber());
  const Extended rest = divideNearest(widen(x), widen(y)).rest;
  return narrow<Real>(isNegative(x) ? -rest : rest);
}

/// What `remquo` stores: the low three bits of the quotient, with its sign.
template <class Real> __aicore__ inline int32_t quotientBits(Real x, Real y) {
  if (!canDivide(x, y)) return 0;
  const auto bits = static_cast<int32_t>(divideNearest(widen(x), widen(y)).quotient & 7);
  return isNegative(x) != isNegative(y) ? -bits : bits;
}

} // namespace cu2asc::soft
