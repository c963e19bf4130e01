/// The passes that every lowering shares. Each keeps the meaning of one thread's program.
#pragma once

#include "translator/ir/Kernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cu2asc::ir {

/// Runs the passes below, in order, on a kernel fresh from the import.
void prepare(Kernel &kernel, bool demotesDouble);

/// Runs `splitWebs`, `simplify` and `removeDeadCode` until they find nothing more.
void cleanUp(Kernel &kernel);

/// Turns jumps into conditions.
///
///   if (i >= n) return; work();  =>  if (i < n) work();
///
/// Gives:  no Labeled or Exit. Where the code after a jump cannot move into the other arm, a flag guards it.
void foldExits(Kernel &kernel);

/// Turns private objects that are only accessed at constant offsets into variables. True if it found any.
bool promoteObjects(Kernel &kernel);

/// Loads from each of the locals that a pointer is chosen from, as `std::max` does, so that they can be promoted.
///
///   p = c ? &a : &b; x = *p;  =>  t = c; x = t ? a : b;
bool distributeLoads(Kernel &kernel);

/// Makes a copy that trails a loop's counter a value of each trip, as in PyTorch's `CUDA_KERNEL_LOOP`. True if any.
///
///   i = j; while (j < n) { use(i); j += step; i = j; }  =>  while (j < n) { i = j; use(i); j += step; }
bool sinkCopies(Kernel &kernel);

/// Gives each set of assignments that reach common reads a variable of its own.
///
///   x = 1; use(x); x = 2; use(x);  =>  x = 1; use(x); x' = 2; use(x');
///
/// Gives:  an assignment on every path to every read, so a variable with one assignment is constant where it is read.
void splitWebs(Kernel &kernel);

/// Forwards constants, copies and temporaries into their uses, and folds the branches that this decides.
void simplify(Kernel &kernel);

void removeDeadCode(Block &block);

/// Unrolls the loops that constants decide, that run at most `maxTrips` times and that `wanted` picks. True if any.
bool unrollLoops(Kernel &kernel, unsigned maxTrips,
                 llvm::function_ref<bool(const Stmt &loop, const Variable *counter)> wanted);

/// Computes in float what the source computes in double. Memory and parameters keep their layout.
void demoteDouble(Kernel &kernel);

} // namespace cu2asc::ir
