/// Writes out a macro's use in the source text, for a macro that defines a kernel or a device function.
///
///   DEFINE(add, +)  =>  __global__ void add(float *p) { p[0] += 1; }
///
/// Expands one level, so macros within it stay macros. Later lines keep their numbers.
#pragma once

#include "translator/host/Facts.h"

namespace cu2asc::host {

/// Adds the new text of each file to `overrides`. Gives the uses that it cannot expand.
std::vector<Span> expandMacros(const std::vector<Span> &uses, const std::deque<Unit> &units, const Sources &sources,
                               SourceOverrides &overrides);

} // namespace cu2asc::host
