/// Rewrites what nvcc accepts and Clang does not, moving no other byte, so that places stay true.
///
///   k << <grid, block >> > (p);  =>  k <<< grid, block >>>  (p);
#pragma once

#include "translator/frontend/Tokens.h"

#include <array>

namespace cu2asc {

/// The offsets of the characters of a launch's `<<<` and `>>>`.
struct Chevrons {
  std::array<unsigned, 3> open, close;
};

std::vector<Chevrons> findLaunches(const Tokens &tokens);

/// Gives text of the same length, with the same number of lines.
std::string respellCuda(std::string text);

} // namespace cu2asc
