#include "translator/ir/Fold.h"

#include <llvm/ADT/APSInt.h>

namespace cu2asc::ir {
namespace {

using llvm::APFloat;
using Bits = std::optional<std::uint64_t>;
constexpr auto kNearest = APFloat::rmNearestTiesToEven;

const llvm::fltSemantics &semanticsOf(Type type) {
  switch (type) {
  case Type::F16: return APFloat::IEEEhalf();
  case Type::BF16: return APFloat::BFloat();
  case Type::F32: return APFloat::IEEEsingle();
  default: return APFloat::IEEEdouble();
  }
}

std::uint64_t bitsOf(const APFloat &value) { return value.bitcastToAPInt().getZExtValue(); }

template <typename T> Bits compare(Op op, const T &a, const T &b) {
  switch (op) {
  case Op::Lt: return a < b;
  case Op::Le: return a <= b;
  case Op::Gt: return a > b;
  case Op::Ge: return a >= b;
  case Op::Eq: return a == b;
  case Op::Ne: return !(a == b);
  default: return std::nullopt;
  }
}

Bits foldFloats(Op op, const APFloat &a, const APFloat &b) {
  switch (op) {
  case Op::Add: return bitsOf(a + b);
  case Op::Sub: return bitsOf(a - b);
  case Op::Mul: return bitsOf(a * b);
  case Op::Div: return bitsOf(a / b);
  default: return compare(op, a, b);
  }
}

/// T is the 64-bit type of the operands' signedness; the caller cuts the result to size.
template <typename T> Bits foldIntegers(Op op, T a, T b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  const bool traps = b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1));
  switch (op) {
  case Op::Add: return x + y;
  case Op::Sub: return x - y;
  case Op::Mul: return x * y;
  case Op::Div: return traps ? Bits() : a / b;
  case Op::Rem: return traps ? Bits() : a % b;
  case Op::Min: return std::min(a, b);
  case Op::Max: return std::max(a, b);
  case Op::And: return x & y;
  case Op::Or: return x | y;
  case Op::Xor: return x ^ y;
  case Op::Shl: return y < 64 ? x << y : 0;
  case Op::Shr: return y < 64 ? a >> y : a >> 63 >> 1;
  default: return compare(op, a, b);
  }
}

} // namespace

APFloat floatValue(const Expr &constant) {
  return {semanticsOf(constant.type), llvm::APInt(ir::bitsOf(constant.type), constant.bits)};
}

Bits foldBinary(Op op, const Expr &left, const Expr &right) {
  if (isFloat(left.type)) return foldFloats(op, floatValue(left), floatValue(right));
  if (isSigned(left.type)) return foldIntegers(op, left.integer(), right.integer());
  return foldIntegers(op, left.bits, right.bits);
}

Bits foldUnary(Op op, const Expr &value) {
  if (isFloat(value.type)) return bitsOf(op == Op::Neg ? neg(floatValue(value)) : abs(floatValue(value)));
  if (op == Op::Not) return value.type == Type::Bool ? value.bits ^ 1 : ~value.bits;
  const bool negate = op == Op::Neg || (isSigned(value.type) && value.integer() < 0);
  return negate ? 0 - value.bits : value.bits;
}

Bits foldConvert(Type to, const Expr &value) {
  if (!isFloat(value.type)) {
    if (!isFloat(to)) return value.bits;
    APFloat result(semanticsOf(to));
    result.convertFromAPInt(llvm::APInt(64, value.bits), isSigned(value.type), kNearest);
    return bitsOf(result);
  }
  APFloat source = floatValue(value);
  bool unused = false;
  if (isFloat(to)) {
    source.convert(semanticsOf(to), kNearest, &unused);
    return bitsOf(source);
  }
  llvm::APSInt result(ir::bitsOf(to), !isSigned(to));
  if (source.convertToInteger(result, APFloat::rmTowardZero, &unused) == APFloat::opInvalidOp) return std::nullopt;
  return result.getZExtValue();
}

} // namespace cu2asc::ir
