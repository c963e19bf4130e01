/// Finds C++ that Clang accepts and the vendor's compiler does not, in every function that a kernel reaches.
#pragma once

#include "common/Diagnostic.h"
#include "runtime/simulator/driver/Instrument.h"

#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace cu2asc::simulator {

/// Adds a `device-language` error for each broken rule, and lists the kernels that are not templates by qualified name.
/// Fills in `options.unsetReads`.
std::unique_ptr<clang::ASTConsumer> makeLanguageChecker(InstrumentOptions &options, Diagnostics &diagnostics,
                                                        std::vector<std::string> &plainKernels);

} // namespace cu2asc::simulator
