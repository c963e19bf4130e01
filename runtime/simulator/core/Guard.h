/// Catches host code that touches device memory, or shared memory that a stream is still using, by protecting pages.
///
/// Protection costs system calls, so each region is guarded only for its first uses, and only so many at a time.
#pragma once

#include "core/Regions.h"

namespace cu2asc::sim {

void watchRegion(Region &region);

/// Call before the simulator itself reads or writes the region.
void unguard(Region &region);
void unguardAll();

/// Call before returning to host code. `host` is the last task of each stream that the host has waited for.
void guardRegions(const std::vector<uint64_t> &host);

} // namespace cu2asc::sim
