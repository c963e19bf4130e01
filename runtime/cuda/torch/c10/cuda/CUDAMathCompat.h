/// Stands in for PyTorch's header, which a CPU build cannot compile.
#pragma once

#include <c10/macros/Macros.h>

namespace c10::cuda::compat {

using ::abs, ::ceil, ::copysign, ::exp, ::floor, ::log, ::log1p, ::max, ::min, ::normcdf, ::pow, ::rsqrt, ::sincos,
    ::sqrt, ::tan, ::tanh;

} // namespace c10::cuda::compat
