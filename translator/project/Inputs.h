/// Turns the paths on a command line into the translation units of a program.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"

#include <optional>

namespace cu2asc {

/// `flags.sources` holds files and folders. A folder gives every `.cu`, `.asc`, C and C++ file under it that no other
/// includes, leaving out hidden folders, CMake build folders and translations. Sources of a translation bring the
/// flags that they were translated under. Gives nothing, after adding errors, for a missing, empty or binary file.
std::optional<Program> collectProgram(Program flags, Diagnostics &diagnostics);

/// Whether the path is the folder or lies under it. Both are absolute and normal.
bool isWithin(const std::filesystem::path &path, const std::filesystem::path &folder);

} // namespace cu2asc
