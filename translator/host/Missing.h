/// Says better than Clang can why a header or a name is missing.
#pragma once

#include "common/Program.h"
#include "translator/host/Rules.h"

namespace cu2asc::host {

bool isTorchHeader(std::string_view includedName);

/// The same error, or one that names the library which it is about.
Diagnostic explainMissing(Diagnostic error, const Program &program, const Rules &rules);

} // namespace cu2asc::host
