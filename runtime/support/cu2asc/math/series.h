/// Constants and power series for the math library.
///
/// The library's functions take `kBits`, the precision to work to. It is about eleven bits more than the result has,
/// so nearly every result is the correctly rounded one, and equal to the reference's.
///
/// Tables are local to their functions, since a SIMT function cannot index a global one.
#pragma once

#include "cu2asc/math/extended.h"

namespace cu2asc::soft {

constexpr int32_t kFloatBits = 35, kDoubleBits = 63;

__aicore__ constexpr Extended pi() { return {0xc90fdaa22168c235, 1, false}; }
__aicore__ constexpr Extended ln2() { return {0xb17217f7d1cf79ac, -1, false}; }
__aicore__ constexpr Extended ln10() { return {0x935d8dddaaa8ac17, 1, false}; }
__aicore__ constexpr Extended log2OfE() { return {0xb8aa3b295c17f0bc, 0, false}; }
__aicore__ constexpr Extended log10OfE() { return {0xde5bd8a937287195, -2, false}; }
__aicore__ constexpr Extended rootOfHalf() { return {0xb504f333f9de6484, -1, false}; }
__aicore__ constexpr Extended rootOfTwoPi() { return {0xa06c98ffb1382cb3, 1, false}; }
__aicore__ constexpr Extended twoOverRootOfPi() { return {0x906eba8214db688d, 0, false}; }

__aicore__ constexpr uint64_t overFactorial(int32_t n) { return n < 2 ? kTopBit : overFactorial(n - 1) / n; }

// A series gives its coefficients in units of 2^-63, and the largest |x| that it is used for in units of 2^-64.
struct ExpSeries {
  static constexpr uint64_t kLimit = UINT64_MAX / 100 * 36;
  __aicore__ static constexpr uint64_t at(int32_t k) { return overFactorial(k); }
};
struct Expm1Series { // (e^x - 1) / x
  static constexpr uint64_t kLimit = UINT64_MAX / 4;
  __aicore__ static constexpr uint64_t at(int32_t k) { return overFactorial(k + 1); }
};
struct SinhSeries { // sinh(r) / r at x = r^2, and sin(r) / r at x = -r^2
  static constexpr uint64_t kLimit = UINT64_MAX / 100 * 62;
  __aicore__ static constexpr uint64_t at(int32_t k) { return overFactorial(2 * k + 1); }
};
struct CoshSeries {
  static constexpr uint64_t kLimit = SinhSeries::kLimit;
  __aicore__ static constexpr uint64_t at(int32_t k) { return overFactorial(2 * k); }
};
struct AtanhSeries { // atanh(r) / r at x = r^2, and atan(r) / r at x = -r^2
  static constexpr uint64_t kLimit = UINT64_MAX / 32;
  __aicore__ static constexpr uint64_t at(int32_t k) { return kTopBit / (2 * k + 1); }
};
struct AtanhTailSeries { // (atanh(r) - r) / r^3 at x = r^2
  static constexpr uint64_t kLimit = AtanhSeries::kLimit;
  __aicore__ static constexpr uint64_t at(int32_t k) { return AtanhSeries::at(k + 1); }
};
struct ErfSeries { // erf(r) / r * sqrt(pi) / 2 at x = -r^2
  static constexpr uint64_t kLimit = UINT64_MAX / 4;
  __aicore__ static constexpr uint64_t at(int32_t k) { return overFactorial(k) / (2 * k + 1); }
};

/// Horner's rule from term `k` on, in fixed point. `kWeight` bounds x^k: it decides where the series ends, and which
/// steps need more than one multiply.
template <class Series, int32_t kBits, bool kNegative, int32_t k = 0, uint64_t kWeight = UINT64_MAX>
__aicore__ inline uint64_t horner(uint64_t x) {
  constexpr uint64_t kCoefficient = Series::at(k), kNextWeight = umul64hi(kWeight, Series::kLimit);
  if constexpr (umul64hi(Series::at(k + 1), kNextWeight) >> (63 - kBits) == 0) {
    return kCoefficient;
  } else {
    const uint64_t rest = horner<Series, kBits, kNegative, k + 1, kNextWeight>(x);
    const uint64_t term = kWeight >> (95 - kBits) == 0 ? (rest >> 32) * (x >> 32) : umul64hi(rest, x);
    return kNegative ? kCoefficient - term : kCoefficient + term;
  }
}

/// The series at x * 2^-64, negated if asked.
template <class Series, int32_t kBits> __aicore__ inline Extended sumSeries(uint64_t x, bool negative) {
  return normalized(negative ? horner<Series, kBits, true>(x) : horner<Series, kBits, false>(x), -63);
}
template <class Series, int32_t kBits> __aicore__ inline Extended sumSeries(Extended x) {
  return sumSeries<Series, kBits>(fixedPoint(x, 64), x.negative);
}

/// A polynomial at |x| < 1. The coefficients start with the constant one and are in units of 2^-62.
template <int32_t kCount> __aicore__ inline Extended polynomial(Extended x, const int64_t (&coefficients)[kCount]) {
  const auto size = static_cast<int64_t>(fixedPoint(x, 63));
  int64_t sum = 0;
  for (int32_t k = kCount - 1; k >= 0; --k) sum = coefficients[k] + 2 * mul64hi(sum, x.negative ? -size : size);
  return exactly(sum, -62);
}

} // namespace cu2asc::soft
