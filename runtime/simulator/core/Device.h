/// One of the simulated devices. They share an address space, but not access to each other's memory.
#pragma once

#include <cstdint>
#include <set>

namespace cu2asc::sim {

struct Context;

struct Device {
  int32_t number;
  int references = 0; ///< One for each `aclrtSetDevice` since the last reset.
  Context *defaultContext = nullptr;
  std::set<const Device *> peers; ///< Those whose memory this one may use.

  /// Null stands for memory that belongs to no device.
  bool reaches(const Device *owner) const { return owner == nullptr || owner == this || peers.contains(owner); }
};

/// The device of the running launch; null in twin debugging.
inline const Device *kernelDevice = nullptr;

} // namespace cu2asc::sim
