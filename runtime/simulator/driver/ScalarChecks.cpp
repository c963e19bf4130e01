#include "runtime/simulator/driver/ScalarChecks.h"

#include "runtime/simulator/driver/RuntimeCalls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cu2asc::simulator {
namespace {

using namespace llvm;

/// Marks a load as the source has it. The optimiser drops the mark from one that it runs on speculation.
constexpr StringLiteral kSourceLoad = "cu2asc.load";

/// Calls the library before `at` if the condition holds.
void reportIf(Value *condition, Instruction &at, StringRef report, ArrayRef<Value *> arguments = {}) {
  if (const auto *known = dyn_cast<Constant>(condition); known != nullptr && known->isNullValue()) return;
  IRBuilder<> builder(
      SplitBlockAndInsertIfThen(condition, &at, false, MDBuilder(at.getContext()).createUnlikelyBranchWeights()));
  builder.SetCurrentDebugLocation(at.getDebugLoc());
  callRuntime(builder, report, builder.getVoidTy(), arguments);
}

void checkDivision(Instruction &division) {
  Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
  auto *type = dyn_cast<IntegerType>(division.getType());
  if (type == nullptr || isa<Constant>(divisor)) return;
  IRBuilder<> builder(&division);
  Value *byZero = builder.CreateIsNull(divisor), *isBad = byZero;
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Value *isLowest = builder.CreateICmpEQ(dividend, builder.getInt(APInt::getSignedMinValue(type->getBitWidth())));
    isBad = builder.CreateOr(
        byZero, builder.CreateAnd(isLowest, builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
  }
  reportIf(isBad, division, "cu2asc_device_bad_division", builder.CreateZExt(byZero, builder.getInt32Ty()));
}

/// 0 unless it is a variable outside the simulated memories.
uint64_t sizeOfVariable(const Value &object, const DataLayout &layout) {
  if (object.getType()->getPointerAddressSpace() != 0) return 0;
  if (const auto *slot = dyn_cast<AllocaInst>(&object))
    return slot->getAllocationSize(layout).value_or(TypeSize::getFixed(0));
  const auto *table = dyn_cast<GlobalVariable>(&object);
  return table != nullptr && table->isConstant() && table->hasInitializer()
             ? layout.getTypeAllocSize(table->getValueType()).getFixedValue()
             : 0;
}

/// The bytes that a load, store, copy or fill touches through one of its pointers.
struct Touch {
  Instruction *access;
  Value *pointer, *bytes;
  bool writes;
};

SmallVector<Touch, 2> touchesOf(Instruction &access) {
  if (Value *pointer = getLoadStorePointerOperand(&access)) {
    const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    return {{&access, pointer, ConstantInt::get(Type::getInt64Ty(access.getContext()), bytes), isa<StoreInst>(access)}};
  }
  auto *move = dyn_cast<MemIntrinsic>(&access);
  if (move == nullptr || !move->getLength()->getType()->isIntegerTy(64)) return {};
  SmallVector<Touch, 2> touches = {{move, move->getRawDest(), move->getLength(), true}};
  if (auto *copy = dyn_cast<MemTransferInst>(move)) touches.push_back({move, copy->getRawSource(), move->getLength()});
  return touches;
}

Value *offsetIn(Value &variable, const Touch &touch, IRBuilder<> &builder) {
  return builder.CreateSub(builder.CreatePtrToInt(touch.pointer, builder.getInt64Ty()),
                           builder.CreatePtrToInt(&variable, builder.getInt64Ty()));
}

void checkBounds(Value &variable, uint64_t size, const Touch &touch) {
  IRBuilder<> builder(touch.access);
  APInt known(64, 0);
  Value *offset =
      touch.pointer->stripAndAccumulateConstantOffsets(touch.access->getDataLayout(), known, true) == &variable
          ? builder.getInt(known)
          : offsetIn(variable, touch, builder);
  Value *limit = builder.getInt64(size);
  Value *isOutside = builder.CreateOr(builder.CreateICmpUGT(offset, builder.CreateSub(limit, touch.bytes)),
                                      builder.CreateICmpUGT(touch.bytes, limit));
  reportIf(isOutside, *touch.access, "cu2asc_device_outside_variable", {offset, touch.bytes, limit});
}

/// Whether it is an array of scalars, and this function shows every access to it.
bool isPrivateArray(const AllocaInst &slot) {
  Type *element = slot.getAllocatedType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  if (!slot.getAllocatedType()->isArrayTy() || element->isAggregateType() || !slot.isStaticAlloca()) return false;
  for (SmallVector<const Value *> pointers = {&slot}; !pointers.empty();) {
    const Value *pointer = pointers.pop_back_val();
    for (const User *user : pointer->users()) {
      const auto *store = dyn_cast<StoreInst>(user);
      if (isa<GetElementPtrInst>(user))
        pointers.push_back(user);
      else if (!isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(user) && (!store || store->getValueOperand() == pointer))
        return false;
    }
  }
  return true;
}

bool needsValue(const Touch &touch) { return touch.access->hasMetadata(kSourceLoad); }

/// Gives the array a twin whose bytes are not zero where the array's have been written.
void checkInitialization(AllocaInst &array, uint64_t size, ArrayRef<Touch> touches) {
  IRBuilder<> builder(&array.getParent()->front());
  Value *written = builder.CreateAlloca(array.getAllocatedType());
  SmallVector<Instruction *> births = {&*array.getParent()->getFirstNonPHIOrDbgOrAlloca()};
  for (User *user : array.users())
    if (auto *mark = dyn_cast<IntrinsicInst>(user); mark && mark->getIntrinsicID() == Intrinsic::lifetime_start)
      births.push_back(mark);
  for (Instruction *birth : drop_begin(births, births.size() > 1))
    IRBuilder<>(birth).CreateMemSet(written, builder.getInt8(0), size, {});
  for (const Touch &touch : touches) {
    if (!touch.writes && !needsValue(touch)) continue;
    builder.SetInsertPoint(touch.access);
    Value *offset = offsetIn(array, touch, builder), *marks = builder.CreatePtrAdd(written, offset);
    if (touch.writes)
      builder.CreateMemSet(marks, builder.getInt8(1), touch.bytes, {});
    else
      reportIf(builder.CreateIsNull(builder.CreateLoad(builder.getInt8Ty(), marks)), *touch.access,
               "cu2asc_device_unset_element", {offset, builder.getInt64(size)});
  }
}

} // namespace

void prepareScalarChecks(Function &function, const UnsetReads &reads) {
  for (Instruction &load : instructions(function)) {
    const DILocation *place = load.getDebugLoc();
    if (!isa<LoadInst>(load) || place == nullptr) continue;
    if (isa<GetElementPtrInst>(load.getOperand(0))) load.setMetadata(kSourceLoad, MDNode::get(load.getContext(), {}));
    if (reads.empty()) continue;
    const auto found =
        reads.find({sys::path::filename(place->getFilename()).str(), place->getLine(), place->getColumn()});
    if (found == reads.end()) continue;
    IRBuilder<> builder(&load);
    callRuntime(builder, "cu2asc_device_unset_member", builder.getVoidTy(), builder.CreateGlobalString(found->second))
        ->setCannotMerge();
  }
}

void addScalarChecks(Function &function) {
  SmallVector<Instruction *> divisions;
  MapVector<Value *, SmallVector<Touch>> touchesByVariable;
  for (Instruction &instruction : instructions(function)) {
    if (instruction.isIntDivRem()) divisions.push_back(&instruction);
    for (const Touch &touch : touchesOf(instruction))
      touchesByVariable[getUnderlyingObject(touch.pointer, 0)].push_back(touch);
  }
  for (Instruction *division : divisions) checkDivision(*division);
  for (auto &[variable, touches] : touchesByVariable) {
    const uint64_t size = sizeOfVariable(*variable, function.getDataLayout());
    if (size == 0) continue;
    auto *array = dyn_cast<AllocaInst>(variable);
    const bool isTracked = array != nullptr && any_of(touches, needsValue) && isPrivateArray(*array);
    for (const Touch &touch : touches) checkBounds(*variable, size, touch);
    if (isTracked) checkInitialization(*array, size, touches);
  }
}

} // namespace cu2asc::simulator
