#include "translator/simt/Resumable.h"

#include "translator/ir/Build.h"

namespace cu2asc::simt {
namespace {

using namespace ir;

/// A thread's state is one of these, or the number of the loop that it waits in, from 1.
constexpr std::int64_t kRunning = 0, kDone = -1;

class Resumer {
public:
  Resumer(const Kernel &kernel, StmtTest waits)
      : kernel_(kernel), waits_(waits), state_(kernel.temporary("waits_at", Type::I32)) {}

  Block run(const Block &stretch) {
    const Variable *waiting = kernel_.temporary("waiting", Type::U32);
    Block pass = lower(stretch);
    pass.push_back(branch(isIn(kRunning), only(enter(kDone))));
    pass.push_back(effect(Effect::Ballot, {binary(Op::Gt, read(state_), kRunning)}, waiting));

    // A value has to outlive the pass that set it.
    Block result;
    const VariableCounts inKernel = countAssignments(kernel_.body), inStretch = countAssignments(stretch);
    for (const Variable *variable : variablesAssigned(stretch))
      if (pieces_.lookup(variable) > 1 && inKernel.lookup(variable) == inStretch.lookup(variable))
        result.push_back(assign(variable, constant(variable->type, 0)));
    result.push_back(enter(kRunning));
    result.back().comment =
        "The lanes of a warp cannot wait for each other, so each pass resumes them where they wait.";
    append(result, {assign(waiting, constant(Type::U32, 1)), loop(binary(Op::Ne, read(waiting), 0), std::move(pass))});
    return result;
  }

private:
  ExprPtr isIn(std::int64_t state) const { return binary(Op::Eq, read(state_), state); }
  Stmt enter(std::int64_t state) const { return assign(state_, constant(Type::I32, state)); }

  void notePiece(VariableSet mentioned, const VariableSet &more = {}) {
    mentioned.set_union(more);
    for (const Variable *variable : mentioned) ++pieces_[variable];
  }

  Block lower(const Block &block) {
    Block result;
    const auto holdsWait = [&](const Stmt &stmt) { return anyStmt(stmt, waits_); };
    for (auto next = block.begin(); next != block.end();) {
      if (holdsWait(*next)) {
        appendInPlaceOf(result, lowerControl(*next), *next);
        ++next;
        continue;
      }
      const auto end = std::find_if(next, block.end(), holdsWait);
      const Block piece(std::exchange(next, end), end);
      notePiece(variablesRead(piece), variablesAssigned(piece));
      result.push_back(branch(isIn(kRunning), piece));
    }
    return result;
  }

  Block lowerControl(const Stmt &stmt) {
    notePiece(variablesRead(stmt.operands[0]));
    const ExprPtr starts = binary(Op::And, isIn(kRunning), stmt.operands[0]);
    const std::int64_t before = count_;
    const bool isInnermost = !anyStmt(stmt.body, waits_);
    if (isInnermost) notePiece(variablesRead(stmt.body), variablesAssigned(stmt.body));
    Block body = isInnermost ? stmt.body : lower(stmt.body);
    const ExprPtr isInside =
        binary(Op::And, binary(Op::Gt, read(state_), before), binary(Op::Le, read(state_), count_));
    const ExprPtr enters = count_ == before ? starts : binary(Op::Or, starts, isInside);
    if (!stmt.isLoop()) return only(branch(enters, std::move(body), lower(stmt.otherwise)));
    if (waits_(stmt)) {
      const std::int64_t own = ++count_;
      body.push_back(isInnermost ? enter(own) : branch(isIn(kRunning), only(enter(own))));
      return {branch(isIn(own), only(enter(kRunning))), branch(enters, std::move(body))};
    }
    const Variable *goesOn = kernel_.temporary("goes_on", Type::Bool);
    body.push_back(assign(goesOn, starts));
    return {assign(goesOn, enters), loop(read(goesOn), std::move(body))};
  }

  const Kernel &kernel_;
  StmtTest waits_;
  const Variable *state_;
  std::int64_t count_ = 0;
  VariableCounts pieces_; ///< How many of the stretch's unbroken pieces mention each variable.
};

} // namespace

Block makeResumable(const Kernel &kernel, const Block &stretch, StmtTest waits) {
  return Resumer(kernel, waits).run(stretch);
}

} // namespace cu2asc::simt
