/// What the translator needs to know about a chip, from `rules/targets/`.
#pragma once

#include <cstdint>
#include <string>

namespace cu2asc {

/// The local memory that `GlobalMemory` and `Printer` take.
inline constexpr std::uint64_t kSupportLocalBytes = 8192 + 1024;

struct Target {
  std::string name;
  std::uint64_t localBytes = 0; ///< Of a vector core's Unified Buffer, less the part that the API keeps.
};

Target loadTarget(const std::string &name);

} // namespace cu2asc
