/// `make_float4` and its relatives.
#pragma once

#include "vector_types.h"

#define __CU2ASC_DEFINE_MAKERS(name, T)                                                                                \
  static inline __host__ __device__ name##1 make_##name##1(T x) {                                                      \
    name##1 made = {x};                                                                                                \
    return made;                                                                                                       \
  }                                                                                                                    \
  static inline __host__ __device__ name##2 make_##name##2(T x, T y) {                                                 \
    name##2 made = {x, y};                                                                                             \
    return made;                                                                                                       \
  }                                                                                                                    \
  static inline __host__ __device__ name##3 make_##name##3(T x, T y, T z) {                                            \
    name##3 made = {x, y, z};                                                                                          \
    return made;                                                                                                       \
  }                                                                                                                    \
  static inline __host__ __device__ name##4 make_##name##4(T x, T y, T z, T w) {                                       \
    name##4 made = {x, y, z, w};                                                                                       \
    return made;                                                                                                       \
  }
__CU2ASC_VECTOR_FAMILIES(__CU2ASC_DEFINE_MAKERS)
#undef __CU2ASC_DEFINE_MAKERS
