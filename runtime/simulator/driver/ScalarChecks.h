/// Checks on scalar code that touches no simulated memory: its divisions, its stack and its constant tables.
#pragma once

#include "runtime/simulator/driver/UnsetReads.h"

namespace llvm {
class Function;
} // namespace llvm

namespace cu2asc::simulator {

/// Marks the source's own loads, and makes each of these reads a fault if it runs. Call before optimisation.
void prepareScalarChecks(llvm::Function &function, const UnsetReads &reads);

/// Tests divisors, run-time indices into variables, and reads of array elements that were never written.
/// Call after optimisation, so that the tests change neither the code nor its estimate.
void addScalarChecks(llvm::Function &function);

} // namespace cu2asc::simulator
