/// Chooses between the vector unit and hardware threads, on a target that has both.
#pragma once

#include "translator/vector/LowerVector.h"

namespace cu2asc {

/// The variants that are expected to beat threads on global memory, in the order in which to try them.
std::vector<vector::Program> lowerBesideThreads(const ir::Kernel &kernel, const Target &target,
                                                Diagnostics &diagnostics);

} // namespace cu2asc
