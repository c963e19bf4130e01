/// Compares what two runs printed or wrote to a file.
///
/// Words and whole numbers match exactly. A number with a fraction may differ by the tolerance for float and one unit
/// in its last printed place. Places in source files and host addresses, which a translation changes, are ignored.
#pragma once

#include "runtime/verify/Values.h"

namespace cu2asc::verify {

struct TextComparison {
  Agreement agreement = Agreement::Identical;
  bool onlyNumbersDiffer = true;
  std::size_t mismatches = 0; ///< Lines, or bytes of a binary file.
  bool isBinary = false;
  Mismatch first; ///< Its index counts lines from 1, or bytes from 0.
};

/// With `anyLineOrder`, as when kernels print, the lines may come in any order.
TextComparison compareText(const Versions &versions, const Tolerance &tolerance, bool anyLineOrder);

} // namespace cu2asc::verify
