/// Tells the instantiations of a template kernel apart, in the launcher's own terms.
#pragma once

#include "translator/kernel/TranslateKernel.h"

namespace cu2asc {

/// A constant expression over the template's parameters that holds for this instance alone; empty for a plain kernel.
std::string instanceCondition(const clang::FunctionDecl &instance, const clang::FunctionDecl &definition);

/// The kernel's name and its template arguments, as one identifier.
std::string instanceStem(const clang::FunctionDecl &instance);

} // namespace cu2asc
