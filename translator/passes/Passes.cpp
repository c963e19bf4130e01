#include "translator/passes/Passes.h"

#include "translator/ir/Verify.h"
#include "translator/ir/Walk.h"

namespace cu2asc::ir {
namespace {

bool indexesPrivateArray(const Stmt &loop, const Variable *counter) {
  return anyNode(loop.body, [&](const Expr &node) {
    const Object *object = node.op == Op::Offset ? rootOf(node.operands[0])->object : nullptr;
    return object && object->storage == Storage::Private && !object->fields.empty() && reads(node.operands[1], counter);
  });
}

/// A pointer to a local keeps it in memory until the pointer has itself become a variable and been forwarded.
void promoteAll(Kernel &kernel) {
  constexpr unsigned kMaxUnrolledTrips = 16;
  while (promoteObjects(kernel) || unrollLoops(kernel, kMaxUnrolledTrips, indexesPrivateArray) ||
         distributeLoads(kernel))
    cleanUp(kernel);
}

std::size_t weightOf(const Block &block) {
  std::size_t weight = countStmts(block);
  forEachNode(block, [&](const ExprPtr &) { ++weight; });
  return weight;
}

} // namespace

void cleanUp(Kernel &kernel) {
  constexpr unsigned kMaxRounds = 12;
  std::size_t weight = 0;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    splitWebs(kernel);
    simplify(kernel);
    removeDeadCode(kernel.body);
    const std::size_t newWeight = weightOf(kernel.body);
    if (std::exchange(weight, newWeight) == newWeight) return;
  }
  splitWebs(kernel);
}

void prepare(Kernel &kernel, bool demotesDouble) {
  const auto run = [&](const char *name, void (*pass)(Kernel &)) {
    pass(kernel);
    verify(kernel, name);
  };
  verify(kernel, "import");
  run("fold-exits", foldExits); // First: the others assume that control leaves a block only at its end.
  run("promote-objects", promoteAll);
  if (demotesDouble) run("demote-double", demoteDouble);
  run("clean-up", cleanUp);
  if (sinkCopies(kernel)) run("sink-copies", cleanUp);
}

} // namespace cu2asc::ir
