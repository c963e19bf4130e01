/// NumPy's `.npy` format, versions 1 to 3, for arrays of plain numbers.
#pragma once

#include <string>

namespace cu2asc::cases {

struct NpyArray {
  char kind = 'f'; ///< NumPy's letter: b, i, u, f, or V for raw bytes.
  std::size_t itemBytes = 0;
  std::string bytes; ///< In C order.
};

/// Throws `BadCase`.
NpyArray parseNpy(std::string_view file);

} // namespace cu2asc::cases
