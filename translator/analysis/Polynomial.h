/// Index arithmetic in a normal form, so that different spellings of one index compare equal.
#pragma once

#include "translator/ir/Expr.h"

namespace cu2asc::ir {

/// A sum of products of atoms: the subexpressions that are not sums or products themselves.
class Polynomial {
public:
  Polynomial() = default;
  explicit Polynomial(std::int64_t constant) { add({constant, {}}); }

  /// The value that the expression has if nothing in it wraps round. An address counts in bytes.
  static Polynomial ideal(const ExprPtr &expr) { return of(expr, false); }
  /// Has the expression's value in its own type, always: what may wrap before it is widened stays an atom.
  static Polynomial exact(const ExprPtr &expr) { return of(expr, true); }

  std::int64_t constantTerm() const;
  std::optional<std::int64_t> constant() const;
  Polynomial withoutConstant() const { return *this - Polynomial(constantTerm()); }
  bool hasAtom(const ExprPtr &atom) const;
  std::vector<ExprPtr> atoms() const;
  /// What multiplies the atom.
  Polynomial coefficientOf(const ExprPtr &atom) const;
  Polynomial with(const ExprPtr &atom, const Polynomial &value) const;
  ExprPtr toExpr(Type type) const;

  friend Polynomial operator+(Polynomial a, const Polynomial &b);
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator-(const Polynomial &a, const Polynomial &b) { return a + b * Polynomial(-1); }
  friend bool operator==(const Polynomial &a, const Polynomial &b) { return (a - b).terms_.empty(); }

private:
  struct Term {
    std::int64_t coefficient;
    std::vector<ExprPtr> factors;
  };

  static Polynomial of(const ExprPtr &expr, bool isExact);
  static Polynomial atom(const ExprPtr &expr);
  void add(Term term);

  std::vector<Term> terms_;
};

/// Whether it converts between integers or pointers of at least 32 bits.
bool isIndexConversion(const Expr &node);

} // namespace cu2asc::ir
