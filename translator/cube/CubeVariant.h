/// Runs a kernel that is a matrix product on the Cube unit.
#pragma once

#include "translator/emit/Variant.h"

namespace cu2asc::cube {

/// Gives nothing unless the kernel is one. The launch code tests what only the launch can show, and falls through to
/// the next variant if a test fails. With CU2ASC_DUMP_IR set, it says why a kernel is not taken.
///
/// Needs:  a prepared kernel.
std::optional<emit::Variant> lowerToCube(const ir::Kernel &kernel, const emit::Surroundings &surroundings,
                                         Diagnostics &diagnostics);

} // namespace cu2asc::cube
