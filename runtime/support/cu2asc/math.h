/// CUDA's math library on the scalar unit: `expf(float)`, `exp(Double)` and so on, within CUDA's error bounds.
#pragma once

#include "cu2asc/math/bessel.h"
#include "cu2asc/math/exact.h"
#include "cu2asc/math/exponential.h"
#include "cu2asc/math/special.h"
#include "cu2asc/math/trigonometric.h"
#include "cu2asc/scalar.h"

namespace cu2asc {
namespace soft {

template <class Real> constexpr int32_t kBitsFor = sizeof(Real) == 8 ? kDoubleBits : kFloatBits;

template <class Real> __aicore__ inline Real powOf(Real x, Real y) {
  if (magnitudeBits(y) == 0 || x == twoToThe<Real>(0)) return twoToThe<Real>(0);
  return narrow<Real>(isNan(x) || isNan(y) ? notANumber() : pow<kBitsFor<Real>>(widen(x), widen(y)));
}

template <class Real> __aicore__ inline Real atan2Of(Real y, Real x) {
  return narrow<Real>(isNan(x) || isNan(y) ? notANumber() : atan2<kBitsFor<Real>>(widen(y), widen(x)));
}

/// The Euclidean length or its reciprocal. An infinite part outweighs a NaN.
template <bool kReciprocal, class Real, class... Rest> __aicore__ inline Real length(Real first, Rest... rest) {
  if ((isNan(first) || ... || isNan(rest)) && !(isinf(first) || ... || isinf(rest))) return narrow<Real>(notANumber());
  const Extended root = squareRoot(((widen(first) * widen(first)) + ... + (widen(rest) * widen(rest))));
  return narrow<Real>(kReciprocal ? one() / root : root);
}

} // namespace soft

// Each function is a template only so that a program compiles just the ones that it calls.
#define CU2ASC_REAL_FUNCTION(name, parameters, ...)                                                                    \
  template <class Real = float> __aicore__ inline auto name##f parameters { return __VA_ARGS__; }                      \
  template <class Real = Double> __aicore__ inline auto name parameters { return __VA_ARGS__; }
#define CU2ASC_EXACT_UNARY(name) CU2ASC_REAL_FUNCTION(name, (Same<Real> x), soft::name(x))
#define CU2ASC_EXACT_BINARY(name) CU2ASC_REAL_FUNCTION(name, (Same<Real> x, Same<Real> y), soft::name(x, y))
#define CU2ASC_ROUNDED_UNARY(name)                                                                                     \
  CU2ASC_REAL_FUNCTION(name, (Same<Real> x),                                                                           \
                       isnan(x) ? x : soft::narrow<Real>(soft::name<soft::kBitsFor<Real>>(soft::widen(x))))

/// Keeps a parameter out of deduction.
template <class T> using Same = std::common_type_t<T>;

// clang-format off
CU2ASC_EXACT_UNARY(floor) CU2ASC_EXACT_UNARY(ceil) CU2ASC_EXACT_UNARY(trunc) CU2ASC_EXACT_UNARY(rint)
CU2ASC_EXACT_UNARY(round) CU2ASC_EXACT_UNARY(fabs) CU2ASC_EXACT_UNARY(logb) CU2ASC_EXACT_UNARY(ilogb)
CU2ASC_EXACT_BINARY(fmax) CU2ASC_EXACT_BINARY(fmin) CU2ASC_EXACT_BINARY(copysign) CU2ASC_EXACT_BINARY(nextafter)
CU2ASC_EXACT_BINARY(fmod) CU2ASC_EXACT_BINARY(remainder) CU2ASC_EXACT_BINARY(quotientBits)

CU2ASC_ROUNDED_UNARY(cbrt) CU2ASC_ROUNDED_UNARY(rcbrt)
CU2ASC_ROUNDED_UNARY(exp) CU2ASC_ROUNDED_UNARY(exp2) CU2ASC_ROUNDED_UNARY(exp10) CU2ASC_ROUNDED_UNARY(expm1)
CU2ASC_ROUNDED_UNARY(log) CU2ASC_ROUNDED_UNARY(log2) CU2ASC_ROUNDED_UNARY(log10) CU2ASC_ROUNDED_UNARY(log1p)
CU2ASC_ROUNDED_UNARY(sin) CU2ASC_ROUNDED_UNARY(cos) CU2ASC_ROUNDED_UNARY(tan)
CU2ASC_ROUNDED_UNARY(sinpi) CU2ASC_ROUNDED_UNARY(cospi)
CU2ASC_ROUNDED_UNARY(asin) CU2ASC_ROUNDED_UNARY(acos) CU2ASC_ROUNDED_UNARY(atan)
CU2ASC_ROUNDED_UNARY(sinh) CU2ASC_ROUNDED_UNARY(cosh) CU2ASC_ROUNDED_UNARY(tanh)
CU2ASC_ROUNDED_UNARY(asinh) CU2ASC_ROUNDED_UNARY(acosh) CU2ASC_ROUNDED_UNARY(atanh)
CU2ASC_ROUNDED_UNARY(erf) CU2ASC_ROUNDED_UNARY(erfc) CU2ASC_ROUNDED_UNARY(erfcx)
CU2ASC_ROUNDED_UNARY(erfinv) CU2ASC_ROUNDED_UNARY(erfcinv)
CU2ASC_ROUNDED_UNARY(normcdf) CU2ASC_ROUNDED_UNARY(normcdfinv)
CU2ASC_ROUNDED_UNARY(lgamma) CU2ASC_ROUNDED_UNARY(tgamma)
CU2ASC_ROUNDED_UNARY(j0) CU2ASC_ROUNDED_UNARY(j1) CU2ASC_ROUNDED_UNARY(y0) CU2ASC_ROUNDED_UNARY(y1)
CU2ASC_ROUNDED_UNARY(cyl_bessel_i0) CU2ASC_ROUNDED_UNARY(cyl_bessel_i1)

CU2ASC_REAL_FUNCTION(ldexp, (Same<Real> x, int32_t power), soft::ldexp(x, power))
CU2ASC_REAL_FUNCTION(pow, (Same<Real> x, Same<Real> y), soft::powOf(x, y))
CU2ASC_REAL_FUNCTION(atan2, (Same<Real> y, Same<Real> x), soft::atan2Of(y, x))
CU2ASC_REAL_FUNCTION(hypot, (Same<Real> x, Same<Real> y), soft::length<false>(x, y))
CU2ASC_REAL_FUNCTION(rhypot, (Same<Real> x, Same<Real> y), soft::length<true>(x, y))
CU2ASC_REAL_FUNCTION(norm4d, (Same<Real> x, Same<Real> y, Same<Real> z, Same<Real> w), soft::length<false>(x, y, z, w))
CU2ASC_REAL_FUNCTION(rnorm4d, (Same<Real> x, Same<Real> y, Same<Real> z, Same<Real> w), soft::length<true>(x, y, z, w))
CU2ASC_REAL_FUNCTION(jn, (int32_t n, Same<Real> x), isnan(x) ? x : soft::narrow<Real>(soft::besselJ(n, soft::widen(x))))
CU2ASC_REAL_FUNCTION(yn, (int32_t n, Same<Real> x), isnan(x) ? x : soft::narrow<Real>(soft::besselY(n, soft::widen(x))))

#undef CU2ASC_ROUNDED_UNARY
#undef CU2ASC_EXACT_BINARY
#undef CU2ASC_EXACT_UNARY
#undef CU2ASC_REAL_FUNCTION

__aicore__ inline float sqrtf(float x) { return ::sqrt(x); }
// clang-format on
__aicore__ inline float fmaf(float a, float b, float c) { return fmaRounded<Rounding::Nearest>(a, b, c); }
__aicore__ inline float rsqrtf(float x) { return 1.0f / ::sqrt(x); }

template <class Real> __aicore__ inline Real rsqrt(Real x) {
  return isnan(x) ? x : soft::narrow<Real>(soft::rsqrt(soft::widen(x)));
}

} // namespace cu2asc
