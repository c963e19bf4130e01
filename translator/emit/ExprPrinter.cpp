#include "translator/emit/ExprPrinter.h"

#include "translator/ir/Build.h"
#include "translator/ir/Fold.h"
#include "translator/target/DeviceFunctions.h"

#include <charconv>
#include <llvm/ADT/StringExtras.h>

namespace cu2asc::emit {
namespace {

using namespace ir;

std::string pointerName(Type space, Type pointee) {
  return (space == Type::Pointer ? "__gm__ " : "__ubuf__ ") + typeName(storedType(pointee)) + " *";
}

template <typename Float> std::string shortestDigits(Float value) {
  std::array<char, 40> buffer{};
  std::string digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

std::string hex(std::uint64_t bits) { return "0x" + llvm::utohexstr(bits, true); }

/// Whether C++ shifts by this amount as a GPU does.
bool isWithinWidth(const ExprPtr &amount, Type shifted) {
  if (amount->op == Op::Convert && isInteger(amount->operands[0]->type))
    return isWithinWidth(amount->operands[0], shifted);
  if (amount->op == Op::And) return isWithinWidth(amount->operands[1], shifted);
  return amount->isConstant() && amount->bits < std::max(bitsOf(shifted), 32U);
}

/// A conversion that C++ makes by itself beside an `int64_t`.
bool widens(const Expr &value) {
  return value.op == Op::Convert && value.type == Type::I64 && isInteger(value.operands[0]->type) &&
         sizeOf(value.operands[0]->type) < 8;
}

} // namespace

std::string typeName(Type type) {
  switch (type) {
  case Type::Bool: return "bool";
  case Type::F16: return "half";
  case Type::BF16: return "cu2asc::BFloat16";
  case Type::F32: return "float";
  case Type::F64: return "cu2asc::Double";
  default: return (isSigned(type) ? "int" : "uint") + std::to_string(bitsOf(type)) + "_t";
  }
}

std::string declaration(const Variable &variable, const std::string &name, bool isConst) {
  if (isPointer(variable.type)) return pointerName(variable.type, variable.pointee) + name;
  return (isConst ? "const " : "") + typeName(variable.type) + " " + name;
}

void ExprPrinter::useType(Type type) {
  if (type == Type::F64) headers_.insert("cu2asc/double.h");
  if (type == Type::BF16) headers_.insert("cu2asc/bfloat16.h");
}

std::string ExprPrinter::operand(const Term &term, int loosest) {
  return term.precedence <= loosest ? term.text : "(" + term.text + ")";
}

std::string ExprPrinter::printFor(const Variable &variable, const ExprPtr &expr) {
  if (isPointer(variable.type)) return expr->is(0) ? "nullptr" : pointer(expr, variable.pointee);
  if (expr->isConstant()) return constantTerm(*expr, false).text;
  const bool convertsByItself = expr->op == Op::Convert && isInteger(expr->type) &&
                                isInteger(expr->operands[0]->type) &&
                                sizeOf(expr->type) >= sizeOf(expr->operands[0]->type);
  return print(convertsByItself ? expr->operands[0] : expr);
}

std::string ExprPrinter::expand(std::string_view text, const std::vector<ExprPtr> &operands) {
  std::string result;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const auto [plain, after] = rest.split('$');
    result += plain;
    rest = after;
    std::size_t index = 0;
    if (rest.consumeInteger(10, index)) continue;
    // Only an argument or a subscript is sure to need no parentheses.
    const bool standsAlone = llvm::StringRef("(,[{").contains(llvm::StringRef(result).rtrim().take_back()) &&
                             llvm::StringRef("),]}").contains(rest.take_front());
    const ExprPtr &value = operands.at(index);
    result += operand(value->isConstant() && !standsAlone ? constantTerm(*value, false) : term(value),
                      standsAlone ? kConditional : kSum);
  }
  return result;
}

ExprPrinter::Term ExprPrinter::term(const ExprPtr &expr) {
  useType(expr->type);
  const std::vector<ExprPtr> &operands = expr->operands;
  switch (expr->op) {
  case Op::Constant: return constantTerm(*expr, true);
  case Op::Variable: return {spellings_.at(expr->variable), kPostfix, storedType(expr->variable->pointee)};
  case Op::Builtin: return builtinTerm(*expr);
  case Op::Target: return {expand(expr->text, operands)};
  case Op::Retype: return retyped(operands[0], static_cast<Type>(expr->bits));
  case Op::Convert: return conversionTerm(*expr);
  case Op::Bitcast: return helperCall("cu2asc::bitCast<" + typeName(expr->type) + ">", operands);
  case Op::Load:
    if (operands[0]->type == Type::LocalPointer || loadsDirectly_) return elementTerm(operands[0], expr->type);
    return {"memory.Load(" + pointer(operands[0], expr->type) + ")"};
  case Op::Offset: {
    const auto [base, index] = splitAddress(expr, std::nullopt);
    return retyped(expr, *base.pointee);
  }
  case Op::Call: {
    const DeviceFunction &function = *findDeviceFunction(expr->text);
    return helperCall(function.emit, operands, function.header.c_str());
  }
  case Op::Select: {
    const auto pointee =
        isPointer(expr->type) ? term(operands[operands[1]->isConstant() ? 2 : 1]).pointee : std::nullopt;
    const auto arm = [&](const ExprPtr &value) { return pointee ? retyped(value, *pointee) : term(value); };
    return {operand(term(operands[0]), kOr) + " ? " + operand(arm(operands[1]), kOr) + " : " + arm(operands[2]).text,
            kConditional, pointee};
  }
  default: return arithmeticTerm(*expr);
  }
}

ExprPrinter::Term ExprPrinter::constantTerm(const Expr &expr, bool needsExactType) {
  const Type type = expr.type;
  if (isFloat(type)) return floatTerm(expr);
  if (type == Type::Bool) return {expr.is(0) ? "false" : "true"};
  if (isPointer(type)) return {"(" + pointerName(type, Type::U8) + ")" + std::to_string(expr.bits), kUnary, Type::U8};
  std::string digits = isSigned(type)         ? std::to_string(expr.integer())
                       : expr.bits > 0xffffff ? hex(expr.bits)
                                              : std::to_string(expr.bits);
  if (isSigned(type) && sizeOf(type) >= 4 && expr.is(llvm::minIntN(bitsOf(type))))
    digits = "(" + std::to_string(expr.integer() + 1) + " - 1)";
  if (!isSigned(type) && ((needsExactType && type == Type::U32) || expr.bits > INT32_MAX)) digits += "u";
  if (needsExactType && sizeOf(type) != 4) return {typeName(type) + "{" + digits + "}"};
  return {digits, digits[0] == '-' ? kUnary : kPostfix};
}

ExprPrinter::Term ExprPrinter::floatTerm(const Expr &expr) {
  const llvm::APFloat value = floatValue(expr);
  if (expr.type == Type::F64)
    return {"cu2asc::Double::fromBits(" + hex(expr.bits) + " /* " + shortestDigits(value.convertToDouble()) + " */)"};
  if (!value.isFinite() || expr.type == Type::BF16)
    return helperCall("cu2asc::bitCast<" + typeName(expr.type) + ">", {constant(bitsType(expr.type), expr.bits)});
  const std::string digits = shortestDigits(value.convertToFloat()) + "f";
  if (expr.type == Type::F16) return {"static_cast<half>(" + digits + ")"};
  return {digits, value.isNegative() ? kUnary : kPostfix};
}

ExprPrinter::Term ExprPrinter::builtinTerm(const Expr &expr) const {
  const std::string dimension = std::string(".") + "xyz"[expr.bits];
  switch (expr.builtin) {
  case Builtin::ThreadIdx: return {"at.threadIdx" + dimension};
  case Builtin::ThreadRank: return {"at.thread"};
  case Builtin::BlockIdx: return {"at.blockIdx" + dimension};
  case Builtin::BlockRank: return {"at.block"};
  case Builtin::BlockDim: return {(launch_.empty() ? "grid.blockDim" : launch_ + ".block") + dimension};
  case Builtin::GridDim: return {(launch_.empty() ? "grid.gridDim" : launch_ + ".grid") + dimension};
  default: return {"grid.blockThreads"};
  }
}

ExprPrinter::Term ExprPrinter::conversionTerm(const Expr &expr) {
  const Type from = expr.operands[0]->type;
  const Type to = expr.type;
  const auto cast = [&](const std::string &how) { return how + "(" + print(expr.operands[0]) + ")"; };
  if (isPointer(to)) {
    const std::string bits = print(convert(Type::U64, expr.operands[0]));
    return {"reinterpret_cast<" + pointerName(to, Type::U8) + ">(" + bits + ")", kPostfix, Type::U8};
  }
  if (isPointer(from))
    return {to == Type::U64 ? cast("reinterpret_cast<uint64_t>")
                            : typeName(to) + "(" + cast("reinterpret_cast<uint64_t>") + ")"};
  const bool isNative = (!isFloat(from) && !isFloat(to)) || (from == Type::F32 && to == Type::F16) ||
                        (to == Type::F32 && (from == Type::F16 || from == Type::I32));
  return isNative ? Term{cast("static_cast<" + typeName(to) + ">")}
                  : helperCall("cu2asc::convert<" + typeName(to) + ">", expr.operands);
}

ExprPrinter::Term ExprPrinter::arithmeticTerm(const Expr &expr) {
  static const std::map<Op, std::pair<const char *, Precedence>> kOperators = {
      {Op::Add, {"+", kSum}},     {Op::Sub, {"-", kSum}},     {Op::Mul, {"*", kProduct}},  {Op::Div, {"/", kProduct}},
      {Op::Rem, {"%", kProduct}}, {Op::And, {"&", kBitwise}}, {Op::Or, {"|", kBitwise}},   {Op::Xor, {"^", kBitwise}},
      {Op::Shl, {"<<", kShift}},  {Op::Shr, {">>", kShift}},  {Op::Lt, {"<", kOrder}},     {Op::Le, {"<=", kOrder}},
      {Op::Gt, {">", kOrder}},    {Op::Ge, {">=", kOrder}},   {Op::Eq, {"==", kEquality}}, {Op::Ne, {"!=", kEquality}}};
  const Op op = expr.op;
  const std::vector<ExprPtr> &operands = expr.operands;
  const Type type = operands[0]->type;
  // C++ computes on narrow integers in `int`.
  const auto narrowed = [&](Term result) {
    const bool isPromoted = sizeOf(expr.type) < 4 && (isInteger(expr.type) || op == Op::Xor);
    return isPromoted ? Term{"static_cast<" + typeName(expr.type) + ">(" + result.text + ")"} : result;
  };
  if (op == Op::Neg || op == Op::Not)
    return narrowed({(op == Op::Neg        ? "-"
                      : type == Type::Bool ? "!"
                                           : "~") +
                         operand(term(operands[0]), kPostfix),
                     kUnary});
  if (op == Op::Abs || op == Op::Min || op == Op::Max)
    return helperCall((launch_.empty() ? "cu2asc::" : "std::") + std::string(nameOf(op)) +
                          (op == Op::Abs ? "" : "<" + typeName(type) + ">"),
                      operands);
  const bool isShift = op == Op::Shl || op == Op::Shr;
  if (isShift && !isWithinWidth(operands[1], type))
    return helperCall(op == Op::Shl ? "cu2asc::shiftLeft" : "cu2asc::shiftRight", operands);

  auto [symbol, precedence] = kOperators.at(op);
  if (type == Type::Bool && (op == Op::And || op == Op::Or)) {
    symbol = op == Op::And ? "&&" : "||";
    precedence = op == Op::And ? kAnd : kOr;
  }
  const auto side = [&](std::size_t index) {
    const ExprPtr &value = operands[index];
    if (isPointer(type))
      return value->is(0)
                 ? "nullptr"
                 : operand(retyped(value, operands[1]->is(0) ? term(value).pointee.value_or(Type::U8) : Type::U8),
                           kSum);
    // The other operand gives a literal its type.
    const bool isBare = value->isConstant() && !(index == 0 && (isShift || operands[1]->isConstant()));
    const Expr &other = *operands[1 - index];
    const bool isWidenedByOther = widens(*value) && !isShift && !other.isConstant() && !(index == 0 && widens(other));
    const Term printed = isBare ? constantTerm(*value, false) : term(isWidenedByOther ? value->operands[0] : value);
    // People do not remember how shifts and bit operators bind, nor how && does against ||.
    if (index == 0 && value->op == op && !isComparison(op)) return printed.text;
    if (precedence == kShift || precedence == kBitwise) return operand(printed, kUnary);
    if (precedence >= kOrder) return operand(printed, precedence >= kAnd ? kEquality : kSum);
    return operand(printed, precedence - static_cast<int>(index));
  };
  return narrowed({side(0) + " " + symbol + " " + side(1), precedence});
}

ExprPrinter::Term ExprPrinter::helperCall(const std::string &function, const std::vector<ExprPtr> &arguments,
                                          const char *header) {
  if (launch_.empty()) headers_.insert(header);
  std::vector<std::string> texts;
  const bool typeIsSpelled =
      function.find("::min<") != std::string::npos || function.find("::max<") != std::string::npos;
  for (const ExprPtr &argument : arguments)
    texts.push_back(typeIsSpelled && argument->isConstant() ? constantTerm(*argument, false).text
                    : typeIsSpelled && widens(*argument)    ? print(argument->operands[0])
                                                            : print(argument));
  return {function + "(" + llvm::join(texts, ", ") + ")"};
}

std::pair<ExprPrinter::Term, ExprPtr> ExprPrinter::splitAddress(const ExprPtr &address, std::optional<Type> wanted) {
  std::vector<const Expr *> steps;
  for (const Expr *step = address.get(); step->op == Op::Offset; step = step->operands[0].get()) steps.push_back(step);
  const auto bytesOf = [](const Expr *step) {
    return step->operands[1]->isConstant() ? step->operands[1]->integer() : static_cast<std::int64_t>(step->bits);
  };
  const auto divides = [&](std::optional<Type> unit) {
    return unit && llvm::all_of(steps, [&](const Expr *step) { return bytesOf(step) % sizeOf(*unit) == 0; });
  };
  Term base = term(rootOf(address));
  const Type unit = divides(wanted) ? *wanted : divides(base.pointee) ? *base.pointee : Type::U8;
  if (base.pointee != unit)
    base = {(base.pointee ? "reinterpret_cast<" : "static_cast<") + pointerName(address->type, unit) + ">(" +
                base.text + ")",
            kPostfix, unit};
  ExprPtr index;
  for (const Expr *step : llvm::reverse(steps)) {
    const std::int64_t count = bytesOf(step) / sizeOf(unit);
    if (index) base = {operand(base, kSum) + " + " + operand(term(index), kProduct), kSum, unit};
    index = step->operands[1];
    // Local addresses are small, but a scaled global index needs 64 bits.
    const Type wide = address->type == Type::LocalPointer && sizeOf(index->type) == 4 ? index->type : Type::I64;
    index = index->isConstant() ? constant(llvm::isInt<32>(count) ? Type::I32 : Type::I64, count)
            : count == 1        ? index
                                : binary(Op::Mul, convert(wide, index), count);
  }
  return {base, index};
}

ExprPrinter::Term ExprPrinter::retyped(const ExprPtr &address, Type pointee) {
  pointee = storedType(pointee);
  auto [result, index] = splitAddress(address, pointee);
  if (index) result = {operand(result, kSum) + " + " + operand(term(index), kProduct), kSum, result.pointee};
  if (result.pointee == pointee) return result;
  return {"reinterpret_cast<" + pointerName(address->type, pointee) + ">(" + result.text + ")", kPostfix, pointee};
}

ExprPrinter::Term ExprPrinter::elementTerm(const ExprPtr &address, Type type) {
  const auto [base, index] = splitAddress(address, type);
  if (base.pointee == type && index) return {operand(base, kPostfix) + "[" + print(index) + "]"};
  return {operand(retyped(address, type), kPostfix) + "[0]"};
}

} // namespace cu2asc::emit
