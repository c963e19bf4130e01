/// The timeline that `CU2ASC_TRACE` asks for, in the JSON format that Perfetto opens.
#pragma once

#include "core/Pipes.h"

namespace cu2asc::sim {

inline bool isTracing() {
  static const bool wanted = std::getenv("CU2ASC_TRACE") != nullptr && *std::getenv("CU2ASC_TRACE") != '\0';
  return wanted;
}

/// Cycles count from the start of the running block.
void traceInstruction(Pipe pipe, const char *name, uint64_t start, uint64_t end);

/// Writes out the launch's instructions, and leaves the file complete in case a fault follows.
void traceLaunch(const char *kernel, double fixedMicroseconds, double microseconds);

} // namespace cu2asc::sim
