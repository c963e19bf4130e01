#include "translator/vector/Blocks.h"

#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Aliasing.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Warps.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

ExprPtr blockSize(unsigned dimension) { return builtin(Builtin::BlockDim, dimension); }

/// `lane / 32 == 0` picks the first lanes, and says so better as `lane < 32`.
ExprPtr asPrefix(const ExprPtr &node, const Variable *lane) {
  const auto isLane = [&](const ExprPtr &value) { return Polynomial::ideal(value) == Polynomial::ideal(read(lane)); };
  if (node->op != Op::Eq || !node->operands[1]->is(0)) return nullptr;
  ExprPtr left = node->operands[0];
  while (isIndexConversion(*left)) left = left->operands[0];
  if (isLane(left)) return binary(Op::Lt, read(lane), 1);
  if ((left->op != Op::Div && left->op != Op::Shr) || !isLane(left->operands[0]) || !left->operands[1]->isConstant())
    return nullptr;
  const std::uint64_t right = left->operands[1]->bits;
  if (right > (left->op == Op::Div ? 1024 : 10)) return nullptr;
  return binary(Op::Lt, read(lane), static_cast<std::int64_t>(left->op == Op::Div ? right : 1 << right));
}

/// In a group that starts a warp, takes the lane out of a thread's warp number, and the rest out of its lane number.
ExprPtr withinWarp(const ExprPtr &node, const Variable *lane, Grouping grouping) {
  if (node->operands.size() != 2 || !reads(node->operands[0], lane)) return nullptr;
  const ExprPtr &whole = node->operands[0];
  const ExprPtr &by = node->operands[1];
  const bool isLane = (node->op == Op::Rem && by->is(kWarpSize)) || (node->op == Op::And && by->is(kWarpSize - 1));
  const bool isWarp = (node->op == Op::Div && by->is(kWarpSize)) || (node->op == Op::Shr && by->is(5));
  const auto mayBeNegative = [&](const Expr &inner) {
    return (inner.variable && inner.variable != lane) || inner.op == Op::Sub || inner.op == Op::Neg ||
           (inner.isConstant() && inner.integer() < 0);
  };
  if ((!isLane && !isWarp) || anyNode(whole, mayBeNegative)) return nullptr;
  Polynomial rest = Polynomial::ideal(whole) - Polynomial::ideal(read(lane));
  for (const ExprPtr &multiple : {blockSize(0), builtin(Builtin::ThreadIdx, 0)})
    rest = rest.with(multiple, Polynomial(0));
  if (!rest.constant() || *rest.constant() % kWarpSize != 0) return nullptr;
  const ExprPtr position = convert(whole->type, read(lane));
  if (grouping == Grouping::Row) return isLane ? binary(node->op, position, by) : nullptr;
  return isLane ? position : binary(node->op, substitute(whole, {{lane, constant(lane->type, 0)}}), by);
}

class LoopWidener {
public:
  LoopWidener(Kernel &kernel, const LaneSpace &lanes, ExprPtr width, std::vector<ExprPtr> &guards)
      : kernel_(kernel), original_(kernel), lanes_(lanes), width_(std::move(width)), guards_(guards),
        shapes_(kernel.body, lanes) {}

  void widenIn(Block &block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      Stmt &stmt = block[i];
      if ((!stmt.is(Kind::If) && !stmt.is(Kind::While)) || (stmt.marks & kTall) != 0) continue;
      if (!shapes_.varies(stmt.operands[0])) {
        widenIn(stmt.body);
        widenIn(stmt.otherwise);
      } else if (const auto counted = findCountedLoop(block, i); counted && isThreadStrided(stmt, *counted)) {
        widen(stmt, block[counted->startIndex], *counted);
      }
    }
  }

private:
  struct Parts {
    Block wide;
    Block narrow;
    VariableSet carried;
  };

  bool isThreadStrided(const Stmt &loop, const CountedLoop &counted) const {
    const Variable *counter = counted.counter;
    const ExprPtr &test = loop.operands[0];
    const auto strides = shapes_.stridesOf(counted.start);
    return (test->op == Op::Lt || test->op == Op::Le) && isInteger(counter->type) && strides &&
           strides->column->is(1) && Polynomial::ideal(test->operands[0]) == Polynomial::ideal(read(counter)) &&
           !shapes_.varies(test->operands[1]) &&
           !mayWrapBelowZero(substitute(test->operands[0], {{counter, counted.start}})) &&
           counted.stepIndex + 1 == loop.body.size() && counted.next->op == Op::Add &&
           counted.next->operands[0]->variable == counter && isKnownAtLaunch(kernel_, counted.next->operands[1]) &&
           !isReadOutside(kernel_.body, loop, counter) &&
           !anyStmt(loop, [](const Stmt &stmt) { return stmt.isCollective(); });
  }

  /// Nothing if what must go in order touches memory, or would see a value other than the one it had.
  std::optional<Parts> split(const Stmt &loop) const {
    Parts parts;
    const Block body(loop.body.begin(), loop.body.end() - 1);
    const VariableCounts all = countAssignments(kernel_.body);
    for (const auto &[variable, count] : countAssignments(body))
      if (count != all.lookup(variable)) parts.carried.insert(variable);
    const auto isCarried = [&](const Variable *variable) { return parts.carried.contains(variable); };
    const auto isNarrow = [&](const Stmt &stmt) {
      return llvm::any_of(variablesRead(Block{stmt}), isCarried) || llvm::any_of(variablesAssigned(stmt), isCarried);
    };
    for (std::size_t before = 0; std::exchange(before, parts.carried.size()) != parts.carried.size();)
      for (const Stmt &stmt : body)
        if (isNarrow(stmt)) parts.carried.set_union(variablesAssigned(stmt));
    for (const Stmt &stmt : body) {
      if (isNarrow(stmt) && (hasSideEffects(stmt) || anyStmt(stmt, isLoad))) return std::nullopt;
      const VariableSet seen = variablesRead(parts.narrow);
      if (!isNarrow(stmt) &&
          llvm::any_of(variablesAssigned(stmt), [&](const Variable *variable) { return seen.contains(variable); }))
        return std::nullopt;
      (isNarrow(stmt) ? parts.narrow : parts.wide).push_back(stmt);
    }
    // A mask cannot be cut into rows, or repeated.
    const VariableSet setWide = variablesAssigned(parts.wide);
    const auto crosses = [&](const Block &reader, bool whenSetWide) {
      return llvm::any_of(variablesRead(reader), [&](const Variable *variable) {
        return variable->type == Type::Bool && shapes_.varies(variable) && setWide.contains(variable) == whenSetWide;
      });
    };
    if (crosses(parts.narrow, true) || crosses(parts.wide, false)) return std::nullopt;
    return parts;
  }

  /// Moves to the wide part what the narrow one computes without a carried value.
  void hoist(Parts &parts, const Variable *counter) const {
    if (findRunningBest(parts.narrow)) {
      for (Stmt &kept : parts.narrow[0].body) {
        const ExprPtr value = kept.operands[0];
        if (!reads(value, counter) ||
            anyNode(value, [&](const Expr &node) { return parts.carried.contains(node.variable); }))
          continue;
        const Variable *term = kernel_.temporary(kept.target->name + "Term", value->type);
        parts.wide.push_back(assign(term, std::exchange(kept.operands[0], read(term))));
      }
    }
    for (Stmt &stmt : parts.narrow) {
      stmt.operands[0] = replace(stmt.operands[0], [&](const ExprPtr &node) -> ExprPtr {
        const auto isTied = [&](const Expr &inner) {
          return parts.carried.contains(inner.variable) || (inner.variable && inner.type == Type::Bool);
        };
        if (node->operands.empty() || node->type == Type::Bool || !laneType(node->type) || !shapes_.varies(node) ||
            anyNode(node, isTied))
          return nullptr;
        parts.wide.push_back(assign(kernel_.temporary("term", node->type), node));
        parts.wide.back().place = stmt.place;
        return read(parts.wide.back().target);
      });
    }
  }

  void widen(Stmt &loop, Stmt &start, const CountedLoop &counted) {
    std::optional<Parts> parts = split(loop);
    if (!parts) return;
    const Variable *counter = counted.counter;
    const std::vector<Access> accesses = Aliasing(original_).accessesIn(loop.body);
    VariableSet changing = variablesAssigned(loop.body);
    changing.remove(counter);
    const ExprPtr areApart = testOfApartness(original_, accesses, {{lanes_.column, width_}}, true);
    const ExprPtr areDistinct = testOfDistinctTrips(original_, accesses, {{counter, nullptr}}, changing);
    if (!areApart || !areDistinct) return;
    const ExprPtr step = convert(Type::I64, counted.next->operands[1]);
    llvm::append_range(guards_,
                       std::array{binary(Op::Eq, binary(Op::Rem, width_, kWideRowLanes), 0), areApart, areDistinct});
    if (Polynomial::ideal(step) != Polynomial::ideal(width_))
      guards_.push_back(binary(Op::Le, convert(Type::I64, width_), step));

    hoist(*parts, counter);
    const Variable *first = kernel_.add(Variable{.name = counter->name, .type = Type::I64, .neverNegative = true});
    const auto placeAt = [&](Block &block, const Variable *trip) {
      const auto typed = [&](const ExprPtr &value) { return convert(counter->type, value); };
      const ExprPtr position =
          binary(Op::Add, binary(Op::Add, typed(read(first)), binary(Op::Mul, typed(read(trip)), typed(step))),
                 typed(read(lanes_.column)));
      replace(block, [&](const ExprPtr &node) { return node->variable == counter ? position : nullptr; });
    };
    placeAt(parts->wide, lanes_.row);
    loop.body = std::move(parts->wide);
    if (!parts->narrow.empty()) {
      const Variable *trip = kernel_.add(Variable{.name = "trip", .neverNegative = true});
      placeAt(parts->narrow, trip);
      loop.body.push_back(repeat("", std::move(parts->narrow), {read(trip)}));
      loop.body.back().marks = kSlices;
    }
    const ExprPtr trips = binary(Op::Div, targetValue(Type::U32, "kTileLanes"), width_);
    loop.body.push_back(assign(first, binary(Op::Add, read(first), binary(Op::Mul, convert(Type::I64, trips), step))));
    const ExprPtr test = loop.operands[0];
    loop.operands = {
        binary(Op::Lt, read(first), binary(Op::Add, convert(Type::I64, test->operands[1]), test->op == Op::Le ? 1 : 0)),
        step};
    loop.marks = kWide;
    start.target = first;
    start.operands[0] = convert(Type::I64, lanes_.atFirstLane(counted.start));
  }

  Kernel &kernel_;
  const Kernel original_; ///< Its loops still show the range of their counters.
  const LaneSpace &lanes_;
  const ExprPtr width_;
  std::vector<ExprPtr> &guards_;
  const Shapes shapes_;
};

} // namespace

std::optional<RunningBest> findRunningBest(const Block &trip) {
  if (trip.size() != 1 || !trip[0].is(Kind::If) || !trip[0].otherwise.empty()) return std::nullopt;
  const VariableSet kept = variablesAssigned(trip);
  ExprPtr test = trip[0].operands[0];
  if ((test->op != Op::Lt && test->op != Op::Gt) || test->operands[0]->type != Type::F32) return std::nullopt;
  if (kept.contains(test->operands[0]->variable)) test = mirrored(test);
  const Variable *key = test->operands[0]->variable;
  Substitution values;
  for (const Stmt &stmt : trip[0].body) {
    if (!stmt.is(Kind::Assign) || sizeOf(stmt.target->type) != 4 || mayFault(stmt.operands[0])) return std::nullopt;
    const ExprPtr value = substitute(stmt.operands[0], values);
    if (anyNode(value, [&](const Expr &node) { return kept.contains(node.variable); })) return std::nullopt;
    values[stmt.target] = value;
  }
  const ExprPtr best = values.lookup(test->operands[1]->variable);
  if (!key || !best || best->variable != key) return std::nullopt;
  return RunningBest{test->op == Op::Gt ? Op::Max : Op::Min, key};
}

Grouping chooseGrouping(const Kernel &kernel) {
  if (anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.is(Effect::Barrier) && stmt.operands.empty(); }))
    return Grouping::Block;
  for (const Grouping grouping : {Grouping::Block, Grouping::Row, Grouping::Warp}) {
    Kernel trial = kernel;
    std::vector<ExprPtr> guards;
    const auto [lanes, count] = numberLanes(trial, grouping, guards);
    if (widenLoops(trial, lanes, count, guards)) return grouping;
  }
  return Grouping::Block;
}

Group numberLanes(Kernel &kernel, Grouping grouping, std::vector<ExprPtr> &guards) {
  const auto uses = [&](unsigned dimension) {
    return anyNode(kernel.body, [&](const Expr &node) {
      return node.op == Op::Builtin && node.builtin == Builtin::ThreadIdx && node.bits == dimension;
    });
  };
  // Cooperative groups spell a thread's rank with all three indexes, whatever the block's shape.
  const bool isWhole = grouping == Grouping::Block;
  const bool hasRows = isWhole && uses(1) && !uses(2);
  const LaneSpace lanes{kernel.add(Variable{.name = "lane", .neverNegative = true}),
                        kernel.add(Variable{.name = "row", .neverNegative = true}), hasRows ? blockSize(0) : nullptr};
  const bool isFlat = isWhole && !hasRows;
  if (isFlat) guards.push_back(binary(Op::Eq, blockSize(1), 1));
  if (!isWhole) guards.push_back(binary(Op::Eq, binary(Op::Rem, blockSize(0), kWarpSize), 0));
  guards.push_back(binary(Op::Eq, blockSize(2), 1));
  const ExprPtr lane = convert(Type::U32, read(lanes.column));
  const ExprPtr x = grouping == Grouping::Warp ? binary(Op::Add, builtin(Builtin::ThreadIdx, 0), lane) : lane;
  const ExprPtr y = isFlat    ? constant(Type::U32, 0)
                    : hasRows ? convert(Type::U32, read(lanes.row))
                              : builtin(Builtin::ThreadIdx, 1);
  rewrite(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Builtin) return nullptr;
    if (node->builtin == Builtin::ThreadIdx) return node->bits == 0 ? x : node->bits == 1 ? y : constant(Type::U32, 0);
    if (node->builtin == Builtin::ThreadRank) return binary(Op::Add, binary(Op::Mul, y, blockSize(0)), x);
    if (node->builtin == Builtin::BlockThreads && isFlat) return blockSize(0);
    return node->builtin == Builtin::BlockDim && node->bits > (isFlat ? 0 : 1) ? constant(Type::U32, 1) : nullptr;
  });
  VariableSet positions = loopCounters(kernel.body);
  positions.insert(lanes.column);
  positions.insert(lanes.row);
  inlineIndexes(kernel, positions);
  if (hasRows) return {lanes, builtin(Builtin::BlockThreads, 0)};
  if (!isWhole) {
    rewrite(kernel.body, [&](const ExprPtr &node) { return withinWarp(node, lanes.column, grouping); });
    inlineIndexes(kernel, positions);
  }

  const VariableCounts assignments = countAssignments(kernel.body);
  Substitution ofLaneAlone;
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (stmt.is(Kind::Assign) && assignments.lookup(stmt.target) == 1 && isInteger(stmt.target->type) &&
        !isLoad(stmt) && variablesRead(stmt.operands[0]).getArrayRef().equals(lanes.column))
      ofLaneAlone[stmt.target] = stmt.operands[0];
  });
  rewrite(kernel.body, [&](const ExprPtr &node) {
    return node->op == Op::Eq ? asPrefix(substitute(node, ofLaneAlone), lanes.column) : nullptr;
  });
  return {lanes, grouping == Grouping::Warp ? constant(Type::U32, kWarpSize) : blockSize(0)};
}

bool widenLoops(Kernel &kernel, const LaneSpace &lanes, const ExprPtr &count, std::vector<ExprPtr> &guards) {
  if (!lanes.width) LoopWidener(kernel, lanes, count, guards).widenIn(kernel.body);
  return anyStmt(kernel.body, [](const Stmt &stmt) { return (stmt.marks & kWide) != 0; });
}

} // namespace cu2asc::vector
