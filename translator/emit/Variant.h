/// One generated `__global__` function, and what all kinds of them have in common.
#pragma once

#include "common/Report.h"
#include "translator/emit/ExprPrinter.h"
#include "translator/scalar/MemoryPlan.h"
#include "translator/target/Target.h"

namespace cu2asc::emit {

struct Variant {
  std::string deviceCode;
  std::string launchCode; ///< Statements for the launcher. They return if they launch and another variant follows.
  KernelVariant summary;
};

/// Where a variant's code goes.
struct Surroundings {
  std::string stem;        ///< What its names start with.
  std::string launch;      ///< The launcher's first parameter.
  bool isInternal = false; ///< Several translation units may hold the code.
  Names &launcherNames;
  std::set<std::string> &programNames;
  std::set<std::string> &headers;
  const Target &target;
  mutable unsigned vectorVariants = 0; ///< How many have been printed.

  /// A namespace-scope name that the program does not have yet.
  std::string takeGlobalName(const std::string &wish) const;
  std::string entryHead(const std::string &name, const std::vector<std::string> &parameters) const;
};

/// The parameters that the body reads.
std::vector<ir::Parameter> usedParameters(const ir::Kernel &kernel);

/// C++ for the size, where `grid` names the launch's shape.
std::string bytesOf(const scalar::Footprint &footprint, const std::string &grid);

/// Adds the launcher's statements for a kernel that prints or asserts, and gives the argument that it takes for that.
std::string collectPrints(const ir::Kernel &kernel, const Surroundings &surroundings, std::string &before,
                          std::string &after, const std::string &bufferClass = "PrintBuffer");

/// How the launcher passes the parameter.
std::string hostArgument(const ir::Parameter &parameter);

} // namespace cu2asc::emit
