/// A block's shared memory, with its checks for bounds and races.
///
/// Two threads race when they reach one place, at least one changes it, and no barrier lies between; within a warp,
/// any warp operation counts as a barrier. Volatile accesses are exempt, and atomics race only with plain writes.
#pragma once

#include "runtime/reference/library/Device.h"

namespace cu2asc::reference {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kMostThreads = 1024;
inline constexpr std::size_t kMostSharedBytes = 166912;

class SharedMemory {
public:
  SharedMemory();

  std::byte *base() const { return memory_.data(); }
  bool contains(const void *address) const { return memory_.contains(address); }

  void beginBlock(const KernelDescription &kernel, std::size_t dynamicBytes);
  void passBarrier() { barrierTime_ = ++now_; }
  /// The lanes of `mask` have met, in the warp that starts at `firstThread`.
  void passWarpOperation(unsigned firstThread, std::uint32_t mask);

  void access(unsigned thread, Site site, const std::byte *address, std::size_t bytes, Access access,
              const void *newBytes);

private:
  struct Visit {
    std::uint64_t time : 48;
    std::uint64_t thread : 16;
    Site site;
  };
  struct Cell {
    std::uint64_t setAt;
    Visit write;
    Visit reads[2]; ///< By different threads, in different warps if there were such.
  };

  bool isUnordered(const Visit &earlier, unsigned thread) const;
  void read(Cell &cell, const Visit &visit);
  void write(Cell &cell, const Visit &visit, bool changes);
  [[noreturn]] void failRace(const Cell &cell, const Visit &first, const char *what, const Visit &write) const;
  void suspectUnset(Site site, std::size_t offset) const;
  SharedVariable variableNear(std::size_t offset) const;

  Mapping memory_;
  Mapping cells_;
  std::vector<std::uint32_t> ends_; ///< For each `kSharedAlignment` bytes, where the variable that holds them ends.
  std::array<std::uint64_t, kMostThreads> metAt_{};
  std::uint64_t now_ = 0;
  std::uint64_t barrierTime_ = 0;
  std::uint64_t startTime_ = 0; ///< Of the block.
  const KernelDescription *kernel_ = nullptr;
  unsigned cellShift_ = 0; ///< A cell covers a word until the kernel makes a smaller access.
  std::size_t dynamicBytes_ = 0;
};

} // namespace cu2asc::reference
