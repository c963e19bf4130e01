#include "translator/ir/Build.h"
#include "translator/scalar/ThreadLevel.h"
#include "translator/simt/Steps.h"

namespace cu2asc::simt {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool synchronizes(const Stmt &stmt) { return anyStmt(stmt, isBlockBarrier); }

/// What a thread could not work out, or not safely, in a branch that it did not take.
bool isUnsteady(const Expr &node) {
  const bool mayDivideByZero =
      (node.op == Op::Div || node.op == Op::Rem) && isInteger(node.type) && !node.operands[1]->isConstant();
  return isThreadPosition(node) || node.op == Op::Load || node.op == Op::Target || mayDivideByZero;
}

/// The last barrier keeps a quick thread from clearing the word again before a slow one has read it.
Block tally(const Variable *result, const ExprPtr &word, ExprPtr votes, Stmt vote) {
  const Stmt barrier = effect(Effect::Barrier);
  return {store(word, constant(Type::I32, 0)),
          barrier,
          branch(std::move(votes), only(std::move(vote))),
          barrier,
          assign(result, convert(result->type, load(Type::I32, word))),
          barrier};
}

class Converger {
public:
  Converger(const Kernel &kernel, NewSharedWord newWord)
      : kernel_(kernel), newWord_(newWord), inBlock_(uniformityInBlock(kernel)),
        steady_(kernel.body, isUnsteady, scalar::threadLevelVariables(kernel.body, synchronizes)) {}

  /// `active` is null where every thread is. Inactive threads keep up with the steady variables, so that a loop on
  /// those needs no vote.
  Block lower(Block block, const Variable *active) {
    Block output;
    bool endsMasked = false;
    for (Stmt &stmt : block) {
      const bool isMasked = active && !synchronizes(stmt) && (!stmt.is(Kind::Assign) || steady_.varies(stmt.target));
      if (isMasked && !endsMasked) output.push_back(branch(read(active), {}));
      endsMasked = isMasked;
      if (isMasked)
        output.back().body.push_back(std::move(stmt));
      else if (isBlockBarrier(stmt) || !synchronizes(stmt))
        output.push_back(std::move(stmt));
      else
        appendInPlaceOf(output, lowerControl(stmt, active), stmt);
    }
    return output;
  }

private:
  Block lowerControl(const Stmt &stmt, const Variable *active) {
    const ExprPtr &condition = stmt.operands[0];
    if (!(active ? steady_ : inBlock_).varies(condition)) {
      Block body = lower(stmt.body, active);
      return only(stmt.isLoop() ? loop(condition, std::move(body))
                                : branch(condition, std::move(body), lower(stmt.otherwise, active)));
    }
    const auto among = [](const Variable *mask, const ExprPtr &test) {
      return mask ? binary(Op::And, read(mask), test) : test;
    };
    const Variable *taken = kernel_.temporary("active", Type::Bool);
    Block result{assign(taken, among(active, condition))};
    if (stmt.isLoop()) {
      const Variable *goesOn = kernel_.temporary("any_active", Type::Bool);
      Block body = lower(stmt.body, taken);
      body.push_back(assign(taken, among(taken, condition)));
      append(body, askIfAny(goesOn, taken));
      append(result, askIfAny(goesOn, taken));
      result.push_back(loop(read(goesOn), std::move(body)));
      return result;
    }
    append(result, lowerArm(stmt.body, taken));
    if (stmt.otherwise.empty()) return result;
    const Variable *other = kernel_.temporary("active", Type::Bool);
    result.push_back(assign(other, among(active, negation(read(taken)))));
    append(result, lowerArm(stmt.otherwise, other));
    return result;
  }

  /// A loop that no thread enters may never end.
  Block lowerArm(const Block &arm, const Variable *active) {
    if (!anyStmt(arm, [](const Stmt &stmt) { return stmt.isLoop() && synchronizes(stmt); })) return lower(arm, active);
    const Variable *isEntered = kernel_.temporary("any_active", Type::Bool);
    Block result = askIfAny(isEntered, active);
    result.push_back(branch(read(isEntered), lower(arm, active)));
    return result;
  }

  Block askIfAny(const Variable *answer, const Variable *active) {
    if (!flag_) flag_ = newWord_("anyone");
    return tally(answer, flag_, read(active), store(flag_, constant(Type::I32, 1)));
  }

  const Kernel &kernel_;
  NewSharedWord newWord_;
  const Uniformity inBlock_;
  const Uniformity steady_;
  ExprPtr flag_;
};

} // namespace

VariableSet rootsWritten(const Kernel &kernel) {
  VariableSet roots;
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if ((!stmt.is(Kind::Store) && !stmt.is(Effect::Atomic)) || stmt.operands[0]->type != Type::Pointer) return;
    const Variable *root = rootOf(stmt.operands[0])->variable;
    roots.insert(kernel.findParameter(root) ? root : nullptr);
  });
  return roots;
}

Uniformity uniformityInBlock(const Kernel &kernel) {
  return {kernel.body, [&kernel, written = rootsWritten(kernel)](const Expr &node) {
            if (node.op != Op::Load || node.operands[0]->type != Type::Pointer)
              return isThreadPosition(node) || node.isVolatile || node.op == Op::Target;
            const Variable *root = rootOf(node.operands[0])->variable;
            return node.isVolatile || !kernel.findParameter(root) || written.contains(root) ||
                   written.contains(nullptr);
          }};
}

void convergeAtBarriers(Kernel &kernel, NewSharedWord newWord) {
  ExprPtr count;
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!stmt.is(Effect::BarrierCount)) return only(std::move(stmt));
    if (!count) count = newWord("count");
    return tally(stmt.target, count, stmt.operands[0], effect(Effect::Atomic, {count, constant(Type::I32, 1)}));
  });
  if (anyStmt(kernel.body, isBlockBarrier)) kernel.body = Converger(kernel, newWord).lower(kernel.body, nullptr);
}

bool blocksKeepStep(const Kernel &kernel) {
  const Uniformity inGrid(kernel.body, [](const Expr &node) {
    return isThreadPosition(node) || isBlockPosition(node) || node.op == Op::Load || node.op == Op::Target;
  });
  return !anyStmt(kernel.body, [&](const Stmt &stmt) {
    return !isBlockBarrier(stmt) && synchronizes(stmt) && inGrid.varies(stmt.operands[0]);
  });
}

} // namespace cu2asc::simt
