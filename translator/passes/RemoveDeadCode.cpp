#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

namespace cu2asc::ir {
namespace {

class Sweeper {
public:
  void run(Block &block) {
    std::size_t before = 0;
    do {
      before = needed_.size();
      mark(block);
    } while (needed_.size() != before);
    sweep(block);
  }

private:
  bool matters(const Stmt &stmt) const {
    if (stmt.is(Stmt::Kind::Assign)) return needed_.contains(stmt.target);
    if (stmt.is(Effect::Ballot) && stmt.operands.size() == 1) return needed_.contains(stmt.target);
    // A loop that only polls memory is waiting for another thread.
    if (stmt.is(Stmt::Kind::While)) return anyNode(stmt.operands[0], [](const Expr &node) { return node.isVolatile; });
    return !stmt.is(Stmt::Kind::If) && !stmt.isLoop();
  }

  bool mark(const Block &block) {
    bool anyLive = false;
    for (const Stmt &stmt : llvm::reverse(block)) {
      const bool bodyIsLive = mark(stmt.body);
      if (!mark(stmt.otherwise) && !bodyIsLive && !matters(stmt)) continue;
      anyLive = true;
      for (const ExprPtr &operand : stmt.operands)
        forEachNode(operand, [&](const ExprPtr &node) {
          if (node->variable) needed_.insert(node->variable);
        });
    }
    return anyLive;
  }

  void sweep(Block &block) const {
    Block kept;
    const Stmt *commented = nullptr; // A comment goes with what is left of its source line.
    for (Stmt &stmt : block) {
      sweep(stmt.body);
      sweep(stmt.otherwise);
      if (stmt.body.empty() && stmt.otherwise.empty() && !matters(stmt)) {
        if (!stmt.comment.empty() && stmt.target) commented = &stmt;
        continue;
      }
      if (stmt.is(Effect::Atomic) && !needed_.contains(stmt.target)) stmt.target = nullptr;
      if (commented && (commented->place.line == stmt.place.line || commented->target->temporary))
        stmt.comment.insert(0, commented->comment);
      commented = nullptr;
      kept.push_back(std::move(stmt));
    }
    block = std::move(kept);
  }

  llvm::DenseSet<const Variable *> needed_;
};

} // namespace

void removeDeadCode(Block &block) { Sweeper().run(block); }

} // namespace cu2asc::ir
