/// The float and double math library in device code, with its C++ overloads and `std::` names.
#pragma once

// Declares `name` for double, `name`f for float, and the overload of `name` for float.
#define __CU2ASC_UNARY(name)                                                                                           \
  __CU2ASC_PRIMITIVE(double, name, double);                                                                            \
  __CU2ASC_PRIMITIVE(float, name##f, float);                                                                           \
  __CU2ASC_DEVICE float name(float x) { return name##f(x); }
#define __CU2ASC_BINARY(name)                                                                                          \
  __CU2ASC_PRIMITIVE(double, name, double, double);                                                                    \
  __CU2ASC_PRIMITIVE(float, name##f, float, float);                                                                    \
  __CU2ASC_DEVICE float name(float x, float y) { return name##f(x, y); }

// clang-format off
__CU2ASC_UNARY(ceil) __CU2ASC_UNARY(floor) __CU2ASC_UNARY(rint) __CU2ASC_UNARY(round) __CU2ASC_UNARY(trunc)
__CU2ASC_UNARY(fabs) __CU2ASC_UNARY(logb)
__CU2ASC_UNARY(sqrt) __CU2ASC_UNARY(rsqrt) __CU2ASC_UNARY(cbrt) __CU2ASC_UNARY(rcbrt)
__CU2ASC_UNARY(exp) __CU2ASC_UNARY(exp2) __CU2ASC_UNARY(exp10) __CU2ASC_UNARY(expm1)
__CU2ASC_UNARY(log) __CU2ASC_UNARY(log2) __CU2ASC_UNARY(log10) __CU2ASC_UNARY(log1p)
__CU2ASC_UNARY(sin) __CU2ASC_UNARY(cos) __CU2ASC_UNARY(tan) __CU2ASC_UNARY(sinpi) __CU2ASC_UNARY(cospi)
__CU2ASC_UNARY(asin) __CU2ASC_UNARY(acos) __CU2ASC_UNARY(atan)
__CU2ASC_UNARY(sinh) __CU2ASC_UNARY(cosh) __CU2ASC_UNARY(tanh)
__CU2ASC_UNARY(asinh) __CU2ASC_UNARY(acosh) __CU2ASC_UNARY(atanh)
__CU2ASC_UNARY(erf) __CU2ASC_UNARY(erfc) __CU2ASC_UNARY(erfcx) __CU2ASC_UNARY(erfinv) __CU2ASC_UNARY(erfcinv)
__CU2ASC_UNARY(normcdf) __CU2ASC_UNARY(normcdfinv) __CU2ASC_UNARY(lgamma) __CU2ASC_UNARY(tgamma)
__CU2ASC_UNARY(j0) __CU2ASC_UNARY(j1) __CU2ASC_UNARY(y0) __CU2ASC_UNARY(y1)
__CU2ASC_UNARY(cyl_bessel_i0) __CU2ASC_UNARY(cyl_bessel_i1)
__CU2ASC_BINARY(fmax) __CU2ASC_BINARY(fmin) __CU2ASC_BINARY(copysign) __CU2ASC_BINARY(nextafter)
__CU2ASC_BINARY(fmod) __CU2ASC_BINARY(remainder)
__CU2ASC_BINARY(pow) __CU2ASC_BINARY(atan2) __CU2ASC_BINARY(hypot) __CU2ASC_BINARY(rhypot)
#undef __CU2ASC_UNARY
#undef __CU2ASC_BINARY

// The rest of the library for one type; `f` is the suffix of its C names.
#define __CU2ASC_LIBRARY(Real, f)                                                                                      \
  __CU2ASC_PRIMITIVE(Real, fma##f, Real, Real, Real);                                                                  \
  __CU2ASC_PRIMITIVE(Real, ldexp##f, Real, int);                                                                       \
  __CU2ASC_PRIMITIVE(int, ilogb##f, Real);                                                                             \
  __CU2ASC_PRIMITIVE(Real, jn##f, int, Real);                                                                          \
  __CU2ASC_PRIMITIVE(Real, yn##f, int, Real);                                                                          \
  __CU2ASC_PRIMITIVE(Real, norm4d##f, Real, Real, Real, Real);                                                         \
  __CU2ASC_PRIMITIVE(Real, rnorm4d##f, Real, Real, Real, Real);                                                        \
  __CU2ASC_PRIMITIVE(int, __cu2asc_quotient##f, Real, Real);                                                           \
  __CU2ASC_DEVICE Real norm3d##f(Real x, Real y, Real z) { return norm4d##f(x, y, z, 0); }                             \
  __CU2ASC_DEVICE Real rnorm3d##f(Real x, Real y, Real z) { return rnorm4d##f(x, y, z, 0); }                           \
  __CU2ASC_DEVICE Real norm##f(int count, const Real *values) {                                                        \
    Real length = 0;                                                                                                   \
    for (int i = 0; i < count; ++i) length = hypot##f(length, values[i]);                                              \
    return length;                                                                                                     \
  }                                                                                                                    \
  __CU2ASC_DEVICE Real rnorm##f(int count, const Real *values) { return 1 / norm##f(count, values); }                  \
  __CU2ASC_DEVICE Real fdivide##f(Real x, Real y) { return x / y; }                                                    \
  __CU2ASC_DEVICE Real fdim##f(Real x, Real y) { return x <= y ? Real(0) : x - y; }                                    \
  __CU2ASC_DEVICE Real nearbyint##f(Real x) { return rint##f(x); }                                                     \
  __CU2ASC_DEVICE long lrint##f(Real x) { return (long)rint##f(x); }                                                   \
  __CU2ASC_DEVICE long lround##f(Real x) { return (long)round##f(x); }                                                 \
  __CU2ASC_DEVICE long long llrint##f(Real x) { return (long long)rint##f(x); }                                        \
  __CU2ASC_DEVICE long long llround##f(Real x) { return (long long)round##f(x); }                                      \
  __CU2ASC_DEVICE Real nan##f(const char *) { return __builtin_nan##f(""); }                                           \
  __CU2ASC_DEVICE Real scalbn##f(Real x, int n) { return ldexp##f(x, n); }                                             \
  __CU2ASC_DEVICE Real scalbln##f(Real x, long n) { return ldexp##f(x, (int)max(-4096L, min(n, 4096L))); }             \
  __CU2ASC_DEVICE Real frexp##f(Real x, int *exponent) {                                                               \
    const int power = x != 0 && __builtin_isfinite(x) ? ilogb##f(x) + 1 : 0;                                           \
    *exponent = power;                                                                                                 \
    return ldexp##f(x, -power);                                                                                        \
  }                                                                                                                    \
  __CU2ASC_DEVICE Real modf##f(Real x, Real *whole) {                                                                  \
    const Real truncated = trunc##f(x);                                                                                \
    *whole = truncated;                                                                                                \
    return copysign##f(__builtin_isinf(x) ? Real(0) : x - truncated, x);                                               \
  }                                                                                                                    \
  __CU2ASC_DEVICE Real remquo##f(Real x, Real y, int *quotient) {                                                      \
    *quotient = __cu2asc_quotient##f(x, y);                                                                            \
    return remainder##f(x, y);                                                                                         \
  }                                                                                                                    \
  __CU2ASC_DEVICE void sincos##f(Real x, Real *sine, Real *cosine) {                                                   \
    *sine = sin##f(x);                                                                                                 \
    *cosine = cos##f(x);                                                                                               \
  }                                                                                                                    \
  __CU2ASC_DEVICE void sincospi##f(Real x, Real *sine, Real *cosine) {                                                 \
    *sine = sinpi##f(x);                                                                                               \
    *cosine = cospi##f(x);                                                                                             \
  }                                                                                                                    \
  __CU2ASC_DEVICE int __isnan##f(Real x) { return __builtin_isnan(x); }                                                \
  __CU2ASC_DEVICE int __isinf##f(Real x) { return __builtin_isinf(x) != 0; }                                           \
  __CU2ASC_DEVICE int __finite##f(Real x) { return __builtin_isfinite(x); }                                            \
  __CU2ASC_DEVICE int __signbit##f(Real x) { return __builtin_signbit(x) != 0; }                                       \
  __CU2ASC_DEVICE Real abs(Real x) { return fabs##f(x); }                                                              \
  __CU2ASC_DEVICE Real min(Real x, Real y) { return fmin##f(x, y); }                                                   \
  __CU2ASC_DEVICE Real max(Real x, Real y) { return fmax##f(x, y); }                                                   \
  __CU2ASC_DEVICE bool isgreater(Real x, Real y) { return x > y; }                                                     \
  __CU2ASC_DEVICE bool isgreaterequal(Real x, Real y) { return x >= y; }                                               \
  __CU2ASC_DEVICE bool isless(Real x, Real y) { return x < y; }                                                        \
  __CU2ASC_DEVICE bool islessequal(Real x, Real y) { return x <= y; }                                                  \
  __CU2ASC_DEVICE bool islessgreater(Real x, Real y) { return x < y || x > y; }                                        \
  __CU2ASC_DEVICE bool isunordered(Real x, Real y) { return x != x || y != y; }
__CU2ASC_LIBRARY(float, f)
__CU2ASC_LIBRARY(double, )
#undef __CU2ASC_LIBRARY

__CU2ASC_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
// clang-format on
__CU2ASC_DEVICE float fdim(float x, float y) { return fdimf(x, y); }
__CU2ASC_DEVICE float nearbyint(float x) { return rintf(x); }
__CU2ASC_DEVICE long lrint(float x) { return lrintf(x); }
__CU2ASC_DEVICE long lround(float x) { return lroundf(x); }
__CU2ASC_DEVICE long long llrint(float x) { return llrintf(x); }
__CU2ASC_DEVICE long long llround(float x) { return llroundf(x); }
__CU2ASC_DEVICE int ilogb(float x) { return ilogbf(x); }
__CU2ASC_DEVICE float ldexp(float x, int n) { return ldexpf(x, n); }
__CU2ASC_DEVICE float scalbn(float x, int n) { return ldexpf(x, n); }
__CU2ASC_DEVICE float scalbln(float x, long n) { return scalblnf(x, n); }
__CU2ASC_DEVICE float frexp(float x, int *exponent) { return frexpf(x, exponent); }
__CU2ASC_DEVICE float modf(float x, float *whole) { return modff(x, whole); }
__CU2ASC_DEVICE float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
__CU2ASC_DEVICE float jn(int n, float x) { return jnf(n, x); }
__CU2ASC_DEVICE float yn(int n, float x) { return ynf(n, x); }
__CU2ASC_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__CU2ASC_DEVICE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
__CU2ASC_DEVICE double min(float x, double y) { return fmin((double)x, y); }
__CU2ASC_DEVICE double min(double x, float y) { return fmin(x, (double)y); }
__CU2ASC_DEVICE double max(float x, double y) { return fmax((double)x, y); }
__CU2ASC_DEVICE double max(double x, float y) { return fmax(x, (double)y); }
__CU2ASC_DEVICE bool isnormal(float x) { return __builtin_isfinite(x) && fabsf(x) >= __FLT_MIN__; }
__CU2ASC_DEVICE bool isnormal(double x) { return __builtin_isfinite(x) && fabs(x) >= __DBL_MIN__; }

// The results are the C library's FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL and FP_NORMAL.
template <class Real> __CU2ASC_DEVICE int __cu2asc_classify(Real x) {
  return x != x ? 0 : __builtin_isinf(x) ? 1 : x == 0 ? 2 : !isnormal(x) ? 3 : 4;
}
__CU2ASC_DEVICE int fpclassify(float x) { return __cu2asc_classify(x); }
__CU2ASC_DEVICE int fpclassify(double x) { return __cu2asc_classify(x); }

namespace std {
using ::abs, ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign, ::cos, ::cosh,
    ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::fdim, ::floor, ::fma, ::fmax, ::fmin, ::fmod, ::fpclassify,
    ::frexp, ::hypot, ::ilogb, ::isgreater, ::isgreaterequal, ::isless, ::islessequal, ::islessgreater, ::isnormal,
    ::isunordered, ::ldexp, ::lgamma, ::llrint, ::llround, ::log, ::log10, ::log1p, ::log2, ::logb, ::lrint, ::lround,
    ::modf, ::nearbyint, ::nextafter, ::pow, ::remainder, ::remquo, ::rint, ::round, ::scalbln, ::scalbn, ::sin, ::sinh,
    ::sqrt, ::tan, ::tanh, ::tgamma, ::trunc;
} // namespace std
