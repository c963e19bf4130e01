#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/scalar/Steps.h"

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

} // namespace

void expandCollectives(Kernel &kernel) {
  Expander expander(kernel);
  expandEachStmt(kernel.body, [&](Stmt stmt) { return expander.expand(std::move(stmt)); });
}

} // namespace cu2asc::scalar
