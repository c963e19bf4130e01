#include "translator/cube/Polynomial.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace cu2asc::cube {
namespace {

constexpr std::size_t kMaxTerms = 200, kMaxDegree = 8;
constexpr std::int64_t kMaxCoefficient = std::int64_t{1} << 48;

void expectSmall(bool isSmall) {
  if (!isSmall) throw NotAProduct{"an index is too intricate"};
}

} // namespace

void Polynomial::add(Monomial monomial, std::int64_t coefficient) {
  expectSmall(monomial.size() <= kMaxDegree && terms_.size() < kMaxTerms);
  expectSmall(coefficient > -kMaxCoefficient && coefficient < kMaxCoefficient);
  const auto term = terms_.try_emplace(std::move(monomial), 0).first;
  if ((term->second += coefficient) == 0) terms_.erase(term);
}

std::optional<std::int64_t> Polynomial::constant() const {
  if (terms_.empty()) return 0;
  return terms_.size() == 1 && terms_.begin()->first.empty() ? std::optional(terms_.begin()->second) : std::nullopt;
}

std::optional<Symbol> Polynomial::symbol() const {
  if (terms_.size() != 1) return std::nullopt;
  const auto &[monomial, coefficient] = *terms_.begin();
  return monomial.size() == 1 && coefficient == 1 ? std::optional(monomial[0]) : std::nullopt;
}

bool Polynomial::mentions(Symbol symbol) const {
  return llvm::any_of(terms_, [&](const auto &term) { return llvm::is_contained(term.first, symbol); });
}

Polynomial Polynomial::partDivisibleBy(const Polynomial &divisor) const {
  Polynomial quotient;
  if (divisor.terms_.size() != 1) return quotient;
  const auto &[symbols, factor] = *divisor.terms_.begin();
  for (const auto &[monomial, coefficient] : terms_) {
    if (coefficient % factor != 0 || !std::ranges::includes(monomial, symbols)) continue;
    Monomial rest;
    std::ranges::set_difference(monomial, symbols, std::back_inserter(rest));
    quotient.add(std::move(rest), coefficient / factor);
  }
  return quotient;
}

std::optional<Polynomial> Polynomial::dividedBy(const Polynomial &divisor) const {
  if (divisor.terms_.empty()) return std::nullopt;
  const Polynomial candidates = partDivisibleBy({divisor.terms_.begin()->first, divisor.terms_.begin()->second});
  if (candidates * divisor == *this) return candidates;
  for (const auto &[monomial, coefficient] : candidates.terms_)
    if (const Polynomial candidate(monomial, coefficient); candidate * divisor == *this) return candidate;
  return std::nullopt;
}

Polynomial Polynomial::with(Symbol symbol, const Polynomial &value) const {
  if (!mentions(symbol)) return *this;
  const Polynomial coefficient = coefficientOf(symbol);
  return *this - coefficient * of(symbol) + coefficient.with(symbol, value) * value;
}

Polynomial operator+(Polynomial a, const Polynomial &b) {
  for (const auto &[monomial, coefficient] : b.terms_) a.add(monomial, coefficient);
  return a;
}

Polynomial operator*(const Polynomial &a, const Polynomial &b) {
  Polynomial product;
  for (const auto &[left, leftFactor] : a.terms_) {
    for (const auto &[right, rightFactor] : b.terms_) {
      Polynomial::Monomial both;
      std::ranges::merge(left, right, std::back_inserter(both));
      std::int64_t factor = 0;
      expectSmall(!__builtin_mul_overflow(leftFactor, rightFactor, &factor));
      product.add(std::move(both), factor);
    }
  }
  return product;
}

} // namespace cu2asc::cube
