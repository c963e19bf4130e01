/// What device code, compiled for the host by `driver/`, expects of the run-time library in `library/`.
///
/// A `site` is an index into `Description::sites`. Sites within a function are numbered in source order.
#pragma once

#include "world/Journal.h"

#include <array>
#include <cstdint>

namespace cu2asc::reference {

using Site = std::uint32_t;
using Triple = std::array<std::uint32_t, 3>;

/// The CUDA thread that a host thread is running.
struct ThreadState {
  Triple threadIdx, blockIdx, blockDim, gridDim;
  std::byte *shared;
};

/// The addresses that one load or store may use without asking again: those less than `limit` above `start`.
struct Window {
  std::uintptr_t start;
  std::uintptr_t limit;
  std::ptrdiff_t toTags; ///< From an address to its tag.
};

enum class Access : std::uint32_t { Read, Write, VolatileRead, VolatileWrite, Atomic };

enum class WarpOperation : std::uint32_t {
  Sync,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  Any,
  All,
  Match,
  Add,
  Min,
  Max,
  And,
  Or,
  Xor,
};

enum class BarrierResult : std::uint32_t { Count, And, Or };

/// Runs `count` threads, whose `threadIdx.x` goes from `first` by `step`.
using KernelEntry = void (*)(void **arguments, std::uint32_t first, std::int32_t step, std::uint32_t count);

// The driver defines these.
extern "C" const char cu2ascDescription[];
extern "C" void *const cu2ascAddresses[];

// The library defines these.
extern "C" {
extern constinit thread_local ThreadState cu2ascThread;

/// Checks an access, tags what it writes, and opens `window`, if there is one, on the memory round it. `newBytes` is
/// what a write will store, or null.
void cu2ascAccess(Site site, std::byte *address, std::size_t bytes, Access access, world::Tag tag, const void *newBytes,
                  Window *window);
[[noreturn]] void cu2ascOutsideArray(Site site, std::ptrdiff_t offset, std::size_t arrayBytes);

int cu2ascBarrier(Site site, BarrierResult result, int predicate);
void cu2ascGridBarrier(Site site);
/// Signed values come sign-extended, so that 64-bit arithmetic serves every type.
std::int64_t cu2ascWarp(Site site, WarpOperation operation, std::uint32_t mask, std::int64_t value, std::uint32_t lane,
                        std::uint32_t width);
/// Waits for the lanes that are behind in the source, and gives the mask of those that came here together.
std::uint32_t cu2ascConverge(Site site);
/// Now and then lets other threads run, in case this one is waiting for them.
void cu2ascPoll(Site site);

int cu2ascPrint(Site site, const char *format, const std::byte *arguments);
void *cu2ascAllocate(Site site, std::size_t bytes);
void cu2ascFree(Site site, void *pointer);
std::int64_t cu2ascClock(Site site);
[[noreturn]] void cu2ascAssertionFailed(Site site, const char *condition);
[[noreturn]] void cu2ascTrap(Site site);
[[noreturn]] void cu2ascUnsupported(Site site, const char *what);
}

} // namespace cu2asc::reference
