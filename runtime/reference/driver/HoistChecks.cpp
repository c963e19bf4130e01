/// Checks a whole row of threads at once, so that a simple kernel becomes a loop that the host can vectorise.
///
/// An address that is affine in `threadIdx.x` stays in a buffer if it is there for the first thread and the last.
#include "runtime/reference/driver/DeviceCode.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cu2asc::reference {
namespace {

using namespace llvm;

/// In order, so that the larger of two is the shape of their sum.
enum class Shape { Uniform, Affine, Other };

bool isThreadIndex(const Value *value) {
  const auto *load = dyn_cast<LoadInst>(value);
  static_assert(offsetof(ThreadState, threadIdx) == 0);
  return load && load->getPointerOperand()->stripPointerCasts()->getName() == "cu2ascThread";
}

class ShapeFinder {
public:
  Shape of(const Value *value) {
    if (const auto known = shapes_.find(value); known != shapes_.end()) return known->second;
    const Shape shape = find(value);
    return shapes_[value] = shape;
  }

private:
  Shape find(const Value *value) {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction) return Shape::Uniform;
    if (isThreadIndex(value)) return Shape::Affine;
    if (isa<LoadInst>(value))
      return instruction->hasMetadata(LLVMContext::MD_invariant_load) ? Shape::Uniform : Shape::Other;
    if (!isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst>(value)) return Shape::Other;
    Shape worst = Shape::Uniform;
    for (const Value *operand : instruction->operands()) worst = std::max(worst, of(operand));
    return worst == Shape::Affine && !staysAffine(*instruction) ? Shape::Other : worst;
  }

  bool staysAffine(const Instruction &instruction) {
    const auto isUniform = [&](unsigned operand) { return of(instruction.getOperand(operand)) == Shape::Uniform; };
    switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::PtrToInt:
    case Instruction::GetElementPtr: return true;
    case Instruction::Trunc: return instruction.getType()->isIntegerTy(32); // Narrower indexes do wrap in practice.
    case Instruction::Mul: return isUniform(0) || isUniform(1);
    case Instruction::Shl: return isUniform(1);
    default: return false;
    }
  }

  DenseMap<const Value *, Shape> shapes_;
};

/// Whether the value is `threadIdx.x` plus something uniform, perhaps widened.
bool isConsecutive(const Value *value, ShapeFinder &shapes) {
  if (isa<SExtInst, ZExtInst>(value)) return isConsecutive(cast<CastInst>(value)->getOperand(0), shapes);
  const auto *sum = dyn_cast<AddOperator>(value);
  if (!sum) return isThreadIndex(value);
  const bool leftIsUniform = shapes.of(sum->getOperand(0)) == Shape::Uniform;
  return (leftIsUniform || shapes.of(sum->getOperand(1)) == Shape::Uniform) &&
         isConsecutive(sum->getOperand(leftIsUniform), shapes);
}

/// A test such as `i < n` that sends threads with no work to the end. Most rows pass it whole, and need no masks.
struct Guard {
  ICmpInst *test;
  bool toPass;
};

std::vector<Guard> findGuards(Function &kernel) {
  const auto ends = [](const BasicBlock *block) {
    if (block->size() == 1 && block->getSingleSuccessor()) block = block->getSingleSuccessor();
    return isa<ReturnInst>(block->front());
  };
  ShapeFinder shapes;
  std::vector<Guard> guards;
  for (BasicBlock &block : kernel) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    auto *test = branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    if (!test || !test->isRelational() || ends(branch->getSuccessor(0)) == ends(branch->getSuccessor(1))) continue;
    if (isConsecutive(test->getOperand(0), shapes) && shapes.of(test->getOperand(1)) == Shape::Uniform)
      guards.push_back({test, ends(branch->getSuccessor(1))});
  }
  return guards;
}

/// Computes a kernel's value outside it, for one thread. `known` begins with the kernel's arguments.
Value *recompute(IRBuilder<> &builder, Value *value, Value *thread, DenseMap<Value *, Value *> &known) {
  if (isThreadIndex(value)) return thread;
  if (Value *found = known.lookup(value)) return found;
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) return value;
  Instruction *copy = instruction->clone();
  for (Use &operand : copy->operands()) operand.set(recompute(builder, operand, thread, known));
  copy->dropPoisonGeneratingFlags();
  return known[value] = builder.Insert(copy);
}

} // namespace

bool canHoistChecks(const Function &kernel, ArrayRef<WindowCheck> checks) {
  ShapeFinder shapes;
  const auto calls = count_if(instructions(kernel),
                              [](const Instruction &at) { return isa<CallInst>(at) && !isa<IntrinsicInst>(at); });
  // Each check holds one call. Any other may need to know which thread is running.
  return !checks.empty() && static_cast<std::size_t>(calls) == checks.size() &&
         all_of(checks, [&](const WindowCheck &check) { return shapes.of(check.address()) != Shape::Other; });
}

Value *emitRowCheck(IRBuilder<> &builder, Function &kernel, ArrayRef<Value *> arguments, ArrayRef<WindowCheck> checks,
                    Value *first, Value *last) {
  std::array<DenseMap<Value *, Value *>, 2> known;
  for (const auto [parameter, argument] : zip(kernel.args(), arguments))
    known[0][&parameter] = known[1][&parameter] = argument;
  const auto atEnds = [&](Value *value) {
    return std::array{recompute(builder, value, first, known[0]), recompute(builder, value, last, known[1])};
  };
  SmallVector<Value *> conditions;
  for (const WindowCheck &check : checks)
    for (Value *isOutside : atEnds(check.isOutside)) conditions.push_back(builder.CreateNot(isOutside));
  for (const Guard &guard : findGuards(kernel)) {
    for (Value *result : atEnds(guard.test))
      conditions.push_back(builder.CreateICmpEQ(result, builder.getInt1(guard.toPass)));
    // The ends speak for the threads between them only if the index does not wrap on the way.
    const auto widen = [&](Value *value, bool isSigned) {
      return builder.CreateIntCast(value, builder.getInt128Ty(), isSigned);
    };
    const auto [low, high] = atEnds(guard.test->getOperand(0));
    Value *distance = builder.CreateSub(widen(high, guard.test->isSigned()), widen(low, guard.test->isSigned()));
    conditions.push_back(builder.CreateICmpEQ(distance, widen(builder.CreateSub(last, first), false)));
  }
  return builder.CreateAnd(conditions);
}

Function *cloneWithoutChecks(Function &kernel, ArrayRef<WindowCheck> checks) {
  SmallVector<Type *> parameters(kernel.getFunctionType()->params());
  parameters.push_back(Type::getInt32Ty(kernel.getContext()));
  Function *clone = Function::Create(FunctionType::get(kernel.getReturnType(), parameters, false),
                                     GlobalValue::InternalLinkage, kernel.getName() + ".unchecked", kernel.getParent());
  ValueToValueMapTy copies;
  for (const auto [parameter, copy] : zip(kernel.args(), clone->args())) copies[&parameter] = &copy;
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(clone, &kernel, copies, CloneFunctionChangeType::LocalChangesOnly, returns);
  for (const WindowCheck &check : checks) {
    copies[check.isOutside]->replaceAllUsesWith(ConstantInt::getFalse(kernel.getContext()));
    if (check.toTags)
      cast<Instruction>(copies[check.toTags])
          ->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel.getContext(), {}));
  }
  for (const Guard &guard : findGuards(kernel))
    copies[guard.test]->replaceAllUsesWith(ConstantInt::getBool(kernel.getContext(), guard.toPass));
  for (Instruction &instruction : instructions(clone))
    if (isThreadIndex(&instruction)) instruction.replaceAllUsesWith(clone->getArg(kernel.arg_size()));
  return clone;
}

} // namespace cu2asc::reference
