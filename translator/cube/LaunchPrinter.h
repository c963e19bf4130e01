/// Prints an index space's polynomials and requirements as C++ for a launcher.
#pragma once

#include "translator/cube/IndexSpace.h"
#include "translator/emit/ExprPrinter.h"

namespace cu2asc::cube {

class LaunchPrinter {
public:
  LaunchPrinter(const ir::Kernel &kernel, const IndexSpace &space, const std::string &launch,
                std::set<std::string> &headers);

  /// In 64 bits.
  std::string print(const Polynomial &polynomial) { return sum(polynomial, false); }
  std::string print(const ir::ExprPtr &expr) { return printer_.print(expr); }
  /// The condition under which every requirement holds.
  std::string requirements();

private:
  std::string sum(const Polynomial &polynomial, bool inDouble);
  std::string factor(Symbol symbol);
  std::string comparison(const Polynomial &difference, bool isEquality);

  const IndexSpace &space_;
  emit::ExprPrinter printer_;
};

} // namespace cu2asc::cube
