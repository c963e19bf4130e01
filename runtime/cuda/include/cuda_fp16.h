/// CUDA's half-precision types, for host and device code.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#include <math.h>

#ifdef __CUDA__
__CU2ASC_PRIMITIVE(_Float16, __cu2asc_fma_half, _Float16, _Float16, _Float16);
#endif

#define __CU2ASC_NATIVE _Float16
#define __CU2ASC_ROUND(value) (_Float16)(value)
#define __CU2ASC_ONE __half
#define __CU2ASC_ONE_RAW __half_raw
#define __CU2ASC_PAIR __half2
#define __CU2ASC_PAIR_RAW __half2_raw
#define __CU2ASC_NAME(before, after) before##half##after
#define __CU2ASC_FMA __cu2asc_fma_half
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __CU2ASC_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __CU2ASC_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __CU2ASC_PAIR_OPERATORS 1
#endif
#include "cu2asc_math/narrow_float.h"

inline __host__ __device__ __half2 __half2half2(__half a) { return {a, a}; }

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half nv_half;
typedef __half2 nv_half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
