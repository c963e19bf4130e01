/// The error functions, the normal distribution and the gamma function.
#pragma once

#include "cu2asc/math/exponential.h"
#include "cu2asc/math/trigonometric.h"

namespace cu2asc::soft {

/// erfcx(|x|).
template <int32_t kBits> __aicore__ inline Extended scaledTail(Extended x) {
  x = magnitude(x);
  if (x.exponent < -2) {
    const Extended square = x * x;
    return exp<kBits>(square) * (one() - twoOverRootOfPi() * x * sumSeries<ErfSeries, kBits>(-square));
  }
  if (x.exponent > 32) return twoOverRootOfPi() / scaled(x, 1);
  // Chebyshev fits of (1 + 2x) erfcx(x) in t = (x - 4) / (x + 4), for float and for double.
  constexpr int64_t kErfcxShortFit[] = {
      5686186349354679083, -643888738214086900, 70926128470112250,  314041700825726248, -465960518996974148,
      432272209860957006,  -305894058156247789, 171376770428388423, -74702470884944600, 23276769091151718,
      -3485900859642998,   -1016861002669569,   683495536652569,    -39646832626553,    -44801191044090};
  constexpr int64_t kErfcxLongFit[] = {
      5686186349354679083, -643888752410838820, 70926126569930146,  314042233002452267, -465960448154677445,
      432266404629667526,  -305894820610846942, 171404911739937265, -74698863721092880, 23205865630028824,
      -3494612168893652,   -918909508321672,    694618209153797,    -112520967181998,   -51746683524623,
      26330920842257,      1341751552660,       -3807708309952,     363769863977,       512155919914,
      -100842991902,       -71709445830,        18215744485,        10461001954,        -2478212095,
      -1368737054,         192567651,           108849673};
  const Extended t = (x - powerOfTwo(2)) / (x + powerOfTwo(2));
  return (kBits > kFloatBits ? polynomial(t, kErfcxLongFit) : polynomial(t, kErfcxShortFit)) / (one() + scaled(x, 1));
}

template <int32_t kBits> __aicore__ inline Extended erfcx(Extended x) {
  return x.negative ? scaled(expOfProduct<kBits>(x, x), 1) - scaledTail<kBits>(x) : scaledTail<kBits>(x);
}
template <int32_t kBits> __aicore__ inline Extended erfc(Extended x) {
  const Extended tail = expOfProduct<kBits>(-x, x) * scaledTail<kBits>(x);
  return x.negative ? powerOfTwo(1) - tail : tail;
}
template <int32_t kBits> __aicore__ inline Extended erf(Extended x) {
  if (x.exponent < -1) return twoOverRootOfPi() * x * sumSeries<ErfSeries, kBits>(fixedPoint(x * x, 64), true);
  return withSign(one() - erfc<kBits>(magnitude(x)), x.negative);
}
template <int32_t kBits> __aicore__ inline Extended normcdf(Extended x) {
  const Extended tail = scaled(expOfProduct<kBits>(scaled(-x, -1), x) * scaledTail<kBits>(x * rootOfHalf()), -1);
  return x.negative ? tail : one() - tail;
}

/// Newton's method doubles the good bits, so a step this small leaves none wrong.
template <int32_t kBits> __aicore__ inline bool hasConverged(Extended step, Extended x) {
  return isZero(step) || step.exponent < x.exponent - kBits / 2 - 1;
}

/// Solves erf(x) = p for |p| <= 1/2.
template <int32_t kBits> __aicore__ inline Extended inverseNearZero(Extended p) {
  Extended x = p / twoOverRootOfPi();
  for (bool done = isZero(p); !done;) {
    const Extended step = (erf<kBits>(x) - p) * exp<kBits>(x * x) / twoOverRootOfPi();
    x = x - step;
    done = hasConverged<kBits>(step, x);
  }
  return x;
}

/// Solves ln erfc(x) = ln q for q <= 1/2. The left side is concave, so the steps fall steadily to the root.
template <int32_t kBits> __aicore__ inline Extended inverseInTail(Extended q) {
  if (isZero(q)) return infinity();
  const Extended target = log<kBits>(q);
  Extended x = squareRoot(target);
  for (bool done = false; !done;) {
    const Extended tail = scaledTail<kBits>(x);
    const Extended step = (target + x * x - log<kBits>(tail)) * tail / twoOverRootOfPi();
    x = x - step;
    done = hasConverged<kBits>(step, x);
  }
  return x;
}

template <int32_t kBits> __aicore__ inline Extended erfinv(Extended p) {
  if (isSmaller(one(), p)) return notANumber();
  return p.exponent < -1 ? inverseNearZero<kBits>(p) : oddIn(p, inverseInTail<kBits>(one() - magnitude(p)));
}
template <int32_t kBits> __aicore__ inline Extended erfcinv(Extended q) {
  if (isBelowZero(q)) return notANumber();
  return q.exponent < -1 ? inverseInTail<kBits>(q) : erfinv<kBits>(one() - q);
}
template <int32_t kBits> __aicore__ inline Extended normcdfinv(Extended p) {
  if (isBelowZero(p) || isSmaller(one(), p)) return notANumber();
  return zero() - erfcinv<kBits>(scaled(p, 1)) / rootOfHalf();
}

/// gamma(x) as factor * e^logarithm.
struct GammaParts {
  Extended factor, logarithm;
};

/// Steps from x, with |x| < 256, to within 1/2 of 2.
__aicore__ inline GammaParts gammaByRecurrence(Extended x) {
  const auto size = static_cast<int32_t>((fixedPoint(x, 1) + 1) >> 1);
  const int32_t nearest = x.negative ? -size : size;
  Extended product = one();
  for (int32_t k = 1; k <= nearest - 2; ++k) product = product * (x - exactly(k));
  for (int32_t k = 0; k < 2 - nearest; ++k) product = product * (k == 0 ? x : x + exactly(k));
  // A Chebyshev fit of ln gamma(2 + t) / t for |t| <= 1/2.
  constexpr int64_t kLogGammaFit[] = {1949748606983720471, 1487116709445740101, -310607665075945888, 94912226474346931,
                                      -34059842417318012,  13330126078367778,   -5500606538010786,   2350435822572610,
                                      -1029119680126677,   458666793020151,     -207185684371111,    94573191776361,
                                      -43532131006614,     20172545269183,      -9402802513730,      4419935364372,
                                      -2079025637401,      931276283778,        -440793163129,       298494598347,
                                      -142315960838};
  const Extended t = x - exactly(nearest);
  return {nearest >= 2 ? product : one() / product, t * polynomial(t, kLogGammaFit)};
}

template <int32_t kBits> __aicore__ inline Extended tgamma(Extended x) {
  if (isBelowZero(x) && isWhole(x)) return notANumber();
  if (x.exponent >= 8) return x.negative ? zero(sinpi<kBits>(x).negative) : infinity();
  const GammaParts parts = gammaByRecurrence(x);
  return parts.factor * exp<kBits>(parts.logarithm);
}

/// Stirling's series for ln gamma(x), x >= 256.
template <int32_t kBits> __aicore__ inline Extended stirling(Extended x) {
  const Extended inverseSquare = one() / (x * x);
  const Extended series = one() - inverseSquare * (one() / exactly(30) - inverseSquare / exactly(105));
  return (x - powerOfTwo(-1)) * log<kBits>(x) - x + log<kBits>(rootOfTwoPi()) + series / (exactly(12) * x);
}

/// Always works to full precision, since the terms cancel near the zeros.
template <int32_t> __aicore__ inline Extended lgamma(Extended x) {
  constexpr int32_t kBits = kDoubleBits;
  if (isHuge(x) || isZero(x) || (x.negative && isWhole(x))) return infinity();
  if (x.exponent >= 8) {
    if (!x.negative) return stirling<kBits>(x);
    return log<kBits>(magnitude(pi() / (x * sinpi<kBits>(x)))) - stirling<kBits>(-x);
  }
  const GammaParts parts = gammaByRecurrence(x);
  // Near 1 the factor is 1 / x, whose rounding would swamp the result.
  const bool nearOne = !x.negative && isSmaller(x, exactly(3, -1));
  if (nearOne && x.exponent >= -1) return parts.logarithm - log<kBits>(x) + zero();
  return parts.logarithm + log<kBits>(magnitude(parts.factor));
}

} // namespace cu2asc::soft
