#include "translator/cube/IndexSpace.h"

#include "translator/ir/Build.h"
#include "translator/ir/Fold.h"
#include "translator/ir/Walk.h"

#include <llvm/Support/MathExtras.h>

namespace cu2asc::cube {

using ir::Builtin;
using ir::ExprPtr;
using ir::Op;
using ir::Type;
using Kind = SymbolInfo::Kind;

namespace {

/// The power of two that a shift multiplies or divides by, or that a mask leaves the remainder of.
std::optional<std::int64_t> powerOfTwoIn(const ir::Expr &expr) {
  constexpr std::uint64_t kMaxBits = 30;
  if (expr.operands.size() != 2 || !expr.operands[1]->isConstant()) return std::nullopt;
  const std::uint64_t bits = expr.operands[1]->bits;
  if (expr.op == Op::And && llvm::isMask_64(bits) && bits >> kMaxBits == 0) return bits + 1;
  if ((expr.op == Op::Shl || expr.op == Op::Shr) && bits <= kMaxBits) return std::int64_t{1} << bits;
  return std::nullopt;
}

} // namespace

IndexSpace::IndexSpace(const ir::Kernel &kernel, Lessons &lessons) : kernel_(kernel), lessons_(lessons) {
  if (lessons.rowLength) splitThreads();
  for (unsigned axis = lessons.rowLength ? 1 : 0; axis < 3; ++axis)
    threadIdx_[axis] = addGridPosition(Kind::Thread, dimension(Builtin::BlockDim, axis));
  for (unsigned axis = gridSplit_ ? 1 : 0; axis < 3; ++axis)
    blockIdx_[axis] = addGridPosition(Kind::Block, dimension(Builtin::GridDim, axis));
}

void IndexSpace::splitThreads() {
  const Polynomial length = read(lessons_.rowLength);
  const Polynomial blockThreads = dimension(Builtin::BlockDim, 0);
  if (!lessons_.splitsWholeGrid) {
    const Polynomial rows = quotient(blockThreads, length);
    requireEqual(rows * length, blockThreads);
    threadIdx_[0] = addGridPosition(Kind::Thread, length);
    threadIdx_[0] = threadIdx_[0] + length * addGridPosition(Kind::Thread, rows);
    return;
  }
  // The block is no position of its own here: it must cancel out of everything that the kernel computes.
  const Polynomial blocks = dimension(Builtin::GridDim, 0);
  const Polynomial threads = blocks * blockThreads;
  const Symbol column = addPosition(Kind::Thread, length);
  const Symbol row = addPosition(Kind::Thread, quotient(threads + length - 1, length));
  gridPositions_ = {column, row};
  gridSplit_ = {row, column, length, threads};
  blockIdx_[0] = Polynomial::of(addPosition(Kind::Block, blocks));
  threadIdx_[0] = Polynomial::of(row) * length + Polynomial::of(column) - blockIdx_[0] * blockThreads;
}

Symbol IndexSpace::add(SymbolInfo symbol) {
  if (!symbol.value) symbol.value = ir::read(kernel_.temporary("symbol", Type::I64));
  symbols_.push_back(std::move(symbol));
  return symbols_.size() - 1;
}

Symbol IndexSpace::addPosition(Kind kind, const Polynomial &extent) { return add({.kind = kind, .first = extent}); }

Polynomial IndexSpace::addGridPosition(Kind kind, const Polynomial &extent) {
  if (extent == 1) return 0;
  return Polynomial::of(gridPositions_.emplace_back(addPosition(kind, extent)));
}

Polynomial IndexSpace::derived(Kind kind, const Polynomial &first, const Polynomial &second) {
  for (const auto &[symbol, info] : llvm::enumerate(symbols_))
    if (info.kind == kind && info.first == first && info.second == second) return Polynomial::of(symbol);
  return Polynomial::of(add({.kind = kind, .first = first, .second = second}));
}

Polynomial IndexSpace::given(const ExprPtr &expr) {
  for (const auto &[symbol, info] : llvm::enumerate(symbols_))
    if (ir::equal(info.value, expr)) return Polynomial::of(symbol);
  if (!isLaunchable(expr)) throw NotAProduct{"an index is not linear in the positions of threads and loops"};
  return Polynomial::of(add({.value = expr}));
}

Polynomial IndexSpace::dimension(Builtin which, unsigned axis) {
  const auto known = lessons_.dimensions.find({which, axis});
  return known != lessons_.dimensions.end() ? known->second : given(ir::builtin(which, axis));
}

ExprPtr IndexSpace::valueOf(const ir::Expr &builtin) const {
  if (builtin.builtin == Builtin::ThreadIdx) return ir::convert(Type::U32, expressionOf(threadIdx_[builtin.bits]));
  if (builtin.builtin == Builtin::BlockIdx) return ir::convert(Type::U32, expressionOf(blockIdx_[builtin.bits]));
  if (builtin.builtin != Builtin::BlockDim && builtin.builtin != Builtin::GridDim)
    throw NotAProduct{"it uses a thread's or a block's rank"};
  const auto known = lessons_.dimensions.find({builtin.builtin, builtin.bits});
  return known != lessons_.dimensions.end() ? ir::constant(Type::U32, known->second) : nullptr;
}

ExprPtr IndexSpace::expressionOf(const Polynomial &polynomial) const {
  ExprPtr sum = ir::constant(Type::I64, 0);
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    ExprPtr term = ir::constant(Type::I64, coefficient);
    for (const Symbol symbol : monomial)
      term = ir::binary(Op::Mul, term, ir::convert(Type::I64, symbols_[symbol].value));
    sum = ir::binary(Op::Add, sum, term);
  }
  return sum;
}

bool IndexSpace::isUniform(const Polynomial &polynomial) const {
  return llvm::none_of(polynomial.terms(), [&](const auto &term) {
    return llvm::any_of(term.first, [&](Symbol symbol) { return symbols_[symbol].isPosition(); });
  });
}

bool IndexSpace::isUniform(const ExprPtr &expr) const {
  return !ir::anyNode(expr, [&](const ir::Expr &node) {
    return node.op == Op::Load || node.op == Op::AddressOf || (node.variable && !kernel_.findParameter(node.variable));
  });
}

/// Whether the launcher computes the same value as the kernel, and cannot fault on it.
bool IndexSpace::isLaunchable(const ExprPtr &expr) const {
  return isUniform(expr) && !ir::anyNode(expr, [](const ir::Expr &node) {
           if (ir::isFloat(node.type))
             return node.type != Type::F32 ||
                    !(node.variable || (node.isConstant() && ir::floatValue(node).isFinite()));
           if (ir::isPointer(node.type)) return !node.variable && !node.isConstant();
           switch (node.op) {
           case Op::Div:
           case Op::Rem: return !node.operands[1]->isConstant() || node.operands[1]->integer() < 1;
           case Op::Shl:
           case Op::Shr: return !powerOfTwoIn(node);
           case Op::Convert: return node.operands[0]->type > Type::U64;
           case Op::Eq:
           case Op::Ne: return ir::isPointer(node.operands[0]->type) && !node.operands[1]->is(0);
           default:
             return node.op == Op::Call || node.op == Op::Bitcast || node.op == Op::Abs ||
                    (!node.operands.empty() && ir::isPointer(node.operands[0]->type));
           }
         });
}

Polynomial IndexSpace::read(const ExprPtr &integer) {
  const Polynomial value = readWrapping(integer);
  if (integer->variable || integer->op == Op::Builtin) return value;
  if (!ir::isSigned(integer->type)) requireOrder(0, value);
  if (integer->type != Type::Bool) requireToFit(value, ir::bitsOf(integer->type));
  return value;
}

Polynomial IndexSpace::readWrapping(const ExprPtr &integer) {
  const std::vector<ExprPtr> &operands = integer->operands;
  if (integer->isConstant()) return integer->integer();
  if (!ir::isInteger(integer->type)) return given(integer);
  const std::optional<std::int64_t> power = powerOfTwoIn(*integer);
  switch (integer->op) {
  case Op::Builtin: return dimension(integer->builtin, integer->bits);
  case Op::Neg: return 0 - readWrapping(operands[0]);
  case Op::Add: return readWrapping(operands[0]) + readWrapping(operands[1]);
  case Op::Sub: return readWrapping(operands[0]) - readWrapping(operands[1]);
  case Op::Mul: return readWrapping(operands[0]) * readWrapping(operands[1]);
  case Op::Shl: return power ? readWrapping(operands[0]) * *power : given(integer);
  case Op::Convert:
    if (!ir::isInteger(operands[0]->type)) break;
    return ir::sizeOf(integer->type) > ir::sizeOf(operands[0]->type) ? read(operands[0]) : readWrapping(operands[0]);
  case Op::Select: {
    const Polynomial isTrue = given(operands[0]);
    return isTrue * readWrapping(operands[1]) + (1 - isTrue) * readWrapping(operands[2]);
  }
  case Op::Shr:
  case Op::And:
    if (!power) break;
    [[fallthrough]];
  case Op::Div:
  case Op::Rem: {
    const ExprPtr divisorExpr = power ? ir::constant(Type::I64, *power) : operands[1];
    const Polynomial dividend = read(operands[0]);
    const Polynomial divisor = read(divisorExpr);
    const Polynomial whole = readQuotient(dividend, divisor, divisorExpr);
    return integer->op == Op::Div || integer->op == Op::Shr ? whole : dividend - whole * divisor;
  }
  default: break;
  }
  return given(integer);
}

Polynomial IndexSpace::readQuotient(const Polynomial &dividend, const Polynomial &divisor, const ExprPtr &divisorExpr) {
  if (!isUniform(divisor)) throw NotAProduct{"a divisor varies"};
  if (isUniform(dividend)) return quotient(dividend, divisor);
  if (!lessons_.rowLength && isUniform(divisorExpr)) {
    lessons_.splitsWholeGrid = dividend != threadIdx_[0];
    if (dividend == threadIdx_[0] || dividend == threadIdx_[0] + blockIdx_[0] * dimension(Builtin::BlockDim, 0)) {
      lessons_.rowLength = divisorExpr;
      throw ReadAgain();
    }
  }
  const Polynomial whole = dividend.partDivisibleBy(divisor);
  const Polynomial rest = dividend - whole * divisor;
  if (!provesNotNegative(lowest(whole)) || !provesNotNegative(lowest(rest)) ||
      !provesNotNegative(divisor - 1 - highest(rest)))
    throw NotAProduct{"an index divides a position"};
  return whole;
}

Address IndexSpace::readAddress(const ExprPtr &address) {
  if (address->op == Op::Retype) return readAddress(address->operands[0]);
  if (address->op == Op::Select) {
    const Address first = readAddress(address->operands[1]);
    const Address second = readAddress(address->operands[2]);
    if (!ir::equal(first.root, second.root)) throw NotAProduct{"a pointer has two origins"};
    const Polynomial isFirst = given(address->operands[0]);
    return {first.root, isFirst * first.bytes + (1 - isFirst) * second.bytes};
  }
  if (address->op != Op::Offset) return {address, 0};
  const Address base = readAddress(address->operands[0]);
  return {base.root, base.bytes + read(address->operands[1]) * static_cast<std::int64_t>(address->bits)};
}

bool IndexSpace::readOrder(const ExprPtr &low, const ExprPtr &high, int margin, Guard &guard) {
  if (!ir::isInteger(low->type)) return false;
  if (high->op == Op::Min)
    return readOrder(low, high->operands[0], margin, guard) && readOrder(low, high->operands[1], margin, guard);
  guard.notNegative.push_back(read(high) - read(low) - margin);
  return true;
}

std::optional<Guard> IndexSpace::readGuard(const ExprPtr &condition) {
  Guard guard;
  for (std::vector<ExprPtr> pending = {condition}; !pending.empty();) {
    const ExprPtr part = pending.back();
    pending.pop_back();
    const std::vector<ExprPtr> &operands = part->operands;
    const bool isOrder = part->op >= Op::Lt && part->op <= Op::Ge;
    const unsigned low = part->op == Op::Gt || part->op == Op::Ge ? 1 : 0;
    if (part->op == Op::And) {
      pending.insert(pending.end(), {operands[1], operands[0]});
    } else if (!isOrder ||
               !readOrder(operands[low], operands[1 - low], part->op == Op::Lt || part->op == Op::Gt, guard)) {
      if (!isLaunchable(part)) return std::nullopt;
      guard.uniform.push_back(part);
    }
  }
  return guard;
}

Polynomial IndexSpace::quotient(const Polynomial &dividend, const Polynomial &divisor) {
  requireOrder(1, divisor);
  requireOrder(0, dividend);
  const Polynomial whole = dividend.partDivisibleBy(divisor);
  const Polynomial rest = dividend - whole * divisor;
  if (rest == 0 || (provesNotNegative(rest) && provesNotNegative(divisor - 1 - rest))) return whole;
  if (dividend.constant() && divisor.constant()) return *dividend.constant() / *divisor.constant();
  return derived(Kind::Quotient, dividend, divisor);
}

Polynomial IndexSpace::minimum(const Polynomial &a, const Polynomial &b) {
  if (provesNotNegative(b - a)) return a;
  if (provesNotNegative(a - b)) return b;
  requireOrder(0, a);
  requireOrder(0, b);
  return derived(Kind::Minimum, a, b);
}

Polynomial IndexSpace::highest(const Polynomial &polynomial) const {
  Polynomial bound;
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    Polynomial term = coefficient;
    unsigned positions = 0;
    for (const Symbol symbol : monomial) {
      positions += symbols_[symbol].isPosition();
      term = term * (symbols_[symbol].isPosition() ? symbols_[symbol].first - 1 : Polynomial::of(symbol));
    }
    if (positions > 1) throw NotAProduct{"an index multiplies two positions"};
    if (positions == 0 || coefficient > 0) bound = bound + term;
  }
  return bound;
}

bool IndexSpace::provesNotNegative(const Polynomial &uniform, unsigned effort) const {
  const auto isPlain = [&](Polynomial value) {
    for (const auto &[symbol, info] : llvm::enumerate(symbols_))
      if (info.value->op == Op::Builtin) value = value.with(symbol, Polynomial::of(symbol) + 1);
    return llvm::all_of(value.terms(), [](const auto &term) { return term.second > 0; });
  };
  if (isPlain(uniform) || llvm::any_of(notNegative_, [&](const Polynomial &known) { return isPlain(uniform - known); }))
    return true;
  if (effort == 0) return false;
  for (const auto &[symbol, info] : llvm::enumerate(symbols_)) {
    if (!uniform.mentions(symbol) || (info.kind != Kind::Quotient && info.kind != Kind::Minimum)) continue;
    // Each way to bound the symbol, or its product with the divisor, has a slack that is not negative.
    const bool divides = info.kind == Kind::Quotient;
    const Polynomial bounded = Polynomial::of(symbol) * (divides ? info.second : 1);
    const Polynomial factor = uniform.partDivisibleBy(bounded);
    const bool needsLowerBound = isPlain(factor);
    if (factor == 0 || (!needsLowerBound && !isPlain(0 - factor))) continue;
    const auto holdsAt = [&](const Polynomial &value) {
      return provesNotNegative(uniform + factor * (value - bounded), effort - 1);
    };
    if (divides           ? holdsAt(needsLowerBound ? info.first - info.second + 1 : info.first)
        : needsLowerBound ? holdsAt(info.first) && holdsAt(info.second)
                          : holdsAt(info.first) || holdsAt(info.second))
      return true;
  }
  return false;
}

void IndexSpace::requireOrder(const Polynomial &low, const Polynomial &high) {
  constexpr std::size_t kMaxRequirements = 64;
  const Polynomial slack = lowest(high - low);
  if (provesNotNegative(slack)) return;
  if (provesNotNegative(-1 - slack)) throw NotAProduct{"no launch makes it a matrix product"};
  if (notNegative_.size() == kMaxRequirements) throw NotAProduct{"too much would have to be tested at the launch"};
  notNegative_.push_back(slack);
  learnDimension(slack);
}

void IndexSpace::learnDimension(const Polynomial &notNegative) {
  for (const auto &[symbol, info] : llvm::enumerate(symbols_)) {
    const std::optional<std::int64_t> factor = notNegative.coefficientOf(symbol).constant();
    const std::optional<std::int64_t> rest = notNegative.with(symbol, 0).constant();
    if (info.value->op != Op::Builtin || !factor || !rest || *factor == 0) continue;
    auto &[least, most] = dimensionRanges_.try_emplace(symbol, 1, INT32_MAX).first->second;
    if (*factor > 0) least = std::max(least, llvm::divideCeilSigned(-*rest, *factor));
    if (*factor < 0) most = std::min(most, llvm::divideFloorSigned(*rest, -*factor));
    if (least > most) throw NotAProduct{"no launch makes it a matrix product"};
    if (least < most) continue;
    lessons_.dimensions[{info.value->builtin, info.value->bits}] = least;
    throw ReadAgain();
  }
}

void IndexSpace::requireEqual(const Polynomial &a, const Polynomial &b) {
  requireOrder(a, b);
  requireOrder(b, a);
}

void IndexSpace::require(const ExprPtr &uniformCondition) {
  if (!isLaunchable(uniformCondition)) throw NotAProduct{"the launcher cannot test a condition"};
  if (llvm::none_of(conditions_, [&](const ExprPtr &known) { return ir::equal(known, uniformCondition); }))
    conditions_.push_back(uniformCondition);
}

void IndexSpace::requireToFit(const Polynomial &value, unsigned bits) {
  Polynomial magnitude;
  for (const auto &[monomial, coefficient] : value.terms()) {
    Polynomial term = std::abs(coefficient);
    for (const Symbol symbol : monomial)
      term = term * (symbols_[symbol].isPosition() ? symbols_[symbol].first : Polynomial::of(symbol));
    magnitude = magnitude + term;
  }
  if (magnitude.constant() && llvm::isIntN(bits, *magnitude.constant())) return;
  // One bound with the largest of each term keeps the launcher short, and gives away a small factor at most.
  Polynomial &bound = magnitudes_[bits];
  const Polynomial missing = magnitude - bound;
  for (const auto &[monomial, coefficient] : missing.terms())
    if (coefficient > 0) bound = bound + Polynomial(monomial, coefficient);
}

std::vector<Symbol> IndexSpace::signedGivens() const {
  std::vector<Symbol> givens;
  for (const auto &[symbol, info] : llvm::enumerate(symbols_))
    if (info.kind == Kind::Given && (ir::isSigned(info.value->type) || info.value->type == Type::U64))
      givens.push_back(symbol);
  return givens;
}

} // namespace cu2asc::cube
