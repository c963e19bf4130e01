/// Barriers, fences, warp operations, and loads and stores with cache hints. `__syncthreads` is Clang's own.
#pragma once

#include "host_defines.h"

#ifdef __CUDA__

__device__ int __syncthreads_count(int predicate);
__device__ int __syncthreads_and(int predicate);
__device__ int __syncthreads_or(int predicate);
__device__ void __syncwarp(unsigned mask = 0xffffffffu);
__device__ void __cu2asc_grid_sync();
__device__ void __threadfence();
__device__ void __threadfence_block();
__device__ void __threadfence_system();
__device__ void __trap() __attribute__((noreturn));
__device__ void __nanosleep(unsigned nanoseconds);

__device__ unsigned __activemask();
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ inline int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}

// The forms without a mask, from before CUDA 9, act on the lanes that are active.
__device__ inline unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__device__ inline int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__device__ inline int __all(int predicate) { return __all_sync(__activemask(), predicate); }

#define __CU2ASC_SHUFFLE(name, T, Lane)                                                                                \
  __device__ T name##_sync(unsigned mask, T value, Lane lane, int width = 32);                                         \
  __device__ inline T name(T value, Lane lane, int width = 32) {                                                       \
    return name##_sync(__activemask(), value, lane, width);                                                            \
  }
#define __CU2ASC_WARP_EXCHANGES(T)                                                                                     \
  __CU2ASC_SHUFFLE(__shfl, T, int)                                                                                     \
  __CU2ASC_SHUFFLE(__shfl_up, T, unsigned)                                                                             \
  __CU2ASC_SHUFFLE(__shfl_down, T, unsigned)                                                                           \
  __CU2ASC_SHUFFLE(__shfl_xor, T, int)                                                                                 \
  __device__ unsigned __match_any_sync(unsigned mask, T value);                                                        \
  __device__ inline unsigned __match_all_sync(unsigned mask, T value, int *allEqual) {                                 \
    const unsigned present = __ballot_sync(mask, 1);                                                                   \
    *allEqual = __match_any_sync(mask, value) == present;                                                              \
    return *allEqual ? mask : 0u;                                                                                      \
  }
__CU2ASC_WARP_EXCHANGES(int)
__CU2ASC_WARP_EXCHANGES(unsigned)
__CU2ASC_WARP_EXCHANGES(long)
__CU2ASC_WARP_EXCHANGES(unsigned long)
__CU2ASC_WARP_EXCHANGES(long long)
__CU2ASC_WARP_EXCHANGES(unsigned long long)
__CU2ASC_WARP_EXCHANGES(float)
__CU2ASC_WARP_EXCHANGES(double)
#undef __CU2ASC_SHUFFLE
#undef __CU2ASC_WARP_EXCHANGES

__device__ int __reduce_add_sync(unsigned mask, int value);
__device__ int __reduce_min_sync(unsigned mask, int value);
__device__ int __reduce_max_sync(unsigned mask, int value);
__device__ unsigned __reduce_add_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_min_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_max_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_and_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_xor_sync(unsigned mask, unsigned value);

/// Keeps a parameter out of template argument deduction.
template <class T> struct __cu2asc_same {
  typedef T type;
};

#define __CU2ASC_HINTED_LOAD(name)                                                                                     \
  template <class T> __device__ inline T name(const T *address) { return *address; }
#define __CU2ASC_HINTED_STORE(name)                                                                                    \
  template <class T> __device__ inline void name(T *address, typename __cu2asc_same<T>::type value) {                  \
    *address = value;                                                                                                  \
  }
__CU2ASC_HINTED_LOAD(__ldg)
__CU2ASC_HINTED_LOAD(__ldca)
__CU2ASC_HINTED_LOAD(__ldcg)
__CU2ASC_HINTED_LOAD(__ldcs)
__CU2ASC_HINTED_LOAD(__ldlu)
__CU2ASC_HINTED_LOAD(__ldcv)
__CU2ASC_HINTED_STORE(__stwb)
__CU2ASC_HINTED_STORE(__stcg)
__CU2ASC_HINTED_STORE(__stcs)
__CU2ASC_HINTED_STORE(__stwt)
#undef __CU2ASC_HINTED_LOAD
#undef __CU2ASC_HINTED_STORE

#endif
