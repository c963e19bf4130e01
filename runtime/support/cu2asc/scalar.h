/// CUDA's scalar conversions and tests, built from the few casts that the scalar unit has.
#pragma once

#include "cu2asc/bfloat16.h"
#include "cu2asc/bits.h"
#include "cu2asc/double.h"

namespace cu2asc {

template <class To, class From> __aicore__ inline To convert(From value);

namespace soft {

template <class Integer> __aicore__ inline Extended widenInteger(Integer value) {
  if constexpr (std::is_signed_v<Integer>)
    return exactly(value);
  else
    return normalized(value, 0);
}

template <class To> __aicore__ inline To narrowTo(Extended x) {
  if constexpr (std::is_same_v<To, half>)
    return bitCast<half>(Binary16::pack(x));
  else if constexpr (std::is_same_v<To, BFloat16>)
    return BFloat16::fromBits(Brain16::pack(x));
  else
    return narrow<To>(x);
}

template <class To, class Integer> __aicore__ inline To fromInteger(Integer value) {
  constexpr bool kFitsInt32 = sizeof(Integer) < 4 || (sizeof(Integer) == 4 && std::is_signed_v<Integer>);
  // An integer that float would round is far beyond the range of half, so no result is rounded twice.
  constexpr bool kThroughFloat = std::is_same_v<To, float> || std::is_same_v<To, half>;
  if constexpr (kThroughFloat && kFitsInt32)
    return convert<To>(static_cast<float>(static_cast<int32_t>(value)));
  else
    return narrowTo<To>(widenInteger(value));
}

/// To a 32- or 64-bit integer, as PTX's `cvt.rzi` does.
template <class Integer, class Real> __aicore__ inline Integer saturate(Real value) {
  using Unsigned = std::make_unsigned_t<Integer>;
  constexpr int32_t kWidth = 8 * sizeof(Integer), kDigits = std::is_signed_v<Integer> ? kWidth - 1 : kWidth;
  constexpr Unsigned kHighest = ~Unsigned{0} >> (kWidth - kDigits);
  if constexpr (sizeof(Real) == 4) {
    constexpr float kLimit = 2147483648.0f;
    if (value > (std::is_signed_v<Integer> ? -kLimit : -1.0f) && value < kLimit)
      return static_cast<Integer>(static_cast<int32_t>(value));
  }
  if (isNan(value)) return sizeof(Real) == 4 && kWidth == 32 ? 0 : static_cast<Integer>(Unsigned{1} << (kWidth - 1));
  const Extended x = widen(value);
  if (x.negative && !std::is_signed_v<Integer>) return 0;
  if (x.exponent >= kDigits) return static_cast<Integer>(x.negative ? ~kHighest : kHighest);
  return static_cast<Integer>(x.negative ? 0 - fixedPoint(x, 0) : fixedPoint(x, 0));
}

template <class To, class Real> __aicore__ inline To fromReal(Real value) {
  if constexpr (std::is_same_v<To, bool>)
    return magnitudeBits(value) != 0;
  else if constexpr (std::is_integral_v<To> && sizeof(To) >= 4)
    return saturate<To>(value);
  else if constexpr (std::is_integral_v<To>)
    return static_cast<To>(saturate<std::conditional_t<std::is_signed_v<To>, int32_t, uint32_t>>(value));
  else if constexpr (sizeof(Real) == 4 && std::is_same_v<To, half>)
    return static_cast<half>(value);
  else if constexpr (sizeof(Real) == 4 && std::is_same_v<To, BFloat16>)
    return BFloat16::fromFloat(value);
  else
    return narrowTo<To>(isNan(value) ? notANumber() : widen(value));
}

} // namespace soft

/// A CUDA cast between any two of bool, the integers, half, BFloat16, float and Double. It rounds to nearest towards
/// a floating type. From a floating type to an integer it truncates and saturates, at 32 bits or more.
template <class To, class From> __aicore__ inline To convert(From value) {
  if constexpr (std::is_same_v<To, From>)
    return value;
  else if constexpr (std::is_same_v<From, half>)
    return convert<To>(static_cast<float>(value));
  else if constexpr (std::is_same_v<From, BFloat16>)
    return convert<To>(value.toFloat());
  else if constexpr (!std::is_integral_v<From>)
    return soft::fromReal<To>(value);
  else if constexpr (std::is_integral_v<To>)
    return static_cast<To>(value);
  else
    return soft::fromInteger<To>(value);
}

/// To float or Double from Double or an integer, in a given mode.
template <class Real, Rounding kMode, class From> __aicore__ inline Real convertRounded(From value) {
  using namespace soft;
  if constexpr (std::is_integral_v<From>)
    return narrow<Real, kMode>(widenInteger(value));
  else
    return narrow<Real, kMode>(isNan(value) ? notANumber() : widen(value));
}

/// a * b + c in half or BFloat16, with one rounding.
template <class Narrow> __aicore__ inline Narrow fmaNarrow(Narrow a, Narrow b, Narrow c) {
  using namespace soft;
  const float x = convert<float>(a), y = convert<float>(b), z = convert<float>(c);
  if (!isFinite(x) || !isFinite(y) || !isFinite(z)) return convert<Narrow>(standIn(x) * standIn(y) + standIn(z));
  return narrowTo<Narrow>(widen(x) * widen(y) + widen(z));
}

// These take float or Double.
template <class Real> __aicore__ inline bool isnan(Real x) { return soft::isNan(x); }
template <class Real> __aicore__ inline bool isfinite(Real x) { return soft::isFinite(x); }
template <class Real> __aicore__ inline bool isinf(Real x) { return !soft::isFinite(x) && !soft::isNan(x); }
template <class Real> __aicore__ inline bool signbit(Real x) { return soft::isNegative(x); }

} // namespace cu2asc
