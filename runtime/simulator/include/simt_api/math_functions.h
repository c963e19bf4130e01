/// The math library of threads. The host's library stands in for those that `rules/targets/` lists; these are the rest.
#pragma once

#include "simt_api/common_functions.h"

#include <math.h>

#define ASCRT_PI_F 3.141592654f
#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("")

// As templates they give way to a program's own.
template <class = void> CU2ASC_API float rsqrtf(float x) { return 1.0f / sqrtf(x); }
template <class = void> CU2ASC_API float rcbrtf(float x) { return 1.0f / cbrtf(x); }
template <class = void> CU2ASC_API float fdividef(float a, float b) { return a / b; }

namespace cu2asc::sim::builtins {

template <class Sine, class Cosine> CU2ASC_API void sincosf(float x, Sine *sine, Cosine *cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}

} // namespace cu2asc::sim::builtins

#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__ // Every pointer is plain there, so the host's function would be chosen.
#define sincosf(...) cu2asc::sim::builtins::sincosf(__VA_ARGS__)
#endif
