/// What CUDA adds to the host's math library.
#pragma once

#include <math.h>
#include <stdlib.h>

#define CU2ASC_INTEGER_EXTREME(name, Type, test)                                                                       \
  inline Type name(Type a, Type b) { return a test b ? a : b; }                                                        \
  inline unsigned Type name(unsigned Type a, unsigned Type b) { return a test b ? a : b; }                             \
  inline unsigned Type name(Type a, unsigned Type b) { return name(static_cast<unsigned Type>(a), b); }                \
  inline unsigned Type name(unsigned Type a, Type b) { return name(a, static_cast<unsigned Type>(b)); }
#define CU2ASC_EXTREME(name, test)                                                                                     \
  CU2ASC_INTEGER_EXTREME(name, int, test)                                                                              \
  CU2ASC_INTEGER_EXTREME(name, long, test)                                                                             \
  CU2ASC_INTEGER_EXTREME(name, long long, test)                                                                        \
  inline unsigned u##name(unsigned a, unsigned b) { return name(a, b); }                                               \
  inline long long ll##name(long long a, long long b) { return name(a, b); }                                           \
  inline unsigned long long ull##name(unsigned long long a, unsigned long long b) { return name(a, b); }               \
  inline float name(float a, float b) { return f##name##f(a, b); }                                                     \
  inline double name(double a, double b) { return f##name(a, b); }                                                     \
  inline double name(float a, double b) { return f##name(static_cast<double>(a), b); }                                 \
  inline double name(double a, float b) { return f##name(a, static_cast<double>(b)); }
CU2ASC_EXTREME(min, <)
CU2ASC_EXTREME(max, >)
#undef CU2ASC_EXTREME
#undef CU2ASC_INTEGER_EXTREME

/// Computes in long double, so that the result is rounded once.
#define CU2ASC_UNARY(name, result)                                                                                     \
  inline double name(double argument) {                                                                                \
    const long double x = argument;                                                                                    \
    return static_cast<double>(result);                                                                                \
  }                                                                                                                    \
  inline float name##f(float x) { return static_cast<float>(name(static_cast<double>(x))); }                           \
  inline float name(float x) { return name##f(x); }
CU2ASC_UNARY(rsqrt, 1 / sqrtl(x))
CU2ASC_UNARY(rcbrt, 1 / cbrtl(x))
CU2ASC_UNARY(normcdf, erfcl(-x / sqrtl(2)) / 2)
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 241 // Later ones have these two.
CU2ASC_UNARY(sinpi, x == rintl(x) && isfinite(x) ? copysignl(0, x) : sinl(remainderl(x, 2) * acosl(-1)))
CU2ASC_UNARY(cospi, sinl((0.5L - fabsl(remainderl(x, 2))) * acosl(-1)))
#endif
#undef CU2ASC_UNARY

inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

// C++17 has these names, but older standard libraries leave them out.
namespace std {
using ::acosf, ::asinf, ::atan2f, ::atanf, ::ceilf, ::cosf, ::coshf, ::expf, ::fabsf, ::floorf, ::fmodf, ::frexpf,
    ::ldexpf, ::log10f, ::logf, ::modff, ::powf, ::sinf, ::sinhf, ::sqrtf, ::tanf, ::tanhf;
} // namespace std
