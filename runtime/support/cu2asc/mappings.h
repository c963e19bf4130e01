/// The driver API's virtual memory, for programs that map each allocation once. Reserving a range allocates it.
#pragma once

#include "cu2asc/driver.h"
#include "cu2asc/pools.h"

namespace cu2asc::driver {

using Allocation = unsigned long long;

enum Compression { kCompressionNone, kCompressionGeneric };
enum Granularity { kGranularityMinimum, kGranularityRecommended };

struct AllocationProperties {
  AllocationType type;
  HandleType requestedHandleTypes;
  Location location;
  void *win32HandleMetaData;
  struct {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
  } allocFlags;
};

struct AllocationState {
  AllocationProperties properties;
  bool wasMapped;
};

inline AllocationState *stateOf(Allocation allocation) { return reinterpret_cast<AllocationState *>(allocation); }

inline Result getGranularity(size_t *bytes, const AllocationProperties *, Granularity) {
  return Result(answer(bytes, 2 << 20));
}

inline Result reserveRange(Address *address, size_t bytes, size_t alignment, Address /*wish*/,
                           unsigned long long /*flags*/) {
  const Result result = allocate(address, bytes);
  if (result == kSuccess && alignment != 0 && *address % alignment != 0)
    fatal("a reserved range cannot be given this alignment");
  return result;
}

inline Result releaseRange(Address address, size_t) { return release(address); }

inline Result createAllocation(Allocation *allocation, size_t, const AllocationProperties *properties,
                               unsigned long long /*flags*/) {
  return Result(answer(allocation, reinterpret_cast<Allocation>(new AllocationState{*properties, false})));
}

inline Result getAllocationProperties(AllocationProperties *properties, Allocation allocation) {
  return Result(answer(properties, stateOf(allocation)->properties));
}

inline Result releaseAllocation(Allocation allocation) {
  delete stateOf(allocation);
  return kSuccess;
}

inline Result map(Address, size_t, size_t /*offset*/, Allocation allocation, unsigned long long /*flags*/) {
  if (std::exchange(stateOf(allocation)->wasMapped, true)) fatal("an allocation cannot be mapped a second time");
  return kSuccess;
}

inline Result unmap(Address, size_t) { return synchronize(); }
inline Result setAccess(Address, size_t, const Access *, size_t) { return kSuccess; }

} // namespace cu2asc::driver
