// How the lanes of a block reach each other: shared memory and warp operations.
#include "translator/ir/Build.h"
#include "translator/scalar/Steps.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Vectorizer.h"
#include "translator/vector/Warps.h"

#include <llvm/ADT/Sequence.h>

namespace cu2asc::vector {
namespace {

using namespace ir;

constexpr const char *kSharedHeader = "cu2asc/shared_lanes.h";
constexpr const char *kWarpHeader = "cu2asc/warp_lanes.h";

bool movesAsLanes(Type type) { return laneType(type) && sizeOf(type) == sizeOf(*laneType(type)) && type != Type::Bool; }

std::string member(const char *name, Type type) {
  const Type stored = storedType(type);
  return std::string("shared.") + name + "<" + (stored == Type::U32 ? "uint32_t" : memoryTypeName(stored)) + ">";
}

ExprPtr sharedValue(const char *how, Type type, const ExprPtr &offset) {
  return bitcast(type, targetValue(storedType(type), member(how, type) + "($0)", {offset}));
}

Stmt setShared(bool inLaneLoop, const ExprPtr &offset, const ExprPtr &value) {
  const std::string text =
      inLaneLoop ? member("At", value->type) + "($0) = $1;" : member("Write", value->type) + "($0, $1);";
  return targetStatement(text, {offset, bitcast(storedType(value->type), value)});
}

/// Whether the rows may not be whole blocks, and so move by a gather whose offsets are worth keeping.
bool needsPattern(const Strides &strides, const LaneSpace &lanes) {
  return lanes.width && !(strides.column->is(1) && (!strides.row->isConstant() || strides.row->integer() % 8 == 0));
}

struct Pattern {
  const char *helper;
  unsigned (*source)(unsigned lane, unsigned amount);
};

constexpr Pattern kShuffles[] = {
    {"cu2asc::ShuffleDown",
     [](unsigned lane, unsigned amount) { return lane + amount < kWarpSize ? lane + amount : lane; }},
    {"cu2asc::ShuffleUp", [](unsigned lane, unsigned amount) { return lane >= amount ? lane - amount : lane; }},
    {"cu2asc::ShuffleXor", [](unsigned lane, unsigned amount) { return lane ^ amount; }},
    {"cu2asc::ShuffleFrom", [](unsigned, unsigned amount) { return amount; }}};

/// Tries every lane of a warp. `source` may depend on the lane only through its low five bits.
bool follows(const Pattern &pattern, const ExprPtr &source, const Variable *lane, unsigned amount) {
  return llvm::all_of(llvm::seq(kWarpSize), [&](unsigned number) {
    return substitute(source, {{lane, constant(lane->type, number)}})->is(pattern.source(number, amount));
  });
}

bool isLowBits(const Expr &node) { return node.op == Op::And && node.operands[1]->is(kWarpSize - 1); }

} // namespace

ExprPtr Vectorizer::loadShared(const Stmt &stmt) {
  const ExprPtr offset = addressIn(stmt)->operands[0];
  const Type type = accessedType(stmt);
  if (!varies(offset)) return sharedValue("Read", type, offset);
  if (!laneType(type)) throw Unsupported{place_, "each thread loads a 64-bit value of its own"};
  if (!movesAsLanes(type)) return computeByLanes(sharedValue("At", type, inOneLane(offset)), "this narrow shared load");
  const ExprPtr lanes = newTensor(type);
  const auto strides = elementStrides(offset, type);
  resources_.usesPatterns |= strides && needsPattern(*strides, context_.lanes);
  if (strides)
    emitHelper(kSharedHeader, member("Load", lanes->type),
               {lanes, context_.lanes.atFirstLane(offset), rowsOf(*strides)}, false, kDefines);
  else
    emitHelper(kSharedHeader, member("Gather", lanes->type), {lanes, tensorOf(offset)}, false, kDefines);
  return lanes;
}

void Vectorizer::storeShared(const Stmt &stmt) {
  const ExprPtr offset = stmt.operands[0]->operands[0];
  const ExprPtr &value = stmt.operands[1];
  if (!varies(offset) && !varies(value)) return emit(setShared(false, offset, value), kCompute);
  const auto strides = movesAsLanes(value->type) ? elementStrides(offset, value->type) : std::nullopt;
  resources_.usesPatterns |= strides && needsPattern(*strides, context_.lanes);
  if (strides)
    return emitHelper(kSharedHeader, member("Store", *laneType(value->type)),
                      {context_.lanes.atFirstLane(offset), rowsOf(*strides), tensorOf(value)}, true);
  const ExprPtr where = inOneLane(offset);
  emitLaneLoop({setShared(true, where, inOneLane(value))}, "this scattered shared store");
}

void Vectorizer::updateShared(const Stmt &atomic) {
  const ExprPtr offset = atomic.operands[0]->operands[0];
  const Type type = atomic.operands[1]->type;
  if (const ExprPtr total = foldedOperand(atomic))
    return emit(setShared(false, offset, binary(atomic.op, sharedValue("Read", type, offset), total)), kCompute);
  if (!atomic.target && atomic.atomic == Atomic::Combine && atomic.op == Op::Add &&
      (type == Type::I32 || type == Type::U32) && !varies(atomic.operands[1]))
    return emitHelper(kSharedHeader, "shared.Count", {tensorOf(offset), convert(Type::I32, atomic.operands[1])}, true);
  if (atomic.target && !laneType(type)) throw Unsupported{place_, "each thread keeps a 64-bit value of its own"};
  Stmt inLane = atomic;
  for (ExprPtr &operand : llvm::drop_begin(inLane.operands)) operand = inOneLane(operand);
  const Variable *where = kernel_.temporary("where", Type::I32);
  const Variable *old = kernel_.temporary("old", type);
  Block body{ir::assign(where, inOneLane(offset)), ir::assign(old, sharedValue("At", type, read(where))),
             setShared(true, read(where), scalar::updatedValue(inLane, read(old)))};
  const ExprPtr results = atomic.target ? newTensor(type) : nullptr;
  if (results) body.push_back(setLane(results, read(old)));
  emitLaneLoop(std::move(body), "this shared atomic");
  if (results) assign(atomic.target, results);
}

ExprPtr Vectorizer::shuffle(const Stmt &stmt) {
  if (!laneType(stmt.target->type) || stmt.target->type == Type::Bool)
    throw Unsupported{place_, "it shuffles 64-bit values"};
  const ExprPtr source = tensorOf(stmt.operands[0]);
  const ExprPtr result = newTensor(stmt.target->type);
  const Variable *lane = kernel_.temporary("lane", Type::U32);
  const Variable *unknown = kernel_.temporary("amount", Type::U32);
  ExprPtr amount;
  const ExprPtr shape = replace(stmt.operands[1], [&](const ExprPtr &node) -> ExprPtr {
    if (!isLowBits(*node) || node->type != Type::U32) return nullptr;
    if (equal(node->operands[0], convert(Type::U32, read(context_.lanes.column))) && !context_.lanes.width)
      return read(lane);
    if (varies(node) || (amount && !equal(amount, node))) return nullptr;
    amount = node;
    return read(unknown);
  });
  for (const Pattern &pattern : kShuffles) {
    const auto matches = [&](unsigned number) {
      return follows(pattern, substitute(shape, {{unknown, constant(Type::U32, number)}}), lane, number);
    };
    const auto amounts = llvm::seq(kWarpSize);
    const auto found = amount ? amounts.end() : llvm::find_if(amounts, matches);
    if (amount ? !llvm::all_of(amounts, matches) : found == amounts.end()) continue;
    emitHelper(kWarpHeader, pattern.helper, {result, source, amount ? amount : constant(Type::I32, *found)}, false,
               kDefines);
    return result;
  }
  emitHelper(kWarpHeader, "cu2asc::Shuffle", {result, source, tensorOf(stmt.operands[1])}, false, kDefines);
  return result;
}

ExprPtr Vectorizer::ballot(const Stmt &stmt) {
  const ExprPtr votes = newTensor(Type::U32);
  emitHelper(kWarpHeader, "cu2asc::Ballot", {votes, within(tensorOf(stmt.operands[0]))}, false, kDefines);
  if (stmt.operands.size() == 1 || stmt.operands[1]->is(0xffffffff)) return votes;
  return instruction("and", Type::U32, Type::U32, {votes, stmt.operands[1]}, nullptr);
}

} // namespace cu2asc::vector
