/// Prints the scalar rung's kernel and its launch.
#pragma once

#include "translator/emit/Variant.h"
#include "translator/scalar/LowerScalar.h"

namespace cu2asc::emit {

/// `purpose` becomes the comment above the kernel.
Variant printScalar(const scalar::Program &program, const std::string &purpose, const Surroundings &surroundings);

} // namespace cu2asc::emit
