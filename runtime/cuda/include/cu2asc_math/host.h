/// What CUDA adds to the host's math library: `min` and `max`, and the functions that C lacks.
#pragma once

#define __CU2ASC_HOST_EXTREME(name, Type, test)                                                                        \
  inline Type name(Type a, Type b) { return a test b ? a : b; }                                                        \
  inline unsigned Type name(unsigned Type a, unsigned Type b) { return a test b ? a : b; }                             \
  inline unsigned Type name(Type a, unsigned Type b) { return name((unsigned Type)a, b); }                             \
  inline unsigned Type name(unsigned Type a, Type b) { return name(a, (unsigned Type)b); }
#define __CU2ASC_HOST_EXTREMES(name, test)                                                                             \
  __CU2ASC_HOST_EXTREME(name, int, test)                                                                               \
  __CU2ASC_HOST_EXTREME(name, long, test)                                                                              \
  __CU2ASC_HOST_EXTREME(name, long long, test)                                                                         \
  inline unsigned u##name(unsigned a, unsigned b) { return name(a, b); }                                               \
  inline long long ll##name(long long a, long long b) { return name(a, b); }                                           \
  inline unsigned long long ull##name(unsigned long long a, unsigned long long b) { return name(a, b); }               \
  inline float name(float a, float b) { return f##name##f(a, b); }                                                     \
  inline double name(double a, double b) { return f##name(a, b); }                                                     \
  inline double name(float a, double b) { return f##name((double)a, b); }                                              \
  inline double name(double a, float b) { return f##name(a, (double)b); }
__CU2ASC_HOST_EXTREMES(min, <)
__CU2ASC_HOST_EXTREMES(max, >)
#undef __CU2ASC_HOST_EXTREMES
#undef __CU2ASC_HOST_EXTREME

// The host calls the same code as the reference's kernels do.
#define __CU2ASC_HOST_UNARY(name)                                                                                      \
  extern "C" double __cu2asc_math_##name(double) noexcept;                                                             \
  inline double name(double x) { return __cu2asc_math_##name(x); }                                                     \
  inline float name##f(float x) { return (float)name((double)x); }                                                     \
  inline float name(float x) { return name##f(x); }
__CU2ASC_HOST_UNARY(rsqrt)
__CU2ASC_HOST_UNARY(rcbrt)
__CU2ASC_HOST_UNARY(erfinv)
__CU2ASC_HOST_UNARY(erfcinv)
__CU2ASC_HOST_UNARY(erfcx)
__CU2ASC_HOST_UNARY(normcdf)
__CU2ASC_HOST_UNARY(normcdfinv)
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 241 // Later ones have these two.
__CU2ASC_HOST_UNARY(sinpi)
__CU2ASC_HOST_UNARY(cospi)
#endif
#undef __CU2ASC_HOST_UNARY

inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

// C++17 has these names, but older standard libraries leave them out.
namespace std {
using ::acosf, ::asinf, ::atan2f, ::atanf, ::ceilf, ::cosf, ::coshf, ::expf, ::fabsf, ::floorf, ::fmodf, ::frexpf,
    ::ldexpf, ::log10f, ::logf, ::modff, ::powf, ::sinf, ::sinhf, ::sqrtf, ::tanf, ::tanhf;
} // namespace std
