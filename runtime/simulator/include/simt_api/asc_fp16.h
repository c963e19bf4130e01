/// Arithmetic of threads on `half` and on pairs of them.
#pragma once

#include "simt_api/asc_simt.h"

struct alignas(4) half2 {
  half x, y;
};

CU2ASC_API half2 make_half2(half x, half y) { return {x, y}; }
CU2ASC_API float __half2float(half x) { return x; }
CU2ASC_API half __float2half(float x) { return x; }
CU2ASC_API half __float2half_rn(float x) { return x; }

#define CU2ASC_HALF_ARITHMETIC(name, symbol)                                                                           \
  CU2ASC_API half2 operator symbol(half2 a, half2 b) { return {half(a.x symbol b.x), half(a.y symbol b.y)}; }          \
  CU2ASC_API half __h##name(half a, half b) { return a symbol b; }                                                     \
  CU2ASC_API half2 __h##name##x2(half2 a, half2 b) { return a symbol b; }
CU2ASC_HALF_ARITHMETIC(add, +)
CU2ASC_HALF_ARITHMETIC(sub, -)
CU2ASC_HALF_ARITHMETIC(mul, *)
CU2ASC_HALF_ARITHMETIC(div, /)
#undef CU2ASC_HALF_ARITHMETIC
