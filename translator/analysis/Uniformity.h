/// Finds the variables that have one value for all the threads that can read them.
///
/// Divergence spreads to a fixed point through data and through control: `if (t < 3) x = 1;` makes `x` vary, unless
/// `x` lives only inside that branch.
#pragma once

#include "translator/ir/Walk.h"

#include <functional>
#include <llvm/ADT/DenseSet.h>

namespace cu2asc::ir {

class Uniformity {
public:
  /// `isSource` picks the nodes that vary whatever their operands, and `varying` the variables that do.
  Uniformity(const Block &block, std::function<bool(const Expr &)> isSource, const VariableSet &varying = {});

  bool varies(const Variable *variable) const { return varying_.contains(variable); }
  bool varies(const ExprPtr &expr) const;

private:
  void spread(const Block &block);
  void markEscaping(const Block &inside, const VariableCounts &alsoInside);

  std::function<bool(const Expr &)> isSource_;
  llvm::DenseSet<const Variable *> varying_;
  VariableCounts mentions_;
};

/// Whether the node is `threadIdx` or the like.
bool isThreadPosition(const Expr &node);
bool isBlockPosition(const Expr &node);

} // namespace cu2asc::ir
