/// Finds the variables that each thread sets by itself, for the lowerings that keep threads.
#pragma once

#include "translator/ir/Walk.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cu2asc::scalar {

/// What is assigned inside a branch or loop that does not synchronise, and so cannot be done once for the block.
ir::VariableSet threadLevelVariables(const ir::Block &block, llvm::function_ref<bool(const ir::Stmt &)> synchronizes);

} // namespace cu2asc::scalar
