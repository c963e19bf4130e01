/// The steps of the scalar rung, in the order in which `lowerScalar` takes them.
#pragma once

#include "translator/scalar/MemoryPlan.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cu2asc::scalar {

/// Lock-step runs the arms of a branch one after the other, so threads in different arms cannot meet at a
/// collective. Where both arms have the same collectives, moves each pair out of the branch as one.
void mergeRendezvous(ir::Kernel &kernel);

/// Adds a run-time failure for the case that threads still try to meet across the arms of a branch.
void guardRendezvous(ir::Kernel &kernel);

/// Writes shuffles, votes and counting barriers as shared memory and plain barriers.
///
///   y = shuffle(x, lane)  =>  slots[self] = x; barrier; y = slots[warp's first + lane];
void expandCollectives(ir::Kernel &kernel);

/// Shared memory is placed first: all of a block's threads gain from it.
void placeObjects(ir::Kernel &kernel, MemoryPlan &plan);

/// Tells pointers to local memory from pointers to global memory. One that may be either becomes a tagged integer.
///
/// Needs:  no AddressOf; the base of each local object has the type LocalPointer.
void assignAddressSpaces(ir::Kernel &kernel);

/// A GPU's shared addresses have 32 bits, so an unsigned index such as `~i` steps backwards.
void wrapLocalIndexes(ir::Kernel &kernel);

/// Puts barriers round volatile accesses, since warp-synchronous code relies on lanes taking each step together.
void separateVolatileAccesses(ir::Kernel &kernel);

/// The `GlobalMemory` call that does an atomic by DMA, or null. DMA gives no result.
const char *dmaFormOf(const ir::Stmt &atomic);

/// What an atomic leaves in memory that held `old`.
ir::ExprPtr updatedValue(const ir::Stmt &atomic, const ir::ExprPtr &old);

/// Gives true if an atomic or a poll needs the whole grid on one core; all atomics are then plain updates.
bool lowerAtomics(ir::Kernel &kernel, bool onOneCore, Diagnostics &diagnostics);

/// Replaces implicit threads with explicit loops, one per stretch between barriers.
///
///   s[t] = x; barrier; y[t] = s[t ^ 1];  =>  for t { s[t] = x; }  for t { y[t] = s[t ^ 1]; }
///
/// Gives:  no barriers. A varying variable that crosses one is recomputed, or kept at the address that `slotFor` gives.
/// Keeps:  a branch or loop round a barrier, run in lock-step under an active mask.
void splitAtBarriers(ir::Kernel &kernel, bool wholeGrid, llvm::function_ref<ir::ExprPtr(const ir::Variable &)> slotFor);

/// Spells prints and failures as calls of a `Printer`. True if there are any.
bool lowerPrints(ir::Kernel &kernel);

/// Rewrites what the scalar unit cannot do as it stands: half and bf16 arithmetic goes through float, and pointers,
/// doubles and bf16 are stored as their bits.
void legalizeScalars(ir::Kernel &kernel);

} // namespace cu2asc::scalar
