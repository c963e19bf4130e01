/// Guesses, before any launch, whether a kernel runs faster on the vector unit or on hardware threads.
///
/// Each operation of one lane's program is priced both ways from the target's `estimates`. Sizes are not known yet, so
/// every loop is taken to make a few trips, every branch to run both arms, and the launch to fill every core.
#pragma once

#include "translator/vector/LowerVector.h"

namespace cu2asc::vector {

/// In cycles for 64 lanes.
struct Estimate {
  double vector = 0;
  double threads = 0;       ///< On global memory.
  double stagedThreads = 0; ///< On tiles that DMA moves.
};

/// With CU2ASC_DUMP_IR set, it also prints the three.
Estimate estimate(const Program &program, const ThreadTarget &target);

} // namespace cu2asc::vector
