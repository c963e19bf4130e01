#include "translator/vector/Warps.h"

#include "translator/analysis/Uniformity.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Lanes.h"

#include <llvm/ADT/Sequence.h>

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kSteps = 5;

bool isShuffle(const Stmt &stmt) { return stmt.is(Effect::Shuffle); }

bool usesThreadIdx(const Block &body, unsigned dimension) {
  return anyNode(body, [&](const Expr &node) {
    return node.op == Op::Builtin && node.builtin == Builtin::ThreadIdx && node.bits == dimension;
  });
}

ExprPtr testOfWholeWarps() { return binary(Op::Eq, binary(Op::Rem, builtin(Builtin::BlockDim, 0), kWarpSize), 0); }

/// Whether a warp's collective can run where the test has not passed.
bool usesWarpsWithout(const Block &block, const ExprPtr &test) {
  return llvm::any_of(block, [&](const Stmt &stmt) {
    const bool passes = stmt.is(Kind::If) && equal(stmt.operands[0], test);
    return (stmt.isCollective() && stmt.effect >= Effect::Shuffle) || usesWarpsWithout(stmt.otherwise, test) ||
           (!passes && usesWarpsWithout(stmt.body, test));
  });
}

/// Whether what a statement computes matters only in the first thread of each warp.
class LeaderDemand {
public:
  LeaderDemand(const Block &body, const ThreadNumbers &threads) : threads_(threads) { list(body, nullptr, false); }

  bool holdsFor(const Stmt &source) const {
    VariableSet spoilt;
    spoilt.insert(source.target);
    const auto start = llvm::find_if(uses_, [&](const Use &use) { return use.stmt == &source; });
    const auto first = llvm::find_if(uses_, [&](const Use &use) { return use.stmt == start->outerLoop; });
    for (std::size_t before = 0; std::exchange(before, spoilt.size()) != spoilt.size();) {
      for (const Use &use : llvm::make_range(start->outerLoop ? first : start + 1, uses_.end())) {
        const Stmt &stmt = *use.stmt;
        const auto isSpoilt = [&](const ExprPtr &operand) {
          return anyNode(operand, [&](const Expr &node) { return spoilt.contains(node.variable); });
        };
        if (llvm::none_of(stmt.operands, isSpoilt) || (use.isInLeaders && !stmt.isCollective())) continue;
        if (isShuffle(stmt) && stmt.operands[1]->is(0) && !isSpoilt(stmt.operands[2])) continue;
        if (!stmt.is(Kind::Assign) || mayFault(stmt.operands[0])) return false;
        spoilt.insert(stmt.target);
      }
    }
    return true;
  }

private:
  struct Use {
    const Stmt *stmt;
    const Stmt *outerLoop;
    bool isInLeaders;
  };

  void list(const Block &block, const Stmt *outerLoop, bool isInLeaders) {
    for (const Stmt &stmt : block) {
      const bool picks = stmt.is(Kind::If) && threads_.picksLeaders(stmt.operands[0]);
      const Stmt *loop = !outerLoop && stmt.isLoop() ? &stmt : outerLoop;
      uses_.push_back({&stmt, loop, isInLeaders || (picks && !mayFault(stmt.operands[0]))});
      list(stmt.body, loop, isInLeaders || picks);
      list(stmt.otherwise, loop, isInLeaders);
    }
  }

  const ThreadNumbers &threads_;
  std::vector<Use> uses_;
};

class ShuffleFolder {
public:
  explicit ShuffleFolder(Kernel &kernel)
      : kernel_(kernel), threads_(kernel.body), reads_(countReads(kernel.body)),
        assignments_(countAssignments(kernel.body)) {}

  /// True if it folded any.
  bool run() {
    bool changed = false;
    editEachBlock(kernel_.body, [&](Block &block) {
      for (std::size_t i = 0; i < block.size(); ++i) changed |= isShuffle(block[i]) && fold(block, i);
    });
    return changed;
  }

private:
  struct Chain {
    std::vector<const Variable *> shuffled;
    ExprPtr result;
    std::size_t last = 0; ///< The index of the last shuffle.
    bool goesDown = false;
  };

  bool isStep(const Stmt &stmt, const ExprPtr &value, unsigned amount, bool goesDown) const {
    return isShuffle(stmt) && equal(stmt.operands[0], value) && stmt.operands[2]->is(0xffffffff) &&
           reads_.lookup(stmt.target) == 1 && assignments_.lookup(stmt.target) == 1 &&
           threads_.follows(stmt.operands[1], [&](unsigned thread) {
             const unsigned lane = thread % kWarpSize;
             return !goesDown ? lane ^ amount : lane + amount < kWarpSize ? lane + amount : lane;
           });
  }

  /// The node that combines a shuffle's result with the value that it shuffled, and the index of its statement.
  static std::pair<ExprPtr, std::size_t> combinationOf(const Block &block, std::size_t index) {
    const ExprPtr &own = block[index].operands[0];
    const ExprPtr other = read(block[index].target);
    for (ExprPtr found; ++index < block.size();) {
      forEachNode(block[index], [&](const ExprPtr &node) {
        if (combinerOf(*node) && std::ranges::is_permutation(node->operands, std::array{own, other}, equal))
          found = node;
      });
      const bool changesOwn = variablesAssigned(block[index]).contains(own->variable);
      if (found && (!changesOwn || block[index].target)) return {found, index};
      if (changesOwn) break;
    }
    return {nullptr, 0};
  }

  std::optional<Chain> follow(const Block &block, std::size_t index, bool goesDown) const {
    Chain chain{.goesDown = goesDown};
    ExprPtr value = block[index].operands[0];
    if (!value->variable || !isStep(block[index], value, kWarpSize / 2, goesDown)) return std::nullopt;
    for (unsigned amount = kWarpSize / 2;; amount /= 2) {
      while (index < block.size() && !isStep(block[index], value, amount, goesDown)) ++index;
      if (index == block.size()) return std::nullopt;
      const auto [node, where] = combinationOf(block, index);
      if (!node || (chain.result && combinerOf(*node) != combinerOf(*chain.result))) return std::nullopt;
      chain.shuffled.push_back(block[index].target);
      chain.result = node;
      chain.last = index;
      if (amount == 1) return chain;
      const Stmt &next = block[index = where];
      if (!next.is(Kind::Assign) || next.operands[0] != node || assignments_.lookup(next.target) != 1 ||
          reads_.lookup(next.target) != 2)
        return std::nullopt;
      value = read(next.target);
    }
  }

  bool fold(Block &block, std::size_t index) {
    std::optional<Chain> chain = follow(block, index, false);
    if (!chain) chain = follow(block, index, true);
    if (!chain || (chain->goesDown && !LeaderDemand(kernel_.body, threads_).holdsFor(block[chain->last]))) return false;
    Stmt &first = block[index];
    first.effect = Effect::WarpReduce;
    first.op = *combinerOf(*chain->result);
    first.operands.erase(first.operands.begin() + 1);
    const ExprPtr total = read(first.target = kernel_.temporary("warpTotal", first.target->type));
    replace(block, [&](const ExprPtr &node) { return equal(node, chain->result) ? total : nullptr; });
    // The steps in between are left as dead code.
    for (Stmt &stmt : block)
      if (isShuffle(stmt) && llvm::is_contained(chain->shuffled, stmt.target))
        stmt = assign(stmt.target, stmt.operands[0]);
    return true;
  }

  Kernel &kernel_;
  const ThreadNumbers threads_;
  const VariableCounts reads_;
  const VariableCounts assignments_;
};

/// The value as the first warp has it, if every warp has the same; otherwise null.
ExprPtr asInFirstWarp(const ExprPtr &value, const ThreadNumbers &threads, const Uniformity &uniformity) {
  const auto withPosition = [&](const ExprPtr &position) {
    return replace(threads.expanded(value), [&](const ExprPtr &node) {
      const bool isLane = isInteger(node->type) && threads.follows(node, [](unsigned n) { return n % kWarpSize; });
      return isLane ? convert(node->type, position) : nullptr;
    });
  };
  // An unknown that is uniform, where a constant could fold away what varies.
  if (uniformity.varies(withPosition(builtin(Builtin::BlockDim, 0)))) return nullptr;
  return withPosition(builtin(Builtin::ThreadIdx, 0));
}

void shareReductions(Kernel &kernel, Block &block, const ThreadNumbers &threads, const Uniformity &uniformity) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (!block[i].body.empty() && !uniformity.varies(block[i].operands[0]))
      shareReductions(kernel, block[i].body, threads, uniformity);
    if (!block[i].is(Effect::WarpReduce) || i == 0 || !block[i - 1].is(Kind::Assign) ||
        block[i - 1].target != block[i].operands[0]->variable || reads(block[i - 1].operands[0], block[i - 1].target))
      continue;
    const ExprPtr value = asInFirstWarp(block[i - 1].operands[0], threads, uniformity);
    if (!value || objectsUsed({block[i - 1]}).empty()) continue;
    const Type type = value->type;
    const ExprPtr thread = builtin(Builtin::ThreadIdx, 0);
    const ExprPtr cell = addressOf(kernel.add(Object{"total", Storage::Shared, sizeOf(type), type}));
    Stmt reduction = block[i];
    reduction.operands[0] = value;
    reduction.target = kernel.temporary("warpTotal", type);
    Block work{reduction, branch(binary(Op::Lt, thread, 1), only(store(cell, read(reduction.target))))};
    Block shared;
    appendInPlaceOf(
        shared, {branch(binary(Op::Lt, thread, kWarpSize), std::move(work)), assign(block[i].target, load(type, cell))},
        reduction);
    block.insert(block.erase(block.begin() + static_cast<std::ptrdiff_t>(i++)), shared.begin(), shared.end());
  }
}

/// Where a whole warp stores its total to one place in shared memory, its first thread is enough.
void leaveTotalsToLeaders(Block &block, const ThreadNumbers &threads, const VariableCounts &assignments) {
  VariableSet totals;
  for (Stmt &stmt : block) {
    const bool isTotal = stmt.is(Effect::WarpReduce)
                             ? stmt.operands[1]->is(0xffffffff)
                             : stmt.is(Kind::Assign) && totals.contains(stmt.operands[0]->variable);
    if (isTotal && assignments.lookup(stmt.target) == 1) totals.insert(stmt.target);
    if (!stmt.is(Kind::Store) || stmt.isVolatile || !totals.contains(stmt.operands[1]->variable)) continue;
    const auto placeIn = [&](unsigned thread) { return fixedAddress(threads.in(thread, stmt.operands[0])); };
    const auto followsLeader = [&](unsigned thread) {
      return placeIn(thread) == placeIn(thread / kWarpSize * kWarpSize);
    };
    if (!placeIn(0) || placeIn(0)->first->storage == Storage::Private ||
        !llvm::all_of(llvm::seq(kMaxThreads),
                      [&](unsigned thread) { return placeIn(thread) && followsLeader(thread); }))
      continue;
    const Stmt store = stmt;
    stmt = branch(binary(Op::Eq, binary(Op::Rem, builtin(Builtin::ThreadIdx, 0), kWarpSize), 0), only(store));
    stmt.place = store.place;
  }
}

} // namespace

ThreadNumbers::ThreadNumbers(const Block &body, const Variable *lane) : lane_(lane) {
  const VariableCounts assignments = countAssignments(body);
  forEachStmt(body, [&](const Stmt &stmt) {
    if (!stmt.is(Kind::Assign) || assignments.lookup(stmt.target) != 1) return;
    constexpr std::size_t kMaxNodes = 40;
    const ExprPtr value = expanded(stmt.operands[0]);
    const auto isUnknown = [&](const Expr &node) {
      return node.operands.empty() && !node.isConstant() && !isNumber(node);
    };
    if (countNodes(value) <= kMaxNodes && !readsMemory(value) && !anyNode(value, isUnknown))
      definitions_[stmt.target] = value;
  });
}

bool ThreadNumbers::isNumber(const Expr &node) const {
  if (lane_) return node.variable == lane_;
  return node.op == Op::Builtin &&
         (node.builtin == Builtin::ThreadRank || (node.builtin == Builtin::ThreadIdx && node.bits == 0));
}

ExprPtr ThreadNumbers::expanded(const ExprPtr &expr) const { return substitute(expr, definitions_); }

ExprPtr ThreadNumbers::in(unsigned thread, const ExprPtr &expr) const {
  return replace(expanded(expr),
                 [&](const ExprPtr &node) { return isNumber(*node) ? constant(node->type, thread) : nullptr; });
}

bool ThreadNumbers::follows(const ExprPtr &expr, llvm::function_ref<std::int64_t(unsigned)> expected) const {
  return llvm::all_of(llvm::seq(kMaxThreads), [&](unsigned thread) { return in(thread, expr)->is(expected(thread)); });
}

bool ThreadNumbers::picksLeaders(const ExprPtr &condition) const {
  return llvm::any_of(conjunctsOf(condition), [&](const ExprPtr &test) {
    return llvm::all_of(llvm::seq(kMaxThreads),
                        [&](unsigned thread) { return thread % kWarpSize == 0 || in(thread, test)->is(0); });
  });
}

bool hasFold(Op op, Type type) {
  if (op == Op::Add && type == Type::U32) return true;
  return (op == Op::Add || op == Op::Min || op == Op::Max) && (type == Type::I32 || type == Type::F32);
}

std::optional<Op> combinerOf(const Expr &node) {
  const Op op = node.op != Op::Call    ? node.op
                : node.text == "fminf" ? Op::Min
                : node.text == "fmaxf" ? Op::Max
                                       : node.op;
  return hasFold(op, node.type) ? std::optional(op) : std::nullopt;
}

bool allowsPartWarps(const Kernel &kernel) {
  return anyStmt(kernel.body, isShuffle) && !usesWarpsWithout(kernel.body, testOfWholeWarps());
}

void foldShuffles(Kernel &kernel, std::vector<ExprPtr> &guards) {
  if (!anyStmt(kernel.body, isShuffle)) return;
  Kernel folded = kernel;
  const ExprPtr isWholeWarps = testOfWholeWarps();
  const bool needsWholeWarps = !allowsPartWarps(kernel);
  bool isDecided = false;
  if (needsWholeWarps)
    replace(folded.body, [&](const ExprPtr &node) {
      return equal(node, isWholeWarps) ? (isDecided = true, boolean(true)) : nullptr;
    });
  if (unrollLoops(folded, kSteps,
                  [](const Stmt &loop, const Variable *) { return llvm::any_of(loop.body, isShuffle); }) ||
      isDecided)
    cleanUp(folded);
  if (!ShuffleFolder(folded).run()) return;
  removeDeadCode(folded.body);
  kernel = std::move(folded);
  const bool hasRows = usesThreadIdx(kernel.body, 1);
  if (!hasRows) {
    const ThreadNumbers threads(kernel.body);
    const VariableCounts assignments = countAssignments(kernel.body);
    editEachBlock(kernel.body, [&](Block &block) { leaveTotalsToLeaders(block, threads, assignments); });
    shareReductions(kernel, kernel.body, threads, Uniformity(kernel.body, isThreadPosition));
  }
  removeDeadCode(kernel.body);
  if (needsWholeWarps) guards.push_back(isWholeWarps);
}

} // namespace cu2asc::vector
