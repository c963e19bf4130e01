/// Turns the instantiated AST of a kernel into the IR of one CUDA thread.
///
/// Gives:  every device function inlined; every local as an Object, for `promoteObjects` to turn into variables;
///         jumps as Labeled and Exit; struct parameters flattened into scalars.
#pragma once

#include "translator/ir/Kernel.h"
#include "translator/kernel/TranslateKernel.h"

namespace cu2asc {

/// Gives nothing if the kernel is refused, after listing every place that stands in the way.
/// `reached` gains each function whose body was used.
std::optional<ir::Kernel> importKernel(const clang::FunctionDecl &instance, const KernelSource &source,
                                       std::vector<const clang::FunctionDecl *> &reached, Diagnostics &diagnostics);

} // namespace cu2asc
