/// The part of the world that only the reference needs: it knows the types in memory, and so records for itself.
#pragma once

#include "world/Journal.h"

namespace cu2asc::world {

const Settings &settings();

/// Null if there is none.
const Journal *plan();

void record(const Event &event);

/// Stores the memory at `start` and its `tags`, which may be null, and records the observation with their names.
void observe(Observation observation, const std::byte *start, const Tag *tags);

std::uint64_t launchCount();

/// Call before a launch. False if the kernel has had all that `--max-launches` allows.
bool admitLaunch(const void *kernel, const std::string &name);

} // namespace cu2asc::world
