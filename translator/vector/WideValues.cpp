#include "translator/vector/WideValues.h"

#include "translator/ir/Build.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

struct Halves {
  ExprPtr low; ///< Both are U32.
  ExprPtr high;
};

ExprPtr joined(const Halves &halves) {
  return binary(Op::Or, binary(Op::Shl, convert(Type::U64, halves.high), 32), convert(Type::U64, halves.low));
}

std::optional<Halves> halvesOf(const ExprPtr &wide, const Shapes &shapes) {
  if (!shapes.varies(wide)) {
    const ExprPtr bits = bitcast(Type::U64, wide);
    return Halves{convert(Type::U32, bits), convert(Type::U32, binary(Op::Shr, bits, 32))};
  }
  if (wide->operands.empty()) return std::nullopt;
  const ExprPtr &source = wide->operands[0];
  if (wide->op == Op::Bitcast || (wide->op == Op::Convert && !isFloat(wide->type) && !isFloat(source->type))) {
    if (sizeOf(source->type) == 8) return halvesOf(source, shapes);
    const ExprPtr sign = convert(Type::U32, binary(Op::Shr, convert(Type::I32, source), 31));
    return Halves{convert(Type::U32, source), isSigned(source->type) ? sign : constant(Type::U32, 0)};
  }
  const bool movesUp = wide->op == Op::Shl && wide->operands[1]->is(32);
  const std::size_t left = wide->op == Op::Select ? 1 : 0;
  const bool carries = (wide->op == Op::Add || wide->op == Op::Sub) && isInteger(wide->type);
  if (!movesUp && !carries && wide->op != Op::Select && (wide->op < Op::And || wide->op > Op::Xor)) return std::nullopt;
  const auto a = halvesOf(wide->operands[left], shapes);
  if (a && movesUp) return Halves{constant(Type::U32, 0), a->low};
  const auto b = a ? halvesOf(wide->operands[left + 1], shapes) : std::nullopt;
  if (!b) return std::nullopt;
  if (wide->op == Op::Select) return Halves{select(source, a->low, b->low), select(source, a->high, b->high)};
  const Halves result{binary(wide->op, a->low, b->low), binary(wide->op, a->high, b->high)};
  if (!carries) return result;
  const ExprPtr carry = wide->op == Op::Add ? binary(Op::Lt, result.low, b->low) : binary(Op::Lt, a->low, b->low);
  return Halves{result.low, binary(wide->op, result.high, convert(Type::U32, carry))};
}

ExprPtr compareHalves(const Expr &comparison, const Shapes &shapes) {
  const auto a = halvesOf(comparison.operands[0], shapes);
  const auto b = a ? halvesOf(comparison.operands[1], shapes) : std::nullopt;
  if (!b) return nullptr;
  const ExprPtr lowsDecide = binary(Op::Eq, a->high, b->high);
  const ExprPtr lows = binary(comparison.op, a->low, b->low);
  if (comparison.op == Op::Eq) return binary(Op::And, lowsDecide, lows);
  const Type top = integerType(4, isSigned(comparison.operands[0]->type));
  return select(lowsDecide, lows, binary(comparison.op, convert(top, a->high), convert(top, b->high)));
}

/// The 32-bit expression that has the value of this 64-bit one, if there plainly is one of that type.
ExprPtr sameValueAs(Type narrow, const ExprPtr &wide) {
  if (wide->isConstant()) return wide->bits <= INT32_MAX ? convert(narrow, wide) : nullptr;
  if (wide->op == Op::Convert) {
    const ExprPtr &source = wide->operands[0];
    if (!isInteger(source->type) || sizeOf(source->type) > 4 || (isSigned(source->type) && !isSigned(wide->type)))
      return nullptr;
    return source->type == narrow || (sizeOf(source->type) < 4 && !isSigned(source->type)) ? convert(narrow, source)
                                                                                           : nullptr;
  }
  if (wide->op != Op::Rem && wide->op != Op::Min && wide->op != Op::Max && wide->op != Op::And && wide->op != Op::Shr)
    return nullptr;
  const ExprPtr left = sameValueAs(narrow, wide->operands[0]);
  const ExprPtr right = wide->op == Op::Shr ? wide->operands[1] : sameValueAs(narrow, wide->operands[1]);
  return left && right ? binary(wide->op, left, right) : nullptr;
}

/// Keeps each varying 64-bit integer variable as two.
void splitVariables(Kernel &kernel, const LaneSpace &lanes) {
  const Shapes shapes(kernel.body, lanes);
  llvm::DenseMap<const Variable *, Halves> split;
  VariableSet varying;
  for (const Variable *variable : variablesAssigned(kernel.body)) {
    if (!isInteger(variable->type) || sizeOf(variable->type) != 8 || !shapes.varies(variable)) continue;
    const auto half = [&](const char *which) {
      return read(
          kernel.add(Variable{.name = variable->name + which, .type = Type::U32, .temporary = variable->temporary}));
    };
    const Halves halves = split[variable] = {half("Low"), half("High")};
    varying.insert(halves.low->variable);
    varying.insert(halves.high->variable);
  }
  if (split.empty()) return;

  replace(kernel.body, [&](const ExprPtr &node) {
    return split.contains(node->variable) ? convert(node->type, joined(split[node->variable])) : nullptr;
  });
  const Shapes now(kernel.body, lanes, varying);
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!split.contains(stmt.target)) return only(std::move(stmt));
    if (!stmt.is(Stmt::Kind::Assign) || isLoad(stmt))
      throw Unsupported{stmt.place, "each thread keeps a 64-bit value of its own in '" + stmt.target->name + "'"};
    const ExprPtr &value = stmt.operands[0];
    const Halves halves =
        halvesOf(value, now)
            .value_or(Halves{convert(Type::U32, value), convert(Type::U32, binary(Op::Shr, value, 32))});
    const Variable *low = kernel.temporary("low", Type::U32);
    Block both;
    appendInPlaceOf(both,
                    {assign(low, halves.low), assign(split[stmt.target].high->variable, halves.high),
                     assign(split[stmt.target].low->variable, read(low))},
                    stmt);
    return both;
  });
}

/// From 16-bit pieces, whose products and these sums of them fit 32 bits.
ExprPtr highProduct(const ExprPtr &a, const ExprPtr &b) {
  const auto low = [](const ExprPtr &word) { return binary(Op::And, word, 0xffff); };
  const auto high = [](const ExprPtr &word) { return binary(Op::Shr, word, 16); };
  const ExprPtr first = binary(Op::Add, binary(Op::Mul, high(a), low(b)), high(binary(Op::Mul, low(a), low(b))));
  const ExprPtr second = binary(Op::Add, binary(Op::Mul, low(a), high(b)), low(first));
  return binary(Op::Add, binary(Op::Add, binary(Op::Mul, high(a), high(b)), high(first)), high(second));
}

} // namespace

void splitWideAccesses(Kernel &kernel, const LaneSpace &lanes) {
  const auto isWide = [](const Stmt &stmt, const Shapes &shapes) {
    const ExprPtr address = addressIn(stmt);
    return address && address->type == Type::Pointer && sizeOf(accessedType(stmt)) == 8 && shapes.varies(address);
  };
  const Shapes before(kernel.body, lanes);
  expandEachStmt(kernel.body, [&](Stmt stmt) -> Block {
    if (isLoad(stmt) && sizeOf(stmt.target->type) == 8 && !isWide(stmt, before) && before.varies(stmt.target)) {
      const Variable *loaded = kernel.temporary("loaded", stmt.target->type);
      const Stmt keep = assign(std::exchange(stmt.target, loaded), read(loaded));
      return {stmt, keep};
    }
    if (!isLoad(stmt) || !isWide(stmt, before) || stmt.operands[0]->isVolatile) return only(std::move(stmt));
    const Variable *low = kernel.temporary(stmt.target->name + "Low", Type::U32);
    const Variable *high = kernel.temporary(stmt.target->name + "High", Type::U32);
    Block split;
    appendInPlaceOf(split,
                    {assign(low, load(Type::U32, addressIn(stmt))),
                     assign(high, load(Type::U32, offset(addressIn(stmt), 4))),
                     assign(stmt.target, bitcast(stmt.target->type, joined({read(low), read(high)})))},
                    stmt);
    return split;
  });
  inlineIndexes(kernel);
  splitVariables(kernel, lanes);
  const Shapes after(kernel.body, lanes);
  expandEachStmt(kernel.body, [&](Stmt stmt) -> Block {
    const bool isSplittable = stmt.is(Stmt::Kind::Store) && isWide(stmt, after) && after.stridesOf(stmt.operands[0]);
    const auto halves = isSplittable ? halvesOf(stmt.operands[1], after) : std::nullopt;
    if (!halves) return only(std::move(stmt));
    Block split;
    appendInPlaceOf(split, {store(stmt.operands[0], halves->low), store(offset(stmt.operands[0], 4), halves->high)},
                    stmt);
    return split;
  });
}

ExprPtr withoutWideSteps(const ExprPtr &expr, const Shapes &shapes) {
  if (expr->op == Op::Call && expr->text == "__umulhi") return highProduct(expr->operands[0], expr->operands[1]);
  if (expr->operands.empty() || !isInteger(expr->operands[0]->type) || sizeOf(expr->operands[0]->type) != 8)
    return nullptr;
  const ExprPtr &wide = expr->operands[0];
  const bool keepsLowBits =
      (wide->op >= Op::Add && wide->op <= Op::Mul) || (wide->op >= Op::And && wide->op <= Op::Xor);
  if (expr->op == Op::Convert && isInteger(expr->type) && keepsLowBits)
    return convert(expr->type,
                   binary(wide->op, convert(Type::I32, wide->operands[0]), convert(Type::I32, wide->operands[1])));
  for (const Type narrow : {Type::I32, Type::U32}) {
    const ExprPtr left = sameValueAs(narrow, wide);
    if (left && expr->op == Op::Convert) return convert(expr->type, left);
    if (const ExprPtr right = left && isComparison(expr->op) ? sameValueAs(narrow, expr->operands[1]) : nullptr)
      return binary(expr->op, left, right);
  }
  if (isComparison(expr->op)) return compareHalves(*expr, shapes);
  const auto halves = expr->op == Op::Convert && isInteger(expr->type) ? halvesOf(wide, shapes) : std::nullopt;
  return halves ? convert(expr->type, halves->low) : nullptr;
}

} // namespace cu2asc::vector
