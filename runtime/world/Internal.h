/// What the world's source files share.
#pragma once

#include "world/Recorder.h"

namespace cu2asc::world {

/// The live allocation that took the plan's allocation `index`, or null.
const Allocation *plannedAllocation(std::uint32_t index);

/// The number that journals know the allocation by.
std::uint32_t journalIndex(const Allocation &allocation);

/// Records the allocation's last contents, if the plan asks for them.
void observeEnd(const Allocation &allocation);

/// Nothing else refers to the files that replace C library functions; a call of these brings them into the link.
void linkClocks();
void linkFileOverlay();

} // namespace cu2asc::world
