/// The block kernels that people write most: reductions, stencils, shared tiles and contractions, in their usual forms.
#pragma once

#include <span>
#include <string_view>

namespace cu2asc::differential {

/// The body of a kernel over `const E *a`, `const E *b`, `E *out` and the ints `n = w * h`, `w` and `h`. Inputs hold
/// small whole numbers, so a sum is exact in any order. Words in capitals are chosen at random:
///
///   E  the element type       THREADS  a power of two from 32 to 512      TILE  4, 8 or 16      RADIUS  1 to 4
///   TERM  a small whole number made from `a[j]` and `b[j]`                RESULT  any expression of `r`
///   JOIN(x, y)  a sum, a maximum or a minimum                             NEUTRAL  its neutral value
struct Textbook {
  std::string_view body;
  std::string_view geometry;
  bool accumulates = false; ///< It adds to `out`, which starts as zeros.
};

std::span<const Textbook> textbookKernels();

} // namespace cu2asc::differential
