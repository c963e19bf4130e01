/// Compiles Ascend C programs so that they run on the simulator.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"

#include <filesystem>

namespace cu2asc {

/// A built program writes a Perfetto timeline to the file that this environment variable names.
inline constexpr const char *kSimulatorTraceVariable = "CU2ASC_TRACE";

/// When this environment variable is 1, a built program gets the waits that the vendor's `--cce-auto-sync` inserts.
inline constexpr const char *kSimulatorAutoSyncVariable = "CU2ASC_AUTO_SYNC";

/// Compiles the program's `.asc`, `.cpp` and `.c` sources and links them with the simulator. Returns false after
/// adding an error. One with the id `device-language` is a fault in valid C++; any other means invalid input.
bool buildForSimulator(const Program &program, const std::filesystem::path &executable, Diagnostics &diagnostics);

} // namespace cu2asc
