/// Branches that the program's own macros leave inactive. Their host code is edited like any other; a kernel needs a
/// parse in which it is active.
#pragma once

#include "translator/host/Facts.h"

namespace cu2asc::host {

/// The macros that each, by being defined, would make a kernel of these files active.
std::set<std::string> macrosThatHideKernels(const Sources &sources);

/// Adds the CUDA names that another build may use: a call in one branch can decide how calls elsewhere are written.
void addInactiveNames(const Sources &sources, const Rules &rules, Facts &facts);

} // namespace cu2asc::host
