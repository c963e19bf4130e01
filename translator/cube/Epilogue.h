/// Prints what a kernel does to its sums before it stores them, as vector code over a `cu2asc::ProductStrip`.
#pragma once

#include "translator/cube/FindProduct.h"
#include "translator/emit/ExprPrinter.h"
#include "translator/target/VectorRules.h"

namespace cu2asc::cube {

/// What a kernel calls the things that its epilogue uses. Scalar parameters are bound in the printer.
struct EpilogueNames {
  std::string pipe, tiling, workspace, result;
  std::vector<std::pair<std::string, std::string>> inputs; ///< Each one's address and strides.
};

/// The statements of a vector core. Throws `NotAProduct` for work that the vector unit cannot do.
std::string printEpilogue(const Product &product, const EpilogueNames &given, emit::ExprPrinter &printer,
                          emit::Names &names, std::set<std::string> &headers, const VectorRules &rules);

/// The type of a tensor of such elements in memory.
std::string elementTypeName(ir::Type type);

} // namespace cu2asc::cube
