/// The Bessel functions. They always work to full precision; near a zero, the error is absolute, about 1e-18.
#pragma once

#include "cu2asc/math/exponential.h"
#include "cu2asc/math/trigonometric.h"

namespace cu2asc::soft {

/// J and Y of one order at one point.
struct Bessel {
  Extended j, y;
};

/// From 32 on, the asymptotic expansions converge to full precision before they diverge.
__aicore__ inline bool isAsymptotic(Extended x) { return x.exponent >= 5; }

/// The next term of Hankel's expansion.
__aicore__ inline Extended hankelTerm(Extended previous, int32_t order, int32_t k, Extended x) {
  return previous * exactly(4 * order * order - (2 * k - 1) * (2 * k - 1)) / (exactly(8 * k) * x);
}

__aicore__ inline Bessel besselAsymptotic(int32_t order, Extended x) {
  Extended even = one(), odd = zero(), term = one();
  for (int32_t k = 1; term.exponent > -64; ++k) {
    term = hankelTerm(term, order, k, x);
    Extended &sum = k % 2 == 0 ? even : odd;
    sum = (k & 2) != 0 ? sum - term : sum + term;
  }
  Angle angle = reduceRadians<kDoubleBits>(x);
  angle.quarters -= order;
  // The phase lags the angle by pi / 4.
  const Extended sineOfAngle = sine<kDoubleBits>(angle), cosineOfAngle = cosine<kDoubleBits>(angle);
  const Extended along = cosineOfAngle + sineOfAngle, across = sineOfAngle - cosineOfAngle;
  const Extended root = squareRoot(pi() * x);
  return {(even * along - odd * across) / root, (even * across + odd * along) / root};
}

/// Miller's backward recurrence for J of any order. Neumann's series gives Y along the way, for orders 0 and 1 only.
__aicore__ inline Bessel besselByRecurrence(int32_t order, Extended x) {
  constexpr Extended kEuler{0x93c467e37db0c7a5, -1, false};
  const Extended twoOverX = powerOfTwo(1) / x;
  const int32_t reach = max(order, static_cast<int32_t>(fixedPoint(x, 0)));
  Extended above = zero(), current = one(), wanted = zero(), total = zero(), neumann = zero();
  for (int32_t k = reach + reach / 2 + 40; k > 0; --k) {
    const int32_t pair = k / 2;
    const Extended term = pair % 2 == 0 ? current : -current;
    if (k == order) wanted = current;
    if (k % 2 == 0) total = total + scaled(current, 1);
    if (order == 0 && k % 2 == 0) neumann = neumann - scaled(term, 1) / exactly(pair);
    if (order == 1 && k % 2 == 1 && k > 1) neumann = neumann - term * exactly(k) / exactly(pair * (pair + 1));
    const Extended below = exactly(k) * twoOverX * current - above;
    above = current;
    current = below;
  }
  total = total + current;
  if (order == 0) wanted = current;
  if (order == 1) neumann = neumann - wanted - current / x;
  const Extended logarithm = log<kDoubleBits>(scaled(x, -1)) + kEuler;
  return {wanted / total, scaled(logarithm * wanted + neumann, 1) / (total * pi())};
}

/// For order 0 or 1, at x > 0.
__aicore__ inline Bessel bessel(int32_t order, Extended x) {
  if (isHuge(x)) return {zero(), zero()};
  return isAsymptotic(x) ? besselAsymptotic(order, x) : besselByRecurrence(order, x);
}

/// Runs the recurrence up from orders 0 and 1. That is stable for Y, and for J while the order is below x.
__aicore__ inline Extended raiseOrder(int32_t order, Extended x, Extended previous, Extended current) {
  for (int32_t k = 1; k < order && current.exponent < 4096; ++k) {
    const Extended next = exactly(k, 1) / x * current - previous;
    previous = current;
    current = next;
  }
  return current;
}

__aicore__ inline Extended besselJ(int32_t order, Extended x) {
  if (order < 0) return notANumber();
  const Extended size = magnitude(x);
  Extended value = order == 0 ? one() : zero();
  if (isZero(x)) return order % 2 == 1 ? x : value;
  // Far beyond x, the value is below the least double, and the recurrence would overflow the exponent.
  const bool vanishes = int64_t{order} * (exactly(order).exponent - size.exponent - 2) > 1100;
  if (order < 2)
    value = bessel(order, size).j;
  else if (isSmaller(exactly(order), size))
    value = raiseOrder(order, size, bessel(0, size).j, bessel(1, size).j);
  else if (!vanishes)
    value = besselByRecurrence(order, size).j;
  return order % 2 == 1 ? oddIn(x, value) : value;
}

__aicore__ inline Extended besselY(int32_t order, Extended x) {
  if (order < 0 || isBelowZero(x)) return notANumber();
  if (isZero(x)) return infinity(true);
  return order < 2 ? bessel(order, x).y : raiseOrder(order, x, bessel(0, x).y, bessel(1, x).y);
}

/// The modified function I, of order 0 or 1.
__aicore__ inline Extended besselI(int32_t order, Extended x) {
  const Extended size = magnitude(x);
  Extended sum = one(), term = one();
  for (int32_t k = 1; term.exponent > sum.exponent - 64; ++k) {
    term = isAsymptotic(x) ? -hankelTerm(term, order, k, size) : term * scaled(x * x, -2) / exactly(k * (k + order));
    sum = sum + term;
  }
  if (isAsymptotic(x))
    sum = sum * exp<kDoubleBits>(size) / (rootOfTwoPi() * squareRoot(size));
  else if (order == 1)
    sum = sum * scaled(size, -1);
  return withSign(sum, order == 1 && x.negative);
}

template <int32_t> __aicore__ inline Extended j0(Extended x) { return besselJ(0, x); }
template <int32_t> __aicore__ inline Extended j1(Extended x) { return besselJ(1, x); }
template <int32_t> __aicore__ inline Extended y0(Extended x) { return besselY(0, x); }
template <int32_t> __aicore__ inline Extended y1(Extended x) { return besselY(1, x); }
template <int32_t> __aicore__ inline Extended cyl_bessel_i0(Extended x) { return besselI(0, x); }
template <int32_t> __aicore__ inline Extended cyl_bessel_i1(Extended x) { return besselI(1, x); }

} // namespace cu2asc::soft
