#include "translator/cube/Trace.h"

#include "translator/cube/SharedTiles.h"
#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"

namespace cu2asc::cube {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::size_t kMaxNodes = 2000;

bool isZero(const ExprPtr &value) { return value->isConstant() && value->bits == 0; }

/// The value after `trips` times `variable = next`, if that adds the same amount each time.
ExprPtr afterSteps(const ExprPtr &next, const Variable *variable, const ExprPtr &trips) {
  if (next->variable == variable) return next;
  const std::vector<ExprPtr> &operands = next->operands;
  const bool keepsBits = next->op == Op::Convert && isInteger(next->type) && isInteger(operands[0]->type) &&
                         sizeOf(next->type) >= sizeOf(variable->type);
  const bool steps = next->op == Op::Offset || ((next->op == Op::Add || next->op == Op::Sub) && isInteger(next->type));
  if (!keepsBits && !steps && next->op != Op::Retype) return nullptr;
  const bool isSwapped = next->op == Op::Add && reads(operands[1], variable);
  const ExprPtr base = afterSteps(operands[isSwapped], variable, trips);
  if (!base || !steps) return base ? rebuild(next, {base}) : nullptr;
  if (reads(operands[!isSwapped], variable)) return nullptr;
  const Type type = next->op == Op::Offset ? Type::I64 : next->type;
  return rebuild(next, {base, binary(Op::Mul, convert(type, operands[!isSwapped]), convert(type, trips))});
}

/// Drops the choices that the condition's outcome decides.
ExprPtr assuming(const ExprPtr &value, const ExprPtr &condition, bool holds) {
  return rewrite(value, [&](const ExprPtr &node) -> ExprPtr {
    return node->op == Op::Select && equal(node->operands[0], condition) ? node->operands[holds ? 1 : 2] : nullptr;
  });
}

class Tracer {
public:
  Tracer(const Kernel &kernel, IndexSpace &space, Lessons &lessons)
      : kernel_(kernel), space_(space), lessons_(lessons) {}

  Trace run() {
    for (const Parameter &parameter : kernel_.parameters) state_.values[parameter.variable] = read(parameter.variable);
    execute(kernel_.body);
    if (!trace_.address.root) throw NotAProduct{"it stores nothing"};
    trace_.after = state_.values.lookup(element_);
    return std::move(trace_);
  }

private:
  /// What happened to shared memory since the last barrier.
  struct Phase {
    bool reads = false, writes = false;
  };

  struct State {
    Substitution values;
    SharedTiles tiles;
    Phase phase;
    Phase opening; ///< What may have happened in this trip before its first barrier.
    bool hasPassedBarrier = false;
  };

  ExprPtr unknown(Type type) const { return read(kernel_.temporary("unknown", type)); }

  static ExprPtr bounded(ExprPtr value) {
    if (countNodes(value) > kMaxNodes) throw NotAProduct{"a value is too intricate"};
    return value;
  }

  ExprPtr evaluate(const ExprPtr &expr) {
    return rewrite(expr, [&](const ExprPtr &node) -> ExprPtr {
      if (node->variable) return state_.values.lookup(node->variable);
      if (node->op == Op::Builtin) return space_.valueOf(*node);
      return bounded(node->op == Op::Load ? load(node) : node);
    });
  }

  void touchShared(bool writes) {
    if (writes ? state_.phase.reads : state_.phase.writes) throw NotAProduct{"a barrier is missing"};
    (writes ? state_.phase.writes : state_.phase.reads) = true;
    if (!state_.hasPassedBarrier) (writes ? state_.opening.writes : state_.opening.reads) = true;
  }

  ExprPtr load(const ExprPtr &node) {
    const Address address = space_.readAddress(node->operands[0]);
    if (address.root->object) {
      touchShared(false);
      return state_.tiles.load(space_, address, unknown(node->type));
    }
    if (node->isVolatile) throw NotAProduct{"a load is volatile"};
    if (lessons_.output && address.root->variable == lessons_.output)
      return state_.values[elementAt(address, node->type)];
    trace_.loadsAfterStoring = trace_.loadsAfterStoring || hasStored_;
    return node;
  }

  void store(const Stmt &stmt) {
    const ExprPtr value = evaluate(stmt.operands[1]);
    const Address address = space_.readAddress(evaluate(stmt.operands[0]));
    if (address.root->object) {
      // Another thread reads it, to which this thread's sums and element mean nothing.
      if (anyNode(value, [&](const Expr &node) { return isOwn(node.variable); }))
        throw NotAProduct{"threads pass results to each other"};
      touchShared(true);
      state_.tiles.store(space_, address, value, path_);
      return;
    }
    if (stmt.isVolatile || !kernel_.findParameter(address.root->variable)) throw NotAProduct{"a store is not plain"};
    if (!lessons_.output) {
      lessons_.output = address.root->variable;
      lessons_.outputType = value->type;
      throw ReadAgain();
    }
    state_.values[elementAt(address, value->type)] = value;
    hasStored_ = true;
  }

  bool isOwn(const Variable *variable) const {
    return variable && (variable == trace_.before || trace_.sums.contains(variable));
  }

  /// The variable that stands for the thread's element of the output.
  const Variable *elementAt(const Address &address, Type type) {
    if (!trace_.address.root) trace_.address = address;
    if (address.root->variable != lessons_.output || address.bytes != trace_.address.bytes || type != element_->type)
      throw NotAProduct{"a thread touches more than one element of the output"};
    return element_;
  }

  void execute(const Block &block) {
    for (const Stmt &stmt : block) {
      if (stmt.is(Kind::Assign)) {
        const ExprPtr value = evaluate(stmt.operands[0]);
        state_.values[stmt.target] = value;
      } else if (stmt.is(Kind::Store)) {
        store(stmt);
      } else if (stmt.is(Kind::If)) {
        branch(evaluate(stmt.operands[0]), stmt.body, stmt.otherwise);
      } else if (stmt.is(Kind::While)) {
        loop(stmt);
      } else if (stmt.is(Effect::Barrier) && stmt.operands.empty()) {
        state_.phase = {};
        state_.hasPassedBarrier = true;
      } else {
        throw NotAProduct{"it does more than load, compute and store"};
      }
    }
  }

  void branch(const ExprPtr &condition, const Block &body, const Block &otherwise) {
    if (condition->isConstant()) return execute(condition->is(0) ? otherwise : body);
    State other = state_;
    const auto waits = [](const Block &arm) {
      return anyStmt(arm, [](const Stmt &stmt) { return stmt.isCollective(); });
    };
    if (!otherwise.empty() && (waits(body) || waits(otherwise)))
      throw NotAProduct{"threads may wait at different barriers"};
    path_.push_back(negation(condition));
    execute(otherwise);
    std::swap(state_, other);
    state_.phase = other.phase; // Both arms run between the same barriers.
    path_.back() = condition;
    execute(body);
    path_.pop_back();
    const auto choose = [&](const ExprPtr &a, const ExprPtr &b) {
      if (a == b) return a;
      return bounded(select(condition, a ? assuming(a, condition, true) : unknown(b->type),
                            b ? assuming(b, condition, false) : unknown(a->type)));
    };
    for (const auto &[variable, value] : other.values) {
      ExprPtr &mine = state_.values[variable];
      mine = mine ? choose(mine, value) : value;
    }
    state_.tiles.merge(other.tiles, path_.size(), choose);
    state_.phase = either(state_.phase, other.phase);
    state_.opening = either(state_.opening, other.opening);
    state_.hasPassedBarrier = state_.hasPassedBarrier && other.hasPassedBarrier;
  }

  static Phase either(Phase a, Phase b) { return {a.reads || b.reads, a.writes || b.writes}; }

  /// The values at the start of trip number `trip`, for the variables that only ever step.
  Substitution countersAt(const Stmt &loop, const ExprPtr &trip) {
    const VariableCounts assignments = countAssignments(loop.body);
    Substitution counters;
    for (const Stmt &stmt : loop.body) {
      if (!stmt.is(Kind::Assign) || assignments.lookup(stmt.target) != 1) continue;
      const bool stepVaries = anyNode(stmt.operands[0], [&](const Expr &node) {
        return node.op == Op::Load || (node.variable != stmt.target && assignments.contains(node.variable));
      });
      if (const ExprPtr value = stepVaries ? nullptr : afterSteps(stmt.operands[0], stmt.target, trip))
        counters[stmt.target] = evaluate(value);
    }
    return counters;
  }

  /// The loop's condition at the start of a trip, if nothing but counters changes it.
  ExprPtr conditionAt(const Stmt &loop, const ExprPtr &trip) {
    const Substitution counters = countersAt(loop, trip);
    const auto isWayward = [&](const Variable *variable) {
      return !counters.contains(variable) && reads(loop.operands[0], variable);
    };
    if (readsMemory(loop.operands[0]) || llvm::any_of(variablesAssigned(loop), isWayward))
      throw NotAProduct{"no counter drives a loop"};
    const Substitution outside = state_.values;
    for (const auto &[variable, value] : counters) state_.values[variable] = value;
    const ExprPtr condition = evaluate(loop.operands[0]);
    state_.values = outside;
    return condition;
  }

  /// The most trips that a thread makes. `stopsEarly` says whether some may make fewer.
  Polynomial countTrips(const Stmt &loop, bool &stopsEarly) {
    const Symbol probe = space_.addTrip(1);
    const std::optional<Guard> guard = space_.readGuard(conditionAt(loop, space_[probe].value));
    if (!guard) throw NotAProduct{"no counter drives a loop"};
    std::optional<Polynomial> trips;
    for (const Polynomial &slack : guard->notNegative) {
      const Polynomial step = 0 - slack.coefficientOf(probe);
      const Polynomial first = slack.with(probe, 0);
      if (!space_.isUniform(step) || step.mentions(probe)) throw NotAProduct{"a loop's step varies"};
      space_.requireOrder(0, step); // So a condition that fails once fails for good.
      if (trips || step == 0 || !space_.isUniform(first)) continue;
      space_.requireOrder(0, first);
      trips = space_.quotient(first + step, step);
    }
    if (!trips) throw NotAProduct{"threads make different numbers of trips round a loop"};
    stopsEarly = guard->notNegative.size() + guard->uniform.size() > 1;
    // The test that ends the loop must not wrap round either.
    space_.readGuard(conditionAt(loop, space_[space_.addTrip(*trips + 1)].value));
    return *trips;
  }

  void loop(const Stmt &loop) {
    bool stopsEarly = false;
    const Symbol trip = space_.addTrip(countTrips(loop, stopsEarly));
    const ExprPtr condition = stopsEarly ? conditionAt(loop, space_[trip].value) : boolean(true);
    const Substitution counters = countersAt(loop, space_[trip].value);
    const bool stores = anyStmt(loop, [](const Stmt &stmt) { return stmt.is(Kind::Store); });
    VariableSet changing = variablesAssigned(loop);
    if (stores && element_) changing.insert(element_);
    if (stores) state_.tiles.forget();

    const State outside = state_;
    Substitution carried;
    for (const Variable *variable : changing)
      state_.values[variable] =
          counters.contains(variable) ? counters.at(variable) : carried[variable] = unknown(variable->type);
    state_.opening = {};
    state_.hasPassedBarrier = false;
    branch(condition, loop.body, {});
    if ((state_.phase.reads && state_.opening.writes) || (state_.phase.writes && state_.opening.reads))
      throw NotAProduct{"a barrier is missing"};
    state_.opening = outside.hasPassedBarrier ? outside.opening : either(outside.opening, state_.opening);
    state_.hasPassedBarrier = state_.hasPassedBarrier || outside.hasPassedBarrier;

    if (stores) state_.tiles.forget();
    for (const Variable *variable : changing) {
      ExprPtr &value = state_.values[variable];
      value = totalOf(outside.values.lookup(variable), carried.lookup(variable), value, trip);
    }
  }

  /// The value after the loop of what went from `carried` to `next` in each trip.
  ExprPtr totalOf(const ExprPtr &initial, const ExprPtr &carried, const ExprPtr &next, Symbol trip) {
    if (initial && next == carried) return initial;
    std::optional<Sum> sum = initial && carried && next->type == Type::F32 ? addedTo(carried, next) : std::nullopt;
    if (!sum) return unknown(next->type);
    sum->trips.push_back(trip);
    const Variable *total = kernel_.temporary("sum", Type::F32);
    trace_.sums[total] = std::move(*sum);
    return isZero(initial) ? read(total) : binary(Op::Add, initial, read(total));
  }

  std::optional<Sum> addedTo(const ExprPtr &carried, const ExprPtr &next) const {
    const std::vector<ExprPtr> &operands = next->operands;
    const auto isCarried = [&](std::size_t index) { return equal(operands[index], carried); };
    if (next->op == Op::Add && (isCarried(0) || isCarried(1))) return asSum(operands[isCarried(0) ? 1 : 0]);
    if (next->op == Op::Call && next->text == "fmaf" && isCarried(2))
      return asSum(binary(Op::Mul, operands[0], operands[1]));
    if (next->op != Op::Select || (!isCarried(1) && !isCarried(2))) return std::nullopt;
    return guarded(addedTo(carried, operands[isCarried(2) ? 1 : 2]), operands[0], isCarried(2));
  }

  std::optional<Sum> asSum(const ExprPtr &term) const {
    const std::vector<ExprPtr> &operands = term->operands;
    if (term->op == Op::Select && (isZero(operands[1]) || isZero(operands[2])))
      return guarded(asSum(operands[isZero(operands[2]) ? 1 : 2]), operands[0], isZero(operands[2]));
    return trace_.sums.contains(term->variable) ? trace_.sums.at(term->variable) : Sum{.term = term};
  }

  static std::optional<Sum> guarded(std::optional<Sum> sum, const ExprPtr &condition, bool holds) {
    if (sum) sum->guards.push_back(holds ? condition : negation(condition));
    return sum;
  }

  const Variable *startElement() {
    if (!lessons_.output) return nullptr;
    trace_.before = kernel_.temporary("before", lessons_.outputType);
    const Variable *element = kernel_.temporary("element", lessons_.outputType);
    state_.values[element] = read(trace_.before);
    return element;
  }

  const Kernel &kernel_;
  IndexSpace &space_;
  Lessons &lessons_;
  Trace trace_;
  State state_;
  std::vector<ExprPtr> path_;
  bool hasStored_ = false;
  const Variable *element_ = startElement();
};

} // namespace

Trace traceThread(const Kernel &kernel, IndexSpace &space, Lessons &lessons) {
  return Tracer(kernel, space, lessons).run();
}

} // namespace cu2asc::cube
