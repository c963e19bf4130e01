#include "translator/scalar/ThreadLevel.h"

namespace cu2asc::scalar {

using namespace ir;

VariableSet threadLevelVariables(const Block &block, llvm::function_ref<bool(const Stmt &)> synchronizes) {
  VariableSet variables;
  for (const Stmt &stmt : block) {
    if (synchronizes(stmt)) {
      variables.set_union(threadLevelVariables(stmt.body, synchronizes));
      variables.set_union(threadLevelVariables(stmt.otherwise, synchronizes));
    } else if (!stmt.is(Stmt::Kind::Assign)) {
      variables.set_union(variablesAssigned(stmt));
    }
  }
  return variables;
}

} // namespace cu2asc::scalar
