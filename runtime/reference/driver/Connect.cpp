#include "runtime/reference/driver/DeviceCode.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cu2asc::reference {
namespace {

using namespace llvm;

constexpr unsigned kWarpSize = 32;

Value *stateField(IRBuilder<> &builder, std::size_t offset) {
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *state = cast<GlobalVariable>(
      module.getOrInsertGlobal("cu2ascThread", ArrayType::get(builder.getInt8Ty(), sizeof(ThreadState))));
  state->setThreadLocalMode(GlobalValue::LocalExecTLSModel);
  return builder.CreatePtrAdd(state, builder.getInt64(offset));
}

Value *readSpecialRegister(IRBuilder<> &builder, StringRef name) {
  const auto read = [&](StringRef other) { return readSpecialRegister(builder, other); };
  if (name == "laneid" || name == "warpid") {
    Value *row = builder.CreateAdd(builder.CreateMul(read("tid.z"), read("ntid.y")), read("tid.y"));
    Value *rank = builder.CreateAdd(builder.CreateMul(row, read("ntid.x")), read("tid.x"));
    return builder.CreateBinOp(name == "laneid" ? Instruction::URem : Instruction::UDiv, rank,
                               builder.getInt32(kWarpSize));
  }
  static const StringMap<std::size_t> kOffsets = {{"tid", offsetof(ThreadState, threadIdx)},
                                                  {"ntid", offsetof(ThreadState, blockDim)},
                                                  {"ctaid", offsetof(ThreadState, blockIdx)},
                                                  {"nctaid", offsetof(ThreadState, gridDim)}};
  if (name == "warpsize") return builder.getInt32(kWarpSize);
  const auto [family, axis] = name.split('.');
  if (!kOffsets.contains(family)) throw std::runtime_error("the reference has no special register " + name.str());
  const std::size_t offset = kOffsets.lookup(family) + (axis.front() - 'x') * sizeof(std::uint32_t);
  LoadInst *load = builder.CreateLoad(builder.getInt32Ty(), stateField(builder, offset));
  // Within one call of an entry, only `threadIdx.x` changes.
  if (name != "tid.x") load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

/// What a thread knows of itself never changes, so each function reads it once, on entry.
IRBuilder<> atEntryOf(Function &function) {
  return {&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
}

void connectSpecialRegisters(Module &module) {
  for (Function &intrinsic : module) {
    StringRef name = intrinsic.getName();
    if (!name.consume_front("llvm.nvvm.read.ptx.sreg.")) continue;
    for (User *user : make_early_inc_range(intrinsic.users())) {
      auto *call = cast<CallInst>(user);
      IRBuilder<> builder = atEntryOf(*call->getFunction());
      call->replaceAllUsesWith(readSpecialRegister(builder, name));
      call->eraseFromParent();
    }
  }
}

/// Makes code reach the variable at the address that `locate` computes.
void relocate(GlobalVariable &variable, function_ref<Value *(IRBuilder<> &)> locate) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function *, Value *> addresses;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) continue;
    Value *&address = addresses[user->getFunction()];
    if (!address) {
      IRBuilder<> builder = atEntryOf(*user->getFunction());
      address = locate(builder);
    }
    use.set(address);
  }
}

void connectShared(GlobalVariable &variable, std::size_t offset) {
  relocate(variable, [&](IRBuilder<> &builder) {
    Value *shared = builder.CreateLoad(builder.getPtrTy(), stateField(builder, offsetof(ThreadState, shared)));
    return builder.CreatePtrAdd(shared, builder.getInt64(offset));
  });
}

/// Gives the pointer through which device code now reaches the variable.
Constant *connectManaged(GlobalVariable &variable) {
  auto *pointer =
      new GlobalVariable(*variable.getParent(), variable.getType(), false, GlobalValue::InternalLinkage, &variable);
  relocate(variable, [&](IRBuilder<> &builder) { return builder.CreateLoad(builder.getPtrTy(), pointer); });
  return pointer;
}

/// Emits a loop that calls `runThread` with each index from `first` up to `end`, and then returns.
void emitThreadLoop(IRBuilder<> &builder, Value *first, Value *step, Value *end,
                    function_ref<void(Value *)> runThread) {
  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *thread = BasicBlock::Create(builder.getContext(), "thread", before->getParent());
  BasicBlock *done = BasicBlock::Create(builder.getContext(), "done", before->getParent());
  builder.CreateBr(thread);

  builder.SetInsertPoint(thread);
  PHINode *index = builder.CreatePHI(first->getType(), 2);
  runThread(index);
  Value *next = builder.CreateAdd(index, step);
  builder.CreateCondBr(builder.CreateICmpEQ(next, end), done, thread);
  index->addIncoming(first, before);
  index->addIncoming(next, thread);

  builder.SetInsertPoint(done);
  builder.CreateRetVoid();
}

void callInline(IRBuilder<> &builder, Function &callee, ArrayRef<Value *> arguments) {
  builder.CreateCall(&callee, arguments)->setAttributes(callee.getAttributes().removeFnAttributes(callee.getContext()));
  callee.addFnAttr(Attribute::AlwaysInline);
}

/// Builds the kernel's `KernelEntry`.
Function *addEntry(Function &kernel, ArrayRef<WindowCheck> checks) {
  LLVMContext &context = kernel.getContext();
  IRBuilder<> builder(context);
  Type *number = builder.getInt32Ty();
  Function *entry =
      Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), number, number, number}, false),
                       GlobalValue::InternalLinkage, kernel.getName() + ".entry", kernel.getParent());
  builder.SetInsertPoint(BasicBlock::Create(context, "start", entry));
  SmallVector<Value *> arguments;
  for (Argument &parameter : kernel.args()) {
    Value *value = builder.CreateLoad(
        builder.getPtrTy(), builder.CreateConstGEP1_64(builder.getPtrTy(), entry->getArg(0), parameter.getArgNo()));
    arguments.push_back(parameter.hasByValAttr() ? value
                                                 : builder.CreateAlignedLoad(parameter.getType(), value, Align()));
  }
  Value *first = entry->getArg(1);
  Value *step = entry->getArg(2);
  Value *end = builder.CreateAdd(first, builder.CreateMul(step, entry->getArg(3)));

  if (canHoistChecks(kernel, checks)) {
    BasicBlock *unchecked = BasicBlock::Create(context, "unchecked", entry);
    BasicBlock *checked = BasicBlock::Create(context, "checked", entry);
    Value *one = builder.getInt32(1);
    Value *passes = emitRowCheck(builder, kernel, arguments, checks, first, builder.CreateSub(end, one));
    builder.CreateCondBr(builder.CreateAnd(passes, builder.CreateICmpEQ(step, one)), unchecked, checked);
    builder.SetInsertPoint(unchecked);
    emitThreadLoop(builder, first, one, end, [&](Value *index) {
      SmallVector<Value *> withIndex = arguments;
      withIndex.push_back(index);
      callInline(builder, *cloneWithoutChecks(kernel, checks), withIndex);
    });
    builder.SetInsertPoint(checked);
  }
  emitThreadLoop(builder, first, step, end, [&](Value *index) {
    builder.CreateStore(index, stateField(builder, offsetof(ThreadState, threadIdx)));
    callInline(builder, kernel, arguments);
  });
  return entry;
}

void exportConstant(Module &module, StringRef name, Constant *value) {
  module.insertGlobalVariable(new GlobalVariable(value->getType(), true, GlobalValue::ExternalLinkage, value, name));
}

} // namespace

void connectToLibrary(DeviceCode &code) {
  Module &module = *code.module;
  Description &description = code.description;
  StripDebugInfo(module);
  connectSpecialRegisters(module);
  for (const auto [variable, place] : zip(code.sharedVariables, description.sharedVariables))
    connectShared(*variable, place.offset);
  for (GlobalVariable *variable : code.dynamicShared) connectShared(*variable, description.dynamicSharedOffset);

  std::vector<Constant *> addresses;
  for (auto [kernel, described] : zip(code.kernels, description.kernels)) {
    described.symbol.address = addresses.size();
    addresses.push_back(addEntry(*kernel, code.windowChecks[kernel]));
  }
  for (auto [variable, described] : zip(code.variables, description.variables)) {
    described.symbol.address = addresses.size();
    addresses.push_back(variable);
    if (described.managed) addresses.push_back(connectManaged(*variable));
  }
  for (GlobalValue &value : module.global_values())
    if (!value.isDeclaration()) value.setLinkage(GlobalValue::InternalLinkage);

  LLVMContext &context = module.getContext();
  exportConstant(module, "cu2ascAddresses",
                 ConstantArray::get(ArrayType::get(PointerType::get(context, 0), addresses.size()), addresses));
  exportConstant(module, "cu2ascDescription", ConstantDataArray::getString(context, encode(description)));
}

} // namespace cu2asc::reference
