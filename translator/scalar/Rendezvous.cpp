#include "translator/analysis/Uniformity.h"
#include "translator/ir/Build.h"
#include "translator/scalar/Steps.h"

#include <filesystem>

namespace cu2asc::scalar {
namespace {

using namespace ir;

/// The lanes that a warp collective names; null for any other statement.
ExprPtr maskOf(const Stmt &stmt) {
  const bool hasMask = stmt.is(Effect::Ballot) ? stmt.operands.size() == 2 : !stmt.operands.empty();
  return stmt.isCollective() && !stmt.is(Effect::BarrierCount) && hasMask ? stmt.operands.back() : nullptr;
}

bool isBlockBarrier(const Stmt &stmt) {
  return stmt.is(Effect::BarrierCount) || (stmt.is(Effect::Barrier) && stmt.operands.empty());
}

bool sharesThroughBarrier(const Block &arm) {
  return anyStmt(arm, isBlockBarrier) && anyStmt(arm, [](const Stmt &stmt) {
           return stmt.is(Stmt::Kind::Store) || llvm::any_of(stmt.operands, readsMemory);
         });
}

Stmt failIf(Kernel &kernel, ExprPtr condition, const SourcePlace &place) {
  kernel.strings.push_back(std::filesystem::path(place.file).filename().string() + ":" + std::to_string(place.line) +
                           ": threads wait for each other in different arms of a branch, which cu2asc cannot run");
  return branch(std::move(condition), {effect(Effect::Fail, {constant(Type::I32, kernel.strings.size() - 1)})});
}

bool isWarpCollective(const Stmt &stmt) { return maskOf(stmt) != nullptr; }

bool arePartners(const Stmt &a, const Stmt &b) {
  const auto typeOf = [](const ExprPtr &operand) { return operand->type; };
  return a.is(b.effect) && a.op == b.op && std::ranges::equal(a.operands, b.operands, {}, typeOf, typeOf) &&
         (!maskOf(a) || equal(maskOf(a), maskOf(b)));
}

/// Where an arm's collectives of one sort stand; nothing if any is nested deeper.
std::vector<std::size_t> positionsOf(const Block &arm, StmtTest isOfSort) {
  std::vector<std::size_t> positions;
  for (const auto [index, stmt] : llvm::enumerate(arm)) {
    if (isOfSort(stmt))
      positions.push_back(index);
    else if (anyStmt(stmt, isOfSort))
      return {};
  }
  return positions;
}

/// if (c) { a; barrier; b } else { d; barrier; e }  =>  if (c) a else d; barrier; if (c) b else e
///
/// Gives nothing unless both arms have the same collectives of the sort, in the same order.
Block mergeArms(const Kernel &kernel, const Stmt &stmt, StmtTest isOfSort) {
  const std::vector<std::size_t> first = positionsOf(stmt.body, isOfSort);
  const std::vector<std::size_t> second = positionsOf(stmt.otherwise, isOfSort);
  const auto match = [&](std::size_t a, std::size_t b) { return arePartners(stmt.body[a], stmt.otherwise[b]); };
  if (first.empty() || !std::ranges::equal(first, second, match)) return {};
  const Variable *taken = kernel.temporary("taken", Type::Bool);
  Block result{assign(taken, stmt.operands[0])};
  Block body, otherwise;
  std::size_t bodyDone = 0, otherwiseDone = 0;
  const auto branchUpTo = [&](std::size_t bodyEnd, std::size_t otherwiseEnd) {
    llvm::append_range(body, llvm::ArrayRef(stmt.body).take_front(bodyEnd).drop_front(bodyDone));
    llvm::append_range(otherwise, llvm::ArrayRef(stmt.otherwise).take_front(otherwiseEnd).drop_front(otherwiseDone));
    result.push_back(branch(read(taken), std::exchange(body, {}), std::exchange(otherwise, {})));
    bodyDone = bodyEnd + 1;
    otherwiseDone = otherwiseEnd + 1;
  };
  for (const auto [a, b] : llvm::zip(first, second)) {
    branchUpTo(a, b);
    Stmt &merged = result.emplace_back(stmt.body[a]);
    for (const auto [operand, other] : llvm::zip(merged.operands, stmt.otherwise[b].operands))
      if (!equal(operand, other)) operand = select(read(taken), operand, other);
    if (!merged.target) continue;
    merged.target = kernel.temporary(merged.target->name, merged.target->type);
    body.push_back(assign(stmt.body[a].target, read(merged.target)));
    otherwise.push_back(assign(stmt.otherwise[b].target, read(merged.target)));
  }
  branchUpTo(stmt.body.size(), stmt.otherwise.size());
  return result;
}

bool diverges(const Stmt &stmt, const Uniformity &uniformity) {
  return stmt.is(Stmt::Kind::If) && !stmt.otherwise.empty() && uniformity.varies(stmt.operands[0]);
}

} // namespace

void mergeRendezvous(Kernel &kernel) {
  for (const auto isOfSort : {isBlockBarrier, isWarpCollective}) {
    if (!anyStmt(kernel.body, isOfSort)) continue;
    const Uniformity uniformity(kernel.body, isThreadPosition);
    expandEachStmt(kernel.body, [&](Stmt stmt) {
      Block merged = diverges(stmt, uniformity) ? mergeArms(kernel, stmt, isOfSort) : Block{};
      return merged.empty() ? only(std::move(stmt)) : merged;
    });
  }
}

void guardRendezvous(Kernel &kernel) {
  if (!anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.isCollective(); })) return;
  const Uniformity uniformity(kernel.body, isThreadPosition);
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!diverges(stmt, uniformity)) return only(std::move(stmt));
    const ExprPtr &condition = stmt.operands[0];
    Block result;
    if (sharesThroughBarrier(stmt.body) && sharesThroughBarrier(stmt.otherwise)) {
      const Variable *taken = kernel.temporary("taken", Type::I32);
      const Variable *notTaken = kernel.temporary("not_taken", Type::I32);
      result = {effect(Effect::BarrierCount, {condition}, taken),
                effect(Effect::BarrierCount, {negation(condition)}, notTaken),
                failIf(kernel, binary(Op::Ne, binary(Op::Min, read(taken), read(notTaken)), 0), stmt.place)};
    }
    const Variable *takers = nullptr;
    expandEachStmt(stmt.otherwise, [&](Stmt inner) {
      const ExprPtr mask = maskOf(inner);
      const auto isPartner = [&](const Stmt &other) {
        return other.is(inner.effect) && maskOf(other) && equal(maskOf(other), mask);
      };
      if (!mask || !anyStmt(stmt.body, isPartner)) return only(std::move(inner));
      if (!takers)
        result.push_back(effect(Effect::Ballot, {condition}, takers = kernel.temporary("takers", Type::U32)));
      return Block{failIf(kernel, binary(Op::Ne, binary(Op::And, mask, read(takers)), 0), inner.place), inner};
    });
    result.push_back(std::move(stmt));
    return result;
  });
}

} // namespace cu2asc::scalar
