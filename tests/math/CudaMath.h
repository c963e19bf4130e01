/// CUDA's math headers as plain C++ in the namespace `cuda`. Their primitives are then the reference's.
#pragma once
#pragma clang system_header

#include <cstdint>
#include <math.h>
#include <stdlib.h>

#define __CU2ASC_DEVICE inline
// The second name has no overloads.
#define __CU2ASC_PRIMITIVE(Result, name, ...)                                                                          \
  Result name(__VA_ARGS__) __asm__("__cu2asc_math_" #name);                                                            \
  Result primitive_##name(__VA_ARGS__) __asm__("__cu2asc_math_" #name)

namespace cuda {

#include "runtime/cuda/include/cu2asc_math/integer.h"
#include "runtime/cuda/include/cu2asc_math/library.h"

#include "runtime/cuda/include/cu2asc_math/float_intrinsics.h"
#include "runtime/cuda/include/cu2asc_math/packed_integer.h"

__CU2ASC_PRIMITIVE(_Float16, __cu2asc_fma_half, _Float16, _Float16, _Float16);
__CU2ASC_PRIMITIVE(__bf16, __cu2asc_fma_bfloat16, __bf16, __bf16, __bf16);

// The compiler's builtins that have rules. They are undefined at 0, where the rules give the width.
inline int primitive_ctz(unsigned x) { return x == 0 ? 32 : __builtin_ctz(x); }
inline int primitive_ctzl(unsigned long x) { return x == 0 ? 64 : __builtin_ctzl(x); }
inline int primitive_ctzll(unsigned long long x) { return primitive_ctzl(x); }
inline unsigned primitive_bswap32(unsigned x) { return __builtin_bswap32(x); }
inline unsigned long primitive_bswap64(unsigned long x) { return __builtin_bswap64(x); }

} // namespace cuda
