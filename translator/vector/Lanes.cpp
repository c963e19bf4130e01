#include "translator/vector/Lanes.h"

#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

/// A stride is signed, even that of an unsigned value.
ExprPtr resized(Type type, const ExprPtr &stride) {
  return convert(type, convert(integerType(sizeOf(stride->type), true), stride));
}

/// In the signed type of the expression's size, so that it wraps as the expression does.
ExprPtr ownStride(const ExprPtr &expr, const Variable *variable) {
  if ((!isInteger(expr->type) && !isPointer(expr->type)) || sizeOf(expr->type) < 4) return nullptr;
  const Type type = integerType(sizeOf(expr->type), true);
  if (!variable || !reads(expr, variable)) return constant(type, 0);
  if (expr->variable) return constant(type, 1);
  const std::vector<ExprPtr> &operands = expr->operands;
  const auto of = [&](std::size_t index) {
    if (!reads(operands[index], variable)) return constant(type, 0);
    const ExprPtr stride = ownStride(operands[index], variable);
    return stride ? resized(type, stride) : nullptr;
  };
  const auto combine = [](Op op, const ExprPtr &a, const ExprPtr &b) { return a && b ? binary(op, a, b) : nullptr; };
  switch (expr->op) {
  case Op::Add:
  case Op::Sub: return combine(expr->op, of(0), of(1));
  case Op::Neg: return combine(Op::Sub, constant(type, 0), of(0));
  case Op::Offset: return combine(Op::Add, of(0), combine(Op::Mul, of(1), constant(type, expr->bits)));
  case Op::Convert: return isIndexConversion(*expr) ? of(0) : nullptr;
  case Op::Shl: return reads(operands[1], variable) || !of(0) ? nullptr : binary(Op::Shl, of(0), operands[1]);
  case Op::Select:
    return reads(operands[0], variable) || !of(1) || !of(2) ? nullptr : select(operands[0], of(1), of(2));
  case Op::Mul: {
    const std::size_t varying = reads(operands[0], variable) ? 0 : 1;
    if (reads(operands[1 - varying], variable)) return nullptr;
    return combine(Op::Mul, of(varying), convert(type, operands[1 - varying]));
  }
  default: return nullptr;
  }
}

} // namespace

bool LaneSpace::affects(const ExprPtr &expr) const {
  return anyNode(expr, [&](const Expr &node) { return isPosition(node); });
}

ExprPtr LaneSpace::atFirstLane(const ExprPtr &expr) const {
  return replace(expr, [&](const ExprPtr &node) { return isPosition(*node) ? constant(node->type, 0) : nullptr; });
}

Shapes::Shapes(const Block &body, const LaneSpace &lanes, const VariableSet &varying)
    : lanes_(lanes), uniformity_(body, [lanes](const Expr &node) { return lanes.isPosition(node); }, varying) {}

bool Shapes::readsLanes(const ExprPtr &expr) const {
  return anyNode(expr, [&](const Expr &node) { return varies(node.variable); });
}

std::optional<Strides> Shapes::stridesOf(const ExprPtr &expr) const {
  if (readsLanes(expr)) return std::nullopt;
  const Strides strides{strideOf(expr, lanes_.column), strideOf(expr, lanes_.row)};
  if (!strides.column || !strides.row || lanes_.affects(strides.column) || lanes_.affects(strides.row))
    return std::nullopt;
  return strides;
}

ExprPtr strideOf(const ExprPtr &expr, const Variable *variable) {
  const ExprPtr stride = ownStride(expr, variable);
  return stride ? convert(Type::I64, stride) : nullptr;
}

ExprPtr dividedBy(const ExprPtr &bytes, std::int64_t size) {
  if (size == 1) return bytes;
  if (bytes->isConstant()) return bytes->integer() % size == 0 ? constant(Type::I64, bytes->integer() / size) : nullptr;
  if (bytes->op == Op::Convert) {
    const ExprPtr inner = dividedBy(bytes->operands[0], size);
    return inner ? convert(Type::I64, inner) : nullptr;
  }
  if (bytes->op != Op::Mul && bytes->op != Op::Add && bytes->op != Op::Sub) return nullptr;
  const ExprPtr left = dividedBy(bytes->operands[0], size);
  const ExprPtr right = dividedBy(bytes->operands[1], size);
  if (bytes->op != Op::Mul) return left && right ? binary(bytes->op, left, right) : nullptr;
  if (right) return binary(Op::Mul, convert(Type::I64, bytes->operands[0]), right);
  return left ? binary(Op::Mul, left, convert(Type::I64, bytes->operands[1])) : nullptr;
}

bool isKnownAtLaunch(const Kernel &kernel, const ExprPtr &expr) {
  return !mayFault(expr) && !anyNode(expr, [&](const Expr &node) {
    if (!isInteger(node.type) && node.type != Type::Bool) return true;
    switch (node.op) {
    case Op::Variable: return !kernel.findParameter(node.variable);
    case Op::Builtin: return node.builtin != Builtin::BlockDim && node.builtin != Builtin::GridDim;
    case Op::Shl:
    case Op::Shr: return !node.operands[1]->isConstant() || node.operands[1]->bits > 31;
    default: return node.op == Op::Call || node.op == Op::Target;
    }
  });
}

std::vector<ExprPtr> conjunctsOf(const ExprPtr &condition) {
  if (condition->op != Op::And) return {condition};
  std::vector<ExprPtr> all = conjunctsOf(condition->operands[0]);
  llvm::append_range(all, conjunctsOf(condition->operands[1]));
  return all;
}

ExprPtr conjunction(const std::vector<ExprPtr> &conditions) {
  ExprPtr all = boolean(true);
  for (const ExprPtr &condition : conditions) all = binary(Op::And, all, condition);
  return all;
}

ExprPtr mirrored(const ExprPtr &comparison) {
  static const std::map<Op, Op> kMirrors = {{Op::Lt, Op::Gt}, {Op::Gt, Op::Lt}, {Op::Le, Op::Ge},
                                            {Op::Ge, Op::Le}, {Op::Eq, Op::Eq}, {Op::Ne, Op::Ne}};
  return binary(kMirrors.at(comparison->op), comparison->operands[1], comparison->operands[0]);
}

bool mayWrapBelowZero(const ExprPtr &expr) {
  const auto isUnsigned = [](const Expr &node) { return isInteger(node.type) && !isSigned(node.type); };
  // Converting to a signed type of the same size undoes the wrap.
  if (!isUnsigned(*expr))
    return anyNode(expr, [&](const Expr &node) {
      return node.op == Op::Convert && sizeOf(node.type) > sizeOf(node.operands[0]->type) &&
             isUnsigned(*node.operands[0]) && mayWrapBelowZero(node.operands[0]);
    });
  return anyNode(expr, [&](const Expr &node) {
    if (!isUnsigned(node)) return false;
    if (node.isConstant()) return (node.bits >> (bitsOf(node.type) - 1) & 1) != 0;
    if (node.op == Op::Sub || node.op == Op::Neg || node.op == Op::Not) return true;
    return node.op == Op::Convert && anyNode(node.operands[0], [](const Expr &inner) {
             return inner.op == Op::Sub || inner.op == Op::Neg || (inner.isConstant() && inner.integer() < 0) ||
                    (inner.variable && isSigned(inner.type) && !inner.variable->neverNegative);
           });
  });
}

ExprPtr brief(const ExprPtr &number) {
  if (number->type != Type::I64) return number;
  if (number->op == Op::Convert && isInteger(number->operands[0]->type) && sizeOf(number->operands[0]->type) <= 4)
    return number->operands[0];
  return number->isConstant() && llvm::isInt<32>(number->integer()) ? convert(Type::I32, number) : number;
}

bool isJust(const ExprPtr &expr, const Variable *variable) {
  return isIndexConversion(*expr) && sizeOf(expr->type) >= sizeOf(variable->type) ? isJust(expr->operands[0], variable)
                                                                                  : expr->variable == variable;
}

std::optional<Type> laneType(Type type) {
  if (sizeOf(type) > 4) return std::nullopt;
  return isInteger(type) ? Type::I32 : type == Type::BF16 ? Type::F32 : type;
}

} // namespace cu2asc::vector
