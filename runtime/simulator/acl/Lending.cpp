/// Lets a CPU tensor's memory stand in for device memory.
#include "acl/Session.h"

using namespace cu2asc::sim;

extern "C" void cu2asc_lend_memory(void *start, size_t bytes) {
  const SessionLock lock;
  addRegion(reinterpret_cast<uintptr_t>(start), bytes, Region::Lent);
}

extern "C" void cu2asc_reclaim_memory(void *start) {
  const SessionLock lock;
  releaseRegion(*findRegion(start));
}
