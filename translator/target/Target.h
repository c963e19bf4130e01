/// What the translator needs to know about a chip, from `rules/targets/`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cu2asc {

/// The local memory that `GlobalMemory` and `Printer` take.
inline constexpr std::uint64_t kSupportLocalBytes = 8192 + 1024;

/// In cycles, for 64 lanes.
struct OperationCost {
  double vector, threads;
};

struct ThreadTarget {
  std::uint64_t localBytes = 0;                      ///< What is left of local memory beside their data cache.
  std::set<std::string> functions;                   ///< Those of their math library that are as exact as CUDA's.
  std::map<std::string, std::string> quickFunctions; ///< Others, and their names in cu2asc/simt/quick_math.h.
  std::map<std::string, OperationCost> estimates;
};

struct Target {
  std::string name;
  std::uint64_t localBytes = 0;           ///< Of a vector core's Unified Buffer, less the part that the API keeps.
  std::string architecture;               ///< As `--npu-arch` takes it.
  std::vector<std::string> compilerFlags; ///< What the vendor's compiler needs to keep CUDA's arithmetic.
  std::optional<ThreadTarget> threads;
};

Target loadTarget(const std::string &name);

} // namespace cu2asc
