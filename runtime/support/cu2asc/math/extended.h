/// A software floating-point number with a 64-bit mantissa: the working type of `Double` and of the math library.
///
/// Every operation truncates, and sets the lowest bit if it dropped any. So a result can be rounded once more, to any
/// IEEE format and in any mode, and equal the exact result rounded directly.
#pragma once

#include "cu2asc/bits.h"

namespace cu2asc {

enum class Rounding { Nearest, TowardZero, Up, Down };

namespace soft {

/// The value is mantissa * 2^(exponent - 63). An infinity is just a huge number, and a NaN must not be an operand.
struct Extended {
  uint64_t mantissa; ///< Has its top bit set, or is 0.
  int32_t exponent;
  bool negative;
};

constexpr uint64_t kTopBit = uint64_t{1} << 63;
constexpr int32_t kZeroExponent = -(1 << 24), kInfiniteExponent = 1 << 20, kNanExponent = 1 << 28;

__aicore__ constexpr Extended powerOfTwo(int32_t exponent) { return {kTopBit, exponent, false}; }
__aicore__ constexpr Extended zero(bool negative = false) { return {0, kZeroExponent, negative}; }
__aicore__ constexpr Extended infinity(bool negative = false) { return {kTopBit, kInfiniteExponent, negative}; }
__aicore__ constexpr Extended notANumber() { return powerOfTwo(kNanExponent); }
__aicore__ constexpr Extended one() { return powerOfTwo(0); }

__aicore__ inline bool isZero(Extended x) { return x.mantissa == 0; }
__aicore__ inline bool isHuge(Extended x) { return x.exponent >= kInfiniteExponent / 2; }
__aicore__ inline bool isBelowZero(Extended x) { return x.negative && !isZero(x); }

__aicore__ inline Extended withSign(Extended x, bool negative) { return {x.mantissa, x.exponent, negative}; }
__aicore__ inline Extended magnitude(Extended x) { return withSign(x, false); }
__aicore__ inline Extended operator-(Extended x) { return withSign(x, !x.negative); }

/// x * 2^power.
__aicore__ inline Extended scaled(Extended x, int32_t power) { return {x.mantissa, x.exponent + power, x.negative}; }

/// bits * 2^power.
__aicore__ inline Extended normalized(uint64_t bits, int32_t power, bool negative = false) {
  if (bits == 0) return zero(negative);
  const int32_t shift = leadingZeros(bits);
  return {bits << shift, power + 63 - shift, negative};
}

/// value * 2^power.
__aicore__ inline Extended exactly(int64_t value, int32_t power = 0) {
  return normalized(static_cast<uint64_t>(abs(value)), power, value < 0);
}

/// Whether |a| < |b|.
__aicore__ inline bool isSmaller(Extended a, Extended b) {
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.mantissa < b.mantissa;
}

/// |x| * 2^fractionBits, truncated, modulo 2^64.
__aicore__ inline uint64_t fixedPoint(Extended x, int32_t fractionBits) {
  const int32_t shift = x.exponent - 63 + fractionBits;
  return shift >= 0 ? shiftLeft(x.mantissa, shift) : shiftRight(x.mantissa, -shift);
}

__aicore__ inline uint64_t stickyBit(uint64_t dropped) { return dropped != 0 ? 1 : 0; }

__aicore__ inline uint64_t shiftRightSticky(uint64_t bits, int32_t count) {
  return count < 64 ? bits >> count | stickyBit(bits << 1 << (63 - count)) : stickyBit(bits);
}

__aicore__ inline Extended operator+(Extended a, Extended b) {
  const bool swap = isSmaller(a, b);
  const Extended large = swap ? b : a, small = swap ? a : b;
  const uint64_t aligned = shiftRightSticky(small.mantissa, large.exponent - small.exponent);
  if (a.negative != b.negative) {
    const uint64_t difference = large.mantissa - aligned;
    return normalized(difference, large.exponent - 63, large.negative && difference != 0);
  }
  const uint64_t sum = large.mantissa + aligned;
  if (sum >= aligned) return {sum, large.exponent, large.negative};
  return {kTopBit | sum >> 1 | (sum & 1), large.exponent + 1, large.negative};
}

__aicore__ inline Extended operator-(Extended a, Extended b) { return a + -b; }

__aicore__ inline Extended operator*(Extended a, Extended b) {
  const bool negative = a.negative != b.negative;
  const uint64_t high = umul64hi(a.mantissa, b.mantissa), low = a.mantissa * b.mantissa;
  if (high >= kTopBit) return {high | stickyBit(low), a.exponent + b.exponent + 1, negative};
  if (high == 0) return zero(negative);
  return {high << 1 | stickyBit(low), a.exponent + b.exponent, negative};
}

/// What `a * b` drops.
__aicore__ inline Extended productError(Extended a, Extended b) {
  const Extended product = a * b;
  if (isZero(product)) return product;
  const int32_t power = a.exponent + b.exponent - 126;
  const uint64_t low = a.mantissa * b.mantissa;
  // The sticky bit may have made the product larger than the exact one.
  const bool carried = product.exponent != a.exponent + b.exponent;
  const uint64_t lastBit = carried ? umul64hi(a.mantissa, b.mantissa) & 1 : low >> 63;
  const uint64_t dropped = carried ? low : low << 1;
  const bool roundedUp = lastBit == 0 && dropped != 0;
  return normalized(roundedUp ? 0 - dropped : dropped, carried ? power : power - 1, product.negative != roundedUp);
}

/// One step of long division in base 2^32: divides rest * 2^32 and leaves the remainder. Needs rest < divisor.
__aicore__ inline uint64_t nextDigit(uint64_t &rest, uint64_t divisor) {
  const uint64_t top = divisor >> 32;
  uint64_t digit = rest / top;
  for (uint64_t spare = rest - digit * top; spare >> 32 == 0; spare += top, --digit) {
    if (digit >> 32 == 0 && digit * (divisor & 0xffffffffu) <= spare << 32) break;
  }
  rest = (rest << 32) - digit * divisor;
  return digit;
}

__aicore__ inline Extended operator/(Extended a, Extended b) {
  const bool negative = a.negative != b.negative;
  if (isZero(b)) return infinity(negative);
  if (isZero(a)) return zero(negative);
  const bool atLeastOne = a.mantissa >= b.mantissa;
  uint64_t rest = atLeastOne ? a.mantissa - b.mantissa : a.mantissa;
  uint64_t digits = nextDigit(rest, b.mantissa) << 32;
  digits |= nextDigit(rest, b.mantissa);
  if (atLeastOne) return {kTopBit | digits >> 1 | stickyBit(rest | (digits & 1)), a.exponent - b.exponent, negative};
  return {digits | stickyBit(rest), a.exponent - b.exponent - 1, negative};
}

/// The root of |x| to 60 bits and a sticky bit.
__aicore__ inline Extended squareRoot(Extended x) {
  if (isZero(x)) return x;
  const int32_t odd = x.exponent & 1;
  const uint64_t square = x.mantissa >> (1 - odd); // In [2^62, 2^64).
  // The hardware gives 23 bits, and one Newton step gives the 32 of floor(sqrt(square)).
  const float estimate = ::sqrt(static_cast<float>(static_cast<int32_t>(square >> 34)));
  uint64_t top = static_cast<uint64_t>(static_cast<int32_t>(estimate * 16384.0f)) << 3;
  top = (top + square / top) >> 1;
  if (top >> 32 != 0 || top * top > square) --top;
  // A second step gives 28 more, at most one too large. The remainder is small, so it can be found modulo 2^64.
  uint64_t root = (top << 28) + ((square - top * top) << 27) / top;
  const uint64_t target = x.mantissa << (55 + odd);
  if (static_cast<int64_t>(target - root * root) < 0) --root;
  return {root << 4 | stickyBit(target - root * root), (x.exponent - odd) / 2, false};
}

/// a * b + c with one rounding.
__aicore__ inline Extended multiplyAdd(Extended a, Extended b, Extended c) {
  const Extended product = a * b;
  if (isZero(product) || isZero(c)) return product + c;
  struct Term {
    uint64_t high, low;
    int32_t power;
    bool negative;
  };
  // The operands have 53 bits at most, so two bits of headroom cost nothing.
  const uint64_t left = a.mantissa >> 2;
  const Term first{umul64hi(left, b.mantissa), left * b.mantissa, a.exponent + b.exponent - 60, product.negative};
  const Term second{c.mantissa >> 2, 0, c.exponent - 61, c.negative};
  const Term fixed = first.power < second.power ? second : first;
  Term moved = first.power < second.power ? first : second;
  const int32_t shift = fixed.power - moved.power;
  moved.low = shift < 64 ? shiftRightSticky(moved.low, shift) | moved.high << 1 << (63 - shift)
                         : shiftRightSticky(moved.high, shift - 64) | stickyBit(moved.low);
  moved.high = shiftRight(moved.high, shift);

  const bool add = fixed.negative == moved.negative;
  uint64_t low = add ? fixed.low + moved.low : fixed.low - moved.low;
  uint64_t high = add ? fixed.high + moved.high + (low < fixed.low) : fixed.high - moved.high - (low > fixed.low);
  const bool flipped = high >= kTopBit;
  if (flipped) {
    high = ~high + (low == 0);
    low = 0 - low;
  }
  const bool negative = fixed.negative != flipped;
  if (high == 0) return normalized(low, fixed.power - 64, negative && low != 0);
  const int32_t zeros = leadingZeros(high);
  return {high << zeros | shiftRightSticky(low, 64 - zeros), fixed.power + 63 - zeros, negative};
}

/// An IEEE 754 binary format.
template <class Word, int32_t kFraction> struct Format {
  using Bits = Word;
  static constexpr int32_t kFractionBits = kFraction;
  static constexpr int32_t kBias = (1 << (8 * sizeof(Bits) - kFraction - 2)) - 1;
  static constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits kSmallestNormal = Bits{1} << kFraction;
  static constexpr Bits kInfinity = kSign - kSmallestNormal;
  static constexpr Bits kNan = kSign - 1;

  __aicore__ static Extended unpack(Bits bits) {
    const bool negative = bits >= kSign;
    const auto biased = static_cast<int32_t>((bits & kInfinity) >> kFraction);
    if (biased == 0) return normalized(bits & (kSmallestNormal - 1), 1 - kBias - kFraction, negative);
    if (biased > 2 * kBias) return infinity(negative);
    return {kTopBit | uint64_t{bits} << (63 - kFraction), biased - kBias, negative};
  }

  template <Rounding kMode = Rounding::Nearest> __aicore__ static Bits pack(Extended x) {
    constexpr int32_t kDropped = 63 - kFraction;
    constexpr uint64_t kUnit = uint64_t{1} << kDropped;
    const Bits sign = x.negative ? kSign : 0;
    const bool away = kMode == (x.negative ? Rounding::Down : Rounding::Up);
    if (x.exponent > kBias) {
      if (x.exponent == kNanExponent) return kNan;
      return sign | (kMode == Rounding::Nearest || away || isHuge(x) ? kInfinity : kInfinity - 1);
    }
    // The mantissa's top bit adds one to the exponent field, and so may a carry from rounding.
    const int32_t field = x.exponent + kBias - 1;
    const uint64_t mantissa = field >= 0 ? x.mantissa : shiftRightSticky(x.mantissa, -field);
    const uint64_t kept = (static_cast<uint64_t>(max(field, 0)) << kFraction) + (mantissa >> kDropped);
    const uint64_t push = kMode == Rounding::Nearest ? kUnit / 2 - 1 + (kept & 1) : away ? kUnit - 1 : 0;
    return static_cast<Bits>(sign | (kept + (((mantissa & (kUnit - 1)) + push) >> kDropped)));
  }
};

using Binary16 = Format<uint16_t, 10>;
using Brain16 = Format<uint16_t, 7>;
using Binary32 = Format<uint32_t, 23>;
using Binary64 = Format<uint64_t, 52>;

} // namespace soft
} // namespace cu2asc
