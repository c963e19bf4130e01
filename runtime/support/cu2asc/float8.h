/// The 8-bit floats of cuda_fp8.h, under their own names. Our cuda_fp8.h compiles this file for device code too.
#pragma once

#ifndef __CU2ASC_FOR_CUDA
#include "cu2asc/host_half.h"
#define __CU2ASC_PORTABLE
#endif

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

/// Rounds to nearest even. E4M3 has no infinity, and overflows to NaN.
__CU2ASC_PORTABLE inline __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, __nv_saturation_t saturation,
                                                                  __nv_fp8_interpretation_t format) {
  const unsigned fractionBits = format == __NV_E4M3 ? 3 : 2, largest = format == __NV_E4M3 ? 0x7e : 0x7b;
  const unsigned lowestExponent = format == __NV_E4M3 ? 127 - 6 : 127 - 14;
  const unsigned bits = __builtin_bit_cast(unsigned, value), size = bits & 0x7fffffff, sign = bits >> 31 << 7;
  if (size > 0x7f800000) return 0x7f;
  const unsigned dropped = 23 - fractionBits;
  const unsigned normal = (size + (1u << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped;
  // Adding a power of two whose last place is the smallest subnormal number makes float do the rounding.
  const unsigned bias = (lowestExponent + dropped) << 23;
  const unsigned subnormal =
      __builtin_bit_cast(unsigned, __builtin_bit_cast(float, size) + __builtin_bit_cast(float, bias)) - bias;
  const unsigned code = size >> 23 < lowestExponent ? subnormal : normal - ((lowestExponent - 1) << fractionBits);
  return sign | (code <= largest ? code : saturation == __NV_SATFINITE ? largest : largest + 1);
}

__CU2ASC_PORTABLE inline __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 pair, __nv_saturation_t saturation,
                                                                       __nv_fp8_interpretation_t format) {
  return __nv_cvt_float_to_fp8(pair.x, saturation, format) | __nv_cvt_float_to_fp8(pair.y, saturation, format) << 8;
}

template <__nv_fp8_interpretation_t kFormat> struct __cu2asc_float8 {
  __nv_fp8_storage_t __x;

  __cu2asc_float8() = default;
  template <class Number> __CU2ASC_PORTABLE explicit __cu2asc_float8(Number value)
      : __x(__nv_cvt_float_to_fp8(static_cast<float>(value), __NV_SATFINITE, kFormat)) {}

  __CU2ASC_PORTABLE explicit operator float() const {
    if (kFormat == __NV_E5M2) return __half2float(__ushort_as_half(__x << 8));
    const bool isNan = (__x & 0x7f) == 0x7f;
    return __half2float(__ushort_as_half(isNan ? 0x7fff : (__x & 0x80) << 8 | (__x & 0x7f) << 7)) * 256;
  }
};

typedef __cu2asc_float8<__NV_E4M3> __nv_fp8_e4m3;
typedef __cu2asc_float8<__NV_E5M2> __nv_fp8_e5m2;
