#include "translator/analysis/Polynomial.h"

#include "translator/ir/Build.h"

#include <llvm/ADT/STLExtras.h>

namespace cu2asc::ir {
namespace {

/// Multiplying out can double the terms at each level.
constexpr std::size_t kMaxTerms = 64;

std::int64_t wrapped(std::uint64_t value) { return static_cast<std::int64_t>(value); }

bool isIndexType(Type type) { return (isInteger(type) || isPointer(type)) && sizeOf(type) >= 4; }

} // namespace

bool isIndexConversion(const Expr &node) {
  return node.op == Op::Convert && isIndexType(node.type) && isIndexType(node.operands[0]->type);
}

Polynomial Polynomial::atom(const ExprPtr &expr) {
  Polynomial result;
  result.add({1, {expr}});
  return result;
}

Polynomial Polynomial::of(const ExprPtr &expr, bool isExact) {
  if (!isIndexType(expr->type)) return atom(expr);
  const auto operand = [&](std::size_t index) { return of(expr->operands[index], isExact); };
  switch (expr->op) {
  case Op::Constant:
    // Adding 0xffffffff is how unsigned code subtracts 1.
    return Polynomial(sizeOf(expr->type) == 4 ? static_cast<std::int32_t>(expr->bits) : expr->integer());
  case Op::Add: return operand(0) + operand(1);
  case Op::Sub: return operand(0) - operand(1);
  case Op::Neg: return Polynomial() - operand(0);
  case Op::Offset: return isExact ? atom(expr) : operand(0) + operand(1) * Polynomial(expr->integer());
  case Op::Mul: {
    const Polynomial left = operand(0);
    const Polynomial right = operand(1);
    return left.terms_.size() * right.terms_.size() > kMaxTerms ? atom(expr) : left * right;
  }
  case Op::Shl:
    if (!expr->operands[1]->isConstant() || expr->operands[1]->bits > 30) return atom(expr);
    return operand(0) * Polynomial(std::int64_t{1} << expr->operands[1]->bits);
  case Op::Convert: {
    const ExprPtr &source = expr->operands[0];
    const bool mayHaveWrapped = sizeOf(source->type) < sizeOf(expr->type) && source->op != Op::Builtin;
    return isIndexConversion(*expr) && !(isExact && mayHaveWrapped) ? operand(0) : atom(expr);
  }
  default: return atom(expr);
  }
}

void Polynomial::add(Term term) {
  const auto like = llvm::find_if(
      terms_, [&](const Term &other) { return std::ranges::is_permutation(other.factors, term.factors, equal); });
  if (like == terms_.end())
    terms_.push_back(std::move(term));
  else
    like->coefficient = wrapped(static_cast<std::uint64_t>(like->coefficient) + term.coefficient);
  std::erase_if(terms_, [](const Term &other) { return other.coefficient == 0; });
}

Polynomial operator+(Polynomial a, const Polynomial &b) {
  for (const Polynomial::Term &term : b.terms_) a.add(term);
  return a;
}

Polynomial operator*(const Polynomial &a, const Polynomial &b) {
  Polynomial product;
  for (const Polynomial::Term &left : a.terms_) {
    for (const Polynomial::Term &right : b.terms_) {
      Polynomial::Term term{wrapped(static_cast<std::uint64_t>(left.coefficient) * right.coefficient), left.factors};
      llvm::append_range(term.factors, right.factors);
      product.add(std::move(term));
    }
  }
  return product;
}

std::int64_t Polynomial::constantTerm() const {
  const auto term = llvm::find_if(terms_, [](const Term &other) { return other.factors.empty(); });
  return term == terms_.end() ? 0 : term->coefficient;
}

std::optional<std::int64_t> Polynomial::constant() const {
  return withoutConstant().terms_.empty() ? std::optional(constantTerm()) : std::nullopt;
}

bool Polynomial::hasAtom(const ExprPtr &atom) const { return !coefficientOf(atom).terms_.empty(); }

std::vector<ExprPtr> Polynomial::atoms() const {
  std::vector<ExprPtr> all;
  for (const Term &term : terms_) llvm::append_range(all, term.factors);
  return all;
}

Polynomial Polynomial::coefficientOf(const ExprPtr &atom) const {
  Polynomial coefficient;
  for (Term term : terms_) {
    const auto found = llvm::find_if(term.factors, [&](const ExprPtr &factor) { return equal(factor, atom); });
    if (found == term.factors.end()) continue;
    term.factors.erase(found);
    coefficient.add(std::move(term));
  }
  return coefficient;
}

Polynomial Polynomial::with(const ExprPtr &replaced, const Polynomial &value) const {
  Polynomial result;
  for (const Term &term : terms_) {
    Polynomial product(term.coefficient);
    for (const ExprPtr &factor : term.factors) product = product * (equal(factor, replaced) ? value : atom(factor));
    result = result + product;
  }
  return result;
}

ExprPtr Polynomial::toExpr(Type type) const {
  ExprPtr sum = ir::constant(type, 0);
  for (const bool subtracts : {false, true}) {
    for (const Term &term : terms_) {
      if ((term.coefficient < 0) != subtracts) continue;
      ExprPtr product = ir::constant(type, 1);
      for (const ExprPtr &factor : term.factors) product = binary(Op::Mul, product, convert(type, factor));
      const auto magnitude = static_cast<std::uint64_t>(term.coefficient);
      product = binary(Op::Mul, product, ir::constant(type, subtracts ? -magnitude : magnitude));
      sum = binary(subtracts ? Op::Sub : Op::Add, sum, product);
    }
  }
  return sum;
}

} // namespace cu2asc::ir
