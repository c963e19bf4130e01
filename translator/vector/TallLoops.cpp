// Tiles that a 2-D block copies: all their rows at once, and with no mask away from the edges.
#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Blocks.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Vectorizer.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Whether the two variables occur in it only as their sum.
bool seesOnlySum(const ExprPtr &expr, const Variable *a, const Variable *b) {
  if (!reads(expr, a) && !reads(expr, b)) return true;
  if (isInteger(expr->type) || expr->type == Type::Pointer) {
    const ExprPtr alongA = strideOf(expr, a);
    const ExprPtr alongB = strideOf(expr, b);
    if (alongA && alongB)
      return Polynomial::ideal(alongA) == Polynomial::ideal(alongB) && !reads(alongA, a) && !reads(alongA, b);
  }
  return !expr->operands.empty() &&
         llvm::all_of(expr->operands, [&](const ExprPtr &operand) { return seesOnlySum(operand, a, b); });
}

/// Whether no trip can see what another does: it only loads from one memory and stores to the other.
bool onlyCopies(const Kernel &kernel, const Block &trip, const Shapes &shapes) {
  const VariableCounts all = countAssignments(kernel.body);
  const VariableCounts own = countAssignments(trip);
  const auto isOwn = [&](const Variable *variable) {
    return own.contains(variable) && own.lookup(variable) == all.lookup(variable);
  };
  const auto isCopying = [](const Stmt &stmt) {
    return stmt.is(Kind::Assign) || stmt.is(Kind::Store) || stmt.is(Kind::If);
  };
  if (anyStmt(trip, std::not_fn(isCopying)) || !llvm::all_of(variablesAssigned(trip), isOwn) ||
      llvm::any_of(variablesRead(trip),
                   [&](const Variable *variable) { return shapes.varies(variable) && !isOwn(variable); }))
    return false;
  const std::vector<Access> accesses = Aliasing(kernel).accessesIn(trip);
  const auto store = llvm::find_if(accesses, std::mem_fn(&Access::writes));
  return store != accesses.end() && llvm::all_of(accesses, [&](const Access &other) {
           return other.writes ? other.stmt == store->stmt : other.isShared() != store->isShared();
         });
}

void heighten(Kernel &kernel, Block &block, const LaneSpace &lanes, const Shapes &shapes,
              std::vector<ExprPtr> &guards) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    Stmt &loop = block[i];
    if ((!loop.is(Kind::If) && !loop.is(Kind::While)) || (loop.marks & kTall) != 0) continue;
    const ExprPtr test = loop.operands[0];
    const auto counted = findCountedLoop(block, i);
    const Variable *counter = counted ? counted->counter : nullptr;
    const bool countsUp = counted && test->op == Op::Lt && counted->stepIndex + 1 == loop.body.size() &&
                          counted->start->is(0) && counted->next->op == Op::Add &&
                          counted->next->operands[0]->variable == counter &&
                          isKnownAtLaunch(kernel, test->operands[1]) && !isReadOutside(kernel.body, loop, counter);
    const Block trip = countsUp ? Block(loop.body.begin(), loop.body.end() - 1) : Block();
    const auto mixesUp = [&](const Stmt &stmt) {
      return !llvm::all_of(stmt.operands,
                           [&](const ExprPtr &operand) { return seesOnlySum(operand, lanes.row, counter); });
    };
    const ExprPtr height = builtin(Builtin::BlockDim, 1);
    const Polynomial moving =
        countsUp ? Polynomial::ideal(test->operands[0]) - Polynomial::ideal(read(counter)) : Polynomial(1);
    const bool testsRow = moving == Polynomial::ideal(read(lanes.row));
    const ExprPtr step = countsUp ? counted->next->operands[1] : nullptr;
    if ((!testsRow && moving.constant() != 0) ||
        (!step->isConstant() && Polynomial::ideal(step) != Polynomial::ideal(height)) || anyStmt(trip, mixesUp) ||
        !onlyCopies(kernel, trip, shapes)) {
      if (shapes.varies(test)) continue;
      heighten(kernel, loop.body, lanes, shapes, guards);
      heighten(kernel, loop.otherwise, lanes, shapes, guards);
      continue;
    }
    if (step->isConstant()) guards.push_back(binary(Op::Eq, height, convert(Type::U32, step)));
    const ExprPtr pace = convert(Type::I64, step);
    const ExprPtr bound = convert(Type::I64, test->operands[1]);
    const ExprPtr rows =
        testsRow ? bound
                 : binary(Op::Mul, binary(Op::Div, binary(Op::Add, bound, binary(Op::Sub, pace, 1)), pace), pace);
    const ExprPtr done = convert(Type::I64, read(counter));
    const ExprPtr atOnce = binary(Op::Div, constant(Type::U32, kMaxBlockThreads), lanes.width);
    loop.body.back().operands[0] = binary(Op::Add, read(counter), convert(counter->type, atOnce));
    const ExprPtr taken = binary(Op::Min, binary(Op::Sub, rows, done), convert(Type::I64, atOnce));
    loop.operands = {binary(Op::Lt, done, rows), binary(Op::Mul, convert(Type::U32, taken), lanes.width), lanes.width};
    loop.marks = kTall;
  }
}

/// What the node divides the counter by, for a quotient or a remainder; null if it is neither.
ExprPtr divisorIn(const Expr &node, const Variable *counter) {
  if (node.operands.size() != 2 || !isJust(node.operands[0], counter)) return nullptr;
  const ExprPtr &by = node.operands[1];
  if (node.op == Op::Div || node.op == Op::Rem) return convert(Type::U32, by);
  if (!by->isConstant() || by->bits >= kMaxBlockThreads) return nullptr;
  if (node.op == Op::Shr && by->bits <= 10) return constant(Type::U32, 1U << by->bits);
  return node.op == Op::And && llvm::isMask_64(by->bits) ? constant(Type::U32, by->bits + 1) : nullptr;
}

class Flattener {
public:
  Flattener(Kernel &kernel, const LaneSpace &lanes, ExprPtr count, std::vector<ExprPtr> &guards)
      : kernel_(kernel), lanes_(lanes), count_(std::move(count)), guards_(guards), shapes_(kernel.body, lanes) {}

  void run(Block &block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      Stmt &stmt = block[i];
      if (!stmt.is(Kind::If) && !stmt.is(Kind::While)) continue;
      if (!shapes_.varies(stmt.operands[0])) {
        run(stmt.body);
        run(stmt.otherwise);
      } else if (const auto counted = findCountedLoop(block, i); counted && sharesOutIndexes(stmt, *counted)) {
        flatten(stmt, block[counted->startIndex], *counted);
      }
    }
  }

private:
  bool sharesOutIndexes(const Stmt &loop, const CountedLoop &counted) const {
    const auto strides = shapes_.stridesOf(counted.start);
    const bool startsAtRank = strides && strides->column->is(1) && lanes_.atFirstLane(counted.start)->is(0) &&
                              isKnownAtLaunch(kernel_, strides->row) && (!lanes_.width || !strides->row->is(0));
    const ExprPtr &test = loop.operands[0];
    return startsAtRank && test->op == Op::Lt && isJust(test->operands[0], counted.counter) &&
           sizeOf(test->operands[0]->type) == 4 && !shapes_.varies(test->operands[1]) &&
           counted.stepIndex + 1 == loop.body.size() && counted.next->op == Op::Add &&
           counted.next->operands[0]->variable == counted.counter &&
           isKnownAtLaunch(kernel_, counted.next->operands[1]) && !isReadOutside(kernel_.body, loop, counted.counter);
  }

  void flatten(Stmt &loop, Stmt &start, const CountedLoop &counted) {
    const Variable *counter = counted.counter;
    Block trip(loop.body.begin(), loop.body.end() - 1);
    if (anyNode(trip, [&](const Expr &node) { return lanes_.isPosition(node); })) return;
    ExprPtr width;
    forEachNode(trip, [&](const ExprPtr &node) {
      const ExprPtr divisor = divisorIn(*node, counter);
      if (!width && divisor && isKnownAtLaunch(kernel_, divisor)) width = divisor;
    });
    // A wide loop does as well for one row, and can fetch ahead.
    if ((!width && !lanes_.width) || (width && width->isConstant() && width->bits - 1 >= kMaxBlockThreads)) return;

    const Variable *done = kernel_.add(Variable{.name = counter->name + (width ? "Row" : ""), .neverNegative = true});
    const ExprPtr pitch = width ? convert(Type::I32, width) : constant(Type::I32, 1);
    const ExprPtr row = width ? binary(Op::Add, read(done), read(lanes_.row)) : read(done);
    replace(trip, [&](const ExprPtr &node) -> ExprPtr {
      if (const ExprPtr divisor = divisorIn(*node, counter); divisor && width && equal(divisor, width))
        return convert(node->type, node->op == Op::Div || node->op == Op::Shr ? row : read(lanes_.column));
      if (node->variable != counter) return nullptr;
      return convert(node->type, binary(Op::Add, binary(Op::Mul, row, pitch), read(lanes_.column)));
    });
    if (!onlyCopies(kernel_, trip, shapes_)) return;

    guards_.push_back(binary(Op::Eq, convert(Type::U32, counted.next->operands[1]), threads()));
    if (lanes_.width)
      guards_.push_back(binary(Op::Eq, convert(Type::U32, strideOf(counted.start, lanes_.row)), lanes_.width));
    if (width) guards_.push_back(binary(Op::Lt, binary(Op::Sub, width, 1), kMaxBlockThreads));
    const ExprPtr atOnce = binary(Op::Div, constant(Type::I32, kMaxBlockThreads), pitch);
    const ExprPtr left = binary(Op::Sub, convert(Type::I64, loop.operands[0]->operands[1]),
                                convert(Type::I64, binary(Op::Mul, read(done), pitch)));
    const ExprPtr lanes = binary(Op::Min, left, convert(Type::I64, binary(Op::Mul, atOnce, pitch)));
    trip.push_back(assign(done, binary(Op::Add, read(done), atOnce)));
    loop.body = std::move(trip);
    loop.operands = {binary(Op::Gt, left, 0), convert(Type::U32, lanes), width ? width : constant(Type::U32, 0)};
    loop.marks = kTall;
    start.target = done;
    start.operands[0] = constant(Type::I32, 0);
  }

  ExprPtr threads() const {
    return lanes_.width ? binary(Op::Mul, lanes_.width, builtin(Builtin::BlockDim, 1)) : count_;
  }

  Kernel &kernel_;
  const LaneSpace &lanes_;
  const ExprPtr count_;
  std::vector<ExprPtr> &guards_;
  const Shapes shapes_;
};

} // namespace

void flattenLoops(Kernel &kernel, const LaneSpace &lanes, const ExprPtr &count, std::vector<ExprPtr> &guards) {
  const std::size_t before = guards.size();
  Flattener(kernel, lanes, count, guards).run(kernel.body);
  if (guards.size() == before) return;
  VariableSet positions = loopCounters(kernel.body);
  positions.insert(lanes.column);
  positions.insert(lanes.row);
  inlineIndexes(kernel, positions);
}

void heightenLoops(Kernel &kernel, const LaneSpace &lanes, std::vector<ExprPtr> &guards) {
  if (lanes.width) heighten(kernel, kernel.body, lanes, Shapes(kernel.body, lanes), guards);
}

void Vectorizer::lowerTallLoop(const Stmt &stmt) {
  const Variable *count = kernel_.temporary("count", Type::U32);
  const LaneSpace lanes{context_.lanes.column, context_.lanes.row,
                        stmt.operands[2]->is(0) ? nullptr : stmt.operands[2]};
  Block body = only(ir::assign(count, stmt.operands[1]));
  append(body, lowerIn({lanes, read(count), nullptr, false, ++contexts_}, stmt.body));
  emit(loop(stmt.operands[0], std::move(body)));
}

ExprPtr Vectorizer::testOfCorners(const Stmt &branch) const {
  constexpr std::size_t kMaxRepeatedStatements = 16;
  const LaneSpace &lanes = context_.lanes;
  if (!lanes.width || context_.isWide || context_.mask || context_.isNarrowed || !branch.otherwise.empty() ||
      countStmts(branch.body) > kMaxRepeatedStatements || llvm::none_of(branch.body, addressIn) ||
      anyStmt(branch.body, [](const Stmt &stmt) { return !stmt.body.empty(); }))
    return nullptr;
  const ExprPtr lastRow = binary(Op::Div, binary(Op::Sub, context_.count, 1), lanes.width);
  const Substitution last{{lanes.column, convert(Type::I32, binary(Op::Sub, lanes.width, 1))},
                          {lanes.row, convert(Type::I32, lastRow)}};
  std::vector<ExprPtr> corners;
  for (ExprPtr test : conjunctsOf(branch.operands[0])) {
    if (!varies(test)) {
      corners.push_back(test);
      continue;
    }
    if (test->op < Op::Lt || test->op > Op::Ge) return nullptr;
    if (varies(test->operands[1])) test = mirrored(test);
    // A value that grows slowly with the lane has wrapped round only if it ends below where it starts.
    const auto strides = shapes_.stridesOf(test->operands[0]);
    const auto isSlow = [](const ExprPtr &stride) { return stride->isConstant() && stride->bits <= 16; };
    if (varies(test->operands[1]) || !strides || !isSlow(strides->column) || !isSlow(strides->row)) return nullptr;
    const ExprPtr highest = substitute(test->operands[0], last);
    corners.push_back(binary(Op::Le, lanes.atFirstLane(test->operands[0]), highest));
    corners.push_back(test->op <= Op::Le ? substitute(test, last) : lanes.atFirstLane(test));
  }
  return conjunction(corners);
}

} // namespace cu2asc::vector
