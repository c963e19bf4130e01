/// Checks that a pass left well-typed IR. A failure is our bug, never the user's.
#pragma once

#include "translator/ir/Kernel.h"

namespace cu2asc::ir {

/// Throws, naming the pass. Prints the kernel first if CU2ASC_DUMP_IR is set.
void verify(const Kernel &kernel, std::string_view afterPass);

} // namespace cu2asc::ir
