/// CUDA's math functions and intrinsics, as `rules/device/` maps them to scalar support code.
#pragma once

#include <string>

namespace cu2asc {

struct DeviceFunction {
  std::string name;    ///< CUDA's.
  std::string emit;    ///< The function that the output calls.
  std::string header;  ///< The support header that declares it.
  std::string demoted; ///< Its float counterpart, if it works on doubles.
};

/// Follows `same_as`. Null for an unknown name.
const DeviceFunction *findDeviceFunction(std::string_view name);

} // namespace cu2asc
