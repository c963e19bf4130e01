/// The steps that shape memory traffic, for kernels that run a tile at a time.
#pragma once

#include "translator/vector/Aliasing.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/LowerVector.h"

namespace cu2asc::vector {

/// Ends a tile wherever a comparison, quotient or clamp of the lane's position would change, so that it is uniform.
///
///   if (i >= 1) y[i] = x[i / w];  =>  end the tile where i reaches 1, or a multiple of w;  if (first >= 1) ...
///
/// Needs:  late loads marked.
/// `periods` gains the divisors that the launcher could check for length. If it is null, they cut nothing.
void cutTiles(ir::Kernel &kernel, const LaneSpace &lanes, std::vector<ir::ExprPtr> *periods);

/// Drops loads of values that the thread already has, and moves a store that both arms of a branch make to after it.
void mergeAccesses(ir::Kernel &kernel, const LaneSpace &lanes, bool rootsAreApart, bool inLockStep);

/// One DMA between global memory and a window.
struct Transfer {
  Window window;
  std::int64_t stride = 1;      ///< In elements, from one lane to the next.
  std::vector<Access> accesses; ///< In program order.
  std::vector<unsigned> fields; ///< Each one's place in its lane's group of elements.
  bool isReadOnce = false;
  const ir::Variable *gathered = nullptr; ///< Holds the fields of a strided store, one tile apart.
};

/// Picks the accesses that can go through queues: loads before the tile's work, and stores after it.
std::vector<Transfer> planTransfers(const ir::Kernel &kernel, const LaneSpace &lanes, const Aliasing &aliasing,
                                    std::size_t axes);

/// Writes each 64-bit store as two, since a window holds elements of at most 32 bits.
void splitWideStores(ir::Kernel &kernel);

/// Turns the program of one lane into copies and a SIMT function between them. Throws `Unsupported` if it cannot.
void stageThreads(Program &program, const LaneSpace &lanes, const std::vector<Transfer> &transfers,
                  const Target &target);

/// The values that a phase other than Compute cannot work out again. With `afterStores`, that is all loaded ones.
Shapes unrepeatableValues(const ir::Block &body, const LaneSpace &lanes, bool afterStores);

} // namespace cu2asc::vector
