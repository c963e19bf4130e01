#include "translator/vector/Axes.h"

#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t kLongestSpacing = 64;

ExprPtr wide(ExprPtr value) { return convert(Type::I64, std::move(value)); }

bool mentions(const Block &body, const ExprPtr &position) {
  return anyNode(body, [&](const Expr &node) {
    return node.op == Op::Builtin && node.builtin == position->builtin && node.bits == position->bits;
  });
}

const Variable *addAxisVariable(const Kernel &kernel, std::string name, Type type) {
  return kernel.add(Variable{.name = std::move(name), .type = type, .neverNegative = true});
}

/// What the user calls the thread's position in the grid along this dimension.
std::string usersName(const Block &body, unsigned dimension) {
  std::string name;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (!name.empty() || !stmt.is(Kind::Assign) || stmt.target->temporary) return;
    const Polynomial value = Polynomial::ideal(stmt.operands[0]);
    if (value.coefficientOf(builtin(Builtin::ThreadIdx, dimension)).constant() == 1 &&
        value.hasAtom(builtin(Builtin::BlockIdx, dimension)))
      name = stmt.target->name;
  });
  return name.empty() ? std::string("thread") + "XYZ"[dimension] : name;
}

/// Whether a loop steps by this many threads for each block. That shows the number to be the block's size, where a
/// factor of `blockIdx` alone may as well be the elements that a block covers.
bool stridesOverGrid(const Block &body, unsigned dimension, std::int64_t threads) {
  const Polynomial grid = Polynomial::ideal(builtin(Builtin::GridDim, dimension)) * Polynomial(threads);
  const auto isStep = [&](const Stmt &stmt) {
    return stmt.is(Kind::Assign) && Polynomial::ideal(stmt.operands[0]) - Polynomial::ideal(read(stmt.target)) == grid;
  };
  const auto hasLoop = [](const Stmt &stmt) { return stmt.isLoop(); };
  return anyStmt(body, [&](const Stmt &loop) {
    return loop.isLoop() && llvm::any_of(loop.body, isStep) && !anyStmt(loop.body, hasLoop) &&
           llvm::count_if(loop.body, hasSideEffects) == 1;
  });
}

/// Tries to make one axis of `blockIdx * size + threadIdx`, where `size` is the block's size or a constant for it.
bool fuse(Domain &domain, unsigned dimension, const std::string &name) {
  const ExprPtr thread = builtin(Builtin::ThreadIdx, dimension);
  const ExprPtr block = builtin(Builtin::BlockIdx, dimension);
  const ExprPtr blockSize = builtin(Builtin::BlockDim, dimension);
  ExprPtr size = blockSize;
  Type type = Type::I64;
  forEachNode(domain.kernel.body, [&](const ExprPtr &node) {
    if (node->op != Op::Add || !isInteger(node->type)) return;
    const Polynomial sum = Polynomial::exact(node);
    if (!sum.hasAtom(thread) || !sum.hasAtom(block)) return;
    if (sizeOf(node->type) == 4) type = Type::I32;
    const auto threads = sum.coefficientOf(block).constant();
    if (threads > 0 && sum.coefficientOf(thread).constant() == 1 &&
        stridesOverGrid(domain.kernel.body, dimension, *threads))
      size = constant(Type::U32, *threads);
  });
  const Variable *position = addAxisVariable(domain.kernel, name, type);
  const Polynomial inBlock = Polynomial::ideal(read(position)) - Polynomial::ideal(block) * Polynomial::ideal(size);
  Block body = domain.kernel.body;
  if (size->isConstant()) replace(body, [&](const ExprPtr &node) { return equal(node, blockSize) ? size : nullptr; });
  rewrite(body, [&](const ExprPtr &node) -> ExprPtr {
    if ((node->op != Op::Add && node->op != Op::Sub) || !isInteger(node->type)) return nullptr;
    const Polynomial sum = Polynomial::exact(node);
    const Polynomial fused = sum.with(thread, inBlock);
    return sum.hasAtom(thread) && !fused.hasAtom(block) ? fused.toExpr(node->type) : nullptr;
  });
  if (mentions(body, thread) || mentions(body, block) || !variablesRead(body).contains(position)) return false;
  domain.kernel.body = std::move(body);
  const ExprPtr blocks = builtin(Builtin::GridDim, dimension);
  domain.axes.push_back({position, type == Type::I32
                                       ? targetValue(Type::I64, "cu2asc::threadCount($0, $1)", {blocks, size})
                                       : binary(Op::Mul, wide(blocks), wide(size))});
  if (size->isConstant()) domain.guards.push_back(binary(Op::Eq, blockSize, size));
  return true;
}

void numberThreads(Domain &domain) {
  std::string names[3];
  for (const unsigned dimension : {0, 1, 2}) names[dimension] = usersName(domain.kernel.body, dimension);
  inlineIndexes(domain.kernel);
  // Threads that cannot tell themselves apart repeat each other, which only an atomic can show.
  const bool countsThreads = anyStmt(domain.kernel.body, [](const Stmt &stmt) { return stmt.is(Effect::Atomic); });
  for (const unsigned dimension : {0, 1, 2}) {
    if (fuse(domain, dimension, names[dimension])) continue;
    for (const bool isThread : {true, false}) {
      const ExprPtr position = builtin(isThread ? Builtin::ThreadIdx : Builtin::BlockIdx, dimension);
      if (!countsThreads && !mentions(domain.kernel.body, position)) continue;
      const Variable *variable =
          addAxisVariable(domain.kernel, std::string(isThread ? "thread" : "block") + "XYZ"[dimension], Type::I32);
      replace(domain.kernel.body, [&](const ExprPtr &node) {
        return equal(node, position) ? convert(Type::U32, read(variable)) : nullptr;
      });
      domain.axes.push_back({variable, wide(builtin(isThread ? Builtin::BlockDim : Builtin::GridDim, dimension))});
    }
  }
}

/// The index of the statement that holds all of the block's side effects, if one does.
std::optional<std::size_t> soleWorker(const Block &block) {
  if (llvm::count_if(block, hasSideEffects) != 1) return std::nullopt;
  return llvm::find_if(block, hasSideEffects) - block.begin();
}

/// Calls `visit` on each branch round all the work, and gives the block inside the last.
Block &descend(Block &body, llvm::function_ref<void(Stmt &)> visit) {
  const auto worker = soleWorker(body);
  if (!worker || !body[*worker].is(Kind::If) || !body[*worker].otherwise.empty()) return body;
  visit(body[*worker]);
  return descend(body[*worker].body, visit);
}

/// A bound as a 64-bit integer that the launcher can compare with an extent.
ExprPtr limitOf(const ExprPtr &comparison) {
  ExprPtr bound = comparison->operands[1];
  if (bound->type == Type::U64) bound = binary(Op::Min, bound, INT64_MAX / 2);
  return binary(Op::Add, wide(bound), comparison->op == Op::Le ? 1 : 0);
}

void hoistBounds(Domain &domain) {
  descend(domain.kernel.body, [&](Stmt &guard) {
    std::vector<ExprPtr> conditions = conjunctsOf(guard.operands[0]);
    std::erase_if(conditions, [&](ExprPtr test) {
      if (test->op == Op::Gt || test->op == Op::Ge) test = mirrored(test);
      if ((test->op != Op::Lt && test->op != Op::Le) || !isKnownAtLaunch(domain.kernel, test->operands[1]))
        return false;
      const auto axis =
          llvm::find_if(domain.axes, [&](const Axis &other) { return isJust(test->operands[0], other.variable); });
      if (axis == domain.axes.end()) return false;
      axis->extent = binary(Op::Min, axis->extent, limitOf(test));
      return true;
    });
    guard.operands[0] = conjunction(conditions);
  });
  inlineAxes(domain);
}

Polynomial pointsOf(const Axis &axis) {
  const ExprPtr &extent = axis.extent;
  if (extent->op != Op::Target) return Polynomial::ideal(extent);
  return Polynomial::ideal(extent->operands[0]) * Polynomial::ideal(extent->operands[1]);
}

bool carriesValues(const Block &body, const Stmt &loop, const Variable *counter) {
  // A value that goes round a loop is also assigned before it.
  const VariableCounts all = countAssignments(body);
  const VariableCounts inside = countAssignments(loop.body);
  return llvm::any_of(
      inside, [&](const auto &entry) { return entry.first != counter && entry.second != all.lookup(entry.first); });
}

/// A loop's test as comparisons `counter < bound` or `counter <= bound` that must all hold; none if it is anything
/// else.
std::vector<ExprPtr> upperBounds(const Block &body, const ExprPtr &condition, const Variable *counter) {
  const VariableCounts assignments = countAssignments(body);
  const auto changes = [&](const Expr &node) { return assignments.lookup(node.variable) > 1; };
  std::vector<ExprPtr> tests;
  for (ExprPtr test : conjunctsOf(condition)) {
    if (test->op == Op::Gt || test->op == Op::Ge) test = mirrored(test);
    if ((test->op != Op::Lt && test->op != Op::Le) || !isJust(test->operands[0], counter) ||
        reads(test->operands[1], counter))
      return {};
    ExprPtr bound = test->operands[1];
    forEachStmt(body, [&](const Stmt &stmt) {
      if (stmt.is(Kind::Assign) && stmt.target == bound->variable && !changes(*bound) &&
          stmt.operands[0]->op == Op::Min && !anyNode(stmt.operands[0], changes))
        bound = stmt.operands[0];
    });
    for (const ExprPtr &part : bound->op == Op::Min ? bound->operands : std::vector{bound})
      tests.push_back(binary(test->op, test->operands[0], part));
  }
  return tests;
}

/// How many values from `first` up pass the test; null if the launcher cannot tell.
ExprPtr tripsOf(const Kernel &kernel, const ExprPtr &test, const Variable *counter, const ExprPtr &first) {
  // A signed start compared as unsigned would be a huge number if it were negative.
  if (mayWrapBelowZero(substitute(test->operands[0], {{counter, first}}))) return nullptr;
  const ExprPtr plain = binary(Op::Sub, limitOf(test), wide(first));
  if (isKnownAtLaunch(kernel, plain)) return plain;
  const ExprPtr difference =
      (Polynomial::ideal(test->operands[1]) - Polynomial::ideal(first) + Polynomial(test->op == Op::Le))
          .toExpr(Type::I64);
  return isKnownAtLaunch(kernel, difference) ? difference : nullptr;
}

/// Makes an axis of the loop round all the work. One that strides over an axis takes its place.
std::optional<Domain> absorbLoop(Domain domain) {
  Block &block = descend(domain.kernel.body, [](Stmt &) {});
  const auto worker = soleWorker(block);
  const auto counted = worker ? findCountedLoop(block, *worker) : std::nullopt;
  if (!counted || domain.axes.size() == kMaxAxes) return std::nullopt;
  Stmt &loop = block[*worker];
  const Variable *counter = counted->counter;
  std::vector<ExprPtr> tests = upperBounds(domain.kernel.body, loop.operands[0], counter);
  if (tests.empty() || !isInteger(counter->type) || sizeOf(counter->type) < 4 ||
      counted->stepIndex + 1 != loop.body.size() || carriesValues(domain.kernel.body, loop, counter) ||
      isReadOutside(domain.kernel.body, loop, counter))
    return std::nullopt;

  const Polynomial step = Polynomial::ideal(counted->next) - Polynomial::ideal(read(counter));
  const Polynomial start = Polynomial::ideal(counted->start);
  const auto strided = llvm::find_if(domain.axes, [&](const Axis &axis) {
    return start.coefficientOf(read(axis.variable)).constant() > 0 &&
           pointsOf(axis) * start.coefficientOf(read(axis.variable)) == step &&
           countReads(domain.kernel.body).lookup(axis.variable) == 1;
  });
  const auto spacing = (strided == domain.axes.end() ? step : start.coefficientOf(read(strided->variable))).constant();
  if (!spacing || *spacing < 1 || *spacing > kLongestSpacing) return std::nullopt;
  const ExprPtr first = strided == domain.axes.end()
                            ? counted->start
                            : substitute(counted->start, {{strided->variable, constant(strided->variable->type, 0)}});
  const auto tripsUnder = [&](const ExprPtr &test) { return tripsOf(domain.kernel, test, counter, first); };
  const auto decisive = llvm::find_if(tests, tripsUnder);
  if (decisive == tests.end()) return std::nullopt;
  const ExprPtr extent = binary(Op::Div, binary(Op::Add, tripsUnder(*decisive), *spacing - 1), *spacing);
  tests.erase(decisive);
  // From a start that stands for a negative number, some threads would wrap round and others never begin.
  if (!isSigned(first->type) && isKnownAtLaunch(domain.kernel, first))
    domain.guards.push_back(binary(Op::Le, first, static_cast<std::int64_t>(llvm::maxIntN(bitsOf(first->type)))));

  const Type type = counter->type == Type::U64 ? Type::I64 : counter->type;
  const Axis axis{
      addAxisVariable(domain.kernel, first->is(0) && spacing == 1 ? counter->name : counter->name + "Index", type),
      extent};
  block[counted->startIndex].operands[0] =
      binary(Op::Add, first, binary(Op::Mul, convert(counter->type, read(axis.variable)), *spacing));
  loop.body.pop_back();
  loop.kind = Kind::If;
  loop.operands[0] = conjunction(tests);
  if (strided == domain.axes.end()) {
    domain.axes.push_back(axis);
  } else {
    std::erase_if(domain.loops, [&](const Axis &other) { return other.variable == strided->variable; });
    *strided = axis;
  }
  domain.loops.push_back(axis);
  inlineAxes(domain);
  return domain;
}

/// Null if the trips of the absorbed loops cannot be shown to be independent.
ExprPtr testOfIndependence(const Domain &domain) {
  const std::vector<Access> accesses = Aliasing(domain.kernel).accessesIn(domain.kernel.body);
  if (!testOfApartness(domain.kernel, accesses, domain.axes, true)) return nullptr;
  return testOfDistinctTrips(domain.kernel, accesses, domain.loops, variablesAssigned(domain.kernel.body));
}

} // namespace

void inlineAxes(Domain &domain) {
  VariableSet positions;
  for (const Axis &axis : domain.axes) positions.insert(axis.variable);
  inlineIndexes(domain.kernel, positions);
}

void expandRanks(Kernel &kernel) {
  const auto product = [](ExprPtr a, ExprPtr b) { return binary(Op::Mul, std::move(a), std::move(b)); };
  replace(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Builtin) return nullptr;
    const bool isBlock = node->builtin == Builtin::BlockRank;
    const auto size = [&](unsigned dimension) {
      return builtin(isBlock ? Builtin::GridDim : Builtin::BlockDim, dimension);
    };
    const auto index = [&](unsigned dimension) {
      return builtin(isBlock ? Builtin::BlockIdx : Builtin::ThreadIdx, dimension);
    };
    if (node->builtin == Builtin::BlockThreads) return product(product(size(0), size(1)), size(2));
    if (!isBlock && node->builtin != Builtin::ThreadRank) return nullptr;
    return binary(Op::Add, product(binary(Op::Add, product(index(2), size(1)), index(1)), size(0)), index(0));
  });
}

Domain findAxes(Kernel kernel, bool wantsRows) {
  Domain best{std::move(kernel)};
  exposeLoads(best.kernel);
  best.lane = best.kernel.add(Variable{.name = "lane", .neverNegative = true});
  numberThreads(best);
  best.arrayBytesPerLane = placeLocalArrays(best.kernel, best.lane);
  if (best.axes.empty())
    best.axes.push_back({addAxisVariable(best.kernel, "thread", Type::I32), constant(Type::I64, 1)});
  std::optional<Domain> next = best;
  hoistBounds(best);
  const auto costOf = [&](Domain &domain) {
    return wantsRows ? (splitPeriods(domain) ? 0 : ~0U) : chooseLanes(domain);
  };
  unsigned lowestCost = costOf(best);
  while (next) {
    // A bound on an axis that a loop strides over hides that it does, so bounds go only when that fails.
    std::optional<Domain> deeper = absorbLoop(*next);
    if (!deeper) hoistBounds(*next);
    const std::size_t axesBefore = next->axes.size();
    next = deeper ? std::move(deeper) : absorbLoop(*next);
    if (!next) break;
    Domain candidate = *next;
    hoistBounds(candidate);
    const bool addsAxis = candidate.axes.size() > axesBefore;
    const unsigned cost = costOf(candidate);
    const ExprPtr test = testOfIndependence(candidate);
    if (!test || cost > lowestCost || (cost == lowestCost && addsAxis)) continue;
    candidate.guards.push_back(test);
    best = std::move(candidate);
    lowestCost = cost;
  }
  return best;
}

} // namespace cu2asc::vector
