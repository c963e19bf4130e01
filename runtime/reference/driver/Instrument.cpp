#include "common/Resources.h"
#include "runtime/reference/driver/DeviceCode.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cu2asc::reference {
namespace {

using namespace llvm;
using world::Tag;

StringRef calleeName(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

bool isWait(const Instruction &instruction) {
  return is_contained({"cu2ascBarrier", "cu2ascGridBarrier", "cu2ascWarp", "cu2ascConverge"}, calleeName(instruction));
}

/// Old warp-synchronous code counts on the lanes of a warp making these together.
bool isLockStepAccess(const Instruction &instruction) {
  const Value *address = getLoadStorePointerOperand(&instruction);
  return address && instruction.isVolatile() && !isa<AllocaInst>(getUnderlyingObject(address));
}

Tag tagOf(Type *stored) {
  const Type *type = stored->getScalarType();
  if (type->isHalfTy()) return Tag::Half;
  if (type->isBFloatTy()) return Tag::BFloat;
  if (type->isFloatTy()) return Tag::Float;
  if (type->isDoubleTy()) return Tag::Double;
  if (type->isPointerTy()) return Tag::Pointer;
  if (type->isIntegerTy(8)) return Tag::Int8;
  if (type->isIntegerTy(16)) return Tag::Int16;
  if (type->isIntegerTy(32)) return Tag::Int32;
  return type->isIntegerTy(64) ? Tag::Int64 : Tag::Untyped;
}

struct MemoryUse {
  Instruction *instruction;
  Value *address;
  Value *bytes;
  Access access;
  Tag tag = Tag::Unwritten;
  Value *stored = nullptr; ///< The value that a store writes.
  Value *copied = nullptr; ///< The address that a block copy reads.
};

SmallVector<MemoryUse, 2> memoryUses(Instruction &instruction) {
  const auto sizeOf = [&](Type *type) {
    return ConstantInt::get(Type::getInt64Ty(type->getContext()), instruction.getDataLayout().getTypeStoreSize(type));
  };
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return {{load, load->getPointerOperand(), sizeOf(load->getType()),
             load->isSimple() ? Access::Read : Access::VolatileRead}};
  if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    Value *value = store->getValueOperand();
    return {{store, store->getPointerOperand(), sizeOf(value->getType()),
             store->isSimple() ? Access::Write : Access::VolatileWrite, tagOf(value->getType()), value}};
  }
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return {{update, update->getPointerOperand(), sizeOf(update->getType()), Access::Atomic, tagOf(update->getType())}};
  // Compare-and-swap is how programs update floats through integers, so its type says little.
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return {
        {swap, swap->getPointerOperand(), sizeOf(swap->getNewValOperand()->getType()), Access::Atomic, Tag::Untyped}};
  if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
    return {{copy, copy->getRawSource(), copy->getLength(), Access::Read},
            {copy, copy->getRawDest(), copy->getLength(), Access::Write, Tag::Untyped, nullptr, copy->getRawSource()}};
  if (auto *fill = dyn_cast<MemSetInst>(&instruction))
    return {{fill, fill->getRawDest(), fill->getLength(), Access::Write, Tag::Untyped}};
  return {};
}

/// A GPU needs less alignment than the host's vector instructions would take from the types.
void forgetAlignment(Instruction &instruction) {
  if (auto *load = dyn_cast<LoadInst>(&instruction); load && !load->isAtomic()) load->setAlignment(Align());
  if (auto *store = dyn_cast<StoreInst>(&instruction); store && !store->isAtomic()) store->setAlignment(Align());
  if (auto *block = dyn_cast<MemIntrinsic>(&instruction)) block->setDestAlignment(Align());
  if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) copy->setSourceAlignment(Align());
}

/// The size of an object that only its own thread writes.
std::optional<std::uint64_t> privateSize(const Value *object, const DataLayout &layout) {
  if (const auto *local = dyn_cast<AllocaInst>(object))
    if (const std::optional<TypeSize> size = local->getAllocationSize(layout)) return size->getFixedValue();
  if (const auto *argument = dyn_cast<Argument>(object); argument && argument->hasByValAttr())
    return layout.getTypeAllocSize(argument->getParamByValType());
  if (const auto *table = dyn_cast<GlobalVariable>(object); table && table->isConstant() && table->hasInitializer())
    return layout.getTypeAllocSize(table->getValueType());
  return std::nullopt;
}

class Instrumenter {
public:
  explicit Instrumenter(DeviceCode &code) : code_(code), module_(*code.module) {}

  void run(Function &function) {
    spill_ = nullptr;
    const std::vector<Instruction *> original(pointer_iterator(inst_begin(function)),
                                              pointer_iterator(inst_end(function)));
    addWaits(function);
    for (Instruction *instruction : original) {
      wrapSharedAddress(*instruction);
      for (const MemoryUse &use : memoryUses(*instruction)) check(use);
    }
  }

private:
  /// The innermost place that is in the user's own code.
  Value *addSite(const Instruction &instruction) {
    const DILocation *place = instruction.getDebugLoc();
    const auto isOurs = [&](StringRef file) { return file.starts_with(ownHeaders_) || file.contains("/include/c++/"); };
    while (place && place->getInlinedAt() && isOurs(place->getFilename())) place = place->getInlinedAt();
    Description &description = code_.description;
    const StringRef file = place ? place->getFilename() : "";
    const auto [entry, isNew] = files_.try_emplace(file, description.files.size());
    if (isNew) description.files.push_back(file.str());
    description.sites.push_back({entry->second, place ? place->getLine() : 0, place ? place->getColumn() : 0});
    return ConstantInt::get(Type::getInt32Ty(module_.getContext()), description.sites.size() - 1);
  }

  CallInst *callAtNewSite(IRBuilder<> &builder, StringRef name, Type *result, ArrayRef<Value *> arguments = {}) {
    CallInst *call = callLibrary(builder, name, result, arguments);
    call->setArgOperand(0, addSite(*call));
    return call;
  }

  /// Numbers the library's calls in source order. The scheduler runs the lanes at the lowest site first, so a loop in
  /// which lanes must keep step ends with a site of its own: else lanes that go round would pass those still inside.
  void addWaits(Function &function) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    DenseMap<const Loop *, const BasicBlock *> lastBlock;
    for (const BasicBlock &block : function)
      for (const Loop *loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop()) lastBlock[loop] = &block;

    SmallPtrSet<const Loop *, 8> keepStep;
    std::vector<std::pair<const Loop *, Value *>> loopEnds;
    for (BasicBlock &block : function) {
      const Loop *innermost = loops.getLoopFor(&block);
      for (Instruction &instruction : block) {
        IRBuilder<> builder(&instruction);
        if (calleeName(instruction).starts_with("cu2asc")) instruction.setOperand(0, addSite(instruction));
        if (isLockStepAccess(instruction)) callAtNewSite(builder, "cu2ascConverge", builder.getInt32Ty());
        if (innermost && instruction.isAtomic() && !instruction.use_empty())
          callAtNewSite(builder, "cu2ascPoll", builder.getVoidTy());
        if (isLockStepAccess(instruction) || calleeName(instruction) == "cu2ascConverge")
          for (const Loop *loop = innermost; loop; loop = loop->getParentLoop()) keepStep.insert(loop);
      }
      for (const Loop *loop = innermost; loop; loop = loop->getParentLoop())
        if (lastBlock[loop] == &block && keepStep.contains(loop)) loopEnds.emplace_back(loop, addSite(block.back()));
    }
    for (const auto &[loop, site] : loopEnds) {
      SmallVector<BasicBlock *> latches;
      loop->getLoopLatches(latches);
      IRBuilder<> builder(SplitBlockPredecessors(loop->getHeader(), latches, ".again")->getTerminator());
      callLibrary(builder, "cu2ascConverge", builder.getInt32Ty())->setArgOperand(0, site);
    }
  }

  /// Shared addresses have 32 bits on a GPU, so that `tile[~i]` reaches backwards even if `i` is unsigned.
  void wrapSharedAddress(Instruction &instruction) {
    Value *address = getLoadStorePointerOperand(&instruction);
    Value *object = address ? getUnderlyingObject(address, 0) : nullptr;
    if (!object || object == address || !code_.isShared(object)) return;
    IRBuilder<> builder(&instruction);
    Value *offset =
        builder.CreateTrunc(builder.CreatePtrDiff(builder.getInt8Ty(), address, object), builder.getInt32Ty());
    instruction.setOperand(isa<LoadInst>(instruction) ? 0 : 1, builder.CreatePtrAdd(object, offset));
  }

  MDNode *rarely() { return MDBuilder(module_.getContext()).createUnlikelyBranchWeights(); }

  void checkPrivate(const MemoryUse &use, Value *object, std::uint64_t size) {
    IRBuilder<> builder(use.instruction);
    Value *offset = builder.CreatePtrDiff(builder.getInt8Ty(), use.address, object);
    Value *bytes = builder.CreateZExt(use.bytes, builder.getInt64Ty());
    Value *outside = builder.CreateOr(builder.CreateICmpUGT(bytes, builder.getInt64(size)),
                                      builder.CreateICmpUGT(offset, builder.CreateSub(builder.getInt64(size), bytes)));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(outside, use.instruction, true, rarely()));
    callAtNewSite(builder, "cu2ascOutsideArray", builder.getVoidTy(), {offset, builder.getInt64(size)});
  }

  void callFullCheck(IRBuilder<> &builder, const MemoryUse &use, Value *window) {
    constexpr unsigned kSpillBytes = 16;
    Value *newBytes = use.copied;
    if (use.stored && cast<ConstantInt>(use.bytes)->getZExtValue() <= kSpillBytes) {
      if (!spill_) {
        IRBuilder<> atEntry(&use.instruction->getFunction()->getEntryBlock().front());
        spill_ = atEntry.CreateAlloca(builder.getIntNTy(8 * kSpillBytes));
      }
      builder.CreateStore(use.stored, newBytes = spill_);
    }
    Value *null = Constant::getNullValue(builder.getPtrTy());
    callAtNewSite(builder, "cu2ascAccess", builder.getVoidTy(),
                  {use.address, builder.CreateZExt(use.bytes, builder.getInt64Ty()), enumerator(builder, use.access),
                   enumerator(builder, use.tag), newBytes ? newBytes : null, window ? window : null});
  }

  /// Most accesses stay in one buffer, so each remembers the last that it was cleared for.
  void checkThroughWindow(const MemoryUse &use) {
    IRBuilder<> builder(use.instruction);
    Type *word = builder.getInt64Ty();
    Type *windowType = ArrayType::get(word, sizeof(Window) / sizeof(std::uint64_t));
    auto *window =
        new GlobalVariable(module_, windowType, false, GlobalValue::InternalLinkage, Constant::getNullValue(windowType),
                           "window", nullptr, GlobalValue::LocalExecTLSModel);
    const auto field = [&](std::size_t offset) {
      return builder.CreateLoad(word, builder.CreatePtrAdd(window, builder.getInt64(offset)));
    };
    Value *distance = builder.CreateSub(builder.CreatePtrToInt(use.address, word), field(offsetof(Window, start)));
    Instruction *onMiss = nullptr;
    Instruction *onHit = nullptr;
    auto *isOutside = cast<Instruction>(builder.CreateICmpUGE(distance, field(offsetof(Window, limit))));
    WindowCheck &check = code_.windowChecks[isOutside->getFunction()].emplace_back(WindowCheck{isOutside});
    SplitBlockAndInsertIfThenElse(isOutside, use.instruction, &onMiss, &onHit, rarely());
    builder.SetInsertPoint(onMiss);
    callFullCheck(builder, use, window);
    if (use.tag == Tag::Unwritten) return;
    builder.SetInsertPoint(onHit);
    check.toTags = field(offsetof(Window, toTags));
    builder.CreateMemSet(builder.CreatePtrAdd(use.address, check.toTags), builder.getInt8(static_cast<char>(use.tag)),
                         use.bytes, Align());
  }

  void check(const MemoryUse &use) {
    const DataLayout &layout = module_.getDataLayout();
    Value *object = getUnderlyingObject(use.address, 0);
    const auto *bytes = dyn_cast<ConstantInt>(use.bytes);
    if (const std::optional<std::uint64_t> size = privateSize(object, layout)) {
      std::int64_t offset = 0;
      const bool fixed = bytes && GetPointerBaseWithConstantOffset(use.address, offset, layout) == object;
      if (fixed && offset >= 0 && offset + bytes->getZExtValue() <= *size) return;
      checkPrivate(use, object, *size);
    } else if (bytes && !code_.isShared(object)) {
      checkThroughWindow(use);
    } else {
      IRBuilder<> builder(use.instruction);
      callFullCheck(builder, use, nullptr);
    }
    forgetAlignment(*use.instruction);
  }

  DeviceCode &code_;
  Module &module_;
  const std::string ownHeaders_ = sharePath("runtime/cuda").string();
  StringMap<std::size_t> files_;
  Value *spill_ = nullptr; ///< Where the current function puts a value for the library to look at.
};

/// Every function and variable that the kernel can reach.
SetVector<const Constant *> reachableFrom(const Function &kernel) {
  SetVector<const Constant *> reached;
  const auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand)) reached.insert(cast<Constant>(operand));
  };
  reached.insert(&kernel);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    addOperands(*reached[next]);
    const auto *function = dyn_cast<Function>(reached[next]);
    if (!function) continue;
    for (const Instruction &instruction : instructions(function)) {
      addOperands(instruction);
      if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->isIndirectCall())
        for (const Function &target : *kernel.getParent())
          if (target.hasAddressTaken()) reached.insert(&target);
    }
  }
  return reached;
}

void findNeeds(const DeviceCode &code, const Function &kernel, KernelDescription &needs) {
  const SetVector<const Constant *> reached = reachableFrom(kernel);
  for (const auto [index, variable] : enumerate(code.sharedVariables))
    if (reached.contains(variable)) needs.sharedVariables.push_back(index);
  for (const Constant *value : reached) {
    if (!isa<Function>(value)) continue;
    for (const Instruction &instruction : instructions(cast<Function>(value))) {
      const StringRef callee = calleeName(instruction);
      const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
      const auto *operand = update ? dyn_cast<ConstantInt>(update->getValOperand()) : nullptr;
      const bool polls = operand && operand->isZero() && update->getOperation() != AtomicRMWInst::Xchg;
      needs.needsFibers |= isWait(instruction) || polls;
      needs.spansBlocks |= callee == "cu2ascGridBarrier";
      needs.needsOneWorker |= instruction.isAtomic() || isLockStepAccess(instruction) ||
                              is_contained({"cu2ascPrint", "cu2ascAllocate", "cu2ascFree"}, callee);
      needs.ordersByItself |=
          isa<FenceInst, AtomicCmpXchgInst>(instruction) || (update && update->getOperation() == AtomicRMWInst::Xchg);
    }
  }
}

} // namespace

void inlineFunctionsThatWait(Module &module) {
  SetVector<Function *> waiting;
  for (Function &function : module)
    if (any_of(instructions(function), [](const Instruction &at) { return isWait(at) || isLockStepAccess(at); }))
      waiting.insert(&function);
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    waiting[next]->addFnAttr(Attribute::AlwaysInline);
    for (User *user : waiting[next]->users())
      if (auto *call = dyn_cast<CallInst>(user)) waiting.insert(call->getFunction());
  }
}

void instrument(DeviceCode &code) {
  Instrumenter instrumenter(code);
  for (Function &function : *code.module)
    if (!function.isDeclaration()) instrumenter.run(function);
  for (auto [kernel, needs] : zip(code.kernels, code.description.kernels)) findNeeds(code, *kernel, needs);
}

} // namespace cu2asc::reference
