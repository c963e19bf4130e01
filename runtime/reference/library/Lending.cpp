/// Lets a CPU tensor's memory stand in for device memory.
#include "runtime/reference/library/Api.h"
#include "runtime/reference/library/Memory.h"

using namespace cu2asc::reference;

extern "C" void cu2asc_lend_memory(void *start, std::size_t bytes) {
  const auto lock = lockApi();
  addRegion(start, bytes);
}

extern "C" void cu2asc_reclaim_memory(void *start) {
  const auto lock = lockApi();
  removeRegion(start);
}
