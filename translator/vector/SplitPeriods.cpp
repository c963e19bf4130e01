#include "translator/ir/Build.h"
#include "translator/vector/Axes.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

/// A longer row is tile enough by itself, and a constant shorter than this is quicker to divide by.
constexpr std::int64_t kLongestRow = 256;
constexpr std::int64_t kShortestConstantRow = 8;

/// What the node divides the axis by, as a quotient or a remainder; null if it does not.
ExprPtr periodIn(const Kernel &kernel, const ExprPtr &node, const Variable *axis) {
  if (node->operands.size() != 2 || !isInteger(node->type) || !isJust(node->operands[0], axis)) return nullptr;
  const ExprPtr &right = node->operands[1];
  if ((node->op == Op::Div || node->op == Op::Rem) && isKnownAtLaunch(kernel, right)) return right;
  if (node->op == Op::Shr && right->isConstant() && right->bits <= 30) return constant(node->type, 1 << right->bits);
  const bool isMask =
      node->op == Op::And && right->isConstant() && right->bits < 1 << 30 && llvm::isMask_64(right->bits);
  return isMask ? binary(Op::Add, right, 1) : nullptr;
}

/// Replaces the axis by its remainder, and puts its quotient after it. Gives the period; null if it has none.
ExprPtr splitAxis(Domain &domain, std::size_t index) {
  Kernel &kernel = domain.kernel;
  const Axis whole = domain.axes[index];
  ExprPtr period;
  forEachNode(kernel.body,
              [&](const ExprPtr &node) { period = period ? period : periodIn(kernel, node, whole.variable); });
  if (!period || period->is(0) || domain.axes.size() == kMaxAxes) return nullptr;
  const ExprPtr length = convert(Type::I64, period);
  const auto part = [&](const char *suffix, const ExprPtr &extent) {
    return Axis{kernel.add(Variable{
                    .name = whole.variable->name + suffix, .type = whole.variable->type, .neverNegative = true}),
                extent};
  };
  const Axis inner = part("Column", length);
  const Axis outer = part("Row", binary(Op::Div, whole.extent, length));
  replace(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->variable == whole.variable)
      return binary(Op::Add, binary(Op::Mul, read(outer.variable), convert(node->type, period)), read(inner.variable));
    const ExprPtr own = periodIn(kernel, node, whole.variable);
    if (!own || !equal(convert(Type::I64, own), length)) return nullptr;
    return convert(node->type, read(node->op == Op::Div || node->op == Op::Shr ? outer.variable : inner.variable));
  });
  domain.axes[index] = inner;
  domain.axes.insert(domain.axes.begin() + static_cast<std::ptrdiff_t>(index) + 1, outer);
  if (std::erase_if(domain.loops, [&](const Axis &loop) { return loop.variable == whole.variable; }) != 0)
    llvm::append_range(domain.loops, std::array{inner, outer});
  domain.guards.push_back(binary(Op::Gt, length, 0));
  domain.guards.push_back(binary(Op::Eq, binary(Op::Rem, whole.extent, length), 0));
  inlineAxes(domain);
  return period;
}

} // namespace

bool splitPeriods(Domain &domain) {
  for (std::size_t index = 0; index < domain.axes.size(); ++index) {
    const ExprPtr period = splitAxis(domain, index);
    if (!period) continue;
    if (period->isConstant() && (period->integer() < kShortestConstantRow || period->integer() > kLongestRow))
      return false;
    domain.guards.push_back(binary(Op::Le, period, kLongestRow));
    std::rotate(domain.axes.begin(), domain.axes.begin() + static_cast<std::ptrdiff_t>(index), domain.axes.end());
    // A quotient that is divided again gives short runs of rows, but no vector division.
    for (std::size_t outer = 1; splitAxis(domain, outer);) ++outer;
    for (Axis &axis : domain.axes) axis.pitch = nullptr;
    return domain.hasRows = true;
  }
  return false;
}

} // namespace cu2asc::vector
