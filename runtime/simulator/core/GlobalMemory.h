/// Checks a launch's use of global memory: bounds, races between pipes and cores, and the incoherent scalar caches.
///
/// Data always lives in the host's memory. Each 64-byte line that the launch touches has a short list of records that
/// say who used which bytes, and a new access is checked against them.
#pragma once

#include "core/Regions.h"

namespace cu2asc::sim {

class Instruction;
struct Record;

/// Which lines a core's data cache holds. That gives the cost of a scalar access, and lets most skip the checks.
struct ScalarCache {
  static constexpr size_t kEntries = 512;

  struct Entry {
    uint64_t line = UINT64_MAX;
    std::array<uint64_t, 2> allowed{}; ///< The bytes that can be read, and written, with nothing to report.
    std::array<Record *, 2> records{};
  };

  Entry &entryFor(uint64_t line) { return entries[(line ^ (line / kEntries * 0x9E3779B97F4A7C15 >> 40)) % kEntries]; }
  void reset();
  /// Makes the next access to each line take the checks again.
  void recheck();

  std::array<Entry, kEntries> entries;
  bool isEmpty = true;
  /// The lines that may still be cached. An eviction is never relied on.
  std::vector<Record *> held;
  uint64_t polledLine = UINT64_MAX;     ///< The last one that was invalidated by itself.
  Tick barrierTick = 0, atomicTick = 0; ///< Of the last data barrier and the last scalar atomic.
};

/// The bytes that the running launch has moved.
struct Traffic {
  double firstReads = 0, laterReads = 0, firstWrites = 0, laterWrites = 0, bypassing = 0;
  double cubeMissCycles = 0; ///< What reading from HBM, and not from L2, costs all the cube cores together.
  uint64_t writes = 0;       ///< A count, which tells a core that polls whether anything has happened.
};

extern Traffic traffic;

struct GlobalRead {
  uint64_t validBytes;   ///< The rest is past the end of the allocation.
  double fresh;          ///< The share of the lines that the launch had not touched.
  uint64_t writtenBytes; ///< Nothing has written the rest.
};

GlobalRead readGlobal(const Instruction &instruction, uintptr_t address, uint64_t bytes);

/// Call before the memory changes. Gives the share of fresh lines.
double writeGlobal(const Instruction &instruction, uintptr_t address, const std::byte *data, uint64_t bytes,
                   bool atomic);

/// Checks a scalar access and gives the host address of its bytes.
std::byte *accessScalarGlobal(uint64_t address, const Site *site, uint64_t bytes, uint32_t alignment, bool writes);

void startGlobalChecks(uint32_t cores);
/// Says that the running core lets others wait for what it has done so far.
void noteRelease();
void noteCoreStarted();
void noteCoreFinished();
/// Gives the regions that the launch touched, each with its `touched` intervals.
std::vector<Region *> finishGlobalChecks();

} // namespace cu2asc::sim
