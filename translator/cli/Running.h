/// What `run`, `verify` and `survey` share.
#pragma once

#include "runtime/verify/Recording.h"
#include "translator/cli/Options.h"

#include <nlohmann/json.hpp>

namespace cu2asc::cli {

/// 0 means no limit.
struct LimitOptions {
  double seconds = 0;
  std::size_t mebibytes = 0;

  verify::Limits fromNow() const;
};

/// --time-limit and --memory-limit.
void addLimitOptions(CLI::App &app, LimitOptions &options);

/// -l, -L and --devices.
void addWorldOptions(CLI::App &app, Program &flags, std::vector<std::string> &environment);

/// Half of this machine's memory.
std::size_t defaultMemoryLimit();

/// The kernels in the manifest of the translation that holds the program, if one does.
std::vector<KernelReport> kernelsOfTranslation(const Program &program);

/// For each kernel, the microseconds that each pipe was busy.
nlohmann::json busyTimes(const std::vector<KernelReport> &kernels, const std::vector<world::Launch> &launches);

} // namespace cu2asc::cli
