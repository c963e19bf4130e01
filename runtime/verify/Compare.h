/// Pairs up what the host observed in two runs, and compares each pair.
#pragma once

#include "runtime/verify/Recording.h"
#include "runtime/verify/Text.h"

namespace cu2asc::verify {

/// Further runs of the original, which show how far its own results are settled. Any may be missing.
struct Reruns {
  std::optional<Recording> reversed;
  std::array<std::optional<Recording>, 2> rounded;
};

struct MemoryFinding {
  const world::Observation *observation; ///< The original's.
  ArrayComparison array;
};

struct TextFinding {
  std::string name; ///< "standard output", or a file's path in quotes.
  TextComparison text;
};

/// Lists only what is not identical, in the order that the original made it.
struct Comparison {
  std::vector<MemoryFinding> memory;
  std::vector<TextFinding> texts;
  std::vector<const world::Observation *> unpaired; ///< Results that the translation never showed.
  std::size_t resultBytes = 0;                      ///< Of what kernels wrote, as far as it was paired.
  bool exitCodesDiffer = false;
  bool lacksContents = false; ///< Some results are not identical, and the store had no room for them.

  Agreement agreement() const;
  /// Whether more than rounding can be to blame: other words, other files or another exit code.
  bool outcomeDiffers() const;
};

Comparison compareRuns(const Recording &original, const Recording &translated, const Reruns &reruns,
                       const Tolerance &tolerance);

} // namespace cu2asc::verify
