#include "runtime/reference/Description.h"

#include <nlohmann/json.hpp>

namespace cu2asc::reference {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol, unit, mangled, name, address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerField, offset, name, layout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, bytes, pointers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelDescription, symbol, parameters, sharedVariables, maxThreads, needsFibers,
                                   spansBlocks, needsOneWorker, ordersByItself)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VariableDescription, symbol, bytes, layout, managed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedVariable, name, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteDescription, file, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, kernels, variables, sharedVariables, dynamicSharedOffset, files, sites)

std::string encode(const Description &description) {
  return nlohmann::json(description).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Description decodeDescription(const char *text) { return nlohmann::json::parse(text).get<Description>(); }

} // namespace cu2asc::reference
