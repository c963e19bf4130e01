/// Brings one thread's program into the form that the rest of the vector rung reads.
#pragma once

#include "translator/ir/Walk.h"

namespace cu2asc::vector {

/// Throws `Unsupported` at the first statement that neither form of the vector rung can run.
void checkSupport(const ir::Kernel &kernel);

/// An atomic on a parameter's memory that DMA cannot do, so that only one core may run the kernel; null if it has none.
const ir::Stmt *findOneCoreAtomic(const ir::Kernel &kernel);

/// Whether threads share memory or wait for each other.
bool cooperates(const ir::Kernel &kernel);

/// Accesses narrow elements as such, where the program moves them in wider words.
///
///   w = load32(p); a = half(w); b = half(w >> 16);  =>  a = loadHalf(p); b = loadHalf(p + 2);
void unpackWords(ir::Kernel &kernel);

/// The last step of that: gives 16 bits that are only ever a half or a bf16 that type, as in PyTorch's `Half`.
void retypePieces(ir::Kernel &kernel);

/// Gives each load a statement of its own, and a branch to each operand that must not be evaluated needlessly.
///
///   y = i < n ? x[i] : 0;  =>  t = 0; if (i < n) t = x[i]; y = t;
///
/// Gives:  no bool in memory. `simplify` would undo this, so it must not run afterwards.
void exposeLoads(ir::Kernel &kernel);

/// Replaces index variables by their values, so that an index shows how it depends on the thread. `positions` are the
/// variables that count as such, like `threadIdx`.
void inlineIndexes(ir::Kernel &kernel, const ir::VariableSet &positions = {});

/// The variables that loops both test and change.
ir::VariableSet loopCounters(const ir::Block &body);

/// Splits a counter that starts differently in each lane into that start and a uniform offset.
///
///   for (j = lane; j < n; j += step)  =>  for (offset = 0; lane + offset < n; offset += step)
void splitCounters(ir::Kernel &kernel, const ir::Variable *column, const ir::Variable *row);

/// Keeps a bool that is assigned more than once as an integer, since part of a mask cannot be written alone.
void widenFlags(ir::Kernel &kernel, llvm::function_ref<bool(const ir::Variable *)> varies);

/// Turns pointers to shared memory into byte offsets, and gives how many bytes the fixed part takes.
///
/// Gives:  a shared address has the type LocalPointer, and its offset as its one operand.
std::uint64_t placeSharedMemory(ir::Kernel &kernel);

/// Puts the arrays that a thread indexes at run time where shared memory would go, each element as a row of lanes.
/// Gives the bytes that a lane needs.
std::uint64_t placeLocalArrays(ir::Kernel &kernel, const ir::Variable *lane);

inline bool isLoad(const ir::Stmt &stmt) {
  return stmt.is(ir::Stmt::Kind::Assign) && stmt.operands[0]->op == ir::Op::Load;
}

/// Null unless the statement is a load, a store or an atomic.
ir::ExprPtr addressIn(const ir::Stmt &stmt);
ir::Type accessedType(const ir::Stmt &stmt);

/// Whether a statement of `body` outside `part` reads the variable.
bool isReadOutside(const ir::Block &body, const ir::Stmt &part, const ir::Variable *variable);

} // namespace cu2asc::vector
