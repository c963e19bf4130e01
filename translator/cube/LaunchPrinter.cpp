#include "translator/cube/LaunchPrinter.h"

#include "translator/ir/Build.h"

#include <llvm/ADT/StringExtras.h>

namespace cu2asc::cube {

using Kind = SymbolInfo::Kind;

LaunchPrinter::LaunchPrinter(const ir::Kernel &kernel, const IndexSpace &space, const std::string &launch,
                             std::set<std::string> &headers)
    : space_(space), printer_(headers, launch) {
  for (const ir::Parameter &parameter : kernel.parameters) printer_.bind(parameter.variable, parameter.hostValue);
}

std::string LaunchPrinter::factor(Symbol symbol) {
  const SymbolInfo &info = space_[symbol];
  const auto grouped = [&](const Polynomial &p) {
    return p.symbol() || p.constant() ? print(p) : "(" + print(p) + ")";
  };
  if (info.kind == Kind::Quotient) return "(" + grouped(info.first) + " / " + grouped(info.second) + ")";
  if (info.kind == Kind::Minimum) return "std::min<int64_t>(" + print(info.first) + ", " + print(info.second) + ")";
  const std::string text = print(info.value);
  const bool isPlain =
      info.value->operands.empty() && ir::isInteger(info.value->type) && info.value->type != ir::Type::U64;
  return isPlain ? text : "int64_t(" + text + ")";
}

std::string LaunchPrinter::sum(const Polynomial &polynomial, bool inDouble) {
  if (!inDouble && polynomial.symbol()) return factor(*polynomial.symbol());
  std::string added, subtracted;
  for (const auto &[monomial, coefficient] : llvm::reverse(polynomial.terms())) {
    std::vector<std::string> factors;
    for (const Symbol symbol : monomial) factors.push_back(factor(symbol));
    const bool needsWidening = !inDouble && !monomial.empty() && space_[monomial[0]].kind == Kind::Given;
    if (needsWidening && !factors[0].starts_with("int64_t(")) factors[0] = "int64_t(" + factors[0] + ")";
    if (std::abs(coefficient) != 1 || monomial.empty() || (inDouble && (monomial.size() > 1 || added.empty())))
      factors.insert(factors.begin(), std::to_string(std::abs(coefficient)) + (inDouble ? ".0" : ""));
    (coefficient > 0 ? added : subtracted) += (coefficient < 0 ? " - "
                                               : added.empty() ? ""
                                                               : " + ") +
                                              llvm::join(factors, " * ");
  }
  return (added.empty() ? "0" : added) + subtracted;
}

std::string LaunchPrinter::comparison(const Polynomial &difference, bool isEquality) {
  Polynomial larger;
  for (const auto &[monomial, coefficient] : difference.terms())
    if (coefficient > 0) larger = larger + Polynomial(monomial, coefficient);
  const Polynomial smaller = larger - difference;
  if (larger.constant()) return print(smaller) + (isEquality ? " == " : " <= ") + print(larger);
  // With an int on one side and an unsigned on the other, compilers would warn.
  const bool mixesSigns = larger.symbol() && smaller.symbol();
  return (mixesSigns ? "int64_t(" + print(larger) + ")" : print(larger)) + (isEquality ? " == " : " >= ") +
         print(smaller);
}

std::string LaunchPrinter::requirements() {
  std::vector<std::string> tests;
  for (const auto &[dimension, size] : space_.lessons().dimensions)
    tests.push_back(print(ir::builtin(dimension.first, dimension.second)) + " == " + std::to_string(size));
  for (const ir::ExprPtr &condition : space_.requiredConditions())
    tests.push_back(condition->op == ir::Op::Or || condition->op == ir::Op::Select ? "(" + print(condition) + ")"
                                                                                   : print(condition));
  const std::vector<Polynomial> &slacks = space_.requiredNotNegative();
  for (const Symbol given : space_.signedGivens())
    tests.push_back(factor(given) + (llvm::is_contained(slacks, Polynomial::of(given) - 1) ? " > 0" : " >= 0"));
  for (const auto &[index, slack] : llvm::enumerate(slacks)) {
    const std::optional<Symbol> positive = (slack + 1).symbol();
    const auto opposite = llvm::find(slacks, 0 - slack);
    if ((positive && llvm::is_contained(space_.signedGivens(), *positive)) || opposite < slacks.begin() + index)
      continue;
    tests.push_back(comparison(slack, opposite != slacks.end()));
  }
  for (const auto &[bits, bound] : space_.requiredToFit())
    tests.push_back("cu2asc::fitsIn<int" + std::to_string(bits) + "_t>(" + sum(bound, true) + ")");
  return llvm::join(tests, " && ");
}

} // namespace cu2asc::cube
