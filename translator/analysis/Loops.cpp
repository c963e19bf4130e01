#include "translator/analysis/Loops.h"

#include "translator/ir/Walk.h"

namespace cu2asc::ir {

std::optional<CountedLoop> findCountedLoop(const Block &block, std::size_t loopIndex) {
  const Stmt &loop = block[loopIndex];
  if (!loop.is(Stmt::Kind::While)) return std::nullopt;
  const VariableCounts assignments = countAssignments(loop.body);
  VariableSet changing = variablesRead(loop.operands[0]);
  changing.remove_if([&](const Variable *variable) { return !assignments.contains(variable); });
  if (changing.size() != 1 || assignments.lookup(changing[0]) != 1) return std::nullopt;
  const Variable *counter = changing[0];
  const auto setsCounter = [&](const Stmt &stmt) { return stmt.target == counter; };
  const auto step = llvm::find_if(loop.body, setsCounter);
  if (step == loop.body.end() || !step->is(Stmt::Kind::Assign)) return std::nullopt;
  for (std::size_t i = loopIndex; i-- > 0;) {
    if (!anyStmt(block[i], setsCounter)) continue;
    if (!block[i].is(Stmt::Kind::Assign)) break;
    const ExprPtr &start = block[i].operands[0];
    const auto changesStart = [&](const Stmt &stmt) { return stmt.target && reads(start, stmt.target); };
    for (std::size_t k = i; k < loopIndex; ++k)
      if (anyStmt(block[k], changesStart)) return std::nullopt;
    return CountedLoop{counter, i, static_cast<std::size_t>(step - loop.body.begin()), start, step->operands[0]};
  }
  return std::nullopt;
}

std::optional<unsigned> constantTrips(const Stmt &loop, const CountedLoop &counted, unsigned limit) {
  ExprPtr value = counted.start;
  for (unsigned trips = 0; trips <= limit && value->isConstant(); ++trips) {
    const Substitution current{{counted.counter, value}};
    const ExprPtr goesOn = substitute(loop.operands[0], current);
    if (!goesOn->isConstant()) break;
    if (goesOn->is(0)) return trips;
    value = substitute(counted.next, current);
  }
  return std::nullopt;
}

} // namespace cu2asc::ir
