#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/scalar/Steps.h"

namespace cu2asc::scalar {
namespace {

using namespace ir;

/// A loop that does nothing but repeat one atomic until it gives the right answer.
bool takesLock(const Stmt &stmt) {
  if (!stmt.isLoop()) return false;
  const VariableSet changing = variablesAssigned(stmt);
  const auto changes = [&](const ExprPtr &operand) {
    return anyNode(operand, [&](const Expr &node) { return changing.contains(node.variable); });
  };
  return anyStmt(stmt, [&](const Stmt &inner) { return inner.is(Effect::Atomic) && inner.target; }) &&
         !anyStmt(stmt, [&](const Stmt &inner) {
           return inner.is(Stmt::Kind::Store) || (inner.is(Effect::Atomic) && llvm::any_of(inner.operands, changes));
         });
}

class Separator {
public:
  explicit Separator(const Kernel &kernel) : kernel_(kernel) {}

  /// A thread that holds a lock must reach the release before the next one starts to spin.
  void separate(Block &block) {
    Block result;
    bool holdsLock = false;
    for (Stmt &stmt : block) {
      const bool releases = anyStmt(stmt, [](const Stmt &inner) { return inner.is(Effect::Atomic); });
      const bool waits = anyStmt(stmt, [](const Stmt &inner) { return inner.isCollective(); });
      const bool isLocked = (holdsLock || takesLock(stmt)) && !waits;
      holdsLock = takesLock(stmt) || (isLocked && !releases);
      if (isLocked) {
        result.push_back(std::move(stmt));
        continue;
      }
      separate(stmt.body);
      separate(stmt.otherwise);
      append(result, withBarriers(std::move(stmt)));
    }
    block = std::move(result);
  }

private:
  /// Memory that a kernel parameter points at is not how lanes of a warp usually talk.
  bool isPlainlyGlobal(const ExprPtr &address) const { return kernel_.findParameter(rootOf(address)->variable); }

  Block withBarriers(Stmt stmt) const {
    const Stmt barrier = effect(Effect::Barrier);
    const bool storesVolatile = stmt.is(Stmt::Kind::Store) && stmt.isVolatile;
    if (storesVolatile && anyNode(stmt.operands[1], [](const Expr &node) { return node.isVolatile; })) {
      const Variable *next = kernel_.temporary("next", stmt.operands[1]->type);
      const Stmt compute = assign(next, std::exchange(stmt.operands[1], read(next)));
      return {barrier, compute, barrier, stmt, barrier};
    }
    if (storesVolatile && !isPlainlyGlobal(stmt.operands[0])) return {barrier, stmt, barrier};
    const auto loadsFromNeighbour = [&](const ExprPtr &operand) {
      return anyNode(operand, [&](const Expr &node) { return node.isVolatile && !isPlainlyGlobal(node.operands[0]); });
    };
    if (llvm::none_of(stmt.operands, loadsFromNeighbour)) return only(std::move(stmt));
    if (stmt.isLoop()) stmt.body.push_back(barrier);
    return {barrier, stmt};
  }

  const Kernel &kernel_;
};

} // namespace

void separateVolatileAccesses(Kernel &kernel) { Separator(kernel).separate(kernel.body); }

} // namespace cu2asc::scalar
