/// The SIMT rung, for a target with hardware threads: each CUDA thread runs on one, with what the hardware lacks made
/// up.
#pragma once

#include "translator/scalar/MemoryPlan.h"
#include "translator/target/Target.h"

namespace cu2asc::simt {

/// A call that needs `cu2asc/simt/half_atomics.h`.
inline constexpr const char *kHalfAtomicAdd = "cu2asc::simt::AddAtomically";
/// Starts the names in `cu2asc/simt/quick_math.h`.
inline constexpr const char *kQuickMath = "cu2asc::simt::quick::";

/// What must be alone on a core, or together on one.
enum class Unit {
  Thread,    ///< A core may run several blocks at once, or part of one.
  Warp,      ///< Likewise, as long as no warp holds threads of two blocks.
  Block,     ///< A core may run several blocks at once, since they all come to the same barriers.
  WarpBlock, ///< Likewise, as long as no warp holds threads of two blocks.
  WholeCore, ///< A core runs one block at a time.
};

struct Program {
  ir::Kernel kernel;
  Unit unit = Unit::Thread;
  bool prints = false;
  scalar::Footprint local; ///< Of one block, as is `workspace`.
  scalar::Footprint workspace;
};

/// Nothing for a kernel with a grid barrier, since a core cannot set a block aside. `dynamicSharedBytes` is the most
/// that a launch may ask for.
std::optional<Program> lowerSimt(ir::Kernel kernel, const ThreadTarget &target, std::uint64_t dynamicSharedBytes,
                                 Diagnostics &diagnostics);

/// The last step for any code that threads run: spells math, conversions and volatile accesses as threads do them.
void legalizeForThreads(ir::Kernel &kernel, const ThreadTarget &target);

} // namespace cu2asc::simt
