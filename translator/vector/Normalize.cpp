#include "translator/vector/Normalize.h"

#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/scalar/Steps.h"
#include "translator/vector/Aliasing.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Warps.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

class LoadExposer {
public:
  explicit LoadExposer(const Kernel &kernel) : kernel_(kernel), aliasing_(kernel) {}

  Block expand(Stmt stmt) {
    Block result;
    const Stmt original{.comment = std::exchange(stmt.comment, ""), .place = stmt.place};
    if (stmt.is(Kind::While)) {
      Block again;
      const ExprPtr condition = expose(stmt.operands[0], result);
      if (givesSameEachTrip(result, stmt.body)) {
        stmt.operands[0] = condition;
      } else {
        const Variable *goesOn = kernel_.temporary("goes_on", Type::Bool);
        result.push_back(assign(goesOn, condition));
        again.push_back(assign(goesOn, expose(stmt.operands[0], again)));
        appendInPlaceOf(stmt.body, std::move(again), Stmt{.place = stmt.place});
        stmt.operands[0] = read(goesOn);
      }
    } else if (isLoad(stmt) && stmt.target->type != Type::Bool) {
      stmt.operands[0] = rebuild(stmt.operands[0], {expose(stmt.operands[0]->operands[0], result)});
    } else {
      for (ExprPtr &operand : stmt.operands) operand = expose(operand, result);
      if (stmt.is(Kind::Store) && stmt.operands[1]->type == Type::Bool)
        stmt.operands[1] = convert(Type::U8, stmt.operands[1]);
    }
    result.push_back(std::move(stmt));
    editEachStmt(result, [&](Stmt &inner) { inner.place = inner.place.line == 0 ? original.place : inner.place; });
    result.front().comment = original.comment;
    return result;
  }

private:
  /// Whether the loads of a loop's test, as in `j < ends[row]`, need run only once.
  bool givesSameEachTrip(const Block &loads, const Block &body) const {
    const VariableSet changing = variablesAssigned(body);
    if (anyNode(loads, [&](const Expr &node) { return node.isVolatile || changing.contains(node.variable); }))
      return false;
    if (!loads.empty() && anyStmt(body, [](const Stmt &stmt) { return stmt.is(Effect::Barrier); })) return false;
    const std::vector<Access> inBody = aliasing_.accessesIn(body);
    return llvm::none_of(aliasing_.accessesIn(loads), [&](const Access &load) {
      return llvm::any_of(inBody, [&](const Access &other) {
        return other.writes && (other.root == load.root || aliasing_.mayOverlap(other, load));
      });
    });
  }

  ExprPtr expose(const ExprPtr &expr, Block &before) {
    if (!mayFault(expr)) return expr;
    const std::vector<ExprPtr> &operands = expr->operands;
    if (expr->op == Op::Select && (mayFault(operands[1]) || mayFault(operands[2])))
      return choose(operands[0], operands[1], operands[2], before);
    if (expr->type == Type::Bool && expr->op == Op::And && mayFault(operands[1]))
      return choose(operands[0], operands[1], boolean(false), before);
    if (expr->type == Type::Bool && expr->op == Op::Or && mayFault(operands[1]))
      return choose(operands[0], boolean(true), operands[1], before);
    std::vector<ExprPtr> exposed;
    for (const ExprPtr &operand : operands) exposed.push_back(expose(operand, before));
    if (expr->op != Op::Load) return rebuild(expr, std::move(exposed));
    const Expr &root = *rootOf(exposed[0]);
    const std::string stem = root.variable ? root.variable->name : root.object ? root.object->name : "loaded";
    const Variable *loaded = kernel_.temporary(stem + "Value", expr->type == Type::Bool ? Type::U8 : expr->type);
    before.push_back(assign(loaded, load(loaded->type, exposed[0], expr->isVolatile)));
    return convert(expr->type, read(loaded));
  }

  ExprPtr choose(ExprPtr condition, ExprPtr ifTrue, ExprPtr ifFalse, Block &before) {
    condition = expose(condition, before);
    if (!mayFault(ifTrue)) {
      std::swap(ifTrue, ifFalse);
      condition = negation(condition);
    }
    const Variable *chosen = kernel_.temporary("chosen", ifTrue->type);
    Block body;
    Block otherwise;
    body.push_back(assign(chosen, expose(ifTrue, body)));
    (mayFault(ifFalse) ? otherwise : before).push_back(assign(chosen, expose(ifFalse, otherwise)));
    before.push_back(branch(condition, std::move(body), std::move(otherwise)));
    return read(chosen);
  }

  const Kernel &kernel_;
  const Aliasing aliasing_;
};

bool isLinear(const Expr &node) {
  return node.op == Op::Add || node.op == Op::Sub || node.op == Op::Mul || node.op == Op::Neg || node.op == Op::Shl ||
         isIndexConversion(node);
}

/// Names the parts of an index that are not sums or products, so that the rest can be inlined.
Block nameOpaqueParts(const Kernel &kernel, Stmt stmt) {
  if (!stmt.is(Kind::Assign) || !isInteger(stmt.target->type) || !isLinear(*stmt.operands[0]))
    return only(std::move(stmt));
  Block result;
  stmt.operands[0] = replace(stmt.operands[0], [&](const ExprPtr &node) -> ExprPtr {
    if (node->operands.empty() || isKnownAtLaunch(kernel, node) || (sizeOf(node->type) == 8 && !mayFault(node)))
      return isLinear(*node) ? nullptr : node;
    if (isLinear(*node)) return nullptr;
    result.push_back(assign(kernel.temporary(stmt.target->name + "Part", node->type), node));
    result.back().place = stmt.place;
    return read(result.back().target);
  });
  if (!result.empty()) std::swap(result.front().comment, stmt.comment);
  result.push_back(std::move(stmt));
  return result;
}

class IndexInliner {
public:
  IndexInliner(const Kernel &kernel, const VariableSet &positions) : kernel_(kernel), positions_(positions) {}

  void run(Block &block, Substitution known) {
    for (Stmt &stmt : block) {
      if (stmt.isLoop()) forget(known, stmt);
      for (ExprPtr &operand : stmt.operands) operand = substitute(operand, known);
      if (!stmt.body.empty()) run(stmt.body, known);
      if (!stmt.otherwise.empty()) run(stmt.otherwise, known);
      forget(known, stmt);
      if (stmt.is(Kind::Assign) && !reads(stmt.operands[0], stmt.target) && isWanted(stmt.operands[0]))
        known[stmt.target] = stmt.operands[0];
    }
  }

private:
  static constexpr std::size_t kMaxNodes = 80;

  static void forget(Substitution &known, const Stmt &stmt) {
    const VariableSet changed = variablesAssigned(stmt);
    if (changed.empty()) return;
    for (auto entry = known.begin(); entry != known.end(); ++entry)
      if (changed.contains(entry->first) ||
          anyNode(entry->second, [&](const Expr &node) { return changed.contains(node.variable); }))
        known.erase(entry);
  }

  bool isSumOfProducts(const ExprPtr &expr) const {
    if (expr->operands.empty() || isKnownAtLaunch(kernel_, expr)) return true;
    return (isLinear(*expr) || expr->op == Op::Select) &&
           llvm::all_of(expr->operands, [&](const ExprPtr &operand) { return isSumOfProducts(operand); });
  }

  bool isWanted(const ExprPtr &value) const {
    if ((isFloat(value->type) && (value->op != Op::Bitcast || value->type != Type::F64)) ||
        countNodes(value) > kMaxNodes || readsMemory(value))
      return false;
    if (value->operands.empty() || isKnownAtLaunch(kernel_, value)) return value->op != Op::Target;
    if (anyNode(value, [](const Expr &node) { return node.op == Op::Target || node.op == Op::Call; })) return false;
    const bool hasPosition =
        anyNode(value, [&](const Expr &node) { return node.op == Op::Builtin || positions_.contains(node.variable); });
    // No tensor can hold these, and a division in them is for `cutTiles` to take out first.
    if (isPointer(value->type) || (sizeOf(value->type) == 8 && !(hasPosition && mayFault(value)))) return true;
    return hasPosition && isSumOfProducts(value);
  }

  const Kernel &kernel_;
  const VariableSet &positions_;
};

/// `a - a / b * b` is how some spell `a % b`.
void recogniseRemainders(Block &body) {
  const VariableCounts assignments = countAssignments(body);
  Substitution quotients;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.is(Kind::Assign) && stmt.operands[0]->op == Op::Div && assignments.lookup(stmt.target) == 1 &&
        !readsMemory(stmt.operands[0]) &&
        !anyNode(stmt.operands[0], [&](const Expr &node) { return assignments.lookup(node.variable) > 1; }))
      quotients[stmt.target] = stmt.operands[0];
  });
  rewrite(body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Sub || !isInteger(node->type) || node->operands[1]->op != Op::Mul) return nullptr;
    const std::vector<ExprPtr> &factors = node->operands[1]->operands;
    for (const std::size_t i : {0, 1}) {
      const ExprPtr quotient = factors[i]->variable ? quotients.lookup(factors[i]->variable) : factors[i];
      if (quotient && quotient->op == Op::Div && equal(quotient->operands[0], node->operands[0]) &&
          equal(quotient->operands[1], factors[1 - i]))
        return binary(Op::Rem, node->operands[0], factors[1 - i]);
    }
    return nullptr;
  });
}

/// What a statement `v = v + step` or `p = &p[step]` adds, in the units of `advance`; null for any other.
ExprPtr stepOf(const Stmt &stmt) {
  if (!stmt.is(Kind::Assign)) return nullptr;
  const ExprPtr &next = stmt.operands[0];
  if ((next->op != Op::Add && next->op != Op::Sub && next->op != Op::Offset) || isFloat(next->type) ||
      sizeOf(next->type) < 4)
    return nullptr;
  if (next->operands[0]->variable != stmt.target) return nullptr;
  return next->op == Op::Sub ? unary(Op::Neg, next->operands[1]) : next->operands[1];
}

const char *whyUnsupported(const Stmt &stmt, bool inLockStep, bool onOneCore) {
  if (stmt.is(Effect::Print)) return "it prints";
  if (stmt.is(Effect::GridBarrier) || (stmt.is(Effect::Fence) && !onOneCore)) return "its blocks wait for each other";
  if (stmt.is(Effect::BarrierCount) || stmt.is(Effect::Match) ||
      (stmt.is(Effect::WarpReduce) && !(hasFold(stmt.op, stmt.operands[0]->type) && stmt.operands[1]->is(0xffffffff))))
    return "the vector unit has no form of this collective";
  const char *why = nullptr;
  for (const ExprPtr &operand : stmt.operands) {
    forEachNode(operand, [&](const ExprPtr &node) {
      if (inLockStep && node->object && node->object->storage == Storage::Private)
        why = "it indexes a local array at run time";
      if (node->op == Op::Target) why = "it reads the clock";
    });
  }
  return why;
}

} // namespace

void checkSupport(const Kernel &kernel) {
  const bool inLockStep = cooperates(kernel);
  const bool onOneCore = inLockStep && findOneCoreAtomic(kernel);
  const Uniformity uniformity(kernel.body, isThreadPosition);
  const auto waits = [](const Block &arm) {
    return anyStmt(arm, [](const Stmt &stmt) { return stmt.isCollective(); });
  };
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (const char *why = whyUnsupported(stmt, inLockStep, onOneCore)) throw Unsupported{stmt.place, why};
    if (stmt.is(Kind::If) && waits(stmt.body) && waits(stmt.otherwise) && uniformity.varies(stmt.operands[0]))
      throw Unsupported{stmt.place, "its threads wait for each other in both arms of a branch"};
  });
}

const Stmt *findOneCoreAtomic(const Kernel &kernel) {
  const Stmt *found = nullptr;
  anyStmt(kernel.body, [&](const Stmt &stmt) {
    if (!stmt.is(Effect::Atomic) || scalar::dmaFormOf(stmt)) return false;
    return kernel.findParameter(rootOf(stmt.operands[0])->variable) && (found = &stmt);
  });
  return found;
}

bool cooperates(const Kernel &kernel) {
  return llvm::any_of(objectsUsed(kernel.body),
                      [](const Object *object) { return object->storage != Storage::Private; }) ||
         anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.isCollective(); });
}

void exposeLoads(Kernel &kernel) {
  recogniseRemainders(kernel.body);
  LoadExposer exposer(kernel);
  expandEachStmt(kernel.body, [&](Stmt stmt) { return exposer.expand(std::move(stmt)); });
  expandEachStmt(kernel.body, [&](Stmt stmt) { return nameOpaqueParts(kernel, std::move(stmt)); });
  splitWebs(kernel);
}

void inlineIndexes(Kernel &kernel, const VariableSet &positions) {
  IndexInliner(kernel, positions).run(kernel.body, Substitution());
  expandEachStmt(kernel.body, [](Stmt stmt) {
    if (!stmt.is(Kind::If) || !stmt.operands[0]->isConstant()) return only(std::move(stmt));
    return std::move(stmt.operands[0]->is(0) ? stmt.otherwise : stmt.body);
  });
  removeDeadCode(kernel.body);
}

VariableSet loopCounters(const Block &body) {
  VariableSet counters;
  forEachStmt(body, [&](const Stmt &loop) {
    if (!loop.is(Kind::While)) return;
    for (const Stmt &stmt : loop.body)
      if (stepOf(stmt) && reads(loop.operands[0], stmt.target)) counters.insert(stmt.target);
  });
  return counters;
}

void splitCounters(Kernel &kernel, const Variable *column, const Variable *row) {
  const LaneSpace lanes{column, row};
  // One at a time, since an inner counter may start from an outer one.
  VariableSet done;
  for (bool changed = true; std::exchange(changed, false);) {
    const Shapes shapes(kernel.body, lanes);
    editEachBlock(kernel.body, [&](Block &block) {
      for (std::size_t i = 0; i < block.size() && !changed; ++i) {
        Stmt &loop = block[i];
        if (!loop.is(Kind::While)) continue;
        const VariableCounts assignments = countAssignments(loop.body);
        for (std::size_t k = 0; k < loop.body.size() && !changed; ++k) {
          const Variable *counter = loop.body[k].target;
          const ExprPtr step = stepOf(loop.body[k]);
          if (!step || assignments.lookup(counter) != 1 || !shapes.varies(counter) || shapes.varies(step) ||
              done.contains(counter))
            continue;
          const auto start = std::find_if(block.rend() - static_cast<std::ptrdiff_t>(i), block.rend(),
                                          [&](const Stmt &stmt) { return variablesAssigned(stmt).contains(counter); });
          if (start == block.rend() || !start->is(Kind::Assign)) continue;
          const ExprPtr &next = loop.body[k].operands[0];
          const bool isAddress = next->op == Op::Offset;
          const bool outlivesLoop = isReadOutside(kernel.body, loop, counter);
          const Variable *first = start->target = kernel.temporary(counter->name + "Start", counter->type);
          const bool grows = !mayWrapBelowZero(convert(bitsType(step->type), step));
          const Variable *moved = kernel.add(Variable{
              .name = counter->name + "Offset", .type = isAddress ? Type::I64 : counter->type, .neverNegative = grows});
          const Substitution now{{counter, isAddress ? offset(read(first), read(moved), next->bits)
                                                     : binary(Op::Add, read(first), read(moved))}};
          loop.body[k].target = moved;
          loop.body[k].operands[0] = binary(Op::Add, read(moved), convert(moved->type, step));
          loop.operands[0] = substitute(loop.operands[0], now);
          replace(loop.body, [&](const ExprPtr &node) { return now.lookup(node->variable); });
          if (outlivesLoop)
            loop.body.insert(loop.body.begin() + static_cast<std::ptrdiff_t>(k) + 1,
                             assign(counter, now.lookup(counter)));
          done.insert(counter);
          done.insert(moved);
          changed = true;
          const auto startIndex = start.base() - block.begin();
          block.insert(block.begin() + static_cast<std::ptrdiff_t>(i), assign(moved, constant(moved->type, 0)));
          if (outlivesLoop) block.insert(block.begin() + startIndex, assign(counter, read(first)));
          return;
        }
      }
    });
    if (changed) inlineIndexes(kernel, VariableSet(&column, &column + 1));
  }
}

void widenFlags(Kernel &kernel, llvm::function_ref<bool(const Variable *)> varies) {
  const VariableCounts assignments = countAssignments(kernel.body);
  llvm::DenseMap<const Variable *, const Variable *> wide;
  editEachStmt(kernel.body, [&](Stmt &stmt) {
    const Variable *flag = stmt.target;
    if (!flag || flag->type != Type::Bool || assignments.lookup(flag) < 2 || !varies(flag)) return;
    const Variable *&number = wide[flag];
    stmt.target = number = number ? number : kernel.add(Variable{.name = flag->name, .temporary = flag->temporary});
    stmt.operands[0] = convert(Type::I32, stmt.operands[0]);
  });
  replace(kernel.body, [&](const ExprPtr &node) {
    return wide.contains(node->variable) ? convert(Type::Bool, read(wide[node->variable])) : nullptr;
  });
}

ExprPtr addressIn(const Stmt &stmt) {
  if (isLoad(stmt)) return stmt.operands[0]->operands[0];
  return stmt.is(Kind::Store) || stmt.is(Effect::Atomic) ? stmt.operands[0] : nullptr;
}

Type accessedType(const Stmt &stmt) { return stmt.operands[isLoad(stmt) ? 0 : 1]->type; }

bool isReadOutside(const Block &body, const Stmt &part, const Variable *variable) {
  return llvm::any_of(body, [&](const Stmt &stmt) {
    return &stmt != &part &&
           (llvm::any_of(stmt.operands, [&](const ExprPtr &operand) { return reads(operand, variable); }) ||
            isReadOutside(stmt.body, part, variable) || isReadOutside(stmt.otherwise, part, variable));
  });
}

} // namespace cu2asc::vector
