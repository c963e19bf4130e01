/// The circular functions and their inverses.
#pragma once

#include "cu2asc/math/series.h"

namespace cu2asc::soft {

/// quarters * pi / 2 + rest, with |rest| <= pi / 4.
struct Angle {
  uint32_t quarters;
  Extended rest;
};

__aicore__ inline uint64_t twoOverPiFrom(int32_t bit) {
  // The bits of 2 / pi, from 64 before the point.
  constexpr uint64_t kTwoOverPi[] = {0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
                                     0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
                                     0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
                                     0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
                                     0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  return kTwoOverPi[bit >> 6] << (bit & 63) | kTwoOverPi[(bit >> 6) + 1] >> 1 >> (63 - (bit & 63));
}

/// The angle of high:low quarter turns, a fixed-point number with two bits before the point.
__aicore__ inline Angle fromQuarterTurns(uint64_t high, uint64_t low) {
  const auto quarters = static_cast<uint32_t>((high + (kTopBit >> 2)) >> 62);
  const uint64_t rest = high << 2 | low >> 62;
  const bool negative = rest >= kTopBit;
  const uint64_t flip = negative ? UINT64_MAX : 0;
  const Extended size = normalized(rest ^ flip, -64) + normalized(low << 2 ^ flip, -128);
  return {quarters, withSign(size, negative) * scaled(pi(), -1)};
}

/// Reduces |x|, which has 53 bits at most, by Payne and Hanek's method: bits of 2 / pi that give whole turns are
/// skipped.
template <int32_t kBits> __aicore__ inline Angle reduceRadians(Extended x) {
  if (isSmaller(x, scaled(pi(), -2))) return {0, magnitude(x)};
  const uint64_t whole = x.mantissa >> 11;
  const int32_t first = x.exponent + 10;
  const uint64_t middle = twoOverPiFrom(first + 64);
  const uint64_t carry = umul64hi(whole, twoOverPiFrom(first + 128) & (kBits > kFloatBits ? UINT64_MAX : 0));
  const uint64_t low = whole * middle + carry;
  return fromQuarterTurns(whole * twoOverPiFrom(first) + umul64hi(whole, middle) + (low < carry), low);
}

/// Reduces |x| * pi, exactly.
__aicore__ inline Angle reduceHalfTurns(Extended x) {
  const uint64_t quarters = (fixedPoint(x, 2) + 1) >> 1;
  const Extended rest = x.exponent >= 61 ? zero() : magnitude(x) - normalized(quarters, -1);
  return {static_cast<uint32_t>(quarters), rest * pi()};
}

template <int32_t kBits> __aicore__ inline Extended sine(Angle angle) {
  const uint64_t square = fixedPoint(angle.rest * angle.rest, 64);
  const Extended value = (angle.quarters & 1) != 0 ? sumSeries<CoshSeries, kBits>(square, true)
                                                   : angle.rest * sumSeries<SinhSeries, kBits>(square, true);
  return (angle.quarters & 2) != 0 && !isZero(value) ? -value : value;
}
template <int32_t kBits> __aicore__ inline Extended cosine(Angle angle) {
  return sine<kBits>({angle.quarters + 1, angle.rest});
}

/// The value of an odd function at x, from its value at |x|.
__aicore__ inline Extended oddIn(Extended x, Extended value) { return x.negative ? -value : value; }

template <int32_t kBits> __aicore__ inline Extended sin(Extended x) {
  return isHuge(x) ? notANumber() : oddIn(x, sine<kBits>(reduceRadians<kBits>(x)));
}
template <int32_t kBits> __aicore__ inline Extended cos(Extended x) {
  return isHuge(x) ? notANumber() : cosine<kBits>(reduceRadians<kBits>(x));
}
template <int32_t kBits> __aicore__ inline Extended tan(Extended x) {
  if (isHuge(x)) return notANumber();
  const Angle angle = reduceRadians<kBits>(x);
  return oddIn(x, sine<kBits>(angle) / cosine<kBits>(angle));
}
template <int32_t kBits> __aicore__ inline Extended sinpi(Extended x) {
  return isHuge(x) ? notANumber() : oddIn(x, sine<kBits>(reduceHalfTurns(x)));
}
template <int32_t kBits> __aicore__ inline Extended cospi(Extended x) {
  return isHuge(x) ? notANumber() : cosine<kBits>(reduceHalfTurns(x));
}

/// atan(quarters / 4).
__aicore__ inline Extended atanOfQuarters(uint64_t quarters) {
  switch (quarters) {
  case 0: return zero();
  case 1: return {0xfadbafc96406eb15, -3, false};
  case 2: return {0xed63382b0dda7b45, -2, false};
  case 3: return {0xa4bc7d1934f70924, -1, false};
  default: return scaled(pi(), -2);
  }
}

template <int32_t kBits> __aicore__ inline Extended atan2(Extended y, Extended x) {
  if (isZero(y)) return withSign(x.negative ? pi() : zero(), y.negative);
  const bool steep = isSmaller(x, y);
  const Extended rise = magnitude(steep ? x : y), run = magnitude(steep ? y : x);
  // Turn by the nearest angle whose tangent is a whole number of quarters.
  const uint64_t quarters = (fixedPoint(rise, 19 - run.exponent) / fixedPoint(run, 16 - run.exponent) + 1) >> 1;
  const Extended slope = normalized(quarters, -2);
  const Extended rest = (rise - slope * run) / (run + slope * rise);
  Extended angle = atanOfQuarters(quarters) + rest * sumSeries<AtanhSeries, kBits>(fixedPoint(rest * rest, 64), true);
  if (steep) angle = scaled(pi(), -1) - angle;
  return withSign(x.negative ? pi() - angle : angle, y.negative);
}

template <int32_t kBits> __aicore__ inline Extended atan(Extended x) { return atan2<kBits>(x, one()); }
template <int32_t kBits> __aicore__ inline Extended asin(Extended x) {
  return isSmaller(one(), x) ? notANumber() : atan2<kBits>(x, magnitude(squareRoot((one() - x) * (one() + x))));
}
template <int32_t kBits> __aicore__ inline Extended acos(Extended x) {
  return isSmaller(one(), x) ? notANumber() : atan2<kBits>(magnitude(squareRoot((one() - x) * (one() + x))), x);
}

} // namespace cu2asc::soft
