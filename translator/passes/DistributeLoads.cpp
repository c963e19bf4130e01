#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

namespace cu2asc::ir {
namespace {

bool isLocal(const ExprPtr &address) {
  if (address->op == Op::Select) return isLocal(address->operands[1]) || isLocal(address->operands[2]);
  const auto fixed = fixedAddress(address);
  return fixed && fixed->first->storage == Storage::Private;
}

/// The same choice, from variables that `saves` sets and nothing changes later.
ExprPtr frozen(const Kernel &kernel, const ExprPtr &address, Block &saves) {
  const auto saved = [&](const ExprPtr &value, const char *name) {
    saves.push_back(assign(kernel.temporary(name, value->type), value));
    return read(saves.back().target);
  };
  if (address->op != Op::Select) return fixedAddress(address) ? address : saved(address, "other");
  const ExprPtr condition = saved(address->operands[0], "takesFirst");
  const ExprPtr first = frozen(kernel, address->operands[1], saves);
  return select(condition, first, frozen(kernel, address->operands[2], saves));
}

/// `load` takes a choice apart by itself, once it is outermost.
ExprPtr distributed(const ExprPtr &node) {
  if (node->op != Op::Offset || node->operands[0]->op != Op::Select || !isLocal(node->operands[0])) return nullptr;
  const std::vector<ExprPtr> &choice = node->operands[0]->operands;
  const auto with = [&](const ExprPtr &address) {
    std::vector<ExprPtr> operands = node->operands;
    operands[0] = address;
    const ExprPtr applied = rebuild(node, std::move(operands));
    const ExprPtr further = distributed(applied);
    return further ? further : applied;
  };
  return select(choice[0], with(choice[1]), with(choice[2]));
}

} // namespace

bool distributeLoads(Kernel &kernel) {
  constexpr std::size_t kMaxNodes = 64;
  const auto choosesLocal = [](const Expr &node) {
    return node.op == Op::Select && (isLocal(node.operands[1]) || isLocal(node.operands[2]));
  };
  if (!anyNode(kernel.body, choosesLocal)) return false;

  splitWebs(kernel);
  const VariableCounts assignments = countAssignments(kernel.body);
  Substitution choices;
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!stmt.is(Stmt::Kind::Assign) || assignments.lookup(stmt.target) != 1) return only(std::move(stmt));
    const ExprPtr value = stmt.operands[0];
    if (!choosesLocal(*value) || mayFault(value->operands[1]) || mayFault(value->operands[2]) ||
        countNodes(value) > kMaxNodes)
      return only(std::move(stmt));
    Block saves;
    choices[stmt.target] = frozen(kernel, value, saves);
    return saves;
  });
  replace(kernel.body, [&](const ExprPtr &node) { return choices.lookup(node->variable); });
  rewrite(kernel.body, distributed);
  return !choices.empty();
}

} // namespace cu2asc::ir
