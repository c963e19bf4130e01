/// The world that a program sees, linked into both the CUDA reference and the simulator.
///
/// It gives both sides the same allocation addresses and clocks, and records what the host can observe so that
/// `verify` can compare the two. With no recording asked for, it only allocates and prints faults.
/// All functions may be called from any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace cu2asc::world {

enum class MemoryKind { Device, Managed, PinnedHost };

struct Allocation {
  std::uint32_t index; ///< Counts from 0 in order of allocation.
  MemoryKind kind;
  std::byte *base;
  std::size_t size;
  bool live;
};

/// Gives zeroed, 256-byte aligned memory with unused space on both sides, or null. Addresses are never reused.
void *allocate(std::size_t bytes, MemoryKind kind);

/// False if `base` is not the start of a live allocation.
bool release(void *base);

/// The allocation, live or freed, that holds the address or has it in the space around it; else null.
/// The result stays valid until exit.
const Allocation *findAllocation(const void *address);

/// Whether `verify` has found that the CUDA original's own threads race on the allocation that holds the address.
bool originalRacesOn(const void *address);

/// Call when device memory has been copied to the host: `rows` runs of `bytes`, `pitch` apart.
void observeCopyToHost(const void *source, std::size_t bytes, std::size_t rows = 1, std::size_t pitch = 0);

/// Call when the host has waited for device work, after which it may read managed and mapped memory.
void observeSynchronization();

/// The time that an event records, in milliseconds. It advances a fixed step a call, whatever the estimate says.
double nextEventTime();

/// Whether the program runs under `verify`, with scripted clocks and redirected writes.
bool isScripted();

/// What a kernel's clock shows. Threads read it in another order on each side, so it stands still until it has been
/// read so often that something must be waiting for it.
std::int64_t readDeviceClock();

inline constexpr const char *kDevicesVariable = "CU2ASC_DEVICES";
inline constexpr int kMostDevices = 16;

/// 1, unless that variable says more.
int deviceCount();

struct PipeTime {
  std::string pipe; ///< "S", "V", "MTE2", ...
  double microseconds;
};

struct Launch {
  std::string kernel; ///< Unqualified, without template arguments.
  unsigned cores = 0;
  double estimatedMicroseconds = 0; ///< Includes the fixed cost.
  double launchMicroseconds = 0;    ///< The fixed cost.
  std::vector<PipeTime> busy;       ///< On the core that finished last.
  double laneLoopMicroseconds = 0;  ///< There, with the vector unit idle while scalar code works on its results.
  std::uint64_t localBytes = 0;     ///< The most UB that a core took.
  std::uint64_t localCapacity = 0;
};

/// Call before a launch on the simulator. False if `--max-launches` made the reference skip its counterpart.
bool admitPlannedLaunch();

/// Call when a launch has run.
void recordLaunch(const Launch &launch);

struct Place {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string note; ///< What happened here; empty for a fault's first place.
};

struct Fault {
  std::string id; ///< From `rules/diagnostics/`.
  std::string message;
  std::string fix; ///< Printed when the program runs by itself, where no catalogue is at hand.
  std::vector<Place> places;
};

/// Records the fault for the tool, or prints it if the program runs by itself, and exits with 1.
[[noreturn]] void fail(const Fault &fault);

} // namespace cu2asc::world
