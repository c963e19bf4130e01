/// CUDA's bfloat16 types, for host and device code.
#pragma once
#pragma clang system_header

#include "cuda_fp16.h"

#ifdef __CUDA__
__CU2ASC_PRIMITIVE(__bf16, __cu2asc_fma_bfloat16, __bf16, __bf16, __bf16);
#endif

/// The compiler takes an integer to bfloat16 through float, which rounds twice. This first folds the bits that would be
/// lost into one that is kept, and that lies below the result's last place.
template <class T> inline __host__ __device__ auto __cu2asc_keep_sticky_bit(T value) {
  if constexpr (!__is_integral(T) || sizeof(T) < 4) {
    return value;
  } else {
    constexpr T kLost = sizeof(T) == 4 ? 0xff : 0xffff, kExact = T(1) << 6 * sizeof(T);
    const bool isExact = value < kExact && (T(-1) > 0 || value > -kExact);
    const T folded = isExact || (value & kLost) == 0 ? value : (value & ~kLost) | (kLost + 1);
    if constexpr (sizeof(T) == 4)
      return (float)folded;
    else
      return (double)folded;
  }
}

#define __CU2ASC_NATIVE __bf16
#define __CU2ASC_ROUND(value) (__bf16)__cu2asc_keep_sticky_bit(value)
#define __CU2ASC_ONE __nv_bfloat16
#define __CU2ASC_ONE_RAW __nv_bfloat16_raw
#define __CU2ASC_PAIR __nv_bfloat162
#define __CU2ASC_PAIR_RAW __nv_bfloat162_raw
#define __CU2ASC_NAME(before, after) before##bfloat16##after
#define __CU2ASC_FMA __cu2asc_fma_bfloat16
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CU2ASC_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __CU2ASC_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __CU2ASC_PAIR_OPERATORS 1
#endif
#include "cu2asc_math/narrow_float.h"

inline __host__ __device__ __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
