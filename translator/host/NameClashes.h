/// Renames the program's global names that Ascend C declares too.
#pragma once

#include "translator/host/Facts.h"

namespace cu2asc::host {

/// Every identifier of that spelling changes, so the program means the same. True if it has to be parsed again.
bool renameClashes(const Facts &facts, const Sources &sources, SourceOverrides &overrides, Diagnostics &diagnostics);

} // namespace cu2asc::host
