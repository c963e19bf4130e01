#include "translator/emit/Variant.h"

#include "translator/emit/BlockPrinter.h"
#include "translator/ir/Walk.h"

#include <llvm/ADT/StringExtras.h>

namespace cu2asc::emit {

std::string Surroundings::takeGlobalName(const std::string &wish) const {
  std::string name = wish;
  for (unsigned number = 2; !programNames.insert(name).second; ++number) name = wish + std::to_string(number);
  return name;
}

std::string Surroundings::entryHead(const std::string &name, const std::vector<std::string> &parameters) const {
  return std::string(isInternal ? "static " : "") + "__global__ __vector__ void " + name + "(" +
         llvm::join(parameters, ", ") + ")";
}

std::vector<ir::Parameter> usedParameters(const ir::Kernel &kernel) {
  const ir::VariableSet used = ir::variablesRead(kernel.body);
  std::vector<ir::Parameter> parameters = kernel.parameters;
  std::erase_if(parameters, [&](const ir::Parameter &parameter) { return !used.contains(parameter.variable); });
  return parameters;
}

std::string bytesOf(const scalar::Footprint &footprint, const std::string &grid) {
  std::vector<std::string> terms;
  if (footprint.fixed != 0) terms.push_back(std::to_string(footprint.fixed));
  if (footprint.perThread != 0) terms.push_back(grid + ".slots * " + std::to_string(footprint.perThread));
  if (footprint.hasDynamicShared) terms.push_back(grid + ".sharedBytes");
  return llvm::join(terms, " + ");
}

std::string collectPrints(const ir::Kernel &kernel, const Surroundings &surroundings, std::string &before,
                          std::string &after, const std::string &bufferClass) {
  surroundings.headers.insert("cu2asc/print.h");
  const std::string printed = surroundings.launcherNames.take("printed");
  before += "cu2asc::" + bufferClass + " " + printed + "(" + surroundings.launch + ");\n";
  after += printed + ".flush({" + llvm::join(llvm::map_range(kernel.strings, stringLiteral), ", ") + "});\n";
  return printed + ".address()";
}

std::string hostArgument(const ir::Parameter &parameter) {
  return ir::isPointer(parameter.variable->type) ? "cu2asc::address(" + parameter.hostValue + ")" : parameter.hostValue;
}

} // namespace cu2asc::emit
