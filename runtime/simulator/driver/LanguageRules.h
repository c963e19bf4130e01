/// Finds C++ that Clang accepts and the vendor's compiler does not, in every function that a kernel reaches.
#pragma once

#include "common/Diagnostic.h"
#include "runtime/simulator/driver/UnsetReads.h"

#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace cu2asc::simulator {

/// Adds a `device-language` error for each broken rule, and lists the kernels that are not templates by qualified name.
std::unique_ptr<clang::ASTConsumer> makeLanguageChecker(std::string apiFolder, Diagnostics &diagnostics,
                                                        std::vector<std::string> &plainKernels, UnsetReads &unsetReads);

} // namespace cu2asc::simulator
