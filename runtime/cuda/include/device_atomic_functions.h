/// Atomic read-modify-write operations. Each gives the value that was there before.
#pragma once

#include "host_defines.h"

#ifdef __CUDA__

// One primitive, and the scoped forms over it: a wider scope is always correct.
#define __CU2ASC_ATOMIC(name, T)                                                                                       \
  __device__ T name(T *address, T value);                                                                              \
  __device__ inline T name##_block(T *address, T value) { return name(address, value); }                               \
  __device__ inline T name##_system(T *address, T value) { return name(address, value); }
#define __CU2ASC_INTEGER_ATOMIC(name)                                                                                  \
  __CU2ASC_ATOMIC(name, int)                                                                                           \
  __CU2ASC_ATOMIC(name, unsigned)                                                                                      \
  __CU2ASC_ATOMIC(name, long long)                                                                                     \
  __CU2ASC_ATOMIC(name, unsigned long long)
#define __CU2ASC_ATOMIC_CAS(T)                                                                                         \
  __device__ T atomicCAS(T *address, T expected, T value);                                                             \
  __device__ inline T atomicCAS_block(T *address, T expected, T value) { return atomicCAS(address, expected, value); } \
  __device__ inline T atomicCAS_system(T *address, T expected, T value) { return atomicCAS(address, expected, value); }

__CU2ASC_ATOMIC(atomicAdd, int)
__CU2ASC_ATOMIC(atomicAdd, unsigned)
__CU2ASC_ATOMIC(atomicAdd, unsigned long long)
__CU2ASC_ATOMIC(atomicAdd, float)
__CU2ASC_ATOMIC(atomicAdd, double)
__CU2ASC_ATOMIC(atomicSub, int)
__CU2ASC_ATOMIC(atomicSub, unsigned)
__CU2ASC_ATOMIC(atomicExch, int)
__CU2ASC_ATOMIC(atomicExch, unsigned)
__CU2ASC_ATOMIC(atomicExch, unsigned long long)
__CU2ASC_ATOMIC(atomicExch, float)
__CU2ASC_ATOMIC(atomicInc, unsigned)
__CU2ASC_ATOMIC(atomicDec, unsigned)
__CU2ASC_INTEGER_ATOMIC(atomicMin)
__CU2ASC_INTEGER_ATOMIC(atomicMax)
__CU2ASC_INTEGER_ATOMIC(atomicAnd)
__CU2ASC_INTEGER_ATOMIC(atomicOr)
__CU2ASC_INTEGER_ATOMIC(atomicXor)
__CU2ASC_ATOMIC_CAS(int)
__CU2ASC_ATOMIC_CAS(unsigned)
__CU2ASC_ATOMIC_CAS(unsigned long long)
__CU2ASC_ATOMIC_CAS(unsigned short)

// What the overloads on __half and __nv_bfloat16 call.
__device__ _Float16 atomicAdd(_Float16 *address, _Float16 value);
__device__ __bf16 atomicAdd(__bf16 *address, __bf16 value);

#undef __CU2ASC_ATOMIC
#undef __CU2ASC_INTEGER_ATOMIC
#undef __CU2ASC_ATOMIC_CAS

#endif
