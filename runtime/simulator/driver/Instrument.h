/// The LLVM passes that tie compiled Ascend C to the simulator's library.
///
/// Before optimisation: each kernel announces its name and cores, and device `printf` and `assert` are redirected.
/// After it: `__gm__` and `__ubuf__` accesses go through the simulator, calls into the library record their source
/// place, and each basic block of device code adds its cost to the scalar unit's clock.
#pragma once

#include "common/Diagnostic.h"
#include "runtime/simulator/driver/UnsetReads.h"

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace cu2asc::simulator {

struct InstrumentOptions {
  std::string apiFolder; ///< Places in these headers are left out of reports.
  const nlohmann::json &target;
  bool isPureSimt = false, flushesSubnormals = false;
  bool autoSync = false;
  bool devicePrintf = true;
  UnsetReads unsetReads; ///< Filled in by the language checker, which runs before the passes.
};

/// Both arguments must outlive the passes. Stack frames that are too large go to `diagnostics`.
void addInstrumentation(llvm::PassBuilder &builder, const InstrumentOptions &options, Diagnostics &diagnostics);

} // namespace cu2asc::simulator
