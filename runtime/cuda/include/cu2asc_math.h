/// CUDA's math library and arithmetic intrinsics. Part of cuda_runtime.h.
///
/// It must come before any standard header, and takes the place of Clang's __clang_cuda_math_forward_declares.h: the
/// constexpr overloads in <cmath> stay host-only, and `std::` names reach these, only if these are declared first.
///
/// A primitive has no body. rules/device/ maps it for the translator, and the reference defines `__cu2asc_math_<name>`.
/// Everything else is plain C++ over primitives.
#pragma once
#pragma clang system_header

#ifdef __CUDA__

#define __CU2ASC_DEVICE inline __attribute__((device))
#define __CU2ASC_PRIMITIVE(Result, name, ...)                                                                          \
  __attribute__((device, const)) Result name(__VA_ARGS__) noexcept __asm__("__cu2asc_math_" #name)

#include "cu2asc_math/integer.h"
#include "cu2asc_math/library.h"

#include "cu2asc_math/float_intrinsics.h"
#include "cu2asc_math/packed_integer.h"

// nvcc includes both, and programs rely on it.
#include <math.h>
#include <stdlib.h>

#include "cu2asc_math/host.h"

#endif
