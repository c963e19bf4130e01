#include "translator/analysis/Uniformity.h"
#include "translator/ir/Build.h"
#include "translator/scalar/Steps.h"

#include <filesystem>

namespace cu2asc::scalar {
namespace {

using namespace ir;

constexpr std::int64_t kWarpSize = 32;

ExprPtr firstOfWarp() { return binary(Op::And, threadRank(), -kWarpSize); }

ExprPtr bitOf(ExprPtr lane) { return binary(Op::Shl, constant(Type::U32, 1), std::move(lane)); }

class Expander {
public:
  explicit Expander(const Kernel &kernel) : kernel_(kernel) {}

  Block expand(Stmt stmt) {
    if (stmt.is(Effect::BarrierCount))
      return accumulate(stmt.target, addressOf(shared("count", Type::I32, 1)), Op::Add,
                        convert(Type::I32, stmt.operands[0]));
    if (stmt.is(Effect::Ballot))
      return ballot(stmt.target, stmt.operands[0], stmt.operands.size() > 1 ? stmt.operands[1] : nullptr);
    if (stmt.is(Effect::Shuffle)) {
      const ExprPtr slots = exchange(stmt.target->type);
      return {publish(slots, stmt.operands[0]), effect(Effect::Barrier),
              assign(stmt.target, valueOfLane(slots, stmt.operands[1], stmt.target->type))};
    }
    return stmt.is(Effect::Match) || stmt.is(Effect::WarpReduce) ? combineLanes(stmt) : only(std::move(stmt));
  }

private:
  const Object *shared(const char *name, Type type, unsigned count) {
    return kernel_.add(Object{.name = name, .storage = Storage::Shared, .size = sizeOf(type) * count, .element = type});
  }

  /// Two buffers take turns, so that a thread may write its next value while others have yet to read the last.
  ExprPtr exchange(Type type) {
    auto &[first, second] = exchanges_[type];
    std::swap(first, second);
    if (!first)
      first =
          kernel_.add(Object{.name = "exchange", .storage = Storage::Exchange, .size = sizeOf(type), .element = type});
    return addressOf(first);
  }

  static Stmt publish(const ExprPtr &slots, const ExprPtr &value) {
    return store(offset(slots, threadRank(), sizeOf(value->type)), value);
  }

  static ExprPtr valueOfLane(const ExprPtr &slots, ExprPtr lane, Type type) {
    return load(type, offset(slots, binary(Op::Add, firstOfWarp(), std::move(lane)), sizeOf(type)));
  }

  static Block accumulate(const Variable *result, const ExprPtr &total, Op op, ExprPtr share) {
    const ExprPtr sum = load(result->type, total);
    return {store(total, constant(result->type, 0)), effect(Effect::Barrier),
            store(total, binary(op, sum, std::move(share))), effect(Effect::Barrier), assign(result, sum)};
  }

  Block ballot(const Variable *result, ExprPtr predicate, const ExprPtr &mask) {
    const ExprPtr word =
        offset(addressOf(shared("ballots", Type::U32, kWarpSize)), binary(Op::Div, threadRank(), kWarpSize), 4);
    const ExprPtr vote =
        select(std::move(predicate), bitOf(binary(Op::And, threadRank(), kWarpSize - 1)), constant(Type::U32, 0));
    Block block = accumulate(result, word, Op::Or, vote);
    if (mask && !mask->is(0xffffffff)) block.back().operands[0] = binary(Op::And, block.back().operands[0], mask);
    return block;
  }

  Block combineLanes(const Stmt &stmt) {
    const ExprPtr &own = stmt.operands[0];
    const ExprPtr slots = exchange(own->type);
    const Variable *members = kernel_.temporary("members", Type::U32);
    const Variable *lane = kernel_.temporary("lane", Type::U32);
    const Variable *total = kernel_.temporary("total", stmt.target->type);
    const ExprPtr other = valueOfLane(slots, read(lane), own->type);
    const bool matches = stmt.is(Effect::Match);
    const ExprPtr share =
        matches ? select(binary(Op::Eq, other, own), bitOf(read(lane)), constant(Type::U32, 0)) : other;
    const bool countsTwice = matches || stmt.op == Op::Add || stmt.op == Op::Xor;
    const Stmt combine = assign(total, binary(matches ? Op::Or : stmt.op, read(total), share));
    Block block{publish(slots, own)};
    append(block, ballot(members, boolean(true), stmt.operands[1]));
    append(block, {assign(total, countsTwice ? constant(total->type, 0) : own), assign(lane, constant(Type::U32, 0)),
                   loop(binary(Op::Lt, read(lane), kWarpSize),
                        {branch(binary(Op::Ne, binary(Op::And, read(members), bitOf(read(lane))), 0), {combine}),
                         assign(lane, binary(Op::Add, read(lane), 1))}),
                   assign(stmt.target, read(total))});
    return block;
  }

  const Kernel &kernel_;
  std::map<Type, std::pair<const Object *, const Object *>> exchanges_;
};

/// The lanes that a warp collective names; null for any other statement.
ExprPtr maskOf(const Stmt &stmt) {
  const bool hasMask = stmt.is(Effect::Ballot) ? stmt.operands.size() == 2 : !stmt.operands.empty();
  return stmt.isCollective() && !stmt.is(Effect::BarrierCount) && hasMask ? stmt.operands.back() : nullptr;
}

bool sharesThroughBarrier(const Block &arm) {
  return anyStmt(arm, [](const Stmt &stmt) { return stmt.is(Effect::Barrier) && stmt.operands.empty(); }) &&
         anyStmt(arm, [](const Stmt &stmt) {
           return stmt.is(Stmt::Kind::Store) || llvm::any_of(stmt.operands, readsMemory);
         });
}

Stmt failIf(Kernel &kernel, ExprPtr condition, const SourcePlace &place) {
  kernel.strings.push_back(std::filesystem::path(place.file).filename().string() + ":" + std::to_string(place.line) +
                           ": threads wait for each other in different arms of a branch, which cu2asc cannot run");
  return branch(std::move(condition), {effect(Effect::Fail, {constant(Type::I32, kernel.strings.size() - 1)})});
}

bool isVolatileLoad(const Expr &node) { return node.isVolatile; }

/// Memory that a kernel parameter points at is not how lanes of a warp usually talk.
bool isPlainlyGlobal(const Kernel &kernel, const ExprPtr &address) {
  return kernel.findParameter(rootOf(address)->variable);
}

} // namespace

void guardRendezvous(Kernel &kernel) {
  if (!anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.isCollective(); })) return;
  const Uniformity uniformity(kernel.body, isThreadPosition);
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!stmt.is(Stmt::Kind::If) || stmt.otherwise.empty() || !uniformity.varies(stmt.operands[0]))
      return only(std::move(stmt));
    const ExprPtr &condition = stmt.operands[0];
    Block result;
    if (sharesThroughBarrier(stmt.body) && sharesThroughBarrier(stmt.otherwise)) {
      const Variable *taken = kernel.temporary("taken", Type::I32);
      const Variable *notTaken = kernel.temporary("not_taken", Type::I32);
      result = {effect(Effect::BarrierCount, {condition}, taken),
                effect(Effect::BarrierCount, {negation(condition)}, notTaken),
                failIf(kernel, binary(Op::Ne, binary(Op::Min, read(taken), read(notTaken)), 0), stmt.place)};
    }
    const Variable *takers = nullptr;
    expandEachStmt(stmt.otherwise, [&](Stmt inner) {
      const ExprPtr mask = maskOf(inner);
      const auto isPartner = [&](const Stmt &other) {
        return other.is(inner.effect) && maskOf(other) && equal(maskOf(other), mask);
      };
      if (!mask || !anyStmt(stmt.body, isPartner)) return only(std::move(inner));
      if (!takers)
        result.push_back(effect(Effect::Ballot, {condition}, takers = kernel.temporary("takers", Type::U32)));
      return Block{failIf(kernel, binary(Op::Ne, binary(Op::And, mask, read(takers)), 0), inner.place), inner};
    });
    result.push_back(std::move(stmt));
    return result;
  });
}

void expandCollectives(Kernel &kernel) {
  Expander expander(kernel);
  expandEachStmt(kernel.body, [&](Stmt stmt) { return expander.expand(std::move(stmt)); });
}

void separateVolatileAccesses(Kernel &kernel) {
  const auto loadsFromNeighbour = [&](const ExprPtr &operand) {
    return anyNode(operand,
                   [&](const Expr &node) { return node.isVolatile && !isPlainlyGlobal(kernel, node.operands[0]); });
  };
  const Stmt barrier = effect(Effect::Barrier);
  expandEachStmt(kernel.body, [&](Stmt stmt) -> Block {
    if (stmt.is(Stmt::Kind::Store) && stmt.isVolatile && anyNode(stmt.operands[1], isVolatileLoad)) {
      const Variable *next = kernel.temporary("next", stmt.operands[1]->type);
      const Stmt compute = assign(next, std::exchange(stmt.operands[1], read(next)));
      return {barrier, compute, barrier, stmt, barrier};
    }
    if (stmt.is(Stmt::Kind::Store) && stmt.isVolatile && !isPlainlyGlobal(kernel, stmt.operands[0]))
      return {barrier, stmt, barrier};
    if (llvm::none_of(stmt.operands, loadsFromNeighbour)) return only(std::move(stmt));
    if (stmt.isLoop()) stmt.body.push_back(barrier);
    return {barrier, stmt};
  });
}

} // namespace cu2asc::scalar
