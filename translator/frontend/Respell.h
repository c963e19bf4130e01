/// Rewrites what nvcc accepts and Clang does not, moving no other byte, so that places stay true.
///
///   k << <grid, block >> > (p);  =>  k <<< grid, block >>>  (p);
#pragma once

#include <string>

namespace cu2asc {

/// Gives text of the same length, with the same number of lines.
std::string respellCuda(std::string text);

} // namespace cu2asc
