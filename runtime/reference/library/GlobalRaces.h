/// Finds the allocations on which the program's own threads race. It is slow, so `verify` asks only after a fault.
#pragma once

#include "runtime/reference/library/Memory.h"

namespace cu2asc::reference {

/// Reports the first race on each allocation as a suspicion. Threads of a block count as one if they ever wait for
/// each other. Call it from one host thread.
void watchForRace(Site site, const Region &region, const std::byte *address, std::size_t bytes, Access access);

} // namespace cu2asc::reference
