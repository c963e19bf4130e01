/// Holds a translation's results against ones that the user saved from a real GPU.
#pragma once

#include "runtime/verify/Findings.h"

namespace cu2asc::verify {

/// What one of a program's last copies to the host should bring back.
struct ExpectedCopy {
  std::size_t laterCopies = 0;
  std::string buffer, file;
  std::string bytes;
};

/// Adds each difference to the outcome, and makes its verdict `Different`.
void compareWithExpected(const std::vector<ExpectedCopy> &expected, const Recording &original,
                         const Recording &translated, const Tolerance &tolerance, Outcome &outcome);

} // namespace cu2asc::verify
