/// Barriers and fences of threads.
#pragma once

#include "simt_api/device_atomic_functions.h"

extern "C" void cu2asc_device_fence() noexcept;

CU2ASC_API void asc_syncthreads() { cu2asc::sim::cu2asc_device_meet(0, cu2asc::sim::Meeting::Barrier, 0, 0); }
CU2ASC_API void asc_threadfence_block() { cu2asc::sim::cu2asc_device_meet(0, cu2asc::sim::Meeting::Step, 0, 0); }
CU2ASC_API void asc_threadfence() {
  asc_threadfence_block();
  cu2asc_device_fence();
}
