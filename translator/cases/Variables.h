/// Finds the state that a case can neither fill nor compare.
#pragma once

#include "common/Diagnostic.h"

namespace clang {
class FunctionDecl;
}

namespace cu2asc::cases {

/// Warns of each device variable that the function's device code uses and its host code never names.
void reportVariablesOutOfReach(const clang::FunctionDecl &function, Diagnostics &diagnostics);

} // namespace cu2asc::cases
