/// Prints IR for people who work on the translator. Set CU2ASC_DUMP_IR=1 to see it after each pass.
#pragma once

#include "translator/ir/Kernel.h"

namespace cu2asc::ir {

std::string dump(const ExprPtr &expr);
std::string dump(const Block &block);

} // namespace cu2asc::ir
