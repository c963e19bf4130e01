// The functions that our CUDA headers and the compiler declare without a body.
#include "translator/import/Importer.h"
#include "translator/target/DeviceFunctions.h"

#include <clang/Basic/Builtins.h>
#include <llvm/ADT/StringSwitch.h>

namespace cu2asc::import {
namespace {

using namespace clang;
using ir::Effect;

/// What a primitive without a result gives, to show that it was recognised.
ExprPtr nothing() { return ir::constant(Type::I32, 0); }

ExprPtr laneNumber() { return ir::binary(Op::And, ir::threadRank(), 31); }

ExprPtr truth(ExprPtr value) { return ir::convert(Type::Bool, std::move(value)); }

/// The lane that a shuffle reads, as PTX's `shfl.sync` picks it. Out of range, a lane reads itself.
ExprPtr sourceLane(llvm::StringRef name, const ExprPtr &argument, const ExprPtr &width) {
  const ExprPtr lane = laneNumber();
  const ExprPtr operand = ir::binary(Op::And, ir::convert(Type::U32, argument), 31);
  const ExprPtr last = ir::binary(Op::Sub, ir::convert(Type::U32, width), 1);
  const ExprPtr position = last->is(31) ? lane : ir::binary(Op::And, lane, last);
  const ExprPtr first = last->is(31) ? ir::constant(Type::U32, 0) : ir::binary(Op::Sub, lane, position);
  if (name == "__shfl_sync")
    return ir::binary(Op::Add, first, last->is(31) ? operand : ir::binary(Op::And, operand, last));
  if (name == "__shfl_up_sync")
    return ir::select(ir::binary(Op::Ge, position, operand), ir::binary(Op::Sub, lane, operand), lane);
  const ExprPtr other = ir::binary(name == "__shfl_down_sync" ? Op::Add : Op::Xor, lane, operand);
  if (name == "__shfl_xor_sync" && last->is(31)) return other;
  return ir::select(ir::binary(Op::Le, other, ir::binary(Op::Add, first, last)), other, lane);
}

std::optional<Op> combinerNamed(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<Op>>(name.lower())
      .Cases("add", "sub", Op::Add)
      .Case("min", Op::Min)
      .Case("max", Op::Max)
      .Case("and", Op::And)
      .Case("or", Op::Or)
      .Case("xor", Op::Xor)
      .Default(std::nullopt);
}

/// The float's bits without the sign, and those of infinity.
std::pair<ExprPtr, ExprPtr> magnitudeAndInfinity(ExprPtr number) {
  if (number->type != Type::F64) number = ir::convert(Type::F32, number);
  const Type bits = ir::bitsType(number->type);
  return {ir::binary(Op::And, ir::bitcast(bits, number), static_cast<std::int64_t>(llvm::maxIntN(ir::bitsOf(bits)))),
          ir::constant(bits, bits == Type::U32 ? 0x7f800000 : 0x7ff0000000000000)};
}

/// The largest access that is aligned for what the pointer, before its casts, points at.
unsigned pieceSizeFor(const Expr *pointer, const ASTContext &context) {
  const QualType type = pointer->IgnoreParenCasts()->getType();
  if (!type->isPointerType() && !type->isArrayType()) return 1;
  const QualType pointee(type->getPointeeOrArrayElementType(), 0);
  return pointee->isIncompleteType() ? 1 : ir::sizeOf(elementType(pointee, context));
}

} // namespace

ExprPtr specialRegister(llvm::StringRef name) {
  const ExprPtr ownBit = ir::binary(Op::Shl, ir::constant(Type::U32, 1), laneNumber());
  const ExprPtr lower = ir::binary(Op::Sub, ownBit, 1);
  if (name == "laneid") return laneNumber();
  if (name == "lanemask_eq") return ownBit;
  if (name == "lanemask_lt") return lower;
  if (name == "lanemask_le") return ir::binary(Op::Or, lower, ownBit);
  if (name == "lanemask_ge") return ir::unary(Op::Not, lower);
  if (name == "lanemask_gt") return ir::unary(Op::Not, ir::binary(Op::Or, lower, ownBit));
  if (name.size() < 3 || name.back() < 'x' || name.back() > 'z') return nullptr;
  const auto which = llvm::StringSwitch<std::optional<ir::Builtin>>(name.drop_back(2))
                         .Case("tid", ir::Builtin::ThreadIdx)
                         .Case("ctaid", ir::Builtin::BlockIdx)
                         .Case("ntid", ir::Builtin::BlockDim)
                         .Case("nctaid", ir::Builtin::GridDim)
                         .Default(std::nullopt);
  return which ? ir::builtin(*which, name.back() - 'x') : nullptr;
}

std::vector<ExprPtr> Importer::argumentsOf(const CallExpr &expr) { return values({expr.getArgs(), expr.getNumArgs()}); }

ExprPtr Importer::emitForResult(ir::Stmt effect, Type type, const char *name) {
  const ir::Variable *result = effect.target = kernel_.temporary(name, type);
  emit(std::move(effect));
  return ir::read(result);
}

ExprPtr Importer::primitive(const CallExpr &expr, const FunctionDecl &callee) {
  if (!callee.getIdentifier()) return nullptr;
  llvm::StringRef name = callee.getName();
  // `threadIdx.x` is a property, whose getter returns the special register.
  if (name.starts_with("__fetch_builtin_") && callee.hasBody())
    return value(cast<ReturnStmt>(cast<CompoundStmt>(callee.getBody())->body_front())->getRetValue());
  switch (callee.getBuiltinID()) {
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BIas_const:
  case Builtin::BIforward:
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept: return place(expr.getArg(0)).address;
  default: break;
  }
  if (isa<CXXMethodDecl>(callee) || callee.hasBody()) return nullptr;
  if (name.consume_front("__nvvm_read_ptx_sreg_")) {
    const ExprPtr contents = specialRegister(name);
    return contents ? ir::convert(typeOf(&expr), contents) : nullptr;
  }
  if (name.consume_front("__builtin_") && name != "is_constant_evaluated")
    if (ExprPtr folded = foldedValue(&expr)) return folded;
  if (definitionOf(callee)) return nullptr;
  for (const auto kind : {&Importer::languagePrimitive, &Importer::mathPrimitive, &Importer::warpPrimitive,
                          &Importer::blockPrimitive, &Importer::atomicPrimitive, &Importer::libraryPrimitive})
    if (ExprPtr result = (this->*kind)(expr, name)) return result;
  return nullptr;
}

ExprPtr Importer::languagePrimitive(const CallExpr &expr, llvm::StringRef name) {
  if (name == "expect" || name == "assume_aligned" || name == "launder") return argumentsOf(expr)[0];
  if (name == "is_constant_evaluated") return ir::boolean(false);
  return name == "assume" || name == "unreachable" || name == "prefetch" ? nothing() : nullptr;
}

ExprPtr Importer::mathPrimitive(const CallExpr &expr, llvm::StringRef name) {
  const auto asResult = [&](ExprPtr result) { return ir::convert(typeOf(&expr), std::move(result)); };
  if (name == "isnan" || name == "isinf" || name == "isfinite") {
    const auto [magnitude, infinity] = magnitudeAndInfinity(value(expr.getArg(0)));
    return asResult(ir::binary(name == "isnan" ? Op::Gt : name == "isinf" ? Op::Eq : Op::Lt, magnitude, infinity));
  }
  if (name == "signbit" || name == "signbitf") {
    const ExprPtr number = value(expr.getArg(0));
    return asResult(ir::binary(Op::Lt, ir::bitcast(ir::integerType(ir::sizeOf(number->type), true), number), 0));
  }
  if (expr.getType()->isIntegerType()) {
    if (name == "abs" || name == "labs" || name == "llabs") return ir::unary(Op::Abs, value(expr.getArg(0)));
    if (const llvm::StringRef bare = name.ltrim("ul"); bare == "min" || bare == "max") {
      const std::vector<ExprPtr> operands = argumentsOf(expr);
      return ir::binary(*combinerNamed(bare), asResult(operands[0]), asResult(operands[1]));
    }
  }
  const DeviceFunction *function = findDeviceFunction(name);
  return function ? ir::call(typeOf(&expr), function->name, argumentsOf(expr)) : nullptr;
}

ExprPtr Importer::warpPrimitive(const CallExpr &expr, llvm::StringRef name) {
  const auto ballot = [&](ExprPtr predicate, const ExprPtr &mask) {
    return emitForResult(ir::effect(Effect::Ballot, {std::move(predicate), mask}), Type::U32, "votes");
  };
  if (name == "__activemask") return emitForResult(ir::effect(Effect::Ballot, {ir::boolean(true)}), Type::U32, "lanes");
  if (name == "__syncwarp") return emit(ir::effect(Effect::Barrier, argumentsOf(expr))), nothing();
  if (!name.starts_with("__") || !name.ends_with("_sync") || expr.getNumArgs() < 2) return nullptr;
  std::vector<ExprPtr> operands = argumentsOf(expr);
  for (ExprPtr &operand : operands) operand = pin(operand);
  const ExprPtr &mask = operands[0];
  const ExprPtr &own = operands[1];
  if (name == "__ballot_sync") return ballot(truth(own), mask);
  if (name == "__any_sync") return ir::convert(Type::I32, truth(ballot(truth(own), mask)));
  if (name == "__all_sync") return ir::convert(Type::I32, ir::negation(truth(ballot(ir::negation(truth(own)), mask))));
  if (name == "__match_any_sync")
    return emitForResult(ir::effect(Effect::Match, {ir::bitcast(ir::bitsType(own->type), own), mask}), Type::U32,
                         "peers");
  if (name.starts_with("__shfl"))
    return emitForResult(ir::effect(Effect::Shuffle, {own, sourceLane(name, operands[2], operands[3]), mask}),
                         own->type, "shuffled");
  const auto combiner = name.consume_front("__reduce_") ? combinerNamed(name.split('_').first) : std::nullopt;
  if (!combiner) return nullptr;
  ir::Stmt reduction = ir::effect(Effect::WarpReduce, {own, mask});
  reduction.op = *combiner;
  return emitForResult(std::move(reduction), own->type, "reduced");
}

ExprPtr Importer::blockPrimitive(const CallExpr &expr, llvm::StringRef name) {
  if (name == "__syncthreads") return emit(ir::effect(Effect::Barrier)), nothing();
  if (name == "__cu2asc_grid_sync") return emit(ir::effect(Effect::GridBarrier)), nothing();
  if (name == "__threadfence" || name == "__threadfence_system") return emit(ir::effect(Effect::Fence)), nothing();
  if (name == "__threadfence_block") return kernel_.hasBlockFences = true, nothing();
  if (name == "__nanosleep") return discard(expr.getArg(0)), nothing();
  if (!name.consume_front("__syncthreads_")) return nullptr;
  const ExprPtr predicate = truth(value(expr.getArg(0)));
  const ExprPtr count = emitForResult(
      ir::effect(Effect::BarrierCount, {name == "and" ? ir::negation(predicate) : predicate}), Type::I32, "votes");
  return name == "count" ? count : ir::convert(Type::I32, ir::binary(name == "and" ? Op::Eq : Op::Ne, count, 0));
}

ExprPtr Importer::atomicPrimitive(const CallExpr &expr, llvm::StringRef name) {
  if (!name.consume_front("atomic")) return nullptr;
  const auto kind = llvm::StringSwitch<ir::Atomic>(name)
                        .Case("Exch", ir::Atomic::Exchange)
                        .Case("CAS", ir::Atomic::CompareAndSwap)
                        .Case("Inc", ir::Atomic::Increment)
                        .Case("Dec", ir::Atomic::Decrement)
                        .Default(ir::Atomic::Combine);
  if (kind == ir::Atomic::Combine && !combinerNamed(name)) return nullptr;
  ir::Stmt atomic = ir::effect(Effect::Atomic, argumentsOf(expr));
  atomic.atomic = kind;
  atomic.op = combinerNamed(name).value_or(Op::Add);
  if (name == "Sub") atomic.operands[1] = ir::unary(Op::Neg, atomic.operands[1]);
  if (name == "CAS") std::swap(atomic.operands[1], atomic.operands[2]);
  return emitForResult(std::move(atomic), typeOf(&expr), "old");
}

ExprPtr Importer::libraryPrimitive(const CallExpr &expr, llvm::StringRef name) {
  if (name == "malloc" || name == "free" || name == "alloca")
    refuse("device-heap", expr.getExprLoc(), "'" + name.str() + "' cannot be called in a kernel on this target");
  if (name == "clock" || name == "clock64")
    return ir::convert(typeOf(&expr), ir::targetValue(Type::I64, "AscendC::GetSystemCycle()"));
  if (name == "__trap" || name == "trap") return emitFailure(""), nothing();
  if (name == "__assert_fail") {
    const auto *condition = dyn_cast<StringLiteral>(expr.getArg(0)->IgnoreParenImpCasts());
    return emitFailure("Assertion `" + (condition ? condition->getString().str() : "") + "` failed."), nothing();
  }
  if (name == "printf") return print(expr);
  if (name != "memcpy" && name != "memset") return nullptr;
  std::vector<ExprPtr> operands = argumentsOf(expr);
  for (ExprPtr &operand : operands) operand = pin(operand);
  unsigned size = operands[2]->isConstant() ? pieceSizeFor(expr.getArg(0), context()) : 1;
  if (name == "memcpy") size = std::min(size, pieceSizeFor(expr.getArg(1), context()));
  if (size > 1 && operands[2]->bits % size != 0) size = 1;
  const Type piece = ir::integerType(size, false);
  forEachIndex(ir::binary(Op::Div, operands[2], size), [&](const ExprPtr &index) {
    write({ir::offset(operands[0], index, size)},
          name == "memcpy"
              ? ir::load(piece, ir::offset(operands[1], index, size))
              : ir::binary(Op::Mul, ir::convert(piece, ir::convert(Type::U8, operands[1])), 0x0101010101010101));
  });
  return operands[0];
}

} // namespace cu2asc::import
