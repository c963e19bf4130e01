#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

namespace cu2asc::ir {
namespace {

/// Whether the statement is `x = y`, converted or not.
bool isCopy(const Stmt &stmt) {
  if (!stmt.is(Stmt::Kind::Assign)) return false;
  const ExprPtr &value = stmt.operands[0];
  const Variable *source = (value->op == Op::Convert ? value->operands[0] : value)->variable;
  return source && source != stmt.target;
}

} // namespace

bool sinkCopies(Kernel &kernel) {
  const VariableCounts reads = countReads(kernel.body), assignments = countAssignments(kernel.body);
  bool changed = false;
  editEachBlock(kernel.body, [&](Block &block) {
    for (std::size_t i = 1; i < block.size(); ++i) {
      Block &body = block[i].body;
      if (!block[i].is(Stmt::Kind::While) || body.empty() || !isCopy(body.back())) continue;
      const Stmt &before = block[i - 1], &last = body.back();
      if (!isCopy(before) || before.target != last.target || !equal(before.operands[0], last.operands[0]) ||
          assignments.lookup(last.target) != 2 || reads.lookup(last.target) != countReads(body).lookup(last.target))
        continue;
      std::rotate(body.begin(), body.end() - 1, body.end());
      block.erase(block.begin() + static_cast<std::ptrdiff_t>(--i));
      changed = true;
    }
  });
  return changed;
}

} // namespace cu2asc::ir
