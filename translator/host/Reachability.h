/// Which functions the host can run, and which device functions the output still has to declare.
#pragma once

#include "translator/host/Facts.h"

namespace cu2asc::host {

/// Sets `isLive` and `isNeeded`. The entry is `main`; without one, every function that another program could link to.
void markReachable(Facts &facts, const Sources &sources);

} // namespace cu2asc::host
