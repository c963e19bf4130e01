/// The preprocessor's state at a place in a unit, in a form that a later build can test.
#pragma once

#include "translator/host/Context.h"

namespace cu2asc::host {

/// Lines for `where` that stop a build in which the conditional would take another branch than it did for the device.
/// Empty if it depends on nothing that a build can change, or on what cannot be tested there.
std::string pinOutcome(const Conditional &conditional, Spot where, const Unit &unit, const Context &context);

/// A line for `where` that stops a build in which the macro is defined otherwise. Empty if it is not defined so there,
/// or if its body cannot be written in an assertion.
std::string pinMacro(llvm::StringRef name, const clang::MacroInfo &used, Spot where, const Unit &unit,
                     const Context &context);

} // namespace cu2asc::host
