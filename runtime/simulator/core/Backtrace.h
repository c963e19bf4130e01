/// Finds the source line of an access that no instrumentation saw, from inside a signal handler.
#pragma once

#include "core/Faults.h"

namespace cu2asc::sim {

/// The innermost line of the program's own source on the interrupted stack; 0 if the line tables do not say.
/// It runs `llvm-symbolizer`, so call it only on the way to a report.
SiteId interruptedSite();

} // namespace cu2asc::sim
