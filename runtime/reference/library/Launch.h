/// Runs a kernel's grid to its end.
#pragma once

#include "runtime/reference/library/Device.h"

namespace cu2asc::reference {

struct Launch {
  const KernelDescription *kernel;
  Triple grid;
  Triple block;
  std::size_t dynamicSharedBytes;
  void **arguments;

  unsigned threads() const { return block[0] * block[1] * block[2]; }
  std::uint64_t blocks() const { return std::uint64_t{grid[0]} * grid[1] * grid[2]; }

  Triple blockAt(std::uint64_t rank) const {
    const std::uint64_t row = rank / grid[0];
    return {static_cast<std::uint32_t>(rank % grid[0]), static_cast<std::uint32_t>(row % grid[1]),
            static_cast<std::uint32_t>(row / grid[1])};
  }
};

/// One launch runs at a time: the caller holds the API's lock.
void run(const Launch &launch);

const KernelDescription &runningKernel();

} // namespace cu2asc::reference
