/// Runs the threads of one SIMT function, a warp at a time.
///
/// A lane runs by itself until it comes to a *meeting*: a barrier, a warp operation, an atomic, a volatile access or
/// the end of a trip round a loop that has one. The lanes at the earliest meeting in the program then go on together,
/// which is how hardware without independent thread scheduling takes the paths of a warp.
#pragma once

#include "core/Core.h"

namespace cu2asc::sim {

/// What the lanes of a warp touch with the same instruction. It is known by how many accesses each has made before.
struct WarpAccess {
  uint32_t turn = 0;
  uint32_t last = 0;      ///< The line or row of the lane before.
  uint64_t bankLoads = 0; ///< A byte for each group of banks: how many of its rows the lanes have used.
  uint8_t heaviest = 0;   ///< The most of those. In global memory, 1 once a lane has missed.
};

/// What the checks and costs of memory accesses need of the running function.
struct RunningThreads {
  Tick tick = 0;       ///< Of its accesses to UB.
  Tick globalTick = 0; ///< Of those to global memory. It moves on when the cache is invalidated.
  /// The running warp in the low 6 bits, under a number that each barrier changes.
  uint32_t stretch = 0;
  bool takesTurns = false;                ///< Since the last barrier, threads may have waited for each other by a lock.
  ZeroedArray<uint32_t> readers, writers; ///< By byte of UB, the last `stretch`.

  uint32_t turn = 0; ///< Counts the times that lanes of a warp set off together.
  uint32_t accessesOfLane = 0;
  std::vector<WarpAccess> accesses;
  double memoryCycles = 0;
  uint32_t misses = 0; ///< The running warp's accesses that went all the way to memory.

  WarpAccess &nextAccess() {
    constexpr uint32_t kMostAccesses = 1 << 22;
    if (accessesOfLane == kMostAccesses) accessesOfLane = 0;
    if (accessesOfLane == accesses.size()) accesses.emplace_back();
    return accesses[accessesOfLane++];
  }
  WarpAccess &lastAccess() { return accesses[accessesOfLane - 1]; }
};

/// Null unless a thread is running.
extern RunningThreads *runningThreads;

inline bool threadsAreRunning() { return runningThreads != nullptr; }

/// By physical core, the time that SIMT functions have taken in the running launch.
std::map<uint32_t, double> &threadCycles();

/// Such as "thread 5 of ", or nothing.
std::string nameOfRunningThread();

/// Says that the thread looks for another's write. One that keeps looking at the same place lets the others run.
void noteThreadPoll(uintptr_t address);

bool isOnThreadStack(uintptr_t address);

} // namespace cu2asc::sim
