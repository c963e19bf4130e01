/// The steps of the SIMT rung, in the order in which `lowerSimt` takes them. All but the first need address spaces
/// assigned.
#pragma once

#include "translator/analysis/Uniformity.h"

namespace cu2asc::simt {

/// Gives the address of a new 32-bit word of the block's shared memory, which is 0 when the kernel starts.
using NewSharedWord = llvm::function_ref<ir::ExprPtr(const char *name)>;

inline bool isBlockBarrier(const ir::Stmt &stmt) { return stmt.is(ir::Effect::Barrier) && stmt.operands.empty(); }

/// In its own operands, and not in the statements that it holds.
inline bool loadsVolatile(const ir::Stmt &stmt) {
  return llvm::any_of(stmt.operands, [](const ir::ExprPtr &operand) {
    return ir::anyNode(operand, [](const ir::Expr &node) { return node.isVolatile; });
  });
}

/// The parameters whose memory the kernel writes, and null if it writes global memory through any other pointer.
ir::VariableSet rootsWritten(const ir::Kernel &kernel);

/// Which values differ between the threads of a block. A load does if another thread may be changing its memory.
ir::Uniformity uniformityInBlock(const ir::Kernel &kernel);

/// Adds the barrier that many kernels leave out after all threads read one shared value. A GPU seldom loses that race,
/// and the other lowerings cannot.
///
///   barrier; x = s[0]; s[t] = y;  =>  barrier; x = s[0]; barrier; s[t] = y;
void guardBroadcasts(ir::Kernel &kernel, Diagnostics &diagnostics);

/// The lanes of a warp cannot wait for each other, so the code from a loop that waits to the write that it waits for
/// is made resumable. True if the kernel has such a loop.
bool takeTurnsToWait(ir::Kernel &kernel, Diagnostics &diagnostics);

/// Atomics on one global address go one by one, so a warp whose lanes share the address makes one for them all.
void combineAtomics(ir::Kernel &kernel);

/// Nothing updates the lines that a core has cached, so global loads that may follow an atomic, a fence or a volatile
/// load become volatile too.
void bypassStaleLines(ir::Kernel &kernel);

/// Brings every thread of a block to every barrier, as the hardware demands, and writes counting barriers as plain
/// ones.
///
///   if (i < n) { a; barrier; b; }  =>  active = i < n; if (active) a; barrier; if (active) b;
///
/// A loop round a barrier goes on while any thread of the block is in it.
void convergeAtBarriers(ir::Kernel &kernel, NewSharedWord newWord);

/// Whether every block of a launch comes to the same barriers.
bool blocksKeepStep(const ir::Kernel &kernel);

/// Builds the atomics that the hardware lacks from those that it has, and spells them all as its calls.
///
/// Gives:  assignments with side effects, so no pass may move or remove code afterwards. So does `lowerCollectives`.
void lowerAtomics(ir::Kernel &kernel, NewSharedWord newWord);

/// Spells barriers, fences and warp operations. The hardware's take no mask, and act on the lanes that are active.
/// A shuffle without a mask is known to read one of those.
void lowerCollectives(ir::Kernel &kernel);

} // namespace cu2asc::simt
