/// CUDA's qualifiers. They vanish in a plain C or C++ file, as they do under nvcc.
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang knows managed variables only in HIP, so one is a device variable that carries a mark.
#define __managed__ __attribute__((device, annotate("cu2asc_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __maxnreg__(count)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __CU2ASC_DEFAULT(value) = value
#define __CU2ASC_BEGIN_C extern "C" {
#define __CU2ASC_END_C }
#else
#define __CU2ASC_DEFAULT(value)
#define __CU2ASC_BEGIN_C
#define __CU2ASC_END_C
#endif
