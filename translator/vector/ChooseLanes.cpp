#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Axes.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Whether the two axes affect the value only through `inner + pitch * outer`.
bool dependsOnSum(const ExprPtr &expr, const Variable *inner, const Variable *outer, const Polynomial &pitch) {
  if (!reads(expr, inner) && !reads(expr, outer)) return true;
  const Polynomial value = isPointer(expr->type) ? Polynomial::ideal(expr) : Polynomial::exact(expr);
  const Polynomial along = Polynomial::ideal(read(inner)) + pitch * Polynomial::ideal(read(outer));
  if (value.with(read(outer), Polynomial()).with(read(inner), along) != value) return false;
  return llvm::all_of(value.atoms(), [&](const ExprPtr &atom) {
    return llvm::all_of(atom->operands,
                        [&](const ExprPtr &operand) { return dependsOnSum(operand, inner, outer, pitch); });
  });
}

ExprPtr pitchOf(const Kernel &kernel, const Variable *inner, const Variable *outer) {
  ExprPtr pitch;
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    const ExprPtr address = pitch ? nullptr : addressIn(stmt);
    const ExprPtr step = address ? strideOf(address, inner) : nullptr;
    const ExprPtr leap = step && step->isConstant() && step->integer() > 0 ? strideOf(address, outer) : nullptr;
    if (leap) pitch = dividedBy(leap, step->integer());
  });
  if (!pitch || pitch->is(0) || !isKnownAtLaunch(kernel, pitch)) return nullptr;
  const auto differs = [&](const ExprPtr &operand) {
    return !dependsOnSum(operand, inner, outer, Polynomial::ideal(pitch));
  };
  return anyStmt(kernel.body, [&](const Stmt &stmt) { return llvm::any_of(stmt.operands, differs); }) ? nullptr : pitch;
}

/// What an index comes to along an axis once tiles are cut: remainders and clamps follow their operands.
ExprPtr asIfCut(const ExprPtr &index, const Variable *axis) {
  return rewrite(index, [&](const ExprPtr &node) -> ExprPtr {
    if (node->operands.size() != 2 || !isInteger(node->type) || !reads(node, axis)) return nullptr;
    const std::vector<ExprPtr> &operands = node->operands;
    if (node->op == Op::Min || node->op == Op::Max) return operands[reads(operands[0], axis) ? 0 : 1];
    return node->op == Op::Rem || node->op == Op::Div || node->op == Op::Shr || node->op == Op::And ? operands[0]
                                                                                                    : nullptr;
  });
}

/// A rough cost of memory traffic if this axis gives the lanes.
unsigned costOfLanes(const Block &body, const Axis &axis) {
  constexpr std::size_t kMaxNodes = 200;
  Substitution firstValues;
  unsigned cost = 0;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.is(Kind::Assign) && !isFloat(stmt.target->type))
      if (const ExprPtr value = substitute(stmt.operands[0], firstValues); countNodes(value) < kMaxNodes)
        firstValues.try_emplace(stmt.target, value);
    if (!addressIn(stmt) || addressIn(stmt)->type == Type::LocalPointer) return;
    const ExprPtr address = substitute(addressIn(stmt), firstValues);
    const ExprPtr exact = strideOf(address, axis.variable);
    const ExprPtr stride = exact ? exact : strideOf(asIfCut(address, axis.variable), axis.variable);
    const std::int64_t size = sizeOf(accessedType(stmt));
    if (!stride)
      cost += isLoad(stmt) ? 8 : 16;
    else if (stride->is(0))
      cost += isLoad(stmt) ? 1 : 16;
    else if (stride->isConstant() && std::abs(stride->integer()) <= 16 * size)
      cost += stride->is(size) && exact ? 1 : 2;
    else
      cost += isLoad(stmt) ? 8 : 12;
  });
  return cost;
}

} // namespace

bool isShort(const Axis &axis) { return axis.extent->isConstant() && axis.extent->integer() < 32; }

unsigned chooseLanes(Domain &domain) {
  constexpr unsigned kCostOfShortTiles = 1000;
  const auto cost = [&](const Axis &axis) {
    const auto continuesIt = [&](const Axis &other) {
      const ExprPtr pitch = &other == &axis ? nullptr : pitchOf(domain.kernel, axis.variable, other.variable);
      return pitch && equal(pitch, axis.extent);
    };
    // An axis that the kernel never reads is most likely one point long.
    const bool isPoor = !variablesRead(domain.kernel.body).contains(axis.variable) ||
                        (isShort(axis) && llvm::none_of(domain.axes, continuesIt));
    return costOfLanes(domain.kernel.body, axis) + (isPoor ? kCostOfShortTiles : 0);
  };
  const auto best = std::ranges::min_element(domain.axes, {}, cost);
  std::rotate(domain.axes.begin(), best, best + 1);
  for (Axis &axis : llvm::drop_begin(domain.axes))
    axis.pitch = pitchOf(domain.kernel, domain.axes[0].variable, axis.variable);
  return cost(domain.axes[0]);
}

} // namespace cu2asc::vector
