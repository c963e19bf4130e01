/// Short vectors. Unlike CUDA's, those of three elements are padded to four.
#pragma once

#include "simt_api/common_functions.h"

// clang-format off
#define CU2ASC_SHORT_VECTORS(name, T)                                                  \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                   \
  struct alignas(4 * sizeof(T)) name##3 { T x, y, z; };                                \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                             \
  CU2ASC_API name##2 make_##name##2(T x, T y) { return {x, y}; }                       \
  CU2ASC_API name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }               \
  CU2ASC_API name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
CU2ASC_SHORT_VECTORS(char, signed char)
CU2ASC_SHORT_VECTORS(uchar, unsigned char)
CU2ASC_SHORT_VECTORS(short, short)
CU2ASC_SHORT_VECTORS(ushort, unsigned short)
CU2ASC_SHORT_VECTORS(int, int)
CU2ASC_SHORT_VECTORS(uint, unsigned)
CU2ASC_SHORT_VECTORS(long, long)
CU2ASC_SHORT_VECTORS(ulong, unsigned long)
CU2ASC_SHORT_VECTORS(longlong, long long)
CU2ASC_SHORT_VECTORS(ulonglong, unsigned long long)
CU2ASC_SHORT_VECTORS(float, float)
#undef CU2ASC_SHORT_VECTORS
