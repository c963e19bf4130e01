/// The float and double intrinsics: fast functions, operations with a stated rounding, conversions and bit casts.
#pragma once

__CU2ASC_PRIMITIVE(float, __expf, float);
__CU2ASC_PRIMITIVE(float, __exp10f, float);
__CU2ASC_PRIMITIVE(float, __logf, float);
__CU2ASC_PRIMITIVE(float, __log2f, float);
__CU2ASC_PRIMITIVE(float, __log10f, float);
__CU2ASC_PRIMITIVE(float, __sinf, float);
__CU2ASC_PRIMITIVE(float, __cosf, float);
__CU2ASC_PRIMITIVE(float, __tanf, float);
__CU2ASC_PRIMITIVE(float, __tanhf, float);
__CU2ASC_PRIMITIVE(float, __powf, float, float);
__CU2ASC_PRIMITIVE(float, __frsqrt_rn, float);
__CU2ASC_DEVICE void __sincosf(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__CU2ASC_DEVICE float __fdividef(float x, float y) { return x / y; }
__CU2ASC_DEVICE float __saturatef(float x) { return x > 0.0f ? (x < 1.0f ? x : 1.0f) : 0.0f; }

// To nearest is what C++ does.
#define __CU2ASC_NEAREST(Real, prefix, fused)                                                                          \
  __CU2ASC_DEVICE Real prefix##add_rn(Real x, Real y) { return x + y; }                                                \
  __CU2ASC_DEVICE Real prefix##sub_rn(Real x, Real y) { return x - y; }                                                \
  __CU2ASC_DEVICE Real prefix##mul_rn(Real x, Real y) { return x * y; }                                                \
  __CU2ASC_DEVICE Real prefix##div_rn(Real x, Real y) { return x / y; }                                                \
  __CU2ASC_DEVICE Real prefix##rcp_rn(Real x) { return 1 / x; }                                                        \
  __CU2ASC_DEVICE Real prefix##sqrt_rn(Real x) { return sqrt(x); }                                                     \
  __CU2ASC_DEVICE Real fused##_rn(Real x, Real y, Real z) { return fma(x, y, z); }
#define __CU2ASC_DIRECTED(Real, prefix, fused, mode)                                                                   \
  __CU2ASC_PRIMITIVE(Real, prefix##add_##mode, Real, Real);                                                            \
  __CU2ASC_PRIMITIVE(Real, prefix##mul_##mode, Real, Real);                                                            \
  __CU2ASC_PRIMITIVE(Real, prefix##div_##mode, Real, Real);                                                            \
  __CU2ASC_PRIMITIVE(Real, prefix##sqrt_##mode, Real);                                                                 \
  __CU2ASC_PRIMITIVE(Real, fused##_##mode, Real, Real, Real);                                                          \
  __CU2ASC_PRIMITIVE(Real, __ll2##Real##_##mode, long long);                                                           \
  __CU2ASC_PRIMITIVE(Real, __ull2##Real##_##mode, unsigned long long);                                                 \
  __CU2ASC_DEVICE Real prefix##sub_##mode(Real x, Real y) { return prefix##add_##mode(x, -y); }                        \
  __CU2ASC_DEVICE Real prefix##rcp_##mode(Real x) { return prefix##div_##mode(1, x); }
#define __CU2ASC_DIRECTED_MODE(mode)                                                                                   \
  __CU2ASC_DIRECTED(float, __f, __fmaf, mode)                                                                          \
  __CU2ASC_DIRECTED(double, __d, __fma, mode)                                                                          \
  __CU2ASC_PRIMITIVE(float, __double2float_##mode, double);                                                            \
  __CU2ASC_DEVICE float __int2float_##mode(int x) { return __ll2float_##mode(x); }                                     \
  __CU2ASC_DEVICE float __uint2float_##mode(unsigned x) { return __ll2float_##mode(x); }                               \
  __CU2ASC_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) { return __fmaf_##mode(x, y, z); }

// A cast to an integer truncates and saturates.
#define __CU2ASC_CONVERT(Real, Integer, name)                                                                          \
  __CU2ASC_DEVICE Integer __##Real##2##name##_rz(Real x) { return (Integer)x; }                                        \
  __CU2ASC_DEVICE Integer __##Real##2##name##_rn(Real x) { return (Integer)rint(x); }                                  \
  __CU2ASC_DEVICE Integer __##Real##2##name##_ru(Real x) { return (Integer)ceil(x); }                                  \
  __CU2ASC_DEVICE Integer __##Real##2##name##_rd(Real x) { return (Integer)floor(x); }                                 \
  __CU2ASC_DEVICE Real __##name##2##Real##_rn(Integer x) { return (Real)x; }
#define __CU2ASC_CONVERSIONS(Real)                                                                                     \
  __CU2ASC_CONVERT(Real, int, int)                                                                                     \
  __CU2ASC_CONVERT(Real, unsigned, uint)                                                                               \
  __CU2ASC_CONVERT(Real, long long, ll)                                                                                \
  __CU2ASC_CONVERT(Real, unsigned long long, ull)

__CU2ASC_NEAREST(float, __f, __fmaf)
__CU2ASC_NEAREST(double, __d, __fma)
__CU2ASC_DIRECTED_MODE(rz)
__CU2ASC_DIRECTED_MODE(ru)
__CU2ASC_DIRECTED_MODE(rd)
__CU2ASC_CONVERSIONS(float)
__CU2ASC_CONVERSIONS(double)
#undef __CU2ASC_CONVERSIONS
#undef __CU2ASC_CONVERT
#undef __CU2ASC_DIRECTED_MODE
#undef __CU2ASC_DIRECTED
#undef __CU2ASC_NEAREST

__CU2ASC_DEVICE float __double2float_rn(double x) { return (float)x; }
__CU2ASC_DEVICE float __fmaf_ieee_rn(float x, float y, float z) { return fmaf(x, y, z); }

__CU2ASC_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__CU2ASC_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__CU2ASC_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__CU2ASC_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__CU2ASC_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__CU2ASC_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__CU2ASC_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__CU2ASC_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__CU2ASC_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, (unsigned long long)(unsigned)high << 32 | (unsigned)low);
}
