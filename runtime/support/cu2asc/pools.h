/// Memory pools and placement advice. They change where memory lives and never what it holds, so most do nothing.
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

/// A device has one pool, whose handle is its number from 1.
inline aclError getPool(Pool *pool, int device) {
  return answer(pool, reinterpret_cast<Pool>(static_cast<uintptr_t>(device) + 1));
}

inline aclError getPool(Pool *pool, const PoolProperties *properties) { return getPool(pool, properties->location.id); }

/// ACL opens a device's whole memory to a peer, or none of it.
inline aclError setPoolAccess(Pool pool, const Access *accesses, size_t count) {
  const int owner = static_cast<int>(reinterpret_cast<uintptr_t>(pool) - 1);
  for (const Access *access = accesses; access != accesses + count; ++access) {
    if (access->flags == kAccessFlagsProtNone || access->location.type != kLocationTypeDevice ||
        access->location.id == owner)
      continue;
    const OnDevice peer(access->location.id);
    const aclError earlier = detail::lastError;
    const aclError result = enablePeerAccess(owner);
    if (result != ACL_SUCCESS && result != kErrorPeerAccessAlreadyEnabled) return result;
    detail::lastError = earlier;
  }
  return ACL_SUCCESS;
}

template <class T> aclError allocateFromPool(T **pointer, size_t bytes, Pool, aclrtStream stream) {
  return allocateAsync(pointer, bytes, stream);
}

} // namespace cu2asc
