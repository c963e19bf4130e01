/// `double` for a core that has none. Results equal IEEE 754's bit for bit, apart from the payloads of NaNs.
#pragma once

#include "cu2asc/math/extended.h"

namespace cu2asc {

/// Has the layout of `double`. Use `convert` of scalar.h to go to and from other types.
class Double {
public:
  Double() = default;
  __aicore__ static constexpr Double fromBits(uint64_t bits) { return Double(bits); }
  __aicore__ constexpr uint64_t bits() const { return bits_; }

private:
  __aicore__ explicit constexpr Double(uint64_t bits) : bits_(bits) {}

  uint64_t bits_;
};

namespace soft {

// `Real` is float or Double in all that follows.
template <class Real> using FormatOf = std::conditional_t<sizeof(Real) == 8, Binary64, Binary32>;
template <class Real> using BitsOf = typename FormatOf<Real>::Bits;

template <class Real> __aicore__ inline BitsOf<Real> bitsOf(Real x) { return bitCast<BitsOf<Real>>(x); }
template <class Real> __aicore__ inline BitsOf<Real> magnitudeBits(Real x) {
  return bitsOf(x) & ~FormatOf<Real>::kSign;
}
template <class Real> __aicore__ inline bool isNegative(Real x) { return bitsOf(x) >= FormatOf<Real>::kSign; }
template <class Real> __aicore__ inline bool isNan(Real x) { return magnitudeBits(x) > FormatOf<Real>::kInfinity; }
template <class Real> __aicore__ inline bool isFinite(Real x) { return magnitudeBits(x) < FormatOf<Real>::kInfinity; }

/// Finite and not zero.
template <class Real> __aicore__ inline bool isOrdinary(Real x) {
  return magnitudeBits(x) - 1 < FormatOf<Real>::kInfinity - 1;
}

template <class Real> __aicore__ inline Extended widen(Real x) { return FormatOf<Real>::unpack(bitsOf(x)); }
template <class Real, Rounding kMode = Rounding::Nearest> __aicore__ inline Real narrow(Extended x) {
  return bitCast<Real>(FormatOf<Real>::template pack<kMode>(x));
}

/// A float of the same sign and class. The hardware works out what zeros, infinities and NaNs give from these.
template <class Real> __aicore__ inline float standIn(Real x) {
  const uint32_t size = isOrdinary(x) ? 0x3f800000u : isFinite(x) ? 0 : isNan(x) ? Binary32::kNan : Binary32::kInfinity;
  return bitCast<float>(isNegative(x) ? size | Binary32::kSign : size);
}
template <class Real> __aicore__ inline Real fromStandIn(float x) {
  return narrow<Real>(isNan(x) ? notANumber() : widen(x));
}

/// A sum that cancels exactly is -0 only when rounding down.
template <class Real, Rounding kMode> __aicore__ inline Real narrowSum(Extended sum, bool signsDiffer) {
  return narrow<Real, kMode>(kMode == Rounding::Down && signsDiffer && isZero(sum) ? zero(true) : sum);
}

} // namespace soft

template <Rounding kMode, class Real> __aicore__ inline Real addRounded(Real a, Real b) {
  using namespace soft;
  if (!isFinite(a) || !isFinite(b)) return fromStandIn<Real>(standIn(a) + standIn(b));
  return narrowSum<Real, kMode>(widen(a) + widen(b), isNegative(a) != isNegative(b));
}

template <Rounding kMode, class Real> __aicore__ inline Real multiplyRounded(Real a, Real b) {
  using namespace soft;
  if (!isFinite(a) || !isFinite(b)) return fromStandIn<Real>(standIn(a) * standIn(b));
  return narrow<Real, kMode>(widen(a) * widen(b));
}

template <Rounding kMode, class Real> __aicore__ inline Real divideRounded(Real a, Real b) {
  using namespace soft;
  if (!isFinite(a) || !isOrdinary(b)) return fromStandIn<Real>(standIn(a) / standIn(b));
  return narrow<Real, kMode>(widen(a) / widen(b));
}

template <Rounding kMode, class Real> __aicore__ inline Real sqrtRounded(Real x) {
  using namespace soft;
  if (!isFinite(x) || isNegative(x)) return fromStandIn<Real>(::sqrt(standIn(x)));
  return narrow<Real, kMode>(squareRoot(widen(x)));
}

template <Rounding kMode, class Real> __aicore__ inline Real fmaRounded(Real a, Real b, Real c) {
  using namespace soft;
  if (!isFinite(a) || !isFinite(b) || !isFinite(c)) return fromStandIn<Real>(standIn(a) * standIn(b) + standIn(c));
  // The product of two floats fits the mantissa.
  const Extended sum = sizeof(Real) == 4 ? widen(a) * widen(b) + widen(c) : multiplyAdd(widen(a), widen(b), widen(c));
  return narrowSum<Real, kMode>(sum, (isNegative(a) != isNegative(b)) != isNegative(c));
}

__aicore__ constexpr Double operator-(Double x) { return Double::fromBits(x.bits() ^ soft::kTopBit); }
__aicore__ constexpr Double operator+(Double x) { return x; }
__aicore__ inline Double operator+(Double a, Double b) { return addRounded<Rounding::Nearest>(a, b); }
__aicore__ inline Double operator-(Double a, Double b) { return a + -b; }
__aicore__ inline Double operator*(Double a, Double b) { return multiplyRounded<Rounding::Nearest>(a, b); }
__aicore__ inline Double operator/(Double a, Double b) { return divideRounded<Rounding::Nearest>(a, b); }
__aicore__ inline Double &operator+=(Double &a, Double b) { return a = a + b; }
__aicore__ inline Double &operator-=(Double &a, Double b) { return a = a - b; }
__aicore__ inline Double &operator*=(Double &a, Double b) { return a = a * b; }
__aicore__ inline Double &operator/=(Double &a, Double b) { return a = a / b; }

namespace soft {

/// Orders as the values do, with both zeros equal.
__aicore__ inline int64_t rank(Double x) {
  const auto size = static_cast<int64_t>(magnitudeBits(x));
  return isNegative(x) ? -size : size;
}
__aicore__ inline bool areOrdered(Double a, Double b) { return !isNan(a) && !isNan(b); }

} // namespace soft

__aicore__ inline bool operator==(Double a, Double b) { return soft::rank(a) == soft::rank(b) && !soft::isNan(a); }
__aicore__ inline bool operator!=(Double a, Double b) { return !(a == b); }
__aicore__ inline bool operator<(Double a, Double b) { return soft::rank(a) < soft::rank(b) && soft::areOrdered(a, b); }
__aicore__ inline bool operator<=(Double a, Double b) {
  return soft::rank(a) <= soft::rank(b) && soft::areOrdered(a, b);
}
__aicore__ inline bool operator>(Double a, Double b) { return b < a; }
__aicore__ inline bool operator>=(Double a, Double b) { return b <= a; }

__aicore__ inline Double sqrt(Double x) { return sqrtRounded<Rounding::Nearest>(x); }
__aicore__ inline Double fma(Double a, Double b, Double c) { return fmaRounded<Rounding::Nearest>(a, b, c); }

} // namespace cu2asc
