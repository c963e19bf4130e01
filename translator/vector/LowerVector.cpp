#include "translator/vector/LowerVector.h"

#include "translator/ir/Build.h"
#include "translator/ir/Verify.h"
#include "translator/passes/Passes.h"
#include "translator/scalar/Steps.h"
#include "translator/vector/Axes.h"
#include "translator/vector/Blocks.h"
#include "translator/vector/Buffers.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Packs.h"
#include "translator/vector/Vectorizer.h"
#include "translator/vector/Warps.h"
#include "translator/vector/WideValues.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

/// Each tensor is scanned against the others, so time grows with the square of a kernel's length.
constexpr std::size_t kMaxStatements = 3000;

void settleShapes(Kernel &kernel, const LaneSpace &lanes, bool rootsAreApart, bool inLockStep) {
  mergeAccesses(kernel, lanes, rootsAreApart, inLockStep);
  removeDeadCode(kernel.body);
  const Shapes shapes(kernel.body, lanes);
  widenFlags(kernel, [&](const Variable *variable) { return shapes.varies(variable); });
  markLateLoads(kernel, rootsAreApart, inLockStep);
  verify(kernel, "settle-shapes");
}

void vectorize(Program &program, Vectorizer::Input input, Diagnostics &diagnostics) {
  program.lanes = input.lanes;
  Vectorizer vectorizer(std::move(input), program.resources, diagnostics);
  Block body = vectorizer.run();
  program.hasLaneLoops = vectorizer.hasLaneLoops();
  llvm::append_range(program.guards, vectorizer.guards());
  program.laneWork = std::exchange(program.kernel.body, std::move(body));
}

/// Adds the test that absorbed loops need. Gives true if it also lets loads overtake stores, which is worth a test.
bool guardOverlap(Domain &domain) {
  Kernel &kernel = domain.kernel;
  const auto countLate = [&](bool rootsAreApart) {
    unsigned late = 0;
    markLateLoads(kernel, rootsAreApart, false);
    forEachStmt(kernel.body, [&](const Stmt &stmt) { late += (stmt.marks & kLate) != 0 ? 1 : 0; });
    return late;
  };
  const bool helps = domain.mayReorder && countLate(true) < countLate(false);
  if (!helps && domain.loops.empty()) return false;
  const ExprPtr test = testOfApartness(kernel, Aliasing(kernel).accessesIn(kernel.body), domain.axes, !helps);
  if (test) domain.guards.push_back(test);
  return test && helps;
}

/// A short loop becomes an axis if it continues the thread's, as the fields of a `float4` do. Otherwise it is unrolled.
Domain findDomain(Kernel kernel) {
  constexpr unsigned kMaxUnrolledTrips = 8;
  Kernel rolled = kernel;
  rerollFields(rolled);
  Domain domain = findAxes(std::move(rolled));
  if (isShort(domain.axes[0]) && !domain.loops.empty() && domain.loops.back().variable == domain.axes[0].variable)
    return domain;
  const auto touchesMemory = [](const Stmt &loop, const Variable *) {
    return hasSideEffects(loop) || anyNode(loop.body, [](const Expr &node) { return node.op == Op::Load; });
  };
  while (unrollLoops(kernel, kMaxUnrolledTrips, touchesMemory)) cleanUp(kernel);
  return findAxes(std::move(kernel));
}

/// Lets values that come from a 64-bit position be computed in 32 bits, for launches that are small enough.
Domain withNarrowLanes(Domain domain) {
  Axis &axis = domain.axes[0];
  const Variable *wide =
      std::exchange(axis.variable,
                    domain.kernel.add(Variable{.name = axis.variable->name, .type = Type::U32, .neverNegative = true}));
  replace(domain.kernel.body, [&](const ExprPtr &node) {
    return node->variable == wide ? convert(wide->type, read(axis.variable)) : nullptr;
  });
  domain.guards.push_back(binary(Op::Le, axis.extent, INT32_MAX));
  return domain;
}

void addCoordinates(Program &program, const std::vector<Axis> &axes, const ExprPtr &first) {
  Block coordinates;
  for (const auto [number, axis] : llvm::enumerate(axes)) {
    const ExprPtr position =
        number == 0 ? first : targetValue(Type::I64, "tile.outer[" + std::to_string(number - 1) + "]");
    coordinates.push_back(assign(axis.variable, convert(axis.variable->type, position)));
    program.extents.push_back({axis.extent, axis.pitch});
  }
  program.kernel.body.insert(program.kernel.body.begin(), coordinates.begin(), coordinates.end());
}

/// With `staged`, that target's threads do the computing.
Program lowerByTiles(Domain domain, std::vector<ExprPtr> *periods, const VectorRules &rules, Diagnostics &diagnostics,
                     const Target *staged = nullptr) {
  const bool rootsAreApart = guardOverlap(domain);
  Program program{.kernel = std::move(domain.kernel), .guards = domain.guards};
  Kernel &result = program.kernel;

  program.needsBuffersApart = rootsAreApart;
  program.resources.arrayBytesPerLane = domain.arrayBytesPerLane;
  program.resources.usesShared = domain.arrayBytesPerLane != 0;
  const LaneSpace lanes{domain.lane};
  const Variable *first = domain.axes[0].variable;
  replace(result.body, [&](const ExprPtr &node) {
    return node->variable == first ? binary(Op::Add, node, convert(first->type, read(lanes.column))) : nullptr;
  });
  VariableSet positions = loopCounters(result.body);
  positions.insert(lanes.column);
  inlineIndexes(result, positions);
  splitCounters(result, lanes.column, nullptr);
  markLateLoads(result, rootsAreApart, false);
  cutTiles(result, lanes, periods);
  splitCounters(result, lanes.column, nullptr);
  cutTiles(result, lanes, periods);
  if (periods) program.periods = *periods;
  splitWideAccesses(result, lanes);
  settleShapes(result, lanes, rootsAreApart, false);
  const std::vector<Transfer> transfers =
      planTransfers(result, lanes, Aliasing(result, rootsAreApart), domain.axes.size());
  if (staged)
    stageThreads(program, lanes, transfers, *staged);
  else
    vectorize(program, {result, rules, lanes, targetValue(Type::U32, "tile.count"), transfers, rootsAreApart},
              diagnostics);

  addCoordinates(program, domain.axes, targetValue(Type::I64, "tile.first"));
  return program;
}

/// Runs many short rows in each tile. Nothing unless the kernel has such rows and the vector unit can do all of it.
std::optional<Program> lowerByRows(const Kernel &original, const VectorRules &rules) {
  Domain domain = findAxes(original, true);
  if (!domain.hasRows || domain.arrayBytesPerLane != 0) return std::nullopt;
  const bool rootsAreApart = guardOverlap(domain);
  const Axis columns = domain.axes[0];
  const Axis rows = domain.axes[1];
  Program program{
      .kernel = std::move(domain.kernel), .guards = domain.guards, .rowLanes = convert(Type::U32, columns.extent)};
  Kernel &kernel = program.kernel;
  const LaneSpace lanes{domain.lane, kernel.add(Variable{.name = "row", .neverNegative = true}), program.rowLanes};
  replace(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->variable == columns.variable) return convert(node->type, read(lanes.column));
    return node->variable == rows.variable ? binary(Op::Add, node, convert(node->type, read(lanes.row))) : nullptr;
  });
  const std::array positions{lanes.column, lanes.row};
  inlineIndexes(kernel, VariableSet(positions.begin(), positions.end()));
  splitCounters(kernel, lanes.column, lanes.row);
  settleShapes(kernel, lanes, rootsAreApart, false);
  Diagnostics unused;
  vectorize(program, {kernel, rules, lanes, targetValue(Type::U32, "tile.count"), {}, rootsAreApart}, unused);
  if (program.hasLaneLoops) return std::nullopt;

  domain.axes.erase(domain.axes.begin());
  domain.axes[0].extent = binary(Op::Mul, rows.extent, columns.extent);
  addCoordinates(program, domain.axes, binary(Op::Div, targetValue(Type::I64, "tile.first"), columns.extent));
  return program;
}

/// With constant counts, the compiler folds away most of what the helpers work out for a general block.
void fixBlockShape(Program &program, const std::array<unsigned, 3> &shape) {
  const auto fixed = [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Builtin) return nullptr;
    if (node->builtin == Builtin::BlockThreads) return constant(node->type, shape[0] * shape[1] * shape[2]);
    return node->builtin == Builtin::BlockDim ? constant(node->type, shape[node->bits]) : nullptr;
  };
  rewrite(program.kernel.body, fixed);
  if (program.groupThreads) program.groupThreads = rewrite(program.groupThreads, fixed);
  for (ExprPtr &guard : program.guards) guard = rewrite(guard, fixed);
  for (const unsigned dimension : {2, 1, 0})
    program.guards.insert(program.guards.begin(),
                          binary(Op::Eq, builtin(Builtin::BlockDim, dimension), shape[dimension]));
  expandEachStmt(program.kernel.body, [](Stmt stmt) {
    if (!stmt.is(Stmt::Kind::If) || !stmt.operands[0]->isConstant()) return only(std::move(stmt));
    return std::move(stmt.operands[0]->is(0) ? stmt.otherwise : stmt.body);
  });
}

Program lowerByBlocks(Kernel original, bool mayWiden, const VectorRules &rules, Diagnostics &diagnostics) {
  Program program{.kernel = std::move(original), .byBlocks = true};
  Kernel &kernel = program.kernel;
  Resources &resources = program.resources;
  if (const Stmt *atomic = findOneCoreAtomic(kernel)) {
    diagnostics.add("one-core", atomic->place,
                    "'" + kernel.name + "' runs on one core, since " +
                        (atomic->target ? "it uses the result of an atomic" : "the target has no such atomic"));
    program.onOneCore = true;
  }
  retypePieces(kernel);
  foldShuffles(kernel, program.guards);
  for (const Object *object : objectsUsed(kernel.body)) {
    resources.usesShared = true;
    resources.usesDynamicShared |= object->storage == Storage::DynamicShared;
  }
  exposeLoads(kernel);
  resources.sharedBytes = placeSharedMemory(kernel);
  const Grouping grouping = resources.usesShared ? Grouping::Block : chooseGrouping(kernel);
  const auto [lanes, count] = numberLanes(kernel, grouping, program.guards);
  if (grouping != Grouping::Block) program.groupThreads = count;
  mergeAccesses(kernel, lanes, false, true);
  const Kernel unwidened = kernel;
  if (resources.usesShared) flattenLoops(kernel, lanes, count, program.guards);
  resources.hasWideLoops = mayWiden && widenLoops(kernel, lanes, count, program.guards);
  splitCounters(kernel, lanes.column, lanes.row);
  heightenLoops(kernel, lanes, program.guards);
  favourFirstLanes(kernel, lanes, count);
  settleShapes(kernel, lanes, false, true);
  if (program.onOneCore) markLoadsOfOtherBlocks(kernel);
  planLookAhead(kernel, unwidened, lanes, program.guards, program.onOneCore);
  vectorize(program,
            {.kernel = kernel,
             .rules = rules,
             .lanes = lanes,
             .count = count,
             .inLockStep = true,
             .onOneCore = program.onOneCore},
            diagnostics);
  assignBuffers(resources.mailboxes);
  if (const auto shape = kernel.usualBlock) fixBlockShape(program, *shape);
  return program;
}

/// The longest tile that fits local memory.
unsigned chooseTileLanes(const Program &program, const Target &target) {
  constexpr std::uint64_t kGranule = 256;
  constexpr std::uint64_t kBankOffset = 256;
  constexpr std::uint64_t kPanelBytes = 32 * 1024 + 64;
  const Resources &resources = program.resources;
  const unsigned blockTensors = resources.hasWideLoops ? resources.scratch.allTensors() : 0;
  const unsigned tensors = resources.workSlots + resources.scratch.allTensors() + resources.wideScratch.allTensors();
  std::uint64_t perLane = 4 * (tensors - blockTensors);
  constexpr std::uint64_t kPatternBytes = 21 * 1024;
  std::uint64_t perBlock =
      (resources.usesPatterns ? kPatternBytes : 0) + tensors * kBankOffset + blockTensors * 4 * kMaxBlockThreads;
  for (const Mailbox &mailbox : resources.mailboxes) {
    const unsigned bytes = mailbox.buffers * sizeOf(mailbox.tensor->type);
    perLane += mailbox.isWide ? bytes : 0;
    perBlock += (mailbox.isWide ? 0 : bytes * kMaxBlockThreads) + mailbox.buffers * kBankOffset;
  }
  constexpr std::uint64_t kRowQueueBytes = 20;
  if (resources.usesRowQueues)
    program.byBlocks ? perBlock += kRowQueueBytes *kMaxBlockThreads : perLane += kRowQueueBytes;
  perLane += resources.arrayBytesPerLane;
  for (const Window &window : resources.windows) perLane += 2 * window.bytesPerLane();
  const std::uint64_t fixed = (resources.usesGlobalMemory ? kSupportLocalBytes : 1024) +
                              (resources.asserts ? 1024 : 0) + resources.sharedBytes +
                              (resources.usesDynamicShared ? kDynamicSharedBytes : 0) +
                              resources.panels.size() * kPanelBytes + perBlock;
  // Helpers take up to 8192 lanes. A block gains from more than its own only in a wide loop, and a panel from fewer.
  const bool usesHelpers = !resources.headers.empty();
  const std::uint64_t most = !resources.panels.empty() || (program.byBlocks && !resources.hasWideLoops) ? 2048
                             : usesHelpers                                                              ? 8192
                                                                                                        : 16384;
  const std::uint64_t fewest = program.byBlocks ? kMaxBlockThreads : kGranule;
  const std::uint64_t lanes =
      fixed > target.localBytes
          ? 0
          : std::min(most, (target.localBytes - fixed) / std::max<std::uint64_t>(perLane, 1) / kGranule * kGranule);
  if (lanes < fewest) throw Unsupported{program.kernel.place, "its values do not fit in local memory as tensors"};
  return lanes;
}

void tidyGuards(Program &program) {
  std::vector<ExprPtr> guards;
  for (const ExprPtr &guard : program.guards)
    for (const ExprPtr &test : conjunctsOf(guard))
      if (!test->is(1) && llvm::none_of(guards, [&](const ExprPtr &other) { return equal(test, other); }))
        guards.push_back(test);
  program.guards = std::move(guards);
}

Program finish(Program program, const Target &target) {
  scalar::legalizeScalars(program.kernel);
  pruneInstructions(program.kernel.body, program.resources);
  placeTensors(program.kernel.body, program.resources);
  insertBarriers(program.kernel.body, program.resources);
  program.tileLanes = chooseTileLanes(program, target);
  tidyGuards(program);
  return program;
}

/// Nothing unless the vector unit can do all of it, or lane loops are allowed.
std::optional<Program> tryTiles(const Domain &domain, std::vector<ExprPtr> *periods, const Target &target,
                                bool allowsLaneLoops = false) {
  try {
    Diagnostics unused;
    Program program = lowerByTiles(domain, periods, VectorRules::of(target.name), unused);
    return program.hasLaneLoops && !allowsLaneLoops ? std::nullopt : std::optional(finish(std::move(program), target));
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

std::optional<Program> tryRows(const Kernel &kernel, const Target &target) {
  try {
    std::optional<Program> program = lowerByRows(kernel, VectorRules::of(target.name));
    return program ? std::optional(finish(std::move(*program), target)) : std::nullopt;
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

std::vector<Program> tiledVariants(Kernel kernel, const Target &target, Diagnostics &diagnostics) {
  /// A tile for each period pays only from this length.
  constexpr std::int64_t kShortestPeriod = 64;
  expandRanks(kernel);
  unpackWords(kernel);
  Domain domain = findDomain(kernel);
  std::vector<ExprPtr> periods;
  std::optional<Program> first = tryTiles(domain, &periods, target);
  if (!first && sizeOf(domain.axes[0].variable->type) == 8 &&
      (first = tryTiles(withNarrowLanes(domain), &periods, target)))
    domain = withNarrowLanes(domain);
  if (!first) first = finish(lowerByTiles(domain, &periods, VectorRules::of(target.name), diagnostics), target);
  std::vector<Program> variants{*first};
  if (const std::optional<Program> inRows = tryRows(kernel, target)) {
    variants.insert(variants.begin(), *inRows);
  } else if (const std::optional<Program> uncut =
                 periods.empty() ? std::nullopt : tryTiles(domain, nullptr, target, first->hasLaneLoops)) {
    for (const ExprPtr &period : periods) variants[0].guards.push_back(binary(Op::Ge, period, kShortestPeriod));
    tidyGuards(variants[0]);
    variants.push_back(*uncut);
  }
  domain.mayReorder = false;
  if (const std::optional<Program> inPlace =
          first->needsBuffersApart ? tryTiles(domain, &periods, target) : std::nullopt)
    variants.push_back(*inPlace);
  return variants;
}

/// Wide loops need a block of whole rows. A kernel that expects other blocks gets this variant too.
std::optional<Program> tryWithoutWideLoops(const Kernel &kernel, const Target &target) {
  if (kernel.usualBlock || target.threads || !allowsPartWarps(kernel)) return std::nullopt;
  try {
    Diagnostics unused;
    return finish(lowerByBlocks(kernel, false, VectorRules::of(target.name), unused), target);
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

std::vector<Program> variantsOf(const Kernel &kernel, const Target &target, Diagnostics &diagnostics) {
  try {
    if (countStmts(kernel.body) > kMaxStatements) throw Unsupported{kernel.place, "it is too long"};
    checkSupport(kernel);
    Diagnostics remarks;
    const bool mayWiden = !kernel.usualBlock || (*kernel.usualBlock)[0] % kWideRowLanes == 0;
    std::vector<Program> programs =
        cooperates(kernel)
            ? std::vector{finish(lowerByBlocks(kernel, mayWiden, VectorRules::of(target.name), remarks), target)}
            : tiledVariants(kernel, target, remarks);
    diagnostics.append(remarks);
    return programs;
  } catch (const Unsupported &unsupported) {
    diagnostics.add("scalar-kernel", unsupported.place.line != 0 ? unsupported.place : kernel.place,
                    "'" + kernel.name + "' runs on the scalar unit, since " + unsupported.why);
    return {};
  }
}

/// Nothing unless the kernel strides over packs, and the vector unit can do all of it on their elements.
std::optional<Program> tryElements(const Kernel &kernel, const Target &target, Diagnostics &diagnostics) {
  const std::optional<Specialized> special =
      countStmts(kernel.body) > kMaxStatements ? std::nullopt : rerollPacks(kernel);
  if (!special) return std::nullopt;
  verify(special->kernel, "reroll-packs");
  Diagnostics remarks;
  std::vector<Program> programs = variantsOf(special->kernel, target, remarks);
  if (programs.empty() || programs.front().hasLaneLoops) return std::nullopt;
  Program &program = programs.front();
  program.guards.insert(program.guards.begin(), special->guards.begin(), special->guards.end());
  tidyGuards(program);
  diagnostics.append(remarks);
  forEachStmt(special->kernel.body, [&](const Stmt &stmt) {
    if (packSumFields(stmt) != 0)
      diagnostics.add("pack-sum", stmt.place,
                      "the terms of each pack are added to each other before '" + stmt.target->name + "'");
  });
  return std::move(program);
}

} // namespace

std::vector<Program> lowerVector(const Kernel &kernel, const Target &target, Diagnostics &diagnostics) {
  std::optional<Program> onElements = tryElements(kernel, target, diagnostics);
  Diagnostics aboutFallback; // What slows down a variant that seldom runs is not worth a remark.
  std::vector<Program> programs = variantsOf(kernel, target, onElements ? aboutFallback : diagnostics);
  const bool isWide = !programs.empty() && programs.front().resources.hasWideLoops;
  if (std::optional<Program> narrow = isWide ? tryWithoutWideLoops(kernel, target) : std::nullopt) {
    if (onElements) programs.clear(); // One fallback will do.
    programs.push_back(std::move(*narrow));
  }
  if (onElements) programs.insert(programs.begin(), std::move(*onElements));
  return programs;
}

std::optional<Program> lowerStaged(const Kernel &original, const Target &target) {
  /// Shorter rows leave threads idle, and gain too little from DMA to pay for a call each.
  constexpr std::int64_t kShortestRow = 4096;
  if (!target.threads || countStmts(original.body) > kMaxStatements || cooperates(original)) return std::nullopt;
  try {
    checkSupport(original);
    Kernel kernel = original;
    expandRanks(kernel);
    Domain domain = findDomain(kernel);
    splitWideStores(domain.kernel);
    domain.guards.push_back(binary(Op::Ge, domain.axes[0].extent, kShortestRow));
    Diagnostics unused;
    Program program = lowerByTiles(domain, nullptr, VectorRules::of(target.name), unused, &target);
    scalar::legalizeScalars(program.kernel);
    program.tileLanes = chooseTileLanes(program, {.localBytes = target.threads->localBytes});
    tidyGuards(program);
    if (llvm::any_of(program.guards, [](const ExprPtr &guard) { return guard->is(0); })) return std::nullopt;
    return program;
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

Block phaseOf(const Block &body, Mark phase) {
  Block result = body;
  editEachBlock(result, [&](Block &block) {
    std::erase_if(block, [&](const Stmt &stmt) { return (stmt.marks & kPhases) != 0 && (stmt.marks & phase) == 0; });
  });
  if (phase != kCompute) editEachStmt(result, [](Stmt &stmt) { stmt.comment.clear(); });
  removeDeadCode(result);
  // A wide loop is sure to end, so one that only counts can go.
  editEachBlock(result, [](Block &block) {
    std::erase_if(block, [](const Stmt &stmt) {
      return (stmt.marks & kWide) != 0 && stmt.body.size() == 1 && stmt.body[0].is(Stmt::Kind::Assign);
    });
  });
  editEachStmt(result, [](Stmt &stmt) {
    if (!stmt.is(Stmt::Kind::If) || !stmt.body.empty()) return;
    std::swap(stmt.body, stmt.otherwise);
    stmt.operands[0] = negation(stmt.operands[0]);
  });
  return result;
}

} // namespace cu2asc::vector
