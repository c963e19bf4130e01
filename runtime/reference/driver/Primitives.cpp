#include "runtime/reference/driver/DeviceCode.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace cu2asc::reference {
namespace {

using namespace llvm;

constexpr StringLiteral kMathPrefix = "__cu2asc_math_";
constexpr AtomicOrdering kOrdering = AtomicOrdering::SequentiallyConsistent;

/// A call of a function that has no body.
struct Primitive {
  CallInst &call;
  StringRef name;
  bool isUnsigned; ///< Its last parameter is.

  Value *argument(unsigned index) const { return call.getArgOperand(index); }
};

Value *lowerAtomic(IRBuilder<> &builder, const Primitive &atomic) {
  if (atomic.name == "atomicCAS")
    return builder.CreateExtractValue(builder.CreateAtomicCmpXchg(atomic.argument(0), atomic.argument(1),
                                                                  atomic.argument(2), {}, kOrdering, kOrdering),
                                      0);
  using Rmw = AtomicRMWInst;
  const Rmw::BinOp operation = StringSwitch<Rmw::BinOp>(atomic.name)
                                   .Case("atomicAdd", atomic.call.getType()->isIntegerTy() ? Rmw::Add : Rmw::FAdd)
                                   .Case("atomicSub", Rmw::Sub)
                                   .Case("atomicExch", Rmw::Xchg)
                                   .Case("atomicMin", atomic.isUnsigned ? Rmw::UMin : Rmw::Min)
                                   .Case("atomicMax", atomic.isUnsigned ? Rmw::UMax : Rmw::Max)
                                   .Case("atomicInc", Rmw::UIncWrap)
                                   .Case("atomicDec", Rmw::UDecWrap)
                                   .Case("atomicAnd", Rmw::And)
                                   .Case("atomicOr", Rmw::Or)
                                   .Case("atomicXor", Rmw::Xor)
                                   .Default(Rmw::BAD_BINOP);
  if (operation == Rmw::BAD_BINOP) return nullptr;
  return builder.CreateAtomicRMW(operation, atomic.argument(0), atomic.argument(1), {}, kOrdering);
}

Value *lowerWarpOperation(IRBuilder<> &builder, const Primitive &primitive) {
  static const StringMap<WarpOperation> kOperations = {{"__syncwarp", WarpOperation::Sync},
                                                       {"__shfl_sync", WarpOperation::Shuffle},
                                                       {"__shfl_up_sync", WarpOperation::ShuffleUp},
                                                       {"__shfl_down_sync", WarpOperation::ShuffleDown},
                                                       {"__shfl_xor_sync", WarpOperation::ShuffleXor},
                                                       {"__ballot_sync", WarpOperation::Ballot},
                                                       {"__any_sync", WarpOperation::Any},
                                                       {"__all_sync", WarpOperation::All},
                                                       {"__match_any_sync", WarpOperation::Match},
                                                       {"__reduce_add_sync", WarpOperation::Add},
                                                       {"__reduce_min_sync", WarpOperation::Min},
                                                       {"__reduce_max_sync", WarpOperation::Max},
                                                       {"__reduce_and_sync", WarpOperation::And},
                                                       {"__reduce_or_sync", WarpOperation::Or},
                                                       {"__reduce_xor_sync", WarpOperation::Xor}};
  const auto found = kOperations.find(primitive.name);
  if (found == kOperations.end()) return nullptr;
  const auto argument = [&](unsigned index) {
    return index < primitive.call.arg_size() ? primitive.argument(index) : builder.getInt32(0);
  };
  const auto bitsLike = [&](Type *type) { return builder.getIntNTy(type->getScalarSizeInBits()); };
  Value *value = builder.CreateIntCast(builder.CreateBitCast(argument(1), bitsLike(argument(1)->getType())),
                                       builder.getInt64Ty(), !primitive.isUnsigned);
  Value *result = callLibrary(builder, "cu2ascWarp", builder.getInt64Ty(),
                              {enumerator(builder, found->second), argument(0), value, argument(2), argument(3)});
  Type *type = primitive.call.getType();
  return type->isVoidTy() ? result : builder.CreateBitCast(builder.CreateTrunc(result, bitsLike(type)), type);
}

/// The functions that are exact, and too small to be worth a call. The rest stay with the math library.
Value *lowerExactMath(IRBuilder<> &builder, CallInst &call, StringRef name) {
  Type *type = call.getType();
  if (type->isFloatTy()) name.consume_back("f");
  if (!name.consume_back("32")) name.consume_back("64");
  static const StringMap<Intrinsic::ID> kIntrinsics = {
      {"fabs", Intrinsic::fabs},  {"sqrt", Intrinsic::sqrt},   {"floor", Intrinsic::floor},
      {"ceil", Intrinsic::ceil},  {"trunc", Intrinsic::trunc}, {"rint", Intrinsic::roundeven},
      {"fma", Intrinsic::fma},    {"min_s", Intrinsic::smin},  {"max_s", Intrinsic::smax},
      {"min_u", Intrinsic::umin}, {"max_u", Intrinsic::umax},  {"__popc", Intrinsic::ctpop}};
  if (name == "abs_s") return builder.CreateBinaryIntrinsic(Intrinsic::abs, call.getArgOperand(0), builder.getFalse());
  const auto found = kIntrinsics.find(name);
  return found == kIntrinsics.end() ? &call
                                    : builder.CreateIntrinsic(found->second, {type}, SmallVector<Value *>(call.args()));
}

/// Null if the function is not one that we know.
Value *lowerPrimitive(IRBuilder<> &builder, const Primitive &primitive) {
  const StringRef name = primitive.name;
  Type *type = primitive.call.getType();
  const auto barrier = [&](BarrierResult result, Value *predicate) {
    return callLibrary(builder, "cu2ascBarrier", builder.getInt32Ty(), {enumerator(builder, result), predicate});
  };
  if (name.starts_with(kMathPrefix)) return lowerExactMath(builder, primitive.call, name.substr(kMathPrefix.size()));
  if (name.starts_with("atomic")) return lowerAtomic(builder, primitive);
  if (name == "llvm.nvvm.barrier0") return barrier(BarrierResult::Count, builder.getInt32(0));
  if (name == "__syncthreads_count") return barrier(BarrierResult::Count, primitive.argument(0));
  if (name == "__syncthreads_and") return barrier(BarrierResult::And, primitive.argument(0));
  if (name == "__syncthreads_or") return barrier(BarrierResult::Or, primitive.argument(0));
  if (name == "__cu2asc_grid_sync") return callLibrary(builder, "cu2ascGridBarrier", type);
  if (name == "__activemask") return callLibrary(builder, "cu2ascConverge", type);
  if (name.starts_with("__threadfence")) return builder.CreateFence(kOrdering);
  if (name == "__nanosleep") return callLibrary(builder, "cu2ascPoll", type);
  if (name == "__trap" || name == "llvm.trap") return callLibrary(builder, "cu2ascTrap", type);
  if (name == "clock" || name == "clock64") return callLibrary(builder, "cu2ascClock", type);
  if (name == "vprintf")
    return callLibrary(builder, "cu2ascPrint", type, {primitive.argument(0), primitive.argument(1)});
  if (name == "__assert_fail") return callLibrary(builder, "cu2ascAssertionFailed", type, {primitive.argument(0)});
  if (name == "malloc") return callLibrary(builder, "cu2ascAllocate", type, {primitive.argument(0)});
  if (name == "free") return callLibrary(builder, "cu2ascFree", type, {primitive.argument(0)});
  if (name == "memcpy") {
    builder.CreateMemCpy(primitive.argument(0), {}, primitive.argument(1), {}, primitive.argument(2));
    return primitive.argument(0);
  }
  if (name == "memset") {
    builder.CreateMemSet(primitive.argument(0), builder.CreateTrunc(primitive.argument(1), builder.getInt8Ty()),
                         primitive.argument(2), {});
    return primitive.argument(0);
  }
  // Special registers are left until calls have been inlined.
  if (name.starts_with("llvm.") && (!name.starts_with("llvm.nvvm.") || name.contains(".sreg."))) return &primitive.call;
  return lowerWarpOperation(builder, primitive);
}

/// Only a call that is reached should stop a program, so this fails when it runs.
Value *unsupported(IRBuilder<> &builder, CallInst &call, const std::string &what) {
  Value *failure = callLibrary(builder, "cu2ascUnsupported", builder.getVoidTy(), {builder.CreateGlobalString(what)});
  return call.getType()->isVoidTy() ? failure : Constant::getNullValue(call.getType());
}

Value *lowerAssembly(IRBuilder<> &builder, CallInst &call) {
  const std::optional<std::vector<Value *>> outputs = emitInlinePtx(builder, call);
  if (!outputs) return unsupported(builder, call, "this inline PTX");
  if (outputs->size() == 1) return outputs->front();
  Value *result = PoisonValue::get(outputs->empty() ? builder.getInt32Ty() : call.getType());
  for (const auto [index, output] : enumerate(*outputs)) result = builder.CreateInsertValue(result, output, index);
  return result;
}

Value *lowerCall(IRBuilder<> &builder, CallInst &call) {
  if (call.isInlineAsm()) return lowerAssembly(builder, call);
  const Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration()) return &call;
  std::string mangled = callee->getName().str();
  // LLVM's demangler does not know __bf16. Any other floating type serves here.
  for (size_t at = 0; (at = mangled.find("DF16b", at)) != std::string::npos;) mangled.replace(at, 5, "f");
  const std::string signature = demangle(mangled);
  const StringRef name = StringRef(signature).split('(').first;
  Value *lowered =
      lowerPrimitive(builder, {call, name, StringRef(signature).rsplit(", ").second.starts_with("unsigned")});
  return lowered ? lowered : unsupported(builder, call, "the device function '" + name.str() + "'");
}

/// PTX's `cvt` saturates, to 32 bits at least. NaN gives 0, or the top bit alone if either side has 64 bits.
Value *lowerFloatToInteger(IRBuilder<> &builder, CastInst &cast) {
  Value *source = cast.getOperand(0);
  const unsigned bits = std::max(cast.getType()->getScalarSizeInBits(), 32U);
  Type *wide = cast.getType()->getWithNewBitWidth(bits);
  if (source->getType()->getScalarSizeInBits() < 32)
    source = builder.CreateFPExt(source, source->getType()->getWithNewType(builder.getFloatTy()));
  Value *result = builder.CreateIntrinsic(isa<FPToSIInst>(cast) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                          {wide, source->getType()}, {source});
  if (bits == 64 || source->getType()->isDoubleTy())
    result = builder.CreateSelect(builder.CreateFCmpUNO(source, source),
                                  ConstantInt::get(wide, APInt::getSignMask(bits)), result);
  return builder.CreateTrunc(result, cast.getType());
}

/// A GPU does not trap: dividing by zero gives all ones, and the most negative number over -1 wraps.
Value *lowerDivision(IRBuilder<> &builder, BinaryOperator &division) {
  Value *dividend = division.getOperand(0);
  Value *divisor = division.getOperand(1);
  Type *type = division.getType();
  Value *allOnes = Constant::getAllOnesValue(type);
  Value *byZero = builder.CreateIsNull(divisor);
  Value *traps = byZero;
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Value *lowest = ConstantInt::get(type, APInt::getSignMask(type->getScalarSizeInBits()));
    traps = builder.CreateOr(
        byZero, builder.CreateAnd(builder.CreateICmpEQ(dividend, lowest), builder.CreateICmpEQ(divisor, allOnes)));
  }
  Value *safeDivisor = builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor);
  return builder.CreateSelect(byZero, allOnes, builder.CreateBinOp(division.getOpcode(), dividend, safeDivisor));
}

/// Gives the instruction itself if it is to stay.
Value *lower(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  if (auto *call = dyn_cast<CallInst>(&instruction)) return lowerCall(builder, *call);
  if (isa<FPToSIInst, FPToUIInst>(instruction)) return lowerFloatToInteger(builder, cast<CastInst>(instruction));
  auto *binary = dyn_cast<BinaryOperator>(&instruction);
  if (binary && binary->isShift())
    return clampedShift(builder, binary->getOpcode(), binary->getOperand(0), binary->getOperand(1));
  if (binary && binary->isIntDivRem()) return lowerDivision(builder, *binary);
  return &instruction;
}

} // namespace

CallInst *callLibrary(IRBuilder<> &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Value *> values = {builder.getInt32(0)};
  values.append(arguments.begin(), arguments.end());
  const auto types = to_vector(map_range(values, [](const Value *value) { return value->getType(); }));
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)), values);
}

Value *callMath(IRBuilder<> &builder, const Twine &name, ArrayRef<Value *> arguments) {
  const auto types = to_vector(map_range(arguments, [](const Value *value) { return value->getType(); }));
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction((kMathPrefix + name).str(), FunctionType::get(types.front(), types, false)),
      arguments);
}

Value *clampedShift(IRBuilder<> &builder, Instruction::BinaryOps operation, Value *value, Value *amount) {
  Type *type = value->getType();
  Value *widest = ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  Value *fits = builder.CreateICmpULE(amount, widest);
  Value *shifted = builder.CreateBinOp(operation, value, builder.CreateSelect(fits, amount, widest));
  if (operation == Instruction::AShr || fits == builder.getTrue()) return shifted;
  return builder.CreateSelect(fits, shifted, Constant::getNullValue(type));
}

void lowerPrimitives(Module &module) {
  for (Function &function : module) {
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
      instruction->setMetadata(LLVMContext::MD_loop, nullptr); // `#pragma unroll` is advice for a GPU.
      Value *lowered = lower(*instruction);
      if (lowered == instruction) continue;
      if (!instruction->getType()->isVoidTy()) instruction->replaceAllUsesWith(lowered);
      instruction->eraseFromParent();
    }
  }
}

} // namespace cu2asc::reference
