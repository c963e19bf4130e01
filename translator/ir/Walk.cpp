#include "translator/ir/Walk.h"

#include "translator/ir/Build.h"

namespace cu2asc::ir {
namespace {

ExprPtr mapOperands(const ExprPtr &expr, llvm::function_ref<ExprPtr(const ExprPtr &)> map) {
  if (expr->operands.empty()) return expr;
  std::vector<ExprPtr> operands;
  operands.reserve(expr->operands.size());
  for (const ExprPtr &operand : expr->operands) operands.push_back(map(operand));
  return rebuild(expr, std::move(operands));
}

template <typename Tree> VariableSet collectReads(const Tree &tree) {
  VariableSet variables;
  forEachNode(tree, [&](const ExprPtr &node) {
    if (node->variable) variables.insert(node->variable);
  });
  return variables;
}

template <typename Tree> VariableSet collectAssigned(const Tree &tree) {
  VariableSet variables;
  forEachStmt(tree, [&](const Stmt &stmt) {
    if (stmt.target) variables.insert(stmt.target);
  });
  return variables;
}

} // namespace

void forEachNode(const ExprPtr &expr, llvm::function_ref<void(const ExprPtr &)> visit) {
  visit(expr);
  for (const ExprPtr &operand : expr->operands) forEachNode(operand, visit);
}

void forEachNode(const Stmt &stmt, llvm::function_ref<void(const ExprPtr &)> visit) {
  forEachStmt(stmt, [&](const Stmt &inner) {
    for (const ExprPtr &operand : inner.operands) forEachNode(operand, visit);
  });
}

void forEachNode(const Block &block, llvm::function_ref<void(const ExprPtr &)> visit) {
  for (const Stmt &stmt : block) forEachNode(stmt, visit);
}

void forEachStmt(const Stmt &stmt, llvm::function_ref<void(const Stmt &)> visit) {
  visit(stmt);
  forEachStmt(stmt.body, visit);
  forEachStmt(stmt.otherwise, visit);
}

void forEachStmt(const Block &block, llvm::function_ref<void(const Stmt &)> visit) {
  for (const Stmt &stmt : block) forEachStmt(stmt, visit);
}

void editEachStmt(Block &block, llvm::function_ref<void(Stmt &)> edit) {
  for (Stmt &stmt : block) {
    edit(stmt);
    editEachStmt(stmt.body, edit);
    editEachStmt(stmt.otherwise, edit);
  }
}

bool anyNode(const ExprPtr &expr, ExprTest test) {
  return test(*expr) || llvm::any_of(expr->operands, [&](const ExprPtr &operand) { return anyNode(operand, test); });
}

bool anyNode(const Block &block, ExprTest test) {
  return anyStmt(block, [&](const Stmt &stmt) {
    return llvm::any_of(stmt.operands, [&](const ExprPtr &operand) { return anyNode(operand, test); });
  });
}

bool anyStmt(const Stmt &stmt, StmtTest test) {
  return test(stmt) || anyStmt(stmt.body, test) || anyStmt(stmt.otherwise, test);
}

bool anyStmt(const Block &block, StmtTest test) {
  return llvm::any_of(block, [&](const Stmt &stmt) { return anyStmt(stmt, test); });
}

ExprPtr rewrite(const ExprPtr &expr, Rewriter rewriter) {
  const ExprPtr node = mapOperands(expr, [&](const ExprPtr &operand) { return rewrite(operand, rewriter); });
  const ExprPtr replacement = rewriter(node);
  return replacement ? replacement : node;
}

void rewrite(Block &block, Rewriter rewriter) {
  editEachStmt(block, [&](Stmt &stmt) {
    for (ExprPtr &operand : stmt.operands) operand = rewrite(operand, rewriter);
  });
}

ExprPtr replace(const ExprPtr &expr, Rewriter rewriter) {
  if (ExprPtr replacement = rewriter(expr)) return replacement;
  return mapOperands(expr, [&](const ExprPtr &operand) { return replace(operand, rewriter); });
}

void replace(Block &block, Rewriter rewriter) {
  editEachStmt(block, [&](Stmt &stmt) {
    for (ExprPtr &operand : stmt.operands) operand = replace(operand, rewriter);
  });
}

void expandEachStmt(Block &block, llvm::function_ref<Block(Stmt)> expand) {
  Block result;
  for (Stmt &stmt : block) {
    expandEachStmt(stmt.body, expand);
    expandEachStmt(stmt.otherwise, expand);
    const Stmt origin{.comment = std::exchange(stmt.comment, {}), .place = stmt.place};
    appendInPlaceOf(result, expand(std::move(stmt)), origin);
  }
  block = std::move(result);
}

bool readsMemory(const ExprPtr &expr) {
  return anyNode(expr, [](const Expr &node) { return node.op == Op::Load; });
}

bool reads(const ExprPtr &expr, const Variable *variable) {
  return anyNode(expr, [&](const Expr &node) { return node.variable == variable; });
}

bool mayFault(const ExprPtr &expr) {
  return anyNode(expr, [](const Expr &node) {
    if (node.op == Op::Load) return true;
    if ((node.op != Op::Div && node.op != Op::Rem) || !isInteger(node.type)) return false;
    const Expr &divisor = *node.operands[1];
    return !divisor.isConstant() || divisor.is(0) || divisor.is(-1);
  });
}

bool hasSideEffects(const Stmt &stmt) {
  return anyStmt(stmt, [](const Stmt &inner) {
    return inner.is(Stmt::Kind::Store) || inner.is(Stmt::Kind::Effect) || inner.is(Stmt::Kind::Target);
  });
}

VariableSet variablesRead(const ExprPtr &expr) { return collectReads(expr); }
VariableSet variablesRead(const Block &block) { return collectReads(block); }
VariableSet variablesAssigned(const Stmt &stmt) { return collectAssigned(stmt); }
VariableSet variablesAssigned(const Block &block) { return collectAssigned(block); }

llvm::SetVector<const Object *> objectsUsed(const Block &block) {
  llvm::SetVector<const Object *> objects;
  forEachNode(block, [&](const ExprPtr &node) {
    if (node->object) objects.insert(node->object);
  });
  return objects;
}

VariableCounts countReads(const Block &block) {
  VariableCounts counts;
  forEachNode(block, [&](const ExprPtr &node) {
    if (node->variable) ++counts[node->variable];
  });
  return counts;
}

VariableCounts countAssignments(const Block &block) {
  VariableCounts counts;
  forEachStmt(block, [&](const Stmt &stmt) {
    if (stmt.target) ++counts[stmt.target];
  });
  return counts;
}

ExprPtr substitute(const ExprPtr &expr, const Substitution &values) {
  return replace(expr, [&](const ExprPtr &node) { return node->variable ? values.lookup(node->variable) : nullptr; });
}

void rename(Block &block, const llvm::DenseMap<const Variable *, const Variable *> &names) {
  Substitution values;
  for (const auto &[from, to] : names) values[from] = read(to);
  editEachStmt(block, [&](Stmt &stmt) {
    if (const Variable *name = names.lookup(stmt.target)) stmt.target = name;
    for (ExprPtr &operand : stmt.operands) operand = substitute(operand, values);
  });
}

void editEachBlock(Block &block, llvm::function_ref<void(Block &)> edit) {
  for (Stmt &stmt : block) {
    if (!stmt.body.empty()) editEachBlock(stmt.body, edit);
    if (!stmt.otherwise.empty()) editEachBlock(stmt.otherwise, edit);
  }
  edit(block);
}

std::size_t countNodes(const ExprPtr &expr) {
  std::size_t count = 0;
  forEachNode(expr, [&](const ExprPtr &) { ++count; });
  return count;
}

std::size_t countStmts(const Block &block) {
  std::size_t count = 0;
  forEachStmt(block, [&](const Stmt &) { ++count; });
  return count;
}

} // namespace cu2asc::ir
