/// Prepares SIMT and register functions, and variables in UB, before optimisation.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

namespace cu2asc::simulator {

inline constexpr unsigned kGlobalSpace = 1, kUnifiedSpace = 6;

/// Marks a function that threads run.
inline constexpr llvm::StringLiteral kThreadsAttribute = "cu2asc-threads";

/// The function, and all with a body that it calls or takes the address of.
llvm::SetVector<llvm::Function *> reachableFrom(llvm::Function &function);

/// Marks all that a SIMT function reaches, and numbers its meetings in the order of the source. Whatever the optimiser
/// then does to the branches, the lanes of a warp come together again where the source's paths do.
void prepareThreads(llvm::Function &entry, uint32_t bound);

/// Makes a `__simd_vf__` function one instruction of the vector unit.
void prepareRegisters(llvm::Function &entry);

/// Gives the `__ubuf__` variables of a module their addresses, which differ from kernel to kernel.
class LocalVariables {
public:
  /// Replaces each variable by a slot that holds its address.
  explicit LocalVariables(llvm::Module &module);

  /// Emits the stores that lay out those which the kernel uses, with the dynamic ones last. Gives the bytes of the
  /// others, or -1 if it uses none at all.
  int32_t layOut(llvm::Function &kernel, llvm::IRBuilder<> &builder) const;

private:
  struct Variable {
    llvm::GlobalVariable *slot;
    uint64_t bytes, alignment;
    uint64_t origin; ///< What a pointer to UB address 0 holds.
  };

  std::vector<Variable> variables_;
};

} // namespace cu2asc::simulator
