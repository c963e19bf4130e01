#include "translator/kernel/Choice.h"

#include "translator/ir/Build.h"
#include "translator/vector/Estimate.h"

namespace cu2asc {
namespace {

using namespace ir;

/// A tile has a fixed cost, so short rows that cannot be joined are left to threads.
void requireLongRows(vector::Program &program) {
  constexpr std::int64_t kShortestRow = 64;
  for (const ExprPtr &period : program.periods) {
    const ExprPtr isLong = binary(Op::Ge, period, kShortestRow);
    const auto isSame = [&](const ExprPtr &guard) { return equal(guard, isLong); };
    if (!isLong->is(1) && llvm::none_of(program.guards, isSame)) program.guards.push_back(isLong);
  }
  if (program.extents.size() < 2 || program.rowLanes) return;
  const ExprPtr &lanes = program.extents[0].points;
  ExprPtr test = binary(Op::Ge, lanes, kShortestRow);
  for (const vector::Extent &outer : program.extents)
    if (outer.pitch) test = binary(Op::Or, test, binary(Op::Eq, convert(lanes->type, outer.pitch), lanes));
  if (!test->is(1)) program.guards.push_back(test);
}

} // namespace

std::vector<vector::Program> lowerBesideThreads(const Kernel &kernel, const Target &target, Diagnostics &diagnostics) {
  Diagnostics remarks;
  std::vector<vector::Program> programs = vector::lowerVector(kernel, target, remarks);
  bool mayStage = true;
  if (!programs.empty() && !programs.front().onOneCore) {
    const vector::Estimate cycles = vector::estimate(programs.front(), *target.threads);
    constexpr double kClearGain = 1.25; // Near a tie, another variant is not worth its code.
    mayStage = kClearGain * cycles.stagedThreads < cycles.vector;
    // How many lanes a lane loop visits depends on the data, so it needs a wide margin.
    const double margin = programs.front().hasLaneLoops ? 2 : mayStage ? kClearGain : 1;
    if (cycles.threads < margin * cycles.vector) programs.clear();
  }
  std::erase_if(programs, [&](const vector::Program &program) {
    return program.onOneCore || (program.hasLaneLoops && &program != &programs.front());
  });
  for (vector::Program &program : programs) requireLongRows(program);
  std::erase_if(programs, [](const vector::Program &program) {
    return llvm::any_of(program.guards, [](const ExprPtr &guard) { return guard->is(0); });
  });
  if (!programs.empty()) diagnostics.append(remarks);
  if (std::optional<vector::Program> staged = mayStage ? vector::lowerStaged(kernel, target) : std::nullopt)
    programs.insert(programs.begin(), std::move(*staged));
  return programs;
}

} // namespace cu2asc
