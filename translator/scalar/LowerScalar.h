/// The scalar rung: turns the program of one CUDA thread into the program of one core. It takes any kernel.
#pragma once

#include "translator/scalar/MemoryPlan.h"

namespace cu2asc::scalar {

/// What must run together, and so on one core.
enum class Unit { Thread, Block, Grid };

struct Program {
  ir::Kernel kernel;
  Unit unit = Unit::Thread;
  bool needsOneCore = false;
  bool prints = false;
  Footprint local;
  Footprint workspace;
};

/// `dynamicSharedBytes` is the most that a launch may ask for.
Program lowerScalar(ir::Kernel kernel, std::uint64_t localBytes, std::uint64_t dynamicSharedBytes,
                    Diagnostics &diagnostics);

} // namespace cu2asc::scalar
