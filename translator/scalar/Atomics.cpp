#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/scalar/Steps.h"

namespace cu2asc::scalar {
namespace {

using namespace ir;

bool isGlobalAtomic(const Stmt &stmt) { return stmt.is(Effect::Atomic) && stmt.operands[0]->type == Type::Pointer; }

/// Nothing else runs on the core between the load and the store.
Block plainUpdate(const Kernel &kernel, const Stmt &atomic) {
  const ExprPtr &address = atomic.operands[0];
  const Variable *old = kernel.temporary("old", atomic.operands[1]->type);
  Block block{assign(old, load(old->type, address)), store(address, updatedValue(atomic, read(old)))};
  if (atomic.target) block.push_back(assign(atomic.target, read(old)));
  return block;
}

bool pollsGlobalMemory(const Stmt &stmt) {
  return llvm::any_of(stmt.operands, [](const ExprPtr &operand) {
    return anyNode(operand,
                   [](const Expr &node) { return node.isVolatile && node.operands[0]->type == Type::Pointer; });
  });
}

} // namespace

const char *dmaFormOf(const Stmt &atomic) {
  const Type type = atomic.operands[1]->type;
  if (atomic.target || atomic.atomic != Atomic::Combine) return nullptr;
  if (atomic.op == Op::Add && (type == Type::I32 || type == Type::U32 || type == Type::F16 || type == Type::F32))
    return "memory.AtomicAdd($0, $1);";
  if (type != Type::I32) return nullptr;
  return atomic.op == Op::Min   ? "memory.AtomicMin($0, $1);"
         : atomic.op == Op::Max ? "memory.AtomicMax($0, $1);"
                                : nullptr;
}

ExprPtr updatedValue(const Stmt &atomic, const ExprPtr &old) {
  const ExprPtr &operand = atomic.operands[1];
  switch (atomic.atomic) {
  case Atomic::Exchange: return operand;
  case Atomic::CompareAndSwap: return select(binary(Op::Eq, old, atomic.operands[2]), operand, old);
  case Atomic::Increment: return select(binary(Op::Ge, old, operand), constant(old->type, 0), binary(Op::Add, old, 1));
  case Atomic::Decrement:
    return select(binary(Op::Or, binary(Op::Eq, old, 0), binary(Op::Gt, old, operand)), operand,
                  binary(Op::Sub, old, 1));
  default: return binary(atomic.op, old, operand);
  }
}

bool lowerAtomics(Kernel &kernel, bool onOneCore, Diagnostics &diagnostics) {
  const auto needOneCore = [&](const Stmt &stmt, const std::string &why) {
    diagnostics.add("one-core", stmt.place, "'" + kernel.name + "' runs on one core, since " + why);
    onOneCore = true;
  };
  const bool hasFence = anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.is(Effect::Fence); });
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (isGlobalAtomic(stmt) && !dmaFormOf(stmt))
      needOneCore(stmt, stmt.target ? "it uses the result of an atomic" : "the target has no such atomic");
    if (stmt.isLoop() ? anyStmt(stmt, pollsGlobalMemory) : hasFence && pollsGlobalMemory(stmt))
      needOneCore(stmt, "it watches memory that other blocks write");
  });
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    // Without a result or a poll, no block can tell when another's writes arrive.
    if (stmt.is(Effect::Fence)) return Block{};
    if (!stmt.is(Effect::Atomic)) return only(std::move(stmt));
    if (onOneCore || !isGlobalAtomic(stmt)) return plainUpdate(kernel, stmt);
    const ExprPtr typed = pointerTo(stmt.operands[1]->type, stmt.operands[0]);
    return only(targetStatement(dmaFormOf(stmt), {typed, stmt.operands[1]}));
  });
  return onOneCore;
}

} // namespace cu2asc::scalar
