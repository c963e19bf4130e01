/// Prints the vector rung's class, its kernel and its launch.
#pragma once

#include "translator/emit/Variant.h"
#include "translator/vector/LowerVector.h"

namespace cu2asc::emit {

/// Whether the launcher runs it only if a test passes, so that another variant must follow.
bool isGuarded(const vector::Program &program);

Variant printVector(const vector::Program &program, const Surroundings &surroundings);

} // namespace cu2asc::emit
