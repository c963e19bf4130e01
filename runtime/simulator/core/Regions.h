/// The stretches of memory that the device can reach, and what each stream has in flight on them.
#pragma once

#include "core/Device.h"
#include "core/LocalMemory.h"
#include "world/World.h"

#include <utility>

namespace cu2asc::sim {

enum class Use : uint8_t { Read, Write, Atomic };

struct Interval {
  uintptr_t start, end;

  bool operator==(const Interval &) const = default;
};

/// A task's use of a region, until the host has waited for it.
struct TaskUse {
  uint32_t stream;
  uint64_t task;
  Use use;
  SiteId site;
  std::string name;
  std::vector<Interval> intervals; ///< In order, and apart.
};

struct Region {
  enum Kind : uint8_t { Device, Managed, Pinned, Registered, Variable, Lent };

  uintptr_t start;
  size_t size;
  Kind kind;
  SiteId made = 0, freed = 0;
  bool live = true, isMapped = false, isUsed = false, isGuarded = false;
  const sim::Device *owner = nullptr; ///< Only of `Device` memory.
  uintptr_t blankFrom = UINTPTR_MAX;  ///< Nothing has written this address or any after it.
  uint32_t guardings = 0;
  uint32_t spareBytes = 0; ///< Past the end: a copy may read them, as long as nothing uses what it read.
  std::vector<TaskUse> inFlight;

  // The running launch's.
  ZeroedArray<uint32_t> firstRecords; ///< By 64-byte line.
  uint64_t lowestLine = UINT64_MAX, highestLine = 0;
  std::array<std::vector<Interval>, 3> touched; ///< By `Use`.

  bool isOnHost() const { return kind == Pinned || kind == Registered; }
  bool holds(uintptr_t address, uint64_t bytes) const {
    return address - start <= size && bytes <= size - (address - start);
  }
  /// Such as "byte 64 of a 256-byte allocation".
  std::string describe(uintptr_t address) const;
  Note madeNote() const { return {made, "the memory was allocated here"}; }
};

/// Null if there is no room.
Region *allocateRegion(size_t bytes, Region::Kind kind, const Device *owner = nullptr);
Region &addRegion(uintptr_t start, size_t bytes, Region::Kind kind);
void releaseRegion(Region &region);

/// The region, live or freed, that holds the address or is near it; else null.
Region *findRegion(uintptr_t address);
inline Region *findRegion(const void *pointer) { return findRegion(reinterpret_cast<uintptr_t>(pointer)); }

/// Reports why `user` cannot have these bytes. `region` may be null.
[[noreturn]] void failOutside(const Region *region, uintptr_t address, uint64_t bytes, std::string_view user);

/// Managed memory counts against every device.
uint64_t deviceBytesInUse(const Device *device);

/// Under `CU2ASC_PEDANTIC`, reports device memory that was never freed.
void reportLeaks();

} // namespace cu2asc::sim
