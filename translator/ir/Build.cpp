#include "translator/ir/Build.h"

#include "translator/ir/Fold.h"

#include <bit>
#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace cu2asc::ir {
namespace {

ExprPtr make(Expr node) { return std::make_shared<const Expr>(std::move(node)); }

/// Whether converting loses nothing, whatever the value.
bool keepsValue(Type from, Type to) {
  if (from == Type::Bool) return !isPointer(to);
  if (isFloat(from)) return isFloat(to) && sizeOf(to) > sizeOf(from);
  if (isInteger(from) && isFloat(to)) return to >= Type::F32 && sizeOf(to) > sizeOf(from);
  return isInteger(from) && isInteger(to) && sizeOf(to) > sizeOf(from) && (isSigned(to) || !isSigned(from));
}

ExprPtr exactFloat(const ExprPtr &value);

/// The same in float, for an operation on floats whose result is always a float again.
ExprPtr exactResult(const ExprPtr &value) {
  static constexpr std::array kFunctions = {"fabs", "fmin",  "fmax", "copysign", "floor",
                                            "ceil", "trunc", "rint", "round"};
  const bool isCall = value->op == Op::Call && llvm::is_contained(kFunctions, value->text);
  if (!isCall && value->op != Op::Neg && value->op != Op::Select) return nullptr;
  std::vector<ExprPtr> operands;
  for (const ExprPtr &operand : value->operands)
    operands.push_back(operand->type == Type::Bool ? operand : exactFloat(operand));
  if (llvm::is_contained(operands, nullptr)) return nullptr;
  return isCall ? call(Type::F32, value->text + "f", std::move(operands)) : rebuild(value, std::move(operands));
}

/// The float that has exactly the value of this double, if there plainly is one.
ExprPtr exactFloat(const ExprPtr &value) {
  if (value->type != Type::F64) return nullptr;
  if (value->op == Op::Convert) {
    const ExprPtr &source = value->operands[0];
    return source->type == Type::F32 || keepsValue(source->type, Type::F32) ? convert(Type::F32, source) : nullptr;
  }
  if (const ExprPtr picked = exactResult(value)) return picked;
  if (!value->isConstant()) return nullptr;
  const ExprPtr narrow = convert(Type::F32, value);
  return convert(Type::F64, narrow)->bits == value->bits ? narrow : nullptr;
}

/// One basic operation on floats, done in double and rounded back, gives the same bits as done in float.
ExprPtr narrowedArithmetic(const ExprPtr &value) {
  if (ExprPtr exact = exactResult(value)) return exact;
  if (value->op == Op::Call && value->text == "sqrt")
    if (const ExprPtr argument = exactFloat(value->operands[0])) return call(Type::F32, "sqrtf", {argument});
  if (value->op < Op::Add || value->op > Op::Div) return nullptr;
  const ExprPtr left = exactFloat(value->operands[0]);
  const ExprPtr right = exactFloat(value->operands[1]);
  return left && right ? binary(value->op, left, right) : nullptr;
}

/// No float lies between a constant such as 1e-3 and the largest float below it, so that one gives the same order.
ExprPtr narrowedOrder(Op op, const ExprPtr &left, const ExprPtr &right) {
  const bool isLeftFixed = left->isConstant();
  const ExprPtr &limit = isLeftFixed ? left : right;
  const ExprPtr value = limit->isConstant() ? exactFloat(isLeftFixed ? right : left) : nullptr;
  const auto wanted = std::bit_cast<double>(limit->bits);
  if (!value || !(std::abs(wanted) <= std::numeric_limits<float>::max())) return nullptr;
  auto below = static_cast<float>(wanted);
  if (below > wanted) below = std::nextafter(below, -INFINITY);
  const bool wantsLess = (op == Op::Lt || op == Op::Le) != isLeftFixed;
  return binary(wantsLess ? Op::Le : Op::Gt, value, constant(Type::F32, std::bit_cast<std::uint32_t>(below)));
}

ExprPtr simplifyLogic(Op op, const ExprPtr &left, const ExprPtr &right) {
  if (op != Op::And && op != Op::Or) return nullptr;
  const std::int64_t neutral = op == Op::And ? 1 : 0;
  if (left->isConstant()) return left->is(neutral) ? right : left;
  if (right->isConstant()) return right->is(neutral) ? left : right;
  return nullptr;
}

ExprPtr simplifyIntegers(Op op, const ExprPtr &left, const ExprPtr &right) {
  const bool additive = op == Op::Add || op == Op::Or || op == Op::Xor;
  if (right->is(0) && (additive || op == Op::Sub || op == Op::Shl || op == Op::Shr)) return left;
  if (right->is(1) && (op == Op::Mul || op == Op::Div)) return left;
  if ((left->is(0) && additive) || (left->is(1) && op == Op::Mul)) return right;
  if ((left->is(0) || right->is(0)) && (op == Op::Mul || op == Op::And)) return constant(left->type, 0);
  const bool isWidenedBool = left->op == Op::Convert && left->operands[0]->type == Type::Bool;
  if (isWidenedBool && right->is(0) && op == Op::Ne) return left->operands[0];
  if (isWidenedBool && right->is(0) && op == Op::Eq) return negation(left->operands[0]);
  return nullptr;
}

Op opposite(Op comparison) {
  switch (comparison) {
  case Op::Lt: return Op::Ge;
  case Op::Le: return Op::Gt;
  case Op::Gt: return Op::Le;
  case Op::Ge: return Op::Lt;
  case Op::Eq: return Op::Ne;
  default: return Op::Eq;
  }
}

} // namespace

ExprPtr constant(Type type, std::uint64_t bits) {
  bits &= llvm::maskTrailingOnes<std::uint64_t>(bitsOf(type));
  if (isSigned(type)) bits = llvm::SignExtend64(bits, bitsOf(type));
  return make({.op = Op::Constant, .type = type, .bits = bits});
}

ExprPtr boolean(bool value) { return constant(Type::Bool, value); }

ExprPtr read(const Variable *variable) {
  return make({.op = Op::Variable, .type = variable->type, .variable = variable});
}

ExprPtr builtin(Builtin which, unsigned dimension) {
  return make({.op = Op::Builtin, .type = Type::U32, .bits = dimension, .builtin = which});
}

ExprPtr addressOf(const Object *object) { return make({.op = Op::AddressOf, .type = Type::Pointer, .object = object}); }

ExprPtr load(Type type, ExprPtr address, bool isVolatile) {
  // `c ? p[i] : local` is an lvalue in C++. As a choice of addresses, it would keep the local in memory.
  if (const auto &parts = address->operands;
      address->op == Op::Select && (rootOf(parts[1])->object || rootOf(parts[2])->object))
    return select(parts[0], load(type, parts[1], isVolatile), load(type, parts[2], isVolatile));
  return make({.op = Op::Load, .type = type, .operands = {std::move(address)}, .isVolatile = isVolatile});
}

ExprPtr offset(ExprPtr address, ExprPtr index, std::uint64_t scale) {
  if (index->isConstant()) return offset(std::move(address), static_cast<std::int64_t>(index->bits * scale));
  // A constant part stays outermost, where it merges with the next one.
  if (address->op == Op::Offset && address->operands[1]->isConstant())
    return offset(offset(address->operands[0], std::move(index), scale), address->operands[1]->integer());
  const Type type = address->type;
  return make({.op = Op::Offset, .type = type, .operands = {std::move(address), std::move(index)}, .bits = scale});
}

ExprPtr offset(ExprPtr address, std::int64_t bytes) {
  if (bytes == 0) return address;
  if (address->op == Op::Offset && address->operands[1]->isConstant())
    return offset(address->operands[0], address->operands[1]->integer() + bytes);
  const Type type = address->type;
  return make(
      {.op = Op::Offset, .type = type, .operands = {std::move(address), constant(Type::I64, bytes)}, .bits = 1});
}

ExprPtr pointerTo(Type pointee, ExprPtr address) {
  const Type type = address->type;
  return make(
      {.op = Op::Retype, .type = type, .operands = {std::move(address)}, .bits = static_cast<std::uint64_t>(pointee)});
}

ExprPtr convert(Type type, ExprPtr value) {
  if (value->type == type) return value;
  if (value->op == Op::Convert) {
    const ExprPtr &source = value->operands[0];
    const bool truncatesAgain =
        isInteger(source->type) && isInteger(value->type) && isInteger(type) && sizeOf(type) <= sizeOf(value->type);
    // Out of range, a float saturates where an integer wraps.
    const bool changesOverflow = isInteger(source->type) && isFloat(value->type) && isInteger(type);
    if (truncatesAgain || (keepsValue(source->type, value->type) && !changesOverflow && !isPointer(type)))
      return convert(type, source);
  }
  if (value->op == Op::Bitcast && isInteger(value->type) && isInteger(type) && sizeOf(type) == sizeOf(value->type))
    return bitcast(type, value->operands[0]);
  // `i += blockDim.x` converts an `int` there and back.
  if ((value->op == Op::Add || value->op == Op::Sub) && isInteger(type) && isInteger(value->type) &&
      sizeOf(type) <= sizeOf(value->type) && sizeOf(type) >= 4) {
    const ExprPtr &left = value->operands[0];
    if (left->op == Op::Convert && left->operands[0]->variable && left->operands[0]->type == type)
      return binary(value->op, left->operands[0], convert(type, value->operands[1]));
  }
  if (type == Type::Bool) return binary(Op::Ne, value, constant(value->type, 0));
  if (value->isConstant())
    if (const auto bits = foldConvert(type, *value)) return constant(type, *bits);
  if (type == Type::F32 && value->type == Type::F64)
    if (ExprPtr narrowed = narrowedArithmetic(value)) return narrowed;
  if (value->op == Op::Select && value->type == Type::F64 && type == Type::F32)
    return select(value->operands[0], convert(type, value->operands[1]), convert(type, value->operands[2]));
  if (value->op == Op::Select && value->operands[1]->isConstant() && value->operands[2]->isConstant())
    return select(value->operands[0], convert(type, value->operands[1]), convert(type, value->operands[2]));
  return make({.op = Op::Convert, .type = type, .operands = {std::move(value)}});
}

ExprPtr bitcast(Type type, ExprPtr value) {
  if (value->op == Op::Bitcast) value = value->operands[0];
  if (value->type == type) return value;
  if (!isFloat(type) && !isFloat(value->type)) return convert(type, std::move(value));
  if (isPointer(type)) return convert(type, bitcast(Type::U64, std::move(value)));
  if (isPointer(value->type)) return bitcast(type, convert(Type::U64, std::move(value)));
  if (value->isConstant()) return constant(type, value->bits);
  return make({.op = Op::Bitcast, .type = type, .operands = {std::move(value)}});
}

ExprPtr select(ExprPtr condition, ExprPtr ifTrue, ExprPtr ifFalse) {
  if (condition->isConstant()) return condition->is(0) ? ifFalse : ifTrue;
  const Type type = ifTrue->type;
  if (type == Type::Bool && ifFalse->is(0)) return binary(Op::And, std::move(condition), std::move(ifTrue));
  if (type == Type::Bool && ifTrue->is(1)) return binary(Op::Or, std::move(condition), std::move(ifFalse));
  return make(
      {.op = Op::Select, .type = type, .operands = {std::move(condition), std::move(ifTrue), std::move(ifFalse)}});
}

ExprPtr call(Type type, std::string function, std::vector<ExprPtr> arguments) {
  return make({.op = Op::Call, .type = type, .operands = std::move(arguments), .text = std::move(function)});
}

ExprPtr targetValue(Type type, std::string text, std::vector<ExprPtr> operands) {
  return make({.op = Op::Target, .type = type, .operands = std::move(operands), .text = std::move(text)});
}

ExprPtr unary(Op op, ExprPtr value) {
  const Type type = value->type;
  if (op == Op::Not && type == Type::Bool) return negation(std::move(value));
  if (value->isConstant())
    if (const auto bits = foldUnary(op, *value)) return constant(type, *bits);
  if (op == Op::Abs && isInteger(type) && !isSigned(type)) return value;
  return make({.op = op, .type = type, .operands = {std::move(value)}});
}

ExprPtr binary(Op op, ExprPtr left, ExprPtr right) {
  const Type type = isComparison(op) ? Type::Bool : left->type;
  if (left->isConstant() && right->isConstant())
    if (const auto bits = foldBinary(op, *left, *right)) return constant(type, *bits);
  if (left->type == Type::Bool)
    if (ExprPtr simpler = simplifyLogic(op, left, right)) return simpler;
  if (isInteger(left->type))
    if (ExprPtr simpler = simplifyIntegers(op, left, right)) return simpler;
  if (isComparison(op) && exactFloat(left) && exactFloat(right)) return binary(op, exactFloat(left), exactFloat(right));
  if (op >= Op::Lt && op <= Op::Ge && left->type == Type::F64)
    if (ExprPtr narrowed = narrowedOrder(op, left, right)) return narrowed;
  return make({.op = op, .type = type, .operands = {std::move(left), std::move(right)}});
}

ExprPtr binary(Op op, ExprPtr left, std::int64_t right) {
  const Type type = left->type;
  return binary(op, std::move(left), constant(type, right));
}

ExprPtr negation(ExprPtr condition) {
  const std::vector<ExprPtr> &operands = condition->operands;
  if (condition->isConstant()) return boolean(condition->is(0));
  if (condition->op == Op::Not) return operands[0];
  if (condition->op == Op::Or) return binary(Op::And, negation(operands[0]), negation(operands[1]));
  // With a NaN, both `a < b` and `a >= b` are false.
  if (isComparison(condition->op) && (!isFloat(operands[0]->type) || condition->op >= Op::Eq))
    return binary(opposite(condition->op), operands[0], operands[1]);
  return make({.op = Op::Not, .type = Type::Bool, .operands = {std::move(condition)}});
}

ExprPtr rebuild(const ExprPtr &original, std::vector<ExprPtr> operands) {
  if (operands == original->operands) return original;
  switch (original->op) {
  case Op::Load: return load(original->type, operands[0], original->isVolatile);
  case Op::Offset: return offset(operands[0], operands[1], original->bits);
  case Op::Retype: return pointerTo(static_cast<Type>(original->bits), operands[0]);
  case Op::Convert: return convert(original->type, operands[0]);
  case Op::Bitcast: return bitcast(original->type, operands[0]);
  case Op::Select: return select(operands[0], operands[1], operands[2]);
  case Op::Call: return call(original->type, original->text, std::move(operands));
  case Op::Target: return targetValue(original->type, original->text, std::move(operands));
  default:
    return operands.size() == 1 ? unary(original->op, operands[0]) : binary(original->op, operands[0], operands[1]);
  }
}

ExprPtr threadRank() { return builtin(Builtin::ThreadRank, 0); }

Stmt assign(const Variable *target, ExprPtr value) {
  return {.kind = Stmt::Kind::Assign, .target = target, .operands = {std::move(value)}};
}

Stmt store(ExprPtr address, ExprPtr value) {
  return {.kind = Stmt::Kind::Store, .operands = {std::move(address), std::move(value)}};
}

Stmt branch(ExprPtr condition, Block body, Block otherwise) {
  return {.kind = Stmt::Kind::If,
          .operands = {std::move(condition)},
          .body = std::move(body),
          .otherwise = std::move(otherwise)};
}

Stmt loop(ExprPtr condition, Block body) {
  return {.kind = Stmt::Kind::While, .operands = {std::move(condition)}, .body = std::move(body)};
}

Stmt effect(Effect which, std::vector<ExprPtr> operands, const Variable *target) {
  return {.kind = Stmt::Kind::Effect, .target = target, .operands = std::move(operands), .effect = which};
}

Stmt targetStatement(std::string text, std::vector<ExprPtr> operands) {
  return {.kind = Stmt::Kind::Target, .operands = std::move(operands), .text = std::move(text)};
}

Stmt repeat(std::string head, Block body, std::vector<ExprPtr> operands) {
  return {
      .kind = Stmt::Kind::Repeat, .operands = std::move(operands), .body = std::move(body), .text = std::move(head)};
}

Block only(Stmt stmt) {
  Block block;
  block.push_back(std::move(stmt));
  return block;
}

void append(Block &to, Block more) { std::ranges::move(more, std::back_inserter(to)); }

void appendInPlaceOf(Block &to, Block replacement, const Stmt &original) {
  for (Stmt &stmt : replacement)
    if (stmt.place.line == 0) stmt.place = original.place;
  if (!replacement.empty() && replacement.front().comment != original.comment)
    replacement.front().comment.insert(0, original.comment);
  append(to, std::move(replacement));
}

} // namespace cu2asc::ir
