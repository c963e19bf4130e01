/// The outcome of a command, as data. `translator/report/` prints it.
#pragma once

#include "common/Diagnostic.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cu2asc {

enum class Verdict { Translated, Equivalent, Ran, Different, Fault, Refused, Inconclusive, TooSlow };

/// In order from slowest to fastest.
enum class Lowering { Scalar, Simt, Mixed, Vector, Cube };

/// One generated `__global__` function that a kernel's launcher may start.
struct KernelVariant {
  std::string entry; ///< Unqualified name.
  Lowering lowering = Lowering::Scalar;
};

/// Totals over a kernel's launches on the simulator. Times are estimates.
struct KernelRun {
  std::uint64_t launches = 0;
  unsigned cores = 0; ///< The most that one launch used.
  double estimatedMicroseconds = 0;
  double launchMicroseconds = 0;
  std::uint64_t localBytes = 0;    ///< The most of a core's UB that a launch took.
  std::uint64_t localCapacity = 0; ///< What a core has.
};

struct KernelReport {
  std::string name; ///< As the CUDA source spells it, without template arguments.
  SourcePlace place;
  Lowering lowering = Lowering::Scalar;
  std::vector<KernelVariant> variants;
  std::optional<KernelRun> run;
  bool isHandWritten = false;          ///< An override took its place.
  std::vector<std::string> cLaunchers; ///< Its `extern "C"` launchers, one for each instance.
};

struct Report {
  Verdict verdict = Verdict::Refused;
  Diagnostics diagnostics;
  std::vector<KernelReport> kernels;
};

} // namespace cu2asc
