/// Reads a program's sources and flags from a `compile_commands.json`, with nvcc's command lines or a host compiler's.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"

#include <optional>

namespace cu2asc {

/// `database` is the file or its folder. If `flags.sources` is not empty, only entries within those count. Gives
/// `flags` with the entries' sources, include folders and macros added; its own macros win.
std::optional<Program> readCompilationDatabase(const std::filesystem::path &database, Program flags,
                                               Diagnostics &diagnostics);

} // namespace cu2asc
