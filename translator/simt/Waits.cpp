// Threads that wait for each other through memory.
#include "translator/ir/Build.h"
#include "translator/simt/Resumable.h"
#include "translator/simt/Steps.h"

namespace cu2asc::simt {
namespace {

using namespace ir;

bool isCollective(const Stmt &stmt) { return stmt.isCollective(); }

/// An atomic that tries something new each trip, or takes a ticket, succeeds for some lane whatever the others do.
bool makesProgress(const Stmt &atomic, const Stmt &loop, const VariableSet &changing) {
  const auto changes = [&](const ExprPtr &operand) {
    return anyNode(operand, [&](const Expr &node) { return changing.contains(node.variable); });
  };
  const bool adds = atomic.atomic == Atomic::Combine && atomic.op == Op::Add && !atomic.operands[1]->is(0);
  const bool mayBeUndone = anyStmt(loop, [&](const Stmt &other) {
    return &other != &atomic && other.is(Effect::Atomic) && equal(other.operands[0], atomic.operands[0]);
  });
  return (adds && !mayBeUndone) || llvm::any_of(atomic.operands, changes);
}

/// Whether it is a loop that may go on until another thread writes. One with a collective keeps its warp together.
bool waits(const Stmt &loop) {
  if (!loop.is(Stmt::Kind::While) || anyStmt(loop, isCollective)) return false;
  const VariableSet changing = variablesAssigned(loop);
  VariableSet watched;
  const auto watches = [&](const ExprPtr &operand) {
    return anyNode(operand, [&](const Expr &node) { return node.isVolatile || watched.contains(node.variable); });
  };
  std::size_t before = 0;
  do {
    before = watched.size();
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      if (stmt.is(Effect::Atomic) ? !makesProgress(stmt, loop, changing) : llvm::any_of(stmt.operands, watches))
        watched.set_union(variablesAssigned(stmt));
    });
  } while (watched.size() != before);
  return watches(loop.operands[0]);
}

class WaitFinder {
public:
  explicit WaitFinder(const Kernel &kernel) : kernel_(kernel), assigned_(variablesAssigned(kernel.body)) {}

  /// Each stretch runs from a statement that holds a wait to the last write that may end one.
  Block run(const Block &block) const {
    Block result;
    for (auto first = block.begin(); first != block.end();) {
      if (!anyStmt(*first, waits) || anyStmt(*first, isCollective)) {
        Stmt &kept = result.emplace_back(*first++);
        kept.body = run(kept.body);
        kept.otherwise = run(kept.otherwise);
        continue;
      }
      auto last = first;
      for (auto next = first + 1; next != block.end() && !anyStmt(*next, isCollective); ++next) {
        const auto releases = [&](const Stmt &earlier) {
          return anyStmt(earlier, waits) && anyStmt(*next, [&](const Stmt &stmt) { return mayRelease(stmt, earlier); });
        };
        if (std::any_of(first, next, releases)) last = next;
      }
      append(result, makeResumable(kernel_, Block(first, last + 1), waits));
      first = last + 1;
    }
    return result;
  }

private:
  bool mayRelease(const Stmt &write, const Stmt &wait) const {
    if (!write.is(Stmt::Kind::Store)) return write.is(Effect::Atomic);
    const auto isFixed = [&](const Variable *root) { return root && !assigned_.contains(root); };
    const auto mayMeet = [&](const ExprPtr &address) {
      const Variable *written = rootOf(write.operands[0])->variable, *watched = rootOf(address)->variable;
      return address->type == write.operands[0]->type && (written == watched || !isFixed(written) || !isFixed(watched));
    };
    bool meets = anyStmt(wait, [&](const Stmt &stmt) { return stmt.is(Effect::Atomic) && mayMeet(stmt.operands[0]); });
    forEachNode(wait, [&](const ExprPtr &node) { meets |= node->isVolatile && mayMeet(node->operands[0]); });
    return meets;
  }

  const Kernel &kernel_;
  const VariableSet assigned_;
};

bool hearsFromOtherCores(const Stmt &stmt) {
  const auto isFresh = [](const Expr &node) { return node.isVolatile && node.operands[0]->type == Type::Pointer; };
  return stmt.is(Effect::Fence) || (stmt.is(Effect::Atomic) && stmt.operands[0]->type == Type::Pointer) ||
         llvm::any_of(stmt.operands, [&](const ExprPtr &operand) { return anyNode(operand, isFresh); });
}

} // namespace

bool takeTurnsToWait(Kernel &kernel, Diagnostics &diagnostics) {
  if (!anyStmt(kernel.body, waits)) return false;
  const auto countsBlocks = [](const Expr &node) { return node.op == Op::Builtin && node.builtin == Builtin::GridDim; };
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (waits(stmt) && anyNode(stmt.operands[0], countsBlocks))
      diagnostics.add("waits-for-blocks", stmt.place, "this loop seems to wait for every block of the grid");
  });
  kernel.body = WaitFinder(kernel).run(kernel.body);
  return true;
}

void bypassStaleLines(Kernel &kernel) {
  const VariableSet written = rootsWritten(kernel);
  const auto freshen = [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Load || node->operands[0]->type != Type::Pointer) return nullptr;
    const Parameter *parameter = kernel.findParameter(rootOf(node->operands[0])->variable);
    const bool isSteady =
        parameter && parameter->restricted && !written.contains(parameter->variable) && !written.contains(nullptr);
    return isSteady ? nullptr : load(node->type, node->operands[0], true);
  };
  bool hasHeard = false;
  editEachStmt(kernel.body, [&](Stmt &stmt) {
    hasHeard |= stmt.isLoop() && anyStmt(stmt, hearsFromOtherCores);
    const bool hears = hearsFromOtherCores(stmt);
    if (hasHeard)
      for (ExprPtr &operand : stmt.operands) operand = rewrite(operand, freshen);
    hasHeard |= hears;
  });
}

} // namespace cu2asc::simt
