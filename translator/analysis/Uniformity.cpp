#include "translator/analysis/Uniformity.h"

namespace cu2asc::ir {
namespace {

VariableCounts countMentions(const Block &block) {
  VariableCounts counts = countReads(block);
  for (const auto &[variable, count] : countAssignments(block)) counts[variable] += count;
  return counts;
}

} // namespace

Uniformity::Uniformity(const Block &block, std::function<bool(const Expr &)> isSource, const VariableSet &varying)
    : isSource_(std::move(isSource)), varying_(varying.begin(), varying.end()), mentions_(countMentions(block)) {
  std::size_t before = 0;
  do {
    before = varying_.size();
    spread(block);
  } while (varying_.size() != before);
}

bool Uniformity::varies(const ExprPtr &expr) const {
  return anyNode(expr, [&](const Expr &node) { return varies(node.variable) || isSource_(node); });
}

void Uniformity::spread(const Block &block) {
  VariableCounts setHere;
  for (const Stmt &stmt : block) {
    const bool fromVarying = llvm::any_of(stmt.operands, [&](const ExprPtr &operand) { return varies(operand); });
    if (stmt.target && (fromVarying || stmt.is(Stmt::Kind::Effect))) varying_.insert(stmt.target);
    if (stmt.is(Stmt::Kind::Assign)) setHere[stmt.target] = 1;
    if (fromVarying && stmt.is(Stmt::Kind::If)) {
      markEscaping(stmt.body, VariableCounts());
      markEscaping(stmt.otherwise, VariableCounts());
    } else if (fromVarying && stmt.isLoop()) {
      // Threads still in the loop have all made the same number of trips, so a counter set just before it is uniform.
      VariableCounts alsoInside = setHere;
      forEachNode(stmt.operands[0], [&](const ExprPtr &node) { ++alsoInside[node->variable]; });
      markEscaping(stmt.body, alsoInside);
    }
    spread(stmt.body);
    spread(stmt.otherwise);
  }
}

void Uniformity::markEscaping(const Block &inside, const VariableCounts &alsoInside) {
  const VariableCounts counts = countMentions(inside);
  for (const Variable *variable : variablesAssigned(inside))
    if (counts.lookup(variable) + alsoInside.lookup(variable) != mentions_.lookup(variable)) varying_.insert(variable);
}

bool isThreadPosition(const Expr &node) {
  return node.op == Op::Builtin && (node.builtin == Builtin::ThreadIdx || node.builtin == Builtin::ThreadRank);
}

bool isBlockPosition(const Expr &node) {
  return node.op == Op::Builtin && (node.builtin == Builtin::BlockIdx || node.builtin == Builtin::BlockRank);
}

} // namespace cu2asc::ir
