#include "translator/ir/Build.h"
#include "translator/scalar/Steps.h"
#include "translator/simt/LowerSimt.h"
#include "translator/simt/Steps.h"

namespace cu2asc::simt {
namespace {

using namespace ir;

ExprPtr countOf(ExprPtr lanes) { return call(Type::I32, "__popc", {std::move(lanes)}); }

/// With a result, only a count can be combined: each lane then works out its own from the first lane's.
bool canCombine(const Stmt &atomic, const Uniformity &uniformity) {
  const ExprPtr &value = atomic.operands[1];
  if (atomic.operands[0]->type != Type::Pointer || atomic.atomic != Atomic::Combine || sizeOf(value->type) < 4 ||
      uniformity.varies(atomic.operands[0]))
    return false;
  return !atomic.target || (atomic.op == Op::Add && isInteger(value->type) && !uniformity.varies(value));
}

Block combine(const Kernel &kernel, Stmt atomic) {
  const Type type = atomic.operands[1]->type;
  const Variable *lanes = kernel.temporary("lanes", Type::U32), *earlier = kernel.temporary("earlier", Type::U32);
  const Variable *share = kernel.temporary("share", type);
  const ExprPtr all = constant(Type::U32, UINT32_MAX);
  const ExprPtr ownBit = binary(Op::Shl, constant(Type::U32, 1), binary(Op::And, threadRank(), 31));
  Block block{effect(Effect::Ballot, {boolean(true)}, lanes),
              assign(earlier, binary(Op::And, read(lanes), binary(Op::Sub, ownBit, 1)))};
  const ExprPtr leads = binary(Op::Eq, read(earlier), 0);
  const Variable *result = atomic.target;
  if (!result) {
    block.push_back(effect(Effect::WarpReduce, {std::exchange(atomic.operands[1], read(share)), all}, share));
    block.back().op = atomic.op;
    block.push_back(branch(leads, only(std::move(atomic))));
    return block;
  }
  const auto sharesOf = [&](const Variable *set) {
    return binary(Op::Mul, convert(type, countOf(read(set))), read(share));
  };
  const Variable *old = atomic.target = kernel.temporary("old", type), *first = kernel.temporary("first", type);
  append(block, {assign(share, std::exchange(atomic.operands[1], sharesOf(lanes))), assign(old, constant(type, 0))});
  append(block, {branch(leads, only(std::move(atomic))),
                 effect(Effect::Shuffle, {read(old), call(Type::I32, "ctz", {read(lanes)})}, first),
                 assign(result, binary(Op::Add, read(first), sharesOf(earlier)))});
  return block;
}

Stmt swap(const Variable *seen, ExprPtr address, ExprPtr expected, ExprPtr value) {
  Stmt stmt = effect(Effect::Atomic, {std::move(address), std::move(value), std::move(expected)}, seen);
  stmt.atomic = Atomic::CompareAndSwap;
  return stmt;
}

/// Swaps the word that holds the value until no other thread has come between.
Block updateBySwapping(const Kernel &kernel, const Stmt &atomic) {
  const Type type = atomic.operands[1]->type, bits = bitsType(type), word = sizeOf(type) == 8 ? Type::U64 : Type::U32;
  const Variable *seen = kernel.temporary("seen", word), *assumed = kernel.temporary("assumed", word);
  const Variable *old = kernel.temporary("old", type), *again = kernel.temporary("again", Type::Bool);
  ExprPtr address = atomic.operands[0], shift = constant(Type::U32, 0);
  ExprPtr updated = convert(word, bitcast(bits, scalar::updatedValue(atomic, read(old))));
  if (bits != word) {
    const ExprPtr within = binary(Op::And, convert(Type::I32, convert(Type::U64, address)), 2);
    address = offset(address, unary(Op::Neg, within), 1);
    shift = binary(Op::And, convert(Type::U32, binary(Op::Mul, within, 8)), 16);
    const ExprPtr neighbour = binary(Op::And, read(assumed), binary(Op::Shr, constant(word, 0xFFFF0000), shift));
    updated = binary(Op::Or, neighbour, binary(Op::Shl, updated, shift));
  }
  const auto valueIn = [&](const Variable *whole) {
    return bitcast(type, convert(bits, binary(Op::Shr, read(whole), shift)));
  };
  Block block{assign(seen, load(word, address, true)), assign(again, boolean(true)),
              loop(read(again), {assign(assumed, read(seen)), assign(old, valueIn(assumed)),
                                 swap(seen, address, read(assumed), updated),
                                 assign(again, binary(Op::Ne, read(seen), read(assumed)))})};
  if (atomic.target) block.push_back(assign(atomic.target, valueIn(seen)));
  return block;
}

/// The vote keeps the lanes together, so that none spins while its neighbour holds the lock.
Block updateUnderLock(const Kernel &kernel, const Stmt &atomic, const ExprPtr &lock) {
  const Variable *pending = kernel.temporary("pending", Type::Bool), *lanes = kernel.temporary("lanes", Type::U32);
  const Variable *holder = kernel.temporary("holder", Type::I32);
  const Variable *old = kernel.temporary("old", atomic.operands[1]->type);
  const ExprPtr isFree = constant(Type::I32, 0), isHeld = constant(Type::I32, 1);
  const Stmt fence = targetStatement("asc_threadfence_block();");
  Stmt write = store(atomic.operands[0], scalar::updatedValue(atomic, read(old)));
  write.isVolatile = true;
  const Block update{fence,
                     assign(old, load(old->type, atomic.operands[0], true)),
                     write,
                     fence,
                     swap(nullptr, lock, isHeld, isFree),
                     assign(pending, boolean(false))};
  Block block{assign(old, constant(old->type, 0)), assign(pending, boolean(true)),
              assign(lanes, constant(Type::U32, 1)),
              loop(binary(Op::Ne, read(lanes), 0),
                   {branch(read(pending),
                           {swap(holder, lock, isFree, isHeld), branch(binary(Op::Eq, read(holder), isFree), update)}),
                    effect(Effect::Ballot, {read(pending)}, lanes)})};
  if (atomic.target) block.push_back(assign(atomic.target, read(old)));
  return block;
}

std::string callOf(const Stmt &atomic) {
  switch (atomic.atomic) {
  case Atomic::Exchange: return "asc_atomic_exch($0, $1)";
  case Atomic::CompareAndSwap: return "asc_atomic_cas($0, $2, $1)";
  case Atomic::Increment: return "asc_atomic_inc($0, $1)";
  case Atomic::Decrement: return "asc_atomic_dec($0, $1)";
  default: return "asc_atomic_" + std::string(nameOf(atomic.op)) + "($0, $1)";
  }
}

} // namespace

void combineAtomics(Kernel &kernel) {
  const Uniformity uniformity = uniformityInBlock(kernel);
  const auto picksOneThread = [&](const Stmt &stmt) {
    if (!stmt.is(Stmt::Kind::If) || stmt.operands[0]->op != Op::Eq) return false;
    const std::vector<ExprPtr> &sides = stmt.operands[0]->operands;
    const ExprPtr &position = sides[0]->op == Op::Convert ? sides[0]->operands[0] : sides[0];
    return isThreadPosition(*position) && sides[1]->isConstant();
  };
  const auto combineIn = [&](Block &block, const auto &self) -> void {
    Block result;
    for (Stmt &stmt : block) {
      if (!picksOneThread(stmt)) self(stmt.body, self);
      self(stmt.otherwise, self);
      if (stmt.is(Effect::Atomic) && canCombine(stmt, uniformity)) {
        const Stmt original{.comment = std::exchange(stmt.comment, ""), .place = stmt.place};
        appendInPlaceOf(result, combine(kernel, std::move(stmt)), original);
      } else {
        result.push_back(std::move(stmt));
      }
    }
    block = std::move(result);
  };
  combineIn(kernel.body, combineIn);
}

void lowerAtomics(Kernel &kernel, NewSharedWord newWord) {
  ExprPtr lock;
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!stmt.is(Effect::Atomic)) return only(std::move(stmt));
    const Type type = stmt.operands[1]->type;
    if (sizeOf(type) == 8 && stmt.operands[0]->type == Type::LocalPointer)
      return updateUnderLock(kernel, stmt, lock ? lock : lock = newWord("lock"));
    if (isFloat(type) && sizeOf(type) == 2 && !stmt.target && stmt.atomic == Atomic::Combine && stmt.op == Op::Add)
      return only(targetStatement(kHalfAtomicAdd + std::string("($0, $1);"),
                                  {pointerTo(type, stmt.operands[0]), stmt.operands[1]}));
    return type == Type::F64 || sizeOf(type) == 2 ? updateBySwapping(kernel, stmt) : only(std::move(stmt));
  });
  expandEachStmt(kernel.body, [](Stmt stmt) {
    if (!stmt.is(Effect::Atomic)) return only(std::move(stmt));
    stmt.operands[0] = pointerTo(stmt.operands[1]->type, stmt.operands[0]);
    return only(stmt.target ? assign(stmt.target, targetValue(stmt.target->type, callOf(stmt), stmt.operands))
                            : targetStatement(callOf(stmt) + ";", stmt.operands));
  });
}

} // namespace cu2asc::simt
