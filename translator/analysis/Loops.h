/// Recognises loops that a counter drives.
#pragma once

#include "translator/ir/Kernel.h"

namespace cu2asc::ir {

/// `counter = start; ...; while (test of counter) { ...; counter = next; ... }`, with no other change to the counter.
struct CountedLoop {
  const Variable *counter = nullptr;
  std::size_t startIndex = 0; ///< Of the first assignment, in the block that holds the loop.
  std::size_t stepIndex = 0;  ///< Of the other, in the loop's body.
  ExprPtr start;              ///< Its variables keep their values until the loop begins.
  ExprPtr next;
};

std::optional<CountedLoop> findCountedLoop(const Block &block, std::size_t loopIndex);

/// How often the loop runs, if constants alone decide it and it is at most `limit`.
std::optional<unsigned> constantTrips(const Stmt &loop, const CountedLoop &counted, unsigned limit);

} // namespace cu2asc::ir
