/// Checks and times the memory accesses of threads.
#pragma once

#include "core/Regions.h"

namespace cu2asc::sim {

struct ThreadAccess {
  uintptr_t address;
  uint64_t bytes;
  uint32_t alignment;
  Use use;
  bool isFresh; ///< It is volatile, or for another reason goes past the cache.
};

/// These give the host address of the bytes.
std::byte *accessLocalByThread(const ThreadAccess &access);
std::byte *accessGlobalByThread(const ThreadAccess &access);

void invalidateThreadCache(uintptr_t address, bool wholeCache);

} // namespace cu2asc::sim
