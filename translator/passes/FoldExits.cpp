#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

namespace cu2asc::ir {
namespace {

using Kind = Stmt::Kind;

bool alwaysExits(const Block &block) {
  return llvm::any_of(block, [](const Stmt &stmt) {
    return stmt.is(Kind::Exit) || (stmt.is(Kind::If) && alwaysExits(stmt.body) && alwaysExits(stmt.otherwise));
  });
}

/// The label doubles as the flag that says that its block has been left.
void fold(Block &block, const Variable *label) {
  const auto leaves = [&](const Stmt &stmt) { return stmt.is(Kind::Exit) && stmt.target == label; };
  const auto first = llvm::find_if(block, [&](const Stmt &stmt) { return anyStmt(stmt, leaves); });
  if (first == block.end()) return;
  Block rest(std::make_move_iterator(first + 1), std::make_move_iterator(block.end()));
  block.erase(first + 1, block.end());
  Stmt &stmt = block.back();
  const ExprPtr stays = negation(read(label));
  if (leaves(stmt)) {
    stmt.kind = Kind::Assign;
    stmt.operands = {boolean(true)};
    return;
  }
  if (stmt.is(Kind::While))
    stmt.operands[0] = binary(Op::And, stays, stmt.operands[0]);
  else if (alwaysExits(stmt.body))
    append(stmt.otherwise, std::exchange(rest, {}));
  else if (alwaysExits(stmt.otherwise))
    append(stmt.body, std::exchange(rest, {}));
  fold(stmt.body, label);
  fold(stmt.otherwise, label);
  if (rest.empty()) return;
  fold(rest, label);
  const SourcePlace place = stmt.place;
  block.push_back(branch(stays, std::move(rest)));
  block.back().place = place;
}

} // namespace

void foldExits(Kernel &kernel) {
  expandEachStmt(kernel.body, [](Stmt stmt) {
    if (!stmt.is(Kind::Labeled)) return only(std::move(stmt));
    Block result;
    const Variable *label = stmt.target;
    fold(stmt.body, label);
    if (anyNode(stmt.body, [&](const Expr &node) { return node.variable == label; }))
      result.push_back(assign(label, boolean(false)));
    append(result, std::move(stmt.body));
    return result;
  });
}

} // namespace cu2asc::ir
