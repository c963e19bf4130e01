/// Turns a comparison into diagnostics and figures.
#pragma once

#include "runtime/verify/Compare.h"

namespace cu2asc::verify {

struct Difference {
  std::string kernel; ///< Empty for output, files and memory that no kernel wrote.
  std::uint64_t launch = 0;
  std::string buffer;
  Mismatch first;
  std::size_t count = 0;
  std::size_t values = 0; ///< How many were compared; 0 for text.
  MismatchMap map{};
};

struct Outcome {
  Report report;
  std::vector<Difference> differences;
  std::size_t comparedBytes = 0;
  double worstError = 0; ///< As `ArrayComparison` measures it.
  double tolerance = 0;
  bool translationBuilt = false;
  bool originalWasCached = false;
  std::string output; ///< What the translation printed.
  std::vector<world::Launch> launches;
};

/// Adds what the comparison found to the outcome, and sets its verdict.
void reportComparison(const Comparison &comparison, const Recording &original, const Recording &translated,
                      Outcome &outcome);

} // namespace cu2asc::verify
