#include "runtime/simulator/driver/Driver.h"

namespace cu2asc {

bool buildForSimulator(const Program &, const std::filesystem::path &, Diagnostics &diagnostics) {
  diagnostics.add("internal-error", {}, "this build has no simulator");
  return false;
}

} // namespace cu2asc
