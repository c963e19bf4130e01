#include "translator/ir/Build.h"
#include "translator/simt/Steps.h"

namespace cu2asc::simt {
namespace {

using namespace ir;

bool namesAllLanes(const ExprPtr &mask) { return mask->is(UINT32_MAX); }

/// The hardware moves 32 or 64 bits.
ExprPtr shuffled(const ExprPtr &value, const ExprPtr &lane) {
  const Type type = value->type;
  const bool isNative = type == Type::F32 || (isInteger(type) && sizeOf(type) >= 4);
  const Type carrier = isNative ? type : sizeOf(type) == 8 ? Type::U64 : Type::U32;
  const Type bits = isFloat(type) && !isNative ? bitsType(type) : type;
  const ExprPtr moved = targetValue(carrier, "asc_shfl($0, $1)", {convert(carrier, bitcast(bits, value)), lane});
  return bitcast(type, convert(bits, moved));
}

/// Every active lane visits them all, since those with another mask are in the same shuffles.
Block combineLaneByLane(const Kernel &kernel, const Stmt &stmt) {
  const bool matches = stmt.is(Effect::Match);
  const Variable *own = kernel.temporary("own", stmt.operands[0]->type), *other = kernel.temporary("other", own->type);
  const Variable *rest = kernel.temporary("rest", Type::U32), *total = kernel.temporary("total", stmt.target->type);
  const ExprPtr lowest = binary(Op::And, read(rest), unary(Op::Neg, read(rest)));
  const ExprPtr share =
      matches ? select(binary(Op::Eq, read(other), read(own)), lowest, constant(Type::U32, 0)) : read(other);
  Block add{assign(total, binary(matches ? Op::Or : stmt.op, read(total), share))};
  if (!namesAllLanes(stmt.operands[1]))
    add = only(branch(binary(Op::Ne, binary(Op::And, stmt.operands[1], lowest), 0), std::move(add)));
  Block visit{assign(other, shuffled(read(own), call(Type::I32, "ctz", {read(rest)})))};
  append(visit, std::move(add));
  visit.push_back(assign(rest, binary(Op::And, read(rest), binary(Op::Sub, read(rest), 1))));
  const bool countsTwice = matches || stmt.op == Op::Add || stmt.op == Op::Xor;
  return {assign(own, stmt.operands[0]), assign(total, countsTwice ? constant(total->type, 0) : read(own)),
          assign(rest, targetValue(Type::U32, "asc_activemask()")),
          loop(binary(Op::Ne, read(rest), 0), std::move(visit)), assign(stmt.target, read(total))};
}

Block lowerCollective(const Kernel &kernel, Stmt stmt) {
  const std::vector<ExprPtr> &operands = stmt.operands;
  if (stmt.is(Effect::Fence)) return {targetStatement("asc_threadfence();")};
  if (!stmt.isCollective()) return only(std::move(stmt));
  if (stmt.is(Effect::Barrier))
    return {targetStatement(isBlockBarrier(stmt) ? "asc_syncthreads();" : "asc_threadfence_block();")};
  if (stmt.is(Effect::Shuffle)) return {assign(stmt.target, shuffled(operands[0], operands[1]))};
  if (stmt.is(Effect::Ballot)) {
    const ExprPtr votes = operands[0]->is(1) ? targetValue(Type::U32, "asc_activemask()")
                                             : targetValue(Type::U32, "asc_ballot($0)", {operands[0]});
    const bool isMasked = operands.size() > 1 && !namesAllLanes(operands[1]);
    return {assign(stmt.target, isMasked ? binary(Op::And, votes, operands[1]) : votes)};
  }
  const bool isNative = stmt.is(Effect::WarpReduce) && namesAllLanes(operands[1]) && sizeOf(operands[0]->type) == 4 &&
                        (stmt.op == Op::Add || stmt.op == Op::Min || stmt.op == Op::Max);
  if (!isNative) return combineLaneByLane(kernel, stmt);
  const std::string name = "asc_reduce_" + std::string(nameOf(stmt.op));
  return {assign(stmt.target, targetValue(stmt.target->type, name + "($0)", {operands[0]}))};
}

/// Programs sum over warps that are not full, and count on 0 from the absent lanes. The hardware gives garbage.
void zeroAbsentLanes(const Kernel &kernel, Block &block) {
  const Variable *present = nullptr;
  Block result;
  for (Stmt &stmt : block) {
    if (!stmt.is(Effect::Shuffle) || stmt.operands.size() == 2) {
      result.push_back(std::move(stmt));
      continue;
    }
    if (!present)
      result.push_back(effect(Effect::Ballot, {boolean(true)}, present = kernel.temporary("present", Type::U32)));
    const Variable *source = kernel.temporary("source", Type::U32);
    const Variable *target = std::exchange(stmt.target, kernel.temporary("received", stmt.target->type));
    const ExprPtr bit = binary(Op::And, binary(Op::Shr, read(present), binary(Op::And, read(source), 31)), 1);
    const ExprPtr value = select(binary(Op::Ne, bit, 0), read(stmt.target), constant(target->type, 0));
    result.push_back(assign(source, convert(Type::U32, std::exchange(stmt.operands[1], read(source)))));
    append(result, {std::move(stmt), assign(target, value)});
  }
  block = std::move(result);
}

} // namespace

void lowerCollectives(Kernel &kernel) {
  editEachBlock(kernel.body, [&](Block &block) { zeroAbsentLanes(kernel, block); });
  expandEachStmt(kernel.body, [&](Stmt stmt) { return lowerCollective(kernel, std::move(stmt)); });
}

} // namespace cu2asc::simt
