#include "runtime/simulator/driver/Instrument.h"

#include "runtime/simulator/driver/RuntimeCalls.h"
#include "runtime/simulator/driver/ScalarChecks.h"
#include "runtime/simulator/driver/Threads.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <nlohmann/json.hpp>

namespace cu2asc::simulator {
namespace {

using namespace llvm;

constexpr StringLiteral kDeviceAttribute = "cu2asc-device";

/// In place of the digits of a `KernelMetaType`, for a kernel that states none.
constexpr uint64_t kDefaultKernelType = 0xFFF;

bool isRuntime(const Function *function) {
  if (function == nullptr || !function->isDeclaration()) return false;
  const StringRef name = function->getName();
  return name.starts_with("_ZN6cu2asc3sim") || name.starts_with("acl") || name.starts_with("cu2asc_device_");
}

std::string baseName(const Function &function) {
  const std::string mangled = function.getName().str();
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str())) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return name ? name.get() : mangled;
}

class PreparePass : public PassInfoMixin<PreparePass> {
public:
  explicit PreparePass(const InstrumentOptions &options) : options_(options) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    const Annotations marked = takeAnnotations(module);
    const LocalVariables variables(module);
    static const bool hasHalfConversions = sys::getHostCPUFeatures().lookup("f16c");
    for (Function &function : module) {
      if (isRuntime(&function)) function.addFnAttr(Attribute::NoMerge); // A merged call has no line.
      if (!function.hasFnAttribute(kDeviceAttribute)) continue;
      function.addFnAttr("no-builtins"); // Loops stay loops, to be costed as such.
      if (hasHalfConversions)
        function.addFnAttr("target-features",
                           function.getFnAttribute("target-features").getValueAsString().str() + ",+f16c");
      redirectLibraryCalls(function);
      truncateIntegerRoots(function);
      prepareScalarChecks(function, options_.unsetReads);
    }
    for (Function *entry : marked.registerEntries) prepareRegisters(*entry);
    for (Function *entry : marked.threadEntries) {
      const uint32_t bound = marked.bounds.lookup(entry);
      prepareThreads(*entry, bound != 0 ? bound : options_.target.at("threads").at("default_bound").get<uint32_t>());
    }
    for (auto [kernel, type] : marked.kernels) announce(*kernel, type, variables);
    return PreservedAnalyses::none();
  }

private:
  struct Annotations {
    MapVector<Function *, uint64_t> kernels; ///< With their types.
    SetVector<Function *> threadEntries, registerEntries;
    DenseMap<Function *, uint32_t> bounds;
  };

  /// Also marks device functions. The list goes, or it would keep them all alive.
  Annotations takeAnnotations(Module &module) const {
    Annotations marked;
    GlobalVariable *list = module.getGlobalVariable("llvm.global.annotations");
    if (list == nullptr) return marked;
    const auto valueOf = [](Value *global) { return cast<GlobalVariable>(global)->getInitializer(); };
    for (Value *use : list->getInitializer()->operands()) {
      auto *entry = cast<ConstantStruct>(use);
      auto *function = dyn_cast<Function>(entry->getOperand(0));
      const auto *text = dyn_cast<ConstantDataArray>(valueOf(entry->getOperand(1)));
      if (function == nullptr || text == nullptr || function->isDeclaration()) continue;
      const StringRef name = text->getAsCString();
      if (name.starts_with("cu2asc.")) function->addFnAttr(kDeviceAttribute);
      if (name == "cu2asc.kernel") marked.kernels.insert({function, kDefaultKernelType});
      if (name == (options_.isPureSimt ? "cu2asc.kernel" : "cu2asc.threads.entry"))
        marked.threadEntries.insert(function);
      if (name == "cu2asc.registers.entry") marked.registerEntries.insert(function);
      const auto argument = [&](unsigned index) {
        return cast<ConstantInt>(valueOf(entry->getOperand(4))->getAggregateElement(index))->getZExtValue();
      };
      if (name == "cu2asc.bound") marked.bounds[function] = argument(0);
      if (name == "cu2asc.cores") marked.kernels[function] = argument(0) << 8 | argument(1) << 4 | argument(2);
    }
    list->eraseFromParent();
    for (Function &function : module) function.removeDeadConstantUsers();
    return marked;
  }

  /// A launch first calls the kernel only to learn what it is; the kernel then returns at once.
  void announce(Function &kernel, uint64_t type, const LocalVariables &variables) const {
    for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || call->getCalledOperand()->getName() != "cu2asc_kernel_type") continue;
      if (auto *stated = dyn_cast<ConstantInt>(call->getArgOperand(0))) type = stated->getZExtValue();
      call->eraseFromParent();
    }
    if (!kernel.getReturnType()->isVoidTy()) return;
    IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (DISubprogram *scope = kernel.getSubprogram())
      builder.SetCurrentDebugLocation(DILocation::get(kernel.getContext(), scope->getLine(), 0, scope));
    Value *runs = callRuntime(
        builder, "cu2asc_device_enter", builder.getInt32Ty(),
        {builder.CreateGlobalString(baseName(kernel)), builder.getInt32(type), builder.getInt32(options_.autoSync)});
    Instruction *exit = SplitBlockAndInsertIfThen(builder.CreateIsNull(runs), builder.GetInsertPoint(), true);
    builder.SetInsertPoint(exit);
    const bool flushes = options_.flushesSubnormals && options_.target.contains("threads");
    callRuntime(builder, "cu2asc_device_describe", builder.getVoidTy(),
                {builder.getInt32(options_.target.at("architecture")),
                 builder.getInt32(variables.layOut(kernel, builder)), builder.getInt32(flushes)});
    ReplaceInstWithInst(exit, ReturnInst::Create(kernel.getContext()));
  }

  void redirectLibraryCalls(Function &function) const {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      const StringRef name = call ? call->getCalledOperand()->getName() : "";
      if (name == "clock")
        call->setCalledFunction(
            function.getParent()->getOrInsertFunction("cu2asc_device_clock", call->getFunctionType()));
      if (name != "printf" && name != "__assert_fail") continue;
      const StringRef replacement = name != "printf"        ? "cu2asc_device_assert"
                                    : options_.devicePrintf ? "cu2asc_device_printf"
                                                            : "cu2asc_device_ignore";
      call->setCalledFunction(function.getParent()->getOrInsertFunction(replacement, call->getFunctionType()));
      IRBuilder<> builder(call);
      for (Use &argument : call->args())
        if (argument->getType()->is16bitFPTy()) argument.set(builder.CreateFPExt(argument, builder.getDoubleTy()));
    }
  }

  /// The device's `sqrt` of an integer is an integer. Clang knows only the host's, which gives a double.
  static void truncateIntegerRoots(Function &function) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const Function *callee = call ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || !call->getType()->isDoubleTy() || call->arg_size() != 1 ||
          (callee->getIntrinsicID() != Intrinsic::sqrt && baseName(*callee) != "sqrt"))
        continue;
      if (const Value *x = call->getArgOperand(0);
          x->getType()->isDoubleTy() && !isa<SIToFPInst, UIToFPInst, ConstantFP>(x))
        continue;
      IRBuilder<> builder(call->getNextNode());
      CallInst *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, call);
      call->replaceUsesWithIf(whole, [&](const Use &use) { return use.getUser() != whole; });
    }
  }

  const InstrumentOptions &options_;
};

std::string pathOf(const DIScope &scope) {
  return (std::filesystem::path(scope.getDirectory().str()) / scope.getFilename().str()).string();
}

/// The module's array of `sim::Site`: source places, each with the place that it was inlined into.
class SiteTable {
public:
  SiteTable(Module &module, StringRef apiFolder)
      : module_(module), apiFolder_(apiFolder), pointer_(PointerType::getUnqual(module.getContext())),
        int32_(Type::getInt32Ty(module.getContext())),
        type_(StructType::get(pointer_, pointer_, int32_, int32_, pointer_)),
        placeholder_(new GlobalVariable(module, type_, true, GlobalValue::ExternalLinkage, nullptr)) {}

  bool isInApi(const DILocation &place) {
    const auto [known, isNew] = apiFiles_.try_emplace(place.getFile());
    if (isNew) known->second = StringRef(pathOf(*place.getScope())).starts_with(apiFolder_);
    return known->second;
  }

  Constant *siteOf(const DILocation *place) {
    while (place != nullptr && (place->getLine() == 0 || isInApi(*place))) place = place->getInlinedAt();
    if (place == nullptr) return ConstantPointerNull::get(pointer_);
    if (Constant *known = sites_.lookup(place)) return known;
    Constant *caller = siteOf(place->getInlinedAt());
    Constant *&file = files_[place->getFile()];
    if (file == nullptr)
      file = IRBuilder<>(module_.getContext()).CreateGlobalString(pathOf(*place->getScope()), "", 0, &module_);
    entries_.push_back(ConstantStruct::get(type_, file, caller, ConstantInt::get(int32_, place->getLine()),
                                           ConstantInt::get(int32_, place->getColumn()),
                                           ConstantPointerNull::get(pointer_)));
    return sites_[place] =
               ConstantExpr::getGetElementPtr(type_, placeholder_, ConstantInt::get(int32_, entries_.size() - 1));
  }

  void emit(IRBuilder<> &constructor) {
    auto *type = ArrayType::get(type_, entries_.size());
    auto *table =
        new GlobalVariable(module_, type, true, GlobalValue::PrivateLinkage, ConstantArray::get(type, entries_));
    table->setAlignment(Align(32));
    placeholder_->replaceAllUsesWith(table);
    placeholder_->eraseFromParent();
    if (!entries_.empty())
      callRuntime(constructor, "cu2asc_register_sites", constructor.getVoidTy(),
                  {table, constructor.getInt64(entries_.size())});
  }

private:
  Module &module_;
  StringRef apiFolder_;
  PointerType *pointer_;
  IntegerType *int32_;
  StructType *type_;
  GlobalVariable *placeholder_;
  std::vector<Constant *> entries_;
  DenseMap<const DILocation *, Constant *> sites_;
  DenseMap<const DIFile *, Constant *> files_;
  DenseMap<const DIFile *, bool> apiFiles_;
};

class InstrumentPass : public PassInfoMixin<InstrumentPass> {
public:
  InstrumentPass(const InstrumentOptions &options, Diagnostics &diagnostics)
      : options_(options), diagnostics_(diagnostics) {
    for (const auto &[name, cycles] : options.target.at("scalar_cycles").items())
      cycles_[name] = cycles.get<unsigned>();
    if (!options.target.contains("threads")) return;
    for (const auto &[name, slots] : options.target.at("threads").at("slots").items())
      slots_[name] = slots.get<unsigned>();
  }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    SiteTable sites(module, options_.apiFolder);
    for (Function &function : module) {
      if (function.isDeclaration()) continue;
      if (function.hasFnAttribute(kDeviceAttribute) || isForThreads(function)) {
        checkFrame(function);
        reportSpinning(function);
        for (BasicBlock &block : function) addCost(block, sites);
        addScalarChecks(function); // After the costs, which they must not change.
      }
      instrument(function, sites);
    }
    auto *constructor = Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                                         GlobalValue::InternalLinkage, "cu2asc.register", module);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", constructor));
    sites.emit(builder);
    if (options_.target.contains("extends"))
      callRuntime(builder, "cu2asc_choose_target", builder.getVoidTy(),
                  builder.getInt32(options_.target.at("architecture")));
    for (GlobalVariable &variable : module.globals())
      if (variable.getAddressSpace() == kGlobalSpace && !variable.isDeclaration())
        callRuntime(builder, "cu2asc_register_variable", builder.getVoidTy(),
                    {builder.CreatePtrToInt(&variable, builder.getInt64Ty()),
                     builder.getInt64(module.getDataLayout().getTypeAllocSize(variable.getValueType()))});
    builder.CreateRetVoid();
    appendToGlobalCtors(module, constructor, 101);
    return PreservedAnalyses::none();
  }

private:
  static bool isSimulated(const Value *pointer) { return pointer->getType()->getPointerAddressSpace() != 0; }

  static bool isForThreads(const Function &function) { return function.hasFnAttribute(kThreadsAttribute); }

  /// In pure SIMT code any pointer may be one, unless it plainly points at a variable.
  bool mayBeSimulated(const Value *pointer, const Instruction &access) const {
    if (!options_.isPureSimt || !isForThreads(*access.getFunction())) return isSimulated(pointer);
    return !isa<AllocaInst, GlobalVariable>(getUnderlyingObject(pointer, 0));
  }

  void checkFrame(Function &function) const {
    // Without optimisation, a thread's registers are on its stack too.
    const bool isThread = isForThreads(function) && !function.hasOptNone();
    const uint64_t limit = (isThread ? options_.target.at("threads") : options_.target).at("stack_bytes");
    uint64_t bytes = 0;
    for (Instruction &instruction : function.getEntryBlock()) {
      const auto *slot = dyn_cast<AllocaInst>(&instruction);
      const auto *record = slot ? dyn_cast<StructType>(slot->getAllocatedType()) : nullptr;
      const bool isOurs = record != nullptr && record->hasName() && record->getName().contains("cu2asc::sim::");
      if (slot != nullptr && !isOurs)
        bytes += slot->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getFixed(0));
    }
    const DISubprogram *scope = function.getSubprogram();
    if (bytes > limit && scope != nullptr)
      diagnostics_.add("device-language", {pathOf(*scope), scope->getLine()},
                       "'" + baseName(function) + "' needs " + std::to_string(bytes) + " bytes of stack, and a " +
                           (isThread ? "thread" : "core") + " has " + std::to_string(limit) +
                           "; keep large arrays in the Unified Buffer");
  }

  /// A loop that carries no value and writes nothing is in the same state each round, so a second round is a hang.
  static void reportSpinning(Function &function) {
    const LoopInfo loops((DominatorTree(function)));
    const auto changesState = [](const Instruction &step) { return !isa<LoadInst>(step) && step.mayWriteToMemory(); };
    for (const Loop *loop : loops.getLoopsInPreorder()) {
      BasicBlock *latch = loop->getLoopLatch();
      if (latch == nullptr || !loop->getHeader()->phis().empty() ||
          any_of(loop->blocks(), [&](const BasicBlock *block) { return any_of(*block, changesState); }))
        continue;
      BasicBlock *again = BasicBlock::Create(function.getContext(), "", &function);
      latch->getTerminator()->replaceSuccessorWith(loop->getHeader(), again);
      IRBuilder<> builder(again);
      builder.SetCurrentDebugLocation(loop->getStartLoc());
      callRuntime(builder, "cu2asc_device_spin", builder.getVoidTy(), {});
      builder.CreateUnreachable();
    }
  }

  /// The key of the instruction's cost in the target's `scalar_cycles`; empty if it is free.
  static StringRef costClass(const Instruction &instruction) {
    if (const auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
      if (call->isAssumeLikeIntrinsic()) return "";
      if (call->getIntrinsicID() == Intrinsic::sqrt) return "divide";
      return call->getType()->isFloatingPointTy() ? "float" : "integer";
    }
    if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
      return address->hasAllConstantIndices() || address->getAddressSpace() != 0 ? "" : "integer";
    switch (instruction.getOpcode()) {
    case Instruction::Load: return isSimulated(getLoadStorePointerOperand(&instruction)) ? "load" : "stack_access";
    case Instruction::Store: return isSimulated(getLoadStorePointerOperand(&instruction)) ? "store" : "stack_access";
    case Instruction::Mul: return "multiply";
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem: return isa<Constant>(instruction.getOperand(1)) ? "divide_by_constant" : "divide";
    case Instruction::FDiv: return "divide";
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
    case Instruction::FCmp:
    case Instruction::FPExt:
    case Instruction::FPTrunc:
    case Instruction::FPToSI:
    case Instruction::SIToFP: return "float";
    case Instruction::Call:
    case Instruction::Invoke: return isRuntime(cast<CallBase>(instruction).getCalledFunction()) ? "" : "call";
    case Instruction::Br: return cast<BranchInst>(instruction).isConditional() ? "integer" : "";
    default:
      return isa<CastInst, PHINode, AllocaInst, FreezeInst, ExtractValueInst, InsertValueInst>(instruction) ? ""
                                                                                                            : "integer";
    }
  }

  unsigned costOf(const Instruction &instruction, SiteTable &sites) const {
    const StringRef kind = costClass(instruction);
    // The checks in our headers are not the device's work. The accesses and arithmetic that they wrap are.
    const DILocation *place = instruction.getDebugLoc();
    const bool isWrapped = kind == "load" || kind == "store" || kind == "float" || kind == "divide" ||
                           (isa<IntrinsicInst>(instruction) && !isa<MemIntrinsic>(instruction));
    if (kind.empty() || (place != nullptr && sites.isInApi(*place) && !isWrapped)) return 0;
    if (const auto *move = dyn_cast<MemIntrinsic>(&instruction))
      if (const auto *bytes = dyn_cast<ConstantInt>(move->getLength()))
        return divideCeil(bytes->getZExtValue(), 8) * cycles_.at("stack_access") * (isa<MemSetInst>(move) ? 1 : 2);
    // The optimiser narrows float arithmetic to half, which the scalar unit lacks: it still has to convert.
    const bool isNarrowed =
        isa<BinaryOperator, FCmpInst>(instruction) && instruction.getOperand(0)->getType()->isHalfTy();
    const unsigned conversions =
        isNarrowed ? 1 + !isa<Constant>(instruction.getOperand(1)) + isa<BinaryOperator>(instruction) : 0;
    return cycles_.at(kind) + conversions * cycles_.at("float");
  }

  /// The key of the instruction's cost in the `slots` of threads. The library adds that of memory and of meetings.
  static StringRef threadCostClass(const Instruction &instruction) {
    if (const Value *pointer = getLoadStorePointerOperand(&instruction))
      return isa<AllocaInst>(getUnderlyingObject(pointer, 0)) ? "stack_access" : "";
    if (instruction.getOpcode() == Instruction::FDiv) return "special";
    if (instruction.getOpcode() == Instruction::FRem) return "library";
    const auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || !callee->isDeclaration() || isRuntime(callee)) return costClass(instruction);
    const Intrinsic::ID id = callee->getIntrinsicID();
    if (is_contained({Intrinsic::sqrt, Intrinsic::exp, Intrinsic::log}, id)) return "special";
    const bool isLong = is_contained({Intrinsic::not_intrinsic, Intrinsic::sin, Intrinsic::cos, Intrinsic::pow}, id);
    return isLong ? "library" : costClass(instruction);
  }

  /// A thread's registers have 32 bits.
  unsigned slotsOf(const Instruction &instruction) const {
    const bool isWide =
        isa<BinaryOperator, ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isIntegerTy(64);
    return slots_.lookup(threadCostClass(instruction)) * (isWide ? 2 : 1);
  }

  void addCost(BasicBlock &block, SiteTable &sites) const {
    uint64_t cycles = 0;
    for (const Instruction &instruction : block)
      cycles += isForThreads(*block.getParent()) ? slotsOf(instruction) : costOf(instruction, sites);
    if (cycles == 0) return;
    IRBuilder<> builder(&block, block.getFirstNonPHIOrDbgOrAlloca());
    Value *clock = block.getModule()->getOrInsertGlobal("cu2asc_scalar_cycles", builder.getInt64Ty());
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), clock), builder.getInt64(cycles)),
                        clock);
  }

  /// Checks an access and gives the host address of its bytes.
  Value *redirect(Instruction &access, Value *pointer, Value *bytes, bool writes, Constant *site) const {
    if (!mayBeSimulated(pointer, access)) return pointer;
    IRBuilder<> builder(&access);
    const bool isLocal = pointer->getType()->getPointerAddressSpace() == kUnifiedSpace;
    const auto *size = dyn_cast<ConstantInt>(bytes);
    const bool isWord = !isa<MemIntrinsic>(access) && size->getZExtValue() <= 8 &&
                        isPowerOf2_64(size->getZExtValue()) && getLoadStoreAlignment(&access) >= size->getZExtValue();
    if (isForThreads(*access.getFunction())) {
      const uint32_t flags = writes | access.isVolatile() << 1 | (isWord ? size->getZExtValue() : 1) << 2;
      return callRuntime(builder,
                         Twine("cu2asc_thread_") + (isLocal                ? "local"
                                                    : isSimulated(pointer) ? "global"
                                                                           : "any"),
                         builder.getPtrTy(),
                         {builder.CreatePtrToInt(pointer, builder.getInt64Ty()), site,
                          builder.CreateZExtOrTrunc(bytes, builder.getInt64Ty()), builder.getInt32(flags)});
    }
    const std::string name = std::string(writes ? "cu2asc_store_" : "cu2asc_load_") + (isLocal ? "local" : "global") +
                             (isWord ? std::to_string(size->getZExtValue()) : "");
    SmallVector<Value *> arguments = {builder.CreatePtrToInt(pointer, builder.getInt64Ty()), site};
    if (!isWord) arguments.push_back(builder.CreateZExtOrTrunc(bytes, builder.getInt64Ty()));
    return callRuntime(builder, name, builder.getPtrTy(), arguments);
  }

  void redirectMove(MemIntrinsic &move, Constant *site) const {
    auto *transfer = dyn_cast<MemTransferInst>(&move);
    Value *from = transfer ? redirect(move, transfer->getRawSource(), move.getLength(), false, site) : nullptr;
    Value *to = redirect(move, move.getRawDest(), move.getLength(), true, site);
    IRBuilder<> builder(&move);
    if (transfer != nullptr)
      builder.CreateMemMove(to, {}, from, {}, move.getLength());
    else
      builder.CreateMemSet(to, cast<MemSetInst>(move).getValue(), move.getLength(), {});
    move.eraseFromParent();
  }

  void instrument(Function &function, SiteTable &sites) const {
    const DILocation *place = nullptr;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      // An access that the optimiser moved has lost its line, and takes its predecessor's.
      if (const DILocation *own = instruction.getDebugLoc(); own && (own->getLine() != 0 || own->getInlinedAt()))
        place = own;
      if (Value *pointer = getLoadStorePointerOperand(&instruction);
          pointer != nullptr && mayBeSimulated(pointer, instruction)) {
        const uint64_t bytes = function.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
        const bool writes = isa<StoreInst>(instruction);
        Value *size = ConstantInt::get(Type::getInt64Ty(function.getContext()), bytes);
        instruction.setOperand(writes ? 1 : 0, redirect(instruction, pointer, size, writes, sites.siteOf(place)));
      } else if (auto *move = dyn_cast<MemIntrinsic>(&instruction)) {
        if (any_of(move->args(), [&](Value *v) { return v->getType()->isPointerTy() && mayBeSimulated(v, *move); }))
          redirectMove(*move, sites.siteOf(place));
      } else if (auto *call = dyn_cast<CallBase>(&instruction); call && isRuntime(call->getCalledFunction())) {
        IRBuilder<> builder(call);
        if (call->getCalledOperand()->getName() == "cu2asc_device_atomic" && call->use_empty() &&
            !function.hasOptNone())
          call->setArgOperand(0, builder.getInt32(0));
        auto *current =
            cast<GlobalVariable>(function.getParent()->getOrInsertGlobal("cu2asc_site", builder.getPtrTy()));
        current->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
        builder.CreateStore(sites.siteOf(place), current);
      }
    }
  }

  const InstrumentOptions &options_;
  Diagnostics &diagnostics_;
  StringMap<unsigned> cycles_;
  StringMap<unsigned> slots_;
};

} // namespace

void addInstrumentation(PassBuilder &builder, const InstrumentOptions &options, Diagnostics &diagnostics) {
  builder.registerPipelineStartEPCallback(
      [&](ModulePassManager &passes, OptimizationLevel) { passes.addPass(PreparePass(options)); });
  builder.registerOptimizerLastEPCallback(
      [&](ModulePassManager &passes, OptimizationLevel) { passes.addPass(InstrumentPass(options, diagnostics)); });
}

} // namespace cu2asc::simulator
