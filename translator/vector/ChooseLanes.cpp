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

/// A rough cost of memory traffic if this axis gives the lanes.
unsigned costOfLanes(const Block &body, const Axis &axis) {
  // Quotients and remainders follow their dividends, once tiles are cut.
  Substitution values;
  const VariableCounts assignments = countAssignments(body);
  unsigned cost = 0;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.is(Kind::Assign) && isInteger(stmt.target->type) && assignments.lookup(stmt.target) == 1) {
      const ExprPtr value = substitute(stmt.operands[0], values);
      if (countNodes(value) < 200) values[stmt.target] = value;
    }
    if (!addressIn(stmt)) return;
    const ExprPtr stride = strideOf(substitute(addressIn(stmt), values), axis.variable);
    const bool loads = isLoad(stmt);
    if (!stride)
      cost += 4;
    else if (stride->is(0))
      cost += loads ? 0 : 16;
    else if (stride->isConstant() && std::abs(stride->integer()) <= 16 * sizeOf(accessedType(stmt)))
      cost += stride->is(sizeOf(accessedType(stmt))) ? 1 : 2;
    else
      cost += loads ? 8 : 12;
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
    return costOfLanes(domain.kernel.body, axis) +
           (isShort(axis) && llvm::none_of(domain.axes, continuesIt) ? kCostOfShortTiles : 0);
  };
  const auto best = std::ranges::min_element(domain.axes, {}, cost);
  std::rotate(domain.axes.begin(), best, best + 1);
  for (Axis &axis : llvm::drop_begin(domain.axes))
    axis.pitch = pitchOf(domain.kernel, domain.axes[0].variable, axis.variable);
  return cost(domain.axes[0]);
}

} // namespace cu2asc::vector
