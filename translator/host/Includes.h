/// `#include` lines, as the output needs them.
#pragma once

#include "translator/host/Sources.h"

namespace cu2asc::host {

/// `a.cu` gives `a.asc`; every other name stays.
std::filesystem::path outputName(std::filesystem::path path);

/// Adds the user's headers that only inactive branches include.
void addInactiveIncludes(Sources &sources, const Program &program);

} // namespace cu2asc::host
