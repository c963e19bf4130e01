/// Memory pools and placement advice. They change where memory lives and never what it holds, so these keep nothing.
#pragma once

#include "cu2asc/memory.h"

namespace cu2asc {

using Pool = struct PoolHandle *;

enum PoolAttribute {
  kPoolReuseFollowEventDependencies = 1,
  kPoolReuseAllowOpportunistic,
  kPoolReuseAllowInternalDependencies,
  kPoolAttrReleaseThreshold
};
enum Advice {
  kAdviseSetReadMostly = 1,
  kAdviseUnsetReadMostly,
  kAdviseSetPreferredLocation,
  kAdviseUnsetPreferredLocation,
  kAdviseSetAccessedBy,
  kAdviseUnsetAccessedBy
};
enum LocationType { kLocationTypeInvalid, kLocationTypeDevice, kLocationTypeHost };
enum AllocationType { kAllocationTypeInvalid, kAllocationTypePinned };
enum HandleType { kHandleTypeNone };
enum AccessFlags { kAccessFlagsProtNone, kAccessFlagsProtRead, kAccessFlagsProtReadWrite = 3 };

struct Location {
  LocationType type;
  int id;
};

struct Access {
  Location location;
  AccessFlags flags;
};

struct PoolProperties {
  AllocationType allocType;
  HandleType handleTypes;
  Location location;
};

/// Gives the one pool that there is, for a device or for a description.
template <class Description> aclError getPool(Pool *pool, const Description &) {
  static char thePool;
  return answer(pool, reinterpret_cast<Pool>(&thePool));
}

template <class T> aclError allocateFromPool(T **pointer, size_t bytes, Pool, aclrtStream stream) {
  return allocateAsync(pointer, bytes, stream);
}

} // namespace cu2asc
