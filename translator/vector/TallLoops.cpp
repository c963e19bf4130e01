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
    if (!loop.is(Kind::If) && !loop.is(Kind::While)) continue;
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
    loop.operands = {binary(Op::Lt, done, rows),
                     binary(Op::Min, binary(Op::Sub, rows, done), convert(Type::I64, atOnce))};
    loop.marks = kTall;
  }
}

} // namespace

void heightenLoops(Kernel &kernel, const LaneSpace &lanes, std::vector<ExprPtr> &guards) {
  if (lanes.width) heighten(kernel, kernel.body, lanes, Shapes(kernel.body, lanes), guards);
}

void Vectorizer::lowerTallLoop(const Stmt &stmt) {
  const Variable *count = kernel_.temporary("count", Type::U32);
  Block body = only(ir::assign(count, binary(Op::Mul, convert(Type::U32, stmt.operands[1]), context_.lanes.width)));
  append(body, lowerIn({context_.lanes, read(count), nullptr, false, ++contexts_}, stmt.body));
  emit(loop(stmt.operands[0], std::move(body)));
}

ExprPtr Vectorizer::testOfCorners(const Stmt &branch) const {
  constexpr std::size_t kMaxRepeatedStatements = 16;
  const LaneSpace &lanes = context_.lanes;
  if (!lanes.width || context_.isWide || context_.mask || context_.isNarrowed || !branch.otherwise.empty() ||
      countStmts(branch.body) > kMaxRepeatedStatements || llvm::none_of(branch.body, addressIn) ||
      anyStmt(branch.body, [](const Stmt &stmt) { return !stmt.body.empty(); }))
    return nullptr;
  const ExprPtr lastRow = binary(Op::Sub, binary(Op::Div, context_.count, lanes.width), 1);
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
