#include "translator/scalar/LowerScalar.h"

#include "translator/ir/Build.h"
#include "translator/ir/Verify.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"
#include "translator/scalar/Steps.h"

namespace cu2asc::scalar {
namespace {

using namespace ir;

const Stmt *findEffect(const Block &body, Effect effect) {
  const Stmt *found = nullptr;
  anyStmt(body, [&](const Stmt &stmt) { return stmt.is(effect) && (found = &stmt); });
  return found;
}

} // namespace

void placeObjects(Kernel &kernel, MemoryPlan &plan) {
  llvm::DenseMap<const Object *, ExprPtr> addresses;
  for (const bool isPrivate : {false, true})
    for (const Object *object : objectsUsed(kernel.body))
      if ((object->storage == Storage::Private) == isPrivate) addresses[object] = plan.place(*object);
  replace(kernel.body, [&](const ExprPtr &node) { return addresses.lookup(node->object); });
}

void wrapLocalIndexes(Kernel &kernel) {
  const auto mayBeHuge = [](const Expr &node) {
    return node.variable || node.op == Op::Not || node.op == Op::Neg || node.op == Op::Sub;
  };
  rewrite(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Offset || node->type != Type::LocalPointer) return nullptr;
    const ExprPtr &index = node->operands[1];
    if (isSigned(index->type) || !anyNode(index, mayBeHuge)) return nullptr;
    return offset(node->operands[0], convert(Type::I32, index), node->bits);
  });
}

bool lowerPrints(Kernel &kernel) {
  bool prints = false;
  editEachStmt(kernel.body, [&](Stmt &stmt) {
    if (!stmt.is(Effect::Print) && !stmt.is(Effect::Fail)) return;
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < stmt.operands.size(); ++i) arguments.push_back("$" + std::to_string(i));
    stmt.text = (stmt.is(Effect::Print) ? "printer.Print(" : "printer.Fail(") + llvm::join(arguments, ", ") + ");";
    stmt.kind = Stmt::Kind::Target;
    prints = true;
  });
  return prints;
}

Program lowerScalar(Kernel kernel, std::uint64_t localBytes, std::uint64_t dynamicSharedBytes,
                    Diagnostics &diagnostics) {
  Program program;
  mergeRendezvous(kernel);
  guardRendezvous(kernel);
  expandCollectives(kernel);
  separateVolatileAccesses(kernel);
  const auto isShared = [](const Object *object) { return object->storage != Storage::Private; };
  if (findEffect(kernel.body, Effect::Barrier) || llvm::any_of(objectsUsed(kernel.body), isShared))
    program.unit = Unit::Block;
  if (const Stmt *barrier = findEffect(kernel.body, Effect::GridBarrier)) {
    diagnostics.add("one-core", barrier->place,
                    "'" + kernel.name + "' runs on one core, since it waits for the whole grid");
    program.unit = Unit::Grid;
  }

  const bool wholeGrid = program.unit == Unit::Grid;
  MemoryPlan plan(kernel,
                  {localBytes, dynamicSharedBytes, findEffect(kernel.body, Effect::Barrier) || wholeGrid, wholeGrid});
  placeObjects(kernel, plan);
  assignAddressSpaces(kernel);
  wrapLocalIndexes(kernel);
  program.needsOneCore = lowerAtomics(kernel, wholeGrid, diagnostics);
  cleanUp(kernel);
  verify(kernel, "assign-address-spaces");

  if (program.unit == Unit::Thread) {
    kernel.body = only(repeat("for (at.StartThreads(AscendC::GetBlockIdx()); at.HasWork(); at.NextGridThread())",
                              std::move(kernel.body)));
  } else {
    splitAtBarriers(kernel, wholeGrid, [&](const Variable &variable) {
      return plan.place({.name = variable.name + "_of", .size = sizeOf(variable.type), .element = variable.type});
    });
    if (!wholeGrid)
      kernel.body = only(
          repeat("for (at.StartBlocks(AscendC::GetBlockIdx()); at.HasWork(); at.NextBlock())", std::move(kernel.body)));
  }
  program.prints = lowerPrints(kernel);
  legalizeScalars(kernel);
  splitWebs(kernel);
  kernel.body.insert(kernel.body.begin(), plan.setUp.begin(), plan.setUp.end());
  verify(kernel, "split-at-barriers");

  if (!plan.workspace.empty() && !wholeGrid)
    diagnostics.add("workspace-spill", kernel.place, "'" + kernel.name + "' keeps some of its state in global memory");
  program.local = plan.local;
  program.workspace = plan.workspace;
  program.kernel = std::move(kernel);
  return program;
}

} // namespace cu2asc::scalar
