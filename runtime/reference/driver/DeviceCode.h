/// The steps that turn a program's NVPTX IR into host code. `Driver.cpp` calls them in order.
#pragma once

#include "runtime/reference/Abi.h"
#include "runtime/reference/Description.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace cu2asc::reference {

/// The test of an access against its window: `address - start >= limit`.
struct WindowCheck {
  llvm::Instruction *isOutside;
  llvm::Instruction *toTags = nullptr; ///< The load of that field, if the access writes.

  llvm::Value *address() const { return llvm::cast<llvm::User>(isOutside->getOperand(0))->getOperand(0); }
};

/// The device side of a whole program. Each list is parallel to its namesake in `description`.
struct DeviceCode {
  std::unique_ptr<llvm::Module> module;
  Description description;
  std::vector<llvm::Function *> kernels;
  std::vector<llvm::GlobalVariable *> variables;
  std::vector<llvm::GlobalVariable *> sharedVariables;
  std::vector<llvm::GlobalVariable *> dynamicShared; ///< `extern __shared__` arrays: all start at one address.

  std::map<llvm::Function *, std::vector<WindowCheck>> windowChecks;

  bool isShared(const llvm::Value *value) const {
    return llvm::is_contained(sharedVariables, value) || llvm::is_contained(dynamicShared, value);
  }
};

/// Links the units into `module`, in one address space, and describes their kernels and variables. `units` has an
/// entry for each source file, null if that is not CUDA.
void mergeUnits(DeviceCode &code, std::vector<std::unique_ptr<llvm::Module>> units);

/// Replaces primitives and inline PTX with IR and library calls, and defines the arithmetic that IR leaves undefined
/// as a GPU does. It must come before any optimisation.
void lowerPrimitives(llvm::Module &module);

/// Emits the equivalent of an inline `asm` statement and gives its outputs, or nothing if it is beyond us.
std::optional<std::vector<llvm::Value *>> emitInlinePtx(llvm::IRBuilder<> &builder, llvm::CallInst &statement);

/// Marks the functions that hold a wait to be inlined, so that a kernel's sites come in the order that it runs them.
void inlineFunctionsThatWait(llvm::Module &module);

/// Adds the points at which lanes converge, checks every access, numbers the sites and finds each kernel's needs.
void instrument(DeviceCode &code);

/// Connects thread indexes, shared memory and managed variables to the library, and adds entries and tables.
void connectToLibrary(DeviceCode &code);

/// Whether the checks of a row's first and last threads can stand for all that the kernel needs of the library.
bool canHoistChecks(const llvm::Function &kernel, llvm::ArrayRef<WindowCheck> checks);

/// Emits, outside the kernel, whether the threads from `first` to `last` pass all its checks and guards.
llvm::Value *emitRowCheck(llvm::IRBuilder<> &builder, llvm::Function &kernel, llvm::ArrayRef<llvm::Value *> arguments,
                          llvm::ArrayRef<WindowCheck> checks, llvm::Value *first, llvm::Value *last);

/// The copy takes `threadIdx.x` as a last parameter.
llvm::Function *cloneWithoutChecks(llvm::Function &kernel, llvm::ArrayRef<WindowCheck> checks);

/// Calls a function of Abi.h. Its site, which `arguments` leaves out, is filled in by `instrument`.
llvm::CallInst *callLibrary(llvm::IRBuilder<> &builder, llvm::StringRef name, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments = {});

/// Calls a function of the math library by its CUDA name. The result has the type of the first argument.
llvm::Value *callMath(llvm::IRBuilder<> &builder, const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments);

/// Shifts as a GPU does: an amount of the width or more shifts everything out.
llvm::Value *clampedShift(llvm::IRBuilder<> &builder, llvm::Instruction::BinaryOps operation, llvm::Value *value,
                          llvm::Value *amount);

template <class Enum> llvm::Value *enumerator(llvm::IRBuilder<> &builder, Enum value) {
  return builder.getInt32(static_cast<std::uint32_t>(value));
}

} // namespace cu2asc::reference
