/// What an atomic does to memory, and how long those that meet there wait for each other.
#pragma once

#include "ascendc/atomics.h"
#include "core/Regions.h"

namespace cu2asc::sim {

struct AtomicCall {
  AtomicOperation operation;
  DataType type;
  uintptr_t address;
  uint64_t value, expected;
};

struct AtomicResult {
  uint64_t old;
  bool changed;
};

AtomicResult applyAtomic(const AtomicCall &call, std::byte *memory);

/// Reports an address that is misaligned or holds no value yet.
void requireUpdatable(const Region &region, uintptr_t address, uint64_t bytes);

/// Checks, times and does an atomic of the scalar unit. Gives the old value.
uint64_t updateByScalar(const AtomicCall &call, bool givesResult);

/// Atomics that give a result take turns on a 128-byte line, and others on an address.
void noteContention(uintptr_t address, bool givesResult);
/// The longest such queue of the running launch.
double contentionMicroseconds();
void resetContention();

} // namespace cu2asc::sim
