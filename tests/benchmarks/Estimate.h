/// The simulator's estimate for a whole program, as the cu2asc command reports it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cu2asc::benchmark {

/// A program's arguments. Their product is proportional to its work.
using Size = std::vector<std::int64_t>;

double workOf(const Size &size);

/// Summed over all of a program's launches.
struct Estimate {
  double microseconds = 0; ///< Without the fixed cost of launching.
  double launchMicroseconds = 0;
  std::string lowering;    ///< Of the kernel that takes longest.
  std::string busiestPipe; ///< Empty unless it came from `run`.
  double busyShare = 0;    ///< Of `microseconds`.
};

// Each of these throws, with the command's diagnostics, unless the command succeeds.

/// Requires the translation to be equivalent to the CUDA program.
Estimate verify(const std::filesystem::path &program, const Size &size, const std::string &lowering);

/// Runs Ascend C, or the translation of CUDA, without comparing it to anything.
Estimate run(const std::filesystem::path &program, const Size &size);

} // namespace cu2asc::benchmark
