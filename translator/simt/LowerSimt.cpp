#include "translator/simt/LowerSimt.h"

#include "translator/ir/Build.h"
#include "translator/ir/Verify.h"
#include "translator/passes/Passes.h"
#include "translator/scalar/Steps.h"
#include "translator/simt/Steps.h"

namespace cu2asc::simt {
namespace {

using namespace ir;

/// The import drops `__threadfence_block`, which only threads need. What it orders is atomic or volatile.
void restoreBlockFences(Kernel &kernel) {
  if (!kernel.hasBlockFences) return;
  expandEachStmt(kernel.body, [](Stmt stmt) {
    const Stmt fence = targetStatement("asc_threadfence_block();");
    if (stmt.is(Effect::Atomic) || stmt.isVolatile) return Block{fence, std::move(stmt), fence};
    if (!loadsVolatile(stmt)) return only(std::move(stmt));
    if (stmt.is(Stmt::Kind::If)) stmt.otherwise.insert(stmt.otherwise.begin(), fence);
    if (!stmt.is(Stmt::Kind::Assign) && !stmt.is(Stmt::Kind::Store) && !stmt.is(Stmt::Kind::Effect))
      stmt.body.insert(stmt.body.begin(), fence);
    return Block{std::move(stmt), fence};
  });
}

/// The host sorts what threads print by block, by the barriers before it, and by thread.
void countBarriersForPrinter(Kernel &kernel) {
  expandEachStmt(kernel.body, [](Stmt stmt) {
    if (!isBlockBarrier(stmt)) return only(std::move(stmt));
    return Block{std::move(stmt), targetStatement("printer.PassBarrier();")};
  });
}

Unit unitOf(const Kernel &kernel, bool waits) {
  const bool usesWarps =
      anyNode(kernel.body, [](const Expr &node) { return node.isVolatile; }) ||
      anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.isCollective() && !isBlockBarrier(stmt); });
  // A fence of the block orders memory only within a core.
  if (!anyStmt(kernel.body, isBlockBarrier) && kernel.hasBlockFences) return Unit::WarpBlock;
  if (!anyStmt(kernel.body, isBlockBarrier)) return usesWarps ? Unit::Warp : Unit::Thread;
  // A block that waits for another would keep it from the barrier.
  if (waits || !blocksKeepStep(kernel)) return Unit::WholeCore;
  return usesWarps ? Unit::WarpBlock : Unit::Block;
}

/// Whether a loop may go on until another block writes, with or without its warp.
bool mayWaitForOtherBlocks(const Kernel &kernel) {
  const auto watches = [](const Stmt &stmt) {
    const auto isFresh = [](const Expr &node) { return node.isVolatile && node.operands[0]->type == Type::Pointer; };
    return (stmt.is(Effect::Atomic) && stmt.target && stmt.operands[0]->type == Type::Pointer) ||
           llvm::any_of(stmt.operands, [&](const ExprPtr &operand) { return anyNode(operand, isFresh); });
  };
  return anyStmt(kernel.body, [&](const Stmt &stmt) { return stmt.isLoop() && anyStmt(stmt, watches); });
}

} // namespace

void legalizeForThreads(Kernel &kernel, const ThreadTarget &target) {
  scalar::legalizeScalars(kernel);
  rewrite(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    const std::vector<ExprPtr> &operands = node->operands;
    if (node->op == Op::Load && node->isVolatile)
      return targetValue(node->type, "cu2asc::simt::LoadFresh($0)", {pointerTo(node->type, operands[0])});
    if (node->op == Op::Convert && node->type == Type::F32 && isInteger(operands[0]->type))
      return targetValue(Type::F32, "static_cast<float>($0)", operands);
    if (node->op != Op::Call) return nullptr;
    const auto quick = target.quickFunctions.find(node->text);
    if (quick == target.quickFunctions.end() && !target.functions.contains(node->text)) return nullptr;
    const std::string name = quick == target.quickFunctions.end() ? "::" + node->text : kQuickMath + quick->second;
    return targetValue(node->type, name + std::string("($0, $1, $2", 4 * operands.size() - 1) + ")", operands);
  });
  editEachStmt(kernel.body, [](Stmt &stmt) {
    if (!stmt.is(Stmt::Kind::Store) || !stmt.isVolatile) return;
    stmt.kind = Stmt::Kind::Target;
    stmt.text = "cu2asc::simt::StoreVolatile($0, $1);";
    stmt.operands[0] = pointerTo(stmt.operands[1]->type, stmt.operands[0]);
  });
}

std::optional<Program> lowerSimt(Kernel kernel, const ThreadTarget &target, std::uint64_t dynamicSharedBytes,
                                 Diagnostics &diagnostics) {
  if (anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.is(Effect::GridBarrier); })) return std::nullopt;
  scalar::mergeRendezvous(kernel);
  scalar::guardRendezvous(kernel);
  guardBroadcasts(kernel, diagnostics);
  const bool sharesMemory =
      llvm::any_of(objectsUsed(kernel.body), [](const Object *object) { return object->storage != Storage::Private; });
  constexpr std::uint64_t kNullBytes = 32; // As in cu2asc/simt_launch.h.
  scalar::MemoryPlan plan(kernel, {target.localBytes - kNullBytes, dynamicSharedBytes, true});
  const auto newWord = [&](const char *name) {
    return plan.place({.name = name, .storage = Storage::Shared, .size = 4, .element = Type::I32});
  };
  scalar::placeObjects(kernel, plan);
  scalar::assignAddressSpaces(kernel);
  scalar::wrapLocalIndexes(kernel);
  cleanUp(kernel);
  verify(kernel, "assign-address-spaces");

  const bool waits = takeTurnsToWait(kernel, diagnostics) || mayWaitForOtherBlocks(kernel);
  combineAtomics(kernel);
  convergeAtBarriers(kernel, newWord);
  // The next block takes over the shared memory.
  if (sharesMemory && (kernel.body.empty() || !isBlockBarrier(kernel.body.back())))
    kernel.body.push_back(effect(Effect::Barrier));
  Program program{.unit = unitOf(kernel, waits)};
  restoreBlockFences(kernel);
  bypassStaleLines(kernel);
  verify(kernel, "converge-at-barriers");

  program.prints = scalar::lowerPrints(kernel);
  if (program.prints) countBarriersForPrinter(kernel);
  lowerAtomics(kernel, newWord);
  lowerCollectives(kernel);
  legalizeForThreads(kernel, target);
  splitWebs(kernel);
  kernel.body = only(repeat("for (; at.HasWork(); at.NextBlock())", std::move(kernel.body)));
  kernel.body.insert(kernel.body.begin(), plan.setUp.begin(), plan.setUp.end());
  verify(kernel, "legalize-for-threads");

  if (!plan.workspace.empty())
    diagnostics.add("workspace-spill", kernel.place, "'" + kernel.name + "' keeps some of its state in global memory");
  program.local = plan.local;
  program.workspace = plan.workspace;
  program.kernel = std::move(kernel);
  return program;
}

} // namespace cu2asc::simt
