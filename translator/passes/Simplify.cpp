#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

namespace cu2asc::ir {
namespace {

using Kind = Stmt::Kind;

/// Longer expressions are hard to read, and deep ones would exhaust the stack.
constexpr std::size_t kMaxForwardedNodes = 40;

bool isSelfAssignment(const Stmt &stmt) { return stmt.is(Kind::Assign) && stmt.operands[0]->variable == stmt.target; }

/// Makes `t = f(); x = t;` into `x = f();`, so that the name that the user chose survives.
void adoptUsersNames(Block &body) {
  const VariableCounts assignments = countAssignments(body);
  llvm::DenseMap<const Variable *, const Variable *> names;
  forEachStmt(body, [&](const Stmt &stmt) {
    const Variable *source = stmt.is(Kind::Assign) ? stmt.operands[0]->variable : nullptr;
    if (source && source->temporary && !stmt.target->temporary && assignments.lookup(source) == 1 &&
        assignments.lookup(stmt.target) == 1)
      names.try_emplace(source, stmt.target);
  });
  if (names.empty()) return;
  rename(body, names);
  expandEachStmt(body, [](Stmt stmt) { return isSelfAssignment(stmt) ? Block{} : only(std::move(stmt)); });
}

class Forwarder {
public:
  explicit Forwarder(const Block &body) : reads_(countReads(body)), assignments_(countAssignments(body)) {}

  void run(Block &block) {
    Known known;
    forward(block, known);
  }

private:
  /// Values that hold until something that they read changes.
  using Known = Substitution;

  static bool isTrivial(const Variable &variable, const ExprPtr &value) {
    return value->isConstant() || value->variable || fixedAddress(value) ||
           (variable.temporary && value->op == Op::Builtin);
  }

  void forget(Known &known, const Stmt &stmt) const {
    if (known.empty()) return;
    const VariableSet changed = variablesAssigned(stmt);
    const bool writesMemory = hasSideEffects(stmt);
    const auto isStale = [&](const Expr &node) {
      return changed.contains(node.variable) || (writesMemory && (node.op == Op::Load || node.op == Op::Target));
    };
    for (auto entry = known.begin(); entry != known.end(); ++entry)
      if (changed.contains(entry->first) || anyNode(entry->second, isStale)) known.erase(entry);
  }

  ExprPtr apply(const ExprPtr &expr, Known &known) const {
    return replace(expr, [&](const ExprPtr &node) -> ExprPtr {
      if (!node->variable) return nullptr;
      if (ExprPtr value = fixed_.lookup(node->variable)) return value;
      ExprPtr value = known.lookup(node->variable);
      if (value && !isTrivial(*node->variable, value)) known.erase(node->variable);
      return value;
    });
  }

  void learn(const Stmt &stmt, Known &known) {
    const Variable *target = stmt.target;
    const ExprPtr &value = stmt.operands[0];
    if (reads(value, target) || !reads_.contains(target)) return;
    const bool isOnly = assignments_.lookup(target) == 1;
    if (isTrivial(*target, value)) {
      (isOnly && assignments_.lookup(value->variable) <= 1 ? fixed_ : known)[target] = value;
    } else if (target->temporary && isOnly && reads_.lookup(target) == 1 && countNodes(value) <= kMaxForwardedNodes &&
               !anyNode(value, [](const Expr &node) { return node.isVolatile; })) {
      known[target] = value;
    }
  }

  void forward(Block &block, Known &known) {
    for (Stmt &stmt : block) {
      if (stmt.isLoop()) {
        forget(known, stmt);
        Known inside; // Moving work into a loop would repeat it.
        for (const auto &[variable, value] : known)
          if (isTrivial(*variable, value)) inside[variable] = value;
        for (ExprPtr &operand : stmt.operands) operand = apply(operand, inside);
        forward(stmt.body, inside);
        continue;
      }
      for (ExprPtr &operand : stmt.operands) operand = apply(operand, known);
      for (Block *arm : {&stmt.body, &stmt.otherwise}) {
        Known inside = arm->empty() ? Known{} : known;
        forward(*arm, inside);
      }
      forget(known, stmt);
      if (stmt.is(Kind::Assign)) learn(stmt, known);
    }
  }

  VariableCounts reads_;
  VariableCounts assignments_;
  Substitution fixed_; ///< Values that hold wherever the variable is read.
};

bool isSingleAssignment(const Block &block) { return block.size() == 1 && block[0].is(Kind::Assign); }

Block simplifyControl(Stmt stmt) {
  if (isSelfAssignment(stmt)) return {};
  if (stmt.is(Kind::While) && stmt.operands[0]->is(0)) return {};
  if (!stmt.is(Kind::If)) return only(std::move(stmt));
  ExprPtr &condition = stmt.operands[0];
  if (condition->isConstant()) return std::move(condition->is(0) ? stmt.otherwise : stmt.body);
  if (stmt.body.empty()) {
    std::swap(stmt.body, stmt.otherwise);
    condition = negation(condition);
  }
  if (isSingleAssignment(stmt.body) && isSingleAssignment(stmt.otherwise)) {
    const Stmt &first = stmt.body[0];
    const Stmt &second = stmt.otherwise[0];
    const ExprPtr chosen = select(condition, first.operands[0], second.operands[0]);
    if (first.target == second.target && first.target->temporary && countNodes(chosen) <= kMaxForwardedNodes)
      return {assign(first.target, chosen)};
  }
  return only(std::move(stmt));
}

/// `t = e; while (f(t)) { ...; t = e; }` becomes `while (f(e)) { ... }`, undoing what the import had to do.
void restoreLoopConditions(Block &body) {
  const VariableCounts allReads = countReads(body);
  editEachBlock(body, [&](Block &block) {
    for (std::size_t i = 1; i < block.size(); ++i) {
      Stmt &loop = block[i];
      if (!loop.is(Kind::While) || loop.body.empty() || !loop.body.back().is(Kind::Assign)) continue;
      const Stmt &again = loop.body.back();
      const Variable *target = again.target;
      const ExprPtr value = again.operands[0];
      const Stmt &first = block[i - 1];
      if (!target->temporary || allReads.lookup(target) != 1 || !reads(loop.operands[0], target) ||
          !first.is(Kind::Assign) || first.target != target || !equal(first.operands[0], value))
        continue;
      loop.operands[0] = substitute(loop.operands[0], {{target, value}});
      loop.body.pop_back();
    }
  });
}

} // namespace

void simplify(Kernel &kernel) {
  adoptUsersNames(kernel.body);
  Forwarder(kernel.body).run(kernel.body);
  expandEachStmt(kernel.body, simplifyControl);
  restoreLoopConditions(kernel.body);
}

} // namespace cu2asc::ir
