/// Follows one thread through a kernel, and gives in closed form the one element of global memory that it changes.
///
///   s = 0; for (k = 0; k < n; ++k) s += a[k] * b[k]; *c = 2 * s;  =>  *c = 2 * sum,  sum = a[k] * b[k] over k
///
/// Needs:  a prepared kernel.
/// Gives:  expressions over parameters, symbols, loads from global memory, `before` and sums. Any other variable in
///         them stands for a value that is not known.
#pragma once

#include "translator/cube/IndexSpace.h"

#include <llvm/ADT/DenseMap.h>

namespace cu2asc::cube {

struct Sum {
  std::vector<Symbol> trips;       ///< Innermost first.
  std::vector<ir::ExprPtr> guards; ///< A term counts where all hold.
  ir::ExprPtr term;
};

struct Trace {
  Address address;
  const ir::Variable *before = nullptr;
  ir::ExprPtr after;
  llvm::DenseMap<const ir::Variable *, Sum> sums;
  bool loadsAfterStoring = false; ///< Through another pointer, which would see the store if it had the same value.
};

Trace traceThread(const ir::Kernel &kernel, IndexSpace &space, Lessons &lessons);

} // namespace cu2asc::cube
