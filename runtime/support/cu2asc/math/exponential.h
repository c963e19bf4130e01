/// Exponentials, logarithms, powers, roots and the hyperbolic functions.
#pragma once

#include "cu2asc/math/series.h"

namespace cu2asc::soft {

/// x * 2^64 modulo 2^64. A sum of these is exact in its fraction, however large the terms are.
__aicore__ inline uint64_t fraction(Extended x) { return x.negative ? 0 - fixedPoint(x, 64) : fixedPoint(x, 64); }

template <int32_t kBits> __aicore__ inline uint64_t fractionOfProduct(Extended a, Extended b) {
  return fraction(a * b) + (kBits > kFloatBits ? fraction(productError(a, b)) : 0);
}

/// e^x, given x roughly and its `fraction` precisely.
template <int32_t kBits> __aicore__ inline Extended exponential(Extended rough, uint64_t precise) {
  if (rough.exponent >= 12) return rough.negative ? zero() : infinity();
  const auto size = static_cast<int64_t>((fixedPoint(rough, 16) * (log2OfE().mantissa >> 39) + (1ull << 39)) >> 40);
  const int64_t power = rough.negative ? -size : size;
  constexpr uint64_t kLn2High = 0xb17217f7d1cf79ab;
  constexpr int64_t kLn2Low = 0xc9e3b398; // The next 32 bits.
  const auto rest = static_cast<int64_t>(precise - power * kLn2High - (power * kLn2Low >> 32));
  return scaled(sumSeries<ExpSeries, kBits>(abs(rest), rest < 0), static_cast<int32_t>(power));
}

template <int32_t kBits> __aicore__ inline Extended exp(Extended x) { return exponential<kBits>(x, fraction(x)); }

/// e^(a * b), as if the product were exact.
template <int32_t kBits> __aicore__ inline Extended expOfProduct(Extended a, Extended b) {
  return exponential<kBits>(a * b, fractionOfProduct<kBits>(a, b));
}

template <int32_t kBits> __aicore__ inline Extended exp2(Extended x) {
  if (x.exponent >= 12) return exp<kBits>(x);
  const auto size = static_cast<int32_t>((fixedPoint(x, 1) + 1) >> 1);
  const int32_t power = x.negative ? -size : size;
  return scaled(sumSeries<ExpSeries, kBits>((x - exactly(power)) * ln2()), power);
}

template <int32_t kBits> __aicore__ inline Extended exp10(Extended x) {
  constexpr Extended kLn10Error{0xad494ea3e967aeb9, -66, true};
  return exponential<kBits>(x * ln10(), fractionOfProduct<kBits>(x, ln10()) + fraction(x * kLn10Error));
}

template <int32_t kBits> __aicore__ inline Extended expm1(Extended x) {
  return x.exponent < -2 ? x * sumSeries<Expm1Series, kBits>(x) : exp<kBits>(x) - one();
}

/// A positive x as 2^power * (1 + s) / (1 - s), so that ln x = power * ln 2 + 2 atanh(s), with |s| < 0.172.
struct LogParts {
  int32_t power;
  Extended numerator, denominator; ///< Of s.
};

__aicore__ inline LogParts splitForLog(Extended x) {
  constexpr uint64_t kOne = kTopBit >> 1;
  const bool halve = x.mantissa > rootOfHalf().mantissa;
  const uint64_t reduced = x.mantissa >> (halve ? 2 : 1);
  return {x.exponent + (halve ? 1 : 0), exactly(static_cast<int64_t>(reduced - kOne), -62),
          normalized(reduced + kOne, -62)};
}

template <int32_t kBits> __aicore__ inline Extended twiceAtanh(Extended s) {
  return scaled(s * normalized(horner<AtanhSeries, kBits, false>(fixedPoint(s * s, 64)), -63), 1);
}

template <int32_t kBits> __aicore__ inline Extended log(Extended x) {
  if (isZero(x)) return infinity(true);
  if (x.negative) return notANumber();
  if (isHuge(x)) return infinity();
  const LogParts parts = splitForLog(x);
  return exactly(parts.power) * ln2() + twiceAtanh<kBits>(parts.numerator / parts.denominator);
}

template <int32_t kBits> __aicore__ inline Extended log2(Extended x) {
  return isBelowZero(x) ? notANumber() : log<kBits>(x) * log2OfE();
}
template <int32_t kBits> __aicore__ inline Extended log10(Extended x) {
  return isBelowZero(x) ? notANumber() : log<kBits>(x) * log10OfE();
}
template <int32_t kBits> __aicore__ inline Extended log1p(Extended x) {
  return x.exponent < -2 ? twiceAtanh<kBits>(x / (powerOfTwo(1) + x)) : log<kBits>(one() + x);
}

/// x^y for a finite x > 0. The exponent y * ln x needs about ten bits more than the result.
template <int32_t kBits> __aicore__ inline Extended positivePower(Extended x, Extended y) {
  if constexpr (kBits <= kFloatBits) {
    return exp<kBits>(y * log<kBits + 8>(x));
  } else {
    constexpr Extended kLn2High{0xb17217f7d1cf0000, -1, false}, kLn2Low{0xf35793c7673007e6, -50, false};
    const LogParts parts = splitForLog(x);
    const Extended s = parts.numerator / parts.denominator, square = s * s;
    const Extended remainder = parts.numerator - s * parts.denominator - productError(s, parts.denominator);
    const Extended tail = s * square * sumSeries<AtanhTailSeries, kBits>(square) + remainder / parts.denominator;
    // ln x in three terms, of which the first two are exact.
    const Extended first = exactly(parts.power) * kLn2High, second = scaled(s, 1);
    const Extended third = exactly(parts.power) * kLn2Low + scaled(tail, 1);
    return exponential<kBits>(y * (first + second + third), fractionOfProduct<kBits>(y, first) +
                                                                fractionOfProduct<kBits>(y, second) +
                                                                fraction(y * third));
  }
}

__aicore__ inline bool isWhole(Extended x) { return isZero(x) || (x.exponent >= 0 && fixedPoint(x, 64) == 0); }
__aicore__ inline bool isOdd(Extended x) { return isWhole(x) && (fixedPoint(x, 0) & 1) != 0; }

template <int32_t kBits> __aicore__ inline Extended pow(Extended x, Extended y) {
  const bool negative = x.negative && isOdd(y);
  if (isZero(y)) return one();
  if (isZero(x) || isHuge(x)) return isZero(x) == y.negative ? infinity(negative) : zero(negative);
  if (x.negative && !isWhole(y)) return notANumber();
  if (y.exponent >= 4 || !isWhole(y)) return withSign(positivePower<kBits>(magnitude(x), y), negative);
  // Small whole powers are common, and this is exact whenever the result fits.
  Extended power = one();
  for (uint64_t rest = fixedPoint(y, 0); rest != 0; rest >>= 1, x = x * x) {
    if ((rest & 1) != 0) power = power * x;
  }
  return y.negative ? one() / power : power;
}

__aicore__ inline Extended rsqrt(Extended x) { return isBelowZero(x) ? notANumber() : one() / squareRoot(x); }
template <int32_t kBits> __aicore__ inline Extended cbrt(Extended x) {
  if (isZero(x) || isHuge(x)) return x;
  const int32_t third = x.exponent / 3;
  const Extended root = exp<kBits>(log<kBits>(scaled(magnitude(x), -3 * third)) / exactly(3));
  return withSign(scaled(root, third), x.negative);
}
template <int32_t kBits> __aicore__ inline Extended rcbrt(Extended x) { return one() / cbrt<kBits>(x); }

template <int32_t kBits> __aicore__ inline Extended sinh(Extended x) {
  if (x.exponent < -1) return x * sumSeries<SinhSeries, kBits>(x * x);
  return scaled(exp<kBits>(x) - exp<kBits>(-x), -1);
}
template <int32_t kBits> __aicore__ inline Extended cosh(Extended x) {
  return scaled(exp<kBits>(x) + exp<kBits>(-x), -1);
}
template <int32_t kBits> __aicore__ inline Extended tanh(Extended x) {
  const Extended grown = expm1<kBits>(scaled(magnitude(x), 1));
  return withSign(grown / (grown + powerOfTwo(1)), x.negative);
}

template <int32_t kBits> __aicore__ inline Extended asinh(Extended x) {
  const Extended square = x * x;
  return withSign(log1p<kBits>(magnitude(x) + square / (one() + squareRoot(one() + square))), x.negative);
}
template <int32_t kBits> __aicore__ inline Extended acosh(Extended x) {
  const Extended excess = x - one();
  return excess.negative ? notANumber() : log1p<kBits>(excess + squareRoot(excess * (x + one())));
}
template <int32_t kBits> __aicore__ inline Extended atanh(Extended x) {
  if (isSmaller(one(), x)) return notANumber();
  return withSign(scaled(log1p<kBits>(scaled(magnitude(x), 1) / (one() - magnitude(x))), -1), x.negative);
}

} // namespace cu2asc::soft
