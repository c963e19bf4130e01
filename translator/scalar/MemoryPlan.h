/// Finds room for a kernel's objects: in the core's local memory while it lasts, then in a workspace.
#pragma once

#include "translator/ir/Kernel.h"

namespace cu2asc::scalar {

/// Bytes for one core, as the launcher computes them.
struct Footprint {
  std::uint64_t fixed = 0;
  std::uint64_t perThread = 0;
  bool hasDynamicShared = false;

  bool empty() const { return fixed == 0 && perThread == 0 && !hasDynamicShared; }
};

class MemoryPlan {
public:
  struct Options {
    std::uint64_t localBytes = 0;
    std::uint64_t dynamicSharedBytes = 0;
    bool threadsCoexist = false; ///< Otherwise one thread ends before the next starts, and they can share.
    bool blocksCoexist = false;
  };

  MemoryPlan(const ir::Kernel &kernel, Options options) : kernel_(kernel), options_(options) {}

  /// The address of the running thread's or block's copy.
  ir::ExprPtr place(const ir::Object &object);

  ir::Block setUp; ///< Sets the base pointers.
  Footprint local;
  Footprint workspace;

private:
  const ir::Kernel &kernel_;
  Options options_;
  std::uint64_t worstLocalBytes_ = 0;
};

} // namespace cu2asc::scalar
