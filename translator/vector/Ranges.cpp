// Branches that pick lanes by position, respelt so that they pick the first lanes, which needs no mask.
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Blocks.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool isShared(const Stmt &stmt) { return addressIn(stmt) && addressIn(stmt)->type == Type::LocalPointer; }

class RangeRespeller {
public:
  RangeRespeller(Kernel &kernel, const LaneSpace &lanes, ExprPtr count)
      : kernel_(kernel), lanes_(lanes), count_(std::move(count)), shapes_(kernel.body, lanes),
        assignments_(countAssignments(kernel.body)) {}

  void run(Block &block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      Stmt &stmt = block[i];
      if ((!stmt.is(Kind::If) && !stmt.is(Kind::While)) || (stmt.marks & (kWide | kTall)) != 0) continue;
      if (!shapes_.varies(stmt.operands[0])) {
        run(stmt.body);
        run(stmt.otherwise);
      } else if (stmt.is(Kind::If) && !moveToFirstLane(stmt) && picksLastLanes(stmt.operands[0])) {
        i = runInAllLanes(block, i);
      }
    }
  }

private:
  /// The comparison as `lane + ... ? bound`, with nothing else that varies; null if it is not that.
  ExprPtr onLane(ExprPtr test) const {
    if (!isComparison(test->op) || !isInteger(test->operands[0]->type)) return nullptr;
    if (shapes_.varies(test->operands[1])) test = mirrored(test);
    const auto strides = shapes_.stridesOf(test->operands[0]);
    return strides && strides->column->is(1) && !shapes_.varies(test->operands[1]) ? test : nullptr;
  }

  bool moveToFirstLane(Stmt &branch) const {
    const std::vector<ExprPtr> tests = conjunctsOf(branch.operands[0]);
    const auto picksOne = [&](const ExprPtr &test) { return test->op == Op::Eq && onLane(test); };
    const auto picking = llvm::find_if(tests, picksOne);
    const VariableCounts own = countAssignments(branch.body);
    const auto isTiedToLanes = [&](const Expr &node) {
      return node.variable && node.variable != lanes_.column && shapes_.varies(node.variable) &&
             own.lookup(node.variable) != assignments_.lookup(node.variable);
    };
    const auto outlives = [&](const Variable *variable) {
      return own.lookup(variable) != assignments_.lookup(variable) || isReadOutside(kernel_.body, branch, variable);
    };
    if (picking == tests.end() || !branch.otherwise.empty() || anyNode(Block{branch}, isTiedToLanes) ||
        llvm::any_of(variablesAssigned(branch.body), outlives) || mayFault(branch.operands[0]) ||
        anyStmt(branch.body, [](const Stmt &stmt) { return stmt.isCollective(); }))
      return false;

    const ExprPtr test = onLane(*picking);
    if (sizeOf(test->operands[0]->type) != 4) return false;
    const ExprPtr lane = binary(Op::Sub, test->operands[1], lanes_.atFirstLane(test->operands[0]));
    const Substitution there{{lanes_.column, convert(lanes_.column->type, lane)}};
    replace(branch.body, [&](const ExprPtr &node) { return there.lookup(node->variable); });
    std::vector<ExprPtr> now{binary(Op::Lt, convert(Type::U32, lane), count_), binary(Op::Lt, read(lanes_.column), 1)};
    for (const ExprPtr &other : tests)
      if (other != *picking) now.push_back(substitute(other, there));
    branch.operands[0] = conjunction(now);
    return true;
  }

  bool picksLastLanes(const ExprPtr &condition) const {
    const ExprPtr test = onLane(condition);
    return test && (test->op == Op::Ge || test->op == Op::Gt) && isJust(test->operands[0], lanes_.column);
  }

  /// Whether any lane can do it harmlessly: a shared load from outside the memory only gives an arbitrary value.
  bool isHarmless(const Stmt &stmt) const {
    if (!stmt.is(Kind::Assign) || sizeOf(stmt.target->type) != 4) return false;
    return isLoad(stmt) ? isRun(stmt) && !mayFault(addressIn(stmt)) : !mayFault(stmt.operands[0]);
  }

  bool isRun(const Stmt &access) const {
    const auto strides = isShared(access) ? shapes_.stridesOf(addressIn(access)->operands[0]) : std::nullopt;
    return strides && strides->column->is(4) && sizeOf(accessedType(access)) == 4;
  }

  /// Takes a last shared store out of both arms, which then set a variable for it. False if that cannot be done.
  bool takeStoreOut(Stmt &branch, Block &after) const {
    if (branch.body.empty() || !branch.body.back().is(Kind::Store)) return true;
    const Stmt stored = branch.body.back();
    const ExprPtr &address = stored.operands[0];
    const VariableSet changing = variablesAssigned(branch);
    if (!isRun(stored) || anyNode(address, [&](const Expr &node) { return changing.contains(node.variable); }))
      return false;
    const Variable *value = kernel_.temporary("stored", accessedType(stored));
    Block &others = branch.otherwise;
    if (!others.empty() && others.back().is(Kind::Store) && equal(others.back().operands[0], address) &&
        accessedType(others.back()) == value->type) {
      others.back() = assign(value, others.back().operands[1]);
    } else {
      const ExprPtr first = lanes_.atFirstLane(address->operands[0]);
      if (!first->isConstant() || first->integer() < 0) return false;
      others.push_back(assign(value, load(value->type, address)));
    }
    branch.body.back() = assign(value, stored.operands[1]);
    after.push_back(store(address, read(value)));
    return true;
  }

  /// Gives the index of the last statement that stands for the branch.
  std::size_t runInAllLanes(Block &block, std::size_t index) {
    Stmt branch = block[index];
    Block after;
    const auto isHarmless = [&](const Stmt &stmt) { return this->isHarmless(stmt); };
    if (!takeStoreOut(branch, after) || !llvm::all_of(branch.body, isHarmless) ||
        !llvm::all_of(branch.otherwise, isHarmless))
      return index;

    Block result;
    Block copies;
    Substitution inLastLanes;
    for (Stmt &stmt : branch.body) {
      const ExprPtr value = substitute(stmt.operands[0], inLastLanes);
      const bool isFresh = variablesAssigned(result).contains(value->variable);
      if (!isFresh) result.push_back(assign(kernel_.temporary(stmt.target->name, stmt.target->type), value));
      inLastLanes[stmt.target] = isFresh ? value : read(result.back().target);
    }
    const Stmt *before = index > 0 && block[index - 1].is(Kind::Assign) ? &block[index - 1] : nullptr;
    VariableSet merged;
    for (const Variable *variable : variablesAssigned(branch.body)) {
      const bool isStored = !after.empty() && after[0].operands[1]->variable == variable;
      const bool isCarried = assignments_.lookup(variable) > 1;
      if (!isStored && !isCarried && !isReadOutside(kernel_.body, block[index], variable)) continue;
      const Variable *both = inLastLanes[variable]->variable;
      if (!merged.insert(both)) return index;
      const bool isKnown = before && before->target == variable && before->operands[0]->isConstant() &&
                           !variablesAssigned(branch.otherwise).contains(variable);
      branch.otherwise.push_back(assign(both, isKnown ? before->operands[0] : read(variable)));
      copies.push_back(assign(variable, read(both)));
    }
    result.push_back(ir::branch(negation(branch.operands[0]), std::move(branch.otherwise)));
    append(result, std::move(copies));
    append(result, std::move(after));
    Block placed;
    appendInPlaceOf(placed, std::move(result), block[index]);
    block.insert(block.erase(block.begin() + static_cast<std::ptrdiff_t>(index)), placed.begin(), placed.end());
    return index + placed.size() - 1;
  }

  Kernel &kernel_;
  const LaneSpace &lanes_;
  const ExprPtr count_;
  const Shapes shapes_;
  const VariableCounts assignments_;
};

/// `x = y; use(x);` becomes `use(y);`, where `x` is set nowhere else.
void forwardCopies(Block &body) {
  const VariableCounts assignments = countAssignments(body);
  editEachBlock(body, [&](Block &block) {
    Substitution copies;
    for (Stmt &stmt : block) {
      const VariableSet changed = variablesAssigned(stmt);
      if (!stmt.isLoop())
        for (ExprPtr &operand : stmt.operands) operand = substitute(operand, copies);
      for (auto entry = copies.begin(); entry != copies.end(); ++entry)
        if (changed.contains(entry->second->variable)) copies.erase(entry);
      if (stmt.is(Kind::Assign) && stmt.operands[0]->variable && stmt.operands[0]->variable->temporary &&
          assignments.lookup(stmt.target) == 1)
        copies[stmt.target] = stmt.operands[0];
    }
  });
}

} // namespace

void favourFirstLanes(Kernel &kernel, const LaneSpace &lanes, const ExprPtr &count) {
  if (lanes.width) return;
  const std::size_t statements = countStmts(kernel.body);
  RangeRespeller(kernel, lanes, count).run(kernel.body);
  if (countStmts(kernel.body) == statements) return;
  removeDeadCode(kernel.body);
  splitWebs(kernel);
  forwardCopies(kernel.body);
  removeDeadCode(kernel.body);
}

} // namespace cu2asc::vector
