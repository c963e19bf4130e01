/// Runs the blocks of a launch, one core at a time, and estimates how long a device would take.
#pragma once

#include "core/Regions.h"

#include <functional>

namespace cu2asc::sim {

struct KernelInfo {
  const char *name = nullptr;
  uint32_t cubeCores = 0, vectorCores = 0; ///< Of one block.
  bool canSynchronize = false, autoSync = false;
  uint32_t blocks = 0;
  uint64_t dynamicBytes = 0;      ///< Of UB, as the launch says.
  uint32_t staticBytes = 0;       ///< Of the `__ubuf__` variables, which come first.
  bool hasLocalVariables = false; ///< Static or dynamic.
  bool flushesSubnormals = false;

  uint32_t coresPerBlock() const { return cubeCores + vectorCores; }
  /// How many blocks a device runs at once.
  uint32_t residentBlocks() const { return cubeCores != 0 ? target().cubeCores : target().vectorCores; }
};

/// Runs `body` on each core, records the launch with the world, and gives the regions that it touched.
std::vector<Region *> runKernel(const std::function<void()> &body, uint32_t blocks, uint64_t dynamicBytes);

const KernelInfo &runningKernel();

/// Lets other cores run until `isReady` holds. If none can make it so, reports a hang in which this core `waitsFor`.
void waitUntil(const std::function<bool()> &isReady, const char *waitsFor);

/// Says that the core looked past its cache. One that keeps doing so while nothing changes lets the others run.
void notePoll();

/// Lets the other cores run for a while.
void yieldCore();

/// Forgets the last launch's flags and signals.
void resetCrossCoreState();

} // namespace cu2asc::sim
