/// Polynomials with integer coefficients over numbered symbols.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace cu2asc::cube {

/// Thrown by any step that finds that the kernel is not a matrix product, or cannot tell.
struct NotAProduct {
  const char *reason;
};

using Symbol = unsigned;

class Polynomial {
public:
  using Monomial = std::vector<Symbol>; ///< Sorted.

  Polynomial(std::int64_t constant = 0) : Polynomial({}, constant) {}
  Polynomial(Monomial monomial, std::int64_t coefficient) { add(std::move(monomial), coefficient); }
  static Polynomial of(Symbol symbol) { return {{symbol}, 1}; }

  const std::map<Monomial, std::int64_t> &terms() const { return terms_; }
  std::optional<std::int64_t> constant() const;
  std::optional<Symbol> symbol() const;
  bool mentions(Symbol symbol) const;

  /// What multiplies the symbol.
  Polynomial coefficientOf(Symbol symbol) const { return partDivisibleBy(of(symbol)); }
  /// The quotient of those terms that the divisor divides; zero unless it has one term.
  Polynomial partDivisibleBy(const Polynomial &divisor) const;
  /// Finds the quotient if it or the divisor has one term.
  std::optional<Polynomial> dividedBy(const Polynomial &divisor) const;
  Polynomial with(Symbol symbol, const Polynomial &value) const;

  friend Polynomial operator+(Polynomial a, const Polynomial &b);
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator-(const Polynomial &a, const Polynomial &b) { return a + b * -1; }
  friend bool operator==(const Polynomial &, const Polynomial &) = default;

private:
  void add(Monomial monomial, std::int64_t coefficient);

  std::map<Monomial, std::int64_t> terms_; ///< No coefficient is zero.
};

} // namespace cu2asc::cube
