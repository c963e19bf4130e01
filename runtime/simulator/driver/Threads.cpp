#include "runtime/simulator/driver/Threads.h"

#include "runtime/simulator/driver/Respell.h"
#include "runtime/simulator/driver/RuntimeCalls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cu2asc::simulator {
namespace {

using namespace llvm;

constexpr StringLiteral kMeet = "cu2asc_device_meet";

bool isMeeting(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == kMeet;
}

bool isSharedAndVolatile(const Instruction &instruction) {
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  return pointer != nullptr && instruction.isVolatile() && !isa<AllocaInst>(getUnderlyingObject(pointer));
}

void addStep(Instruction &before) {
  IRBuilder<> builder(&before);
  CallInst *call = callRuntime(builder, kMeet, builder.getInt64Ty(),
                               {builder.getInt32(0), builder.getInt8(0), builder.getInt64(0), builder.getInt32(0)});
  call->addParamAttr(1, Attribute::ZExt);
}

IRBuilder<> atStartOf(Function &function) {
  return {&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
}

/// One that is recursive stays a call, and all its meetings count as the first.
void inlineMeetings(Function &entry) {
  DenseMap<Function *, bool> verdicts;
  const auto isWanted = [&](Function &callee) {
    const auto [known, isNew] = verdicts.try_emplace(&callee, false);
    if (!isNew) return known->second;
    const SetVector<Function *> reached = reachableFrom(callee);
    const auto isCalledWithin = [&](User *user) {
      return isa<Instruction>(user) && reached.contains(cast<Instruction>(user)->getFunction());
    };
    const auto meets = [](Function *function) {
      return any_of(instructions(*function),
                    [](Instruction &step) { return isMeeting(step) || isSharedAndVolatile(step); });
    };
    return known->second = any_of(reached, meets) && none_of(callee.users(), isCalledWithin);
  };
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(entry))
    if (auto *call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
  while (!calls.empty()) {
    CallBase *call = calls.pop_back_val();
    Function *callee = call->getCalledFunction();
    InlineFunctionInfo inlined;
    if (callee != nullptr && !callee->isDeclaration() && isWanted(*callee) &&
        InlineFunction(*call, inlined).isSuccess())
      calls.append(inlined.InlinedCallSites);
  }
}

/// A lane that has ended a trip waits for the others, as the last thing in the loop.
void meetAfterEachTrip(Function &entry) {
  DominatorTree dominators(entry);
  LoopInfo loops(dominators);
  const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outerFirst)) {
    if (none_of(loop->blocks(), [](const BasicBlock *block) { return any_of(*block, isMeeting); })) continue;
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    BasicBlock *last = &*find_if(reverse(entry), [&](const BasicBlock &block) { return loop->contains(&block); });
    BasicBlock *end = SplitBlockPredecessors(loop->getHeader(), latches, "", &dominators, &loops);
    end->moveAfter(last);
    addStep(*end->getTerminator());
  }
}

} // namespace

SetVector<Function *> reachableFrom(Function &function) {
  SetVector<Function *> reached;
  reached.insert(&function);
  for (size_t next = 0; next < reached.size(); ++next)
    for (Instruction &instruction : instructions(*reached[next]))
      for (Value *operand : instruction.operands())
        if (auto *other = dyn_cast<Function>(operand->stripPointerCastsAndAliases()); other && !other->isDeclaration())
          reached.insert(other);
  return reached;
}

void prepareThreads(Function &entry, uint32_t bound) {
  for (Function *function : reachableFrom(entry)) function->addFnAttr(kThreadsAttribute);
  inlineMeetings(entry);
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    if (!isSharedAndVolatile(instruction)) continue;
    addStep(instruction);
    // The next load may be an `asc_ldcg`, which is no meeting.
    if (isa<StoreInst>(instruction) && getLoadStoreAddressSpace(&instruction) != kUnifiedSpace)
      addStep(*instruction.getNextNode());
  }
  meetAfterEachTrip(entry);
  IRBuilder<> builder = atStartOf(entry);
  uint32_t position = 0;
  for (Instruction &instruction : instructions(entry))
    if (isMeeting(instruction)) cast<CallBase>(instruction).setArgOperand(0, builder.getInt32(++position));
  if (DISubprogram *scope = entry.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(entry.getContext(), scope->getLine(), 0, scope));
  callRuntime(builder, "cu2asc_device_start_thread", builder.getVoidTy(), builder.getInt32(bound));
}

void prepareRegisters(Function &entry) {
  IRBuilder<> builder = atStartOf(entry);
  callRuntime(builder, "cu2asc_device_start_registers", builder.getVoidTy(), {});
  for (BasicBlock &block : entry) {
    if (!isa<ReturnInst>(block.getTerminator())) continue;
    builder.SetInsertPoint(block.getTerminator());
    callRuntime(builder, "cu2asc_device_end_registers", builder.getVoidTy(), {});
  }
}

LocalVariables::LocalVariables(Module &module) {
  constexpr uint64_t kLeastAlignment = 32, kGenericOrigin = uint64_t{1} << 32;
  constexpr uint64_t kNowhere = uint64_t{1} << 30; // For a variable whose kernel is in another file.
  IntegerType *word = Type::getInt64Ty(module.getContext());
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (variable.getSection() != StringRef(kLocalSection)) continue;
    const uint64_t origin = variable.getAddressSpace() == 0 ? kGenericOrigin : 0;
    auto *slot = new GlobalVariable(module, word, false, GlobalValue::InternalLinkage,
                                    ConstantInt::get(word, origin + kNowhere));
    variables_.push_back({slot,
                          variable.isDeclaration()
                              ? 0
                              : module.getDataLayout().getTypeAllocSize(variable.getValueType()).getFixedValue(),
                          std::max(kLeastAlignment, variable.getAlign().valueOrOne().value()), origin});
    convertUsersOfConstantsToInstructions(&variable);
    DenseMap<Function *, Value *> addresses;
    for (Use &use : make_early_inc_range(variable.uses())) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      if (user == nullptr) continue;
      Value *&address = addresses[user->getFunction()];
      IRBuilder<> builder = atStartOf(*user->getFunction());
      if (address == nullptr) address = builder.CreateIntToPtr(builder.CreateLoad(word, slot), variable.getType());
      use.set(address);
    }
    variable.setSection("");
    if (variable.use_empty()) variable.eraseFromParent();
  }
  // A dynamic one has no size, and goes after the others.
  for (auto next = variables_.begin(), firstDynamic = next; next != variables_.end(); ++next)
    if (next->bytes != 0) std::rotate(firstDynamic++, next, next + 1);
}

int32_t LocalVariables::layOut(Function &kernel, IRBuilder<> &builder) const {
  if (variables_.empty()) return -1;
  const SetVector<Function *> reached = reachableFrom(kernel);
  const auto isReached = [&](User *user) {
    return isa<LoadInst>(user) && reached.contains(cast<LoadInst>(user)->getFunction());
  };
  std::optional<uint64_t> end;
  for (const Variable &variable : variables_) {
    if (none_of(variable.slot->users(), isReached)) continue;
    const uint64_t start = alignTo(end.value_or(0), variable.alignment);
    builder.CreateStore(builder.getInt64(variable.origin + start), variable.slot);
    end = start + alignTo(variable.bytes, 32);
  }
  return end ? static_cast<int32_t>(std::min<uint64_t>(*end, INT32_MAX)) : -1;
}

} // namespace cu2asc::simulator
