/// Turns one CUDA kernel into Ascend C device code and the body of the host function that launches it.
///
///   __global__ void k(float *p) { ... }  =>  <deviceCode>
///                                            void k(const cu2asc::Launch &launch, float *p) <launcherBody>
#pragma once

#include "common/Report.h"

#include <array>
#include <functional>
#include <set>

namespace clang {
class Decl;
class FunctionDecl;
} // namespace clang

namespace cu2asc {

using BlockShape = std::array<unsigned, 3>;

struct KernelOptions {
  std::string target = "a2";
  bool scalarOnly = false;   ///< `--lowering=scalar`
  bool demoteDouble = false; ///< `--fp64=demote`
  bool threadsOnly = false;  ///< `--lowering=simt`
};

/// Declarations here come from device-side parses.
struct KernelSource {
  /// The definition as written: the kernel itself, or the pattern of a template.
  const clang::FunctionDecl *definition = nullptr;
  /// The definition again, or each distinct instantiation of a template from any translation unit.
  std::vector<const clang::FunctionDecl *> instances;
  /// The name of the launcher's first parameter.
  std::string launchParameter = "launch";
  /// Finds the body of a device function that another translation unit defines; null if there is none.
  std::function<const clang::FunctionDecl *(const clang::FunctionDecl &)> findDefinition;
  /// The block shape that an instance is always launched with, if that is known.
  std::function<std::optional<BlockShape>(const clang::FunctionDecl &)> findBlockShape;
};

struct KernelTranslation {
  std::string deviceCode;               ///< Formatted, for namespace scope just before the kernel.
  std::vector<unsigned> sourceLines;    ///< For each line of the device code, the CUDA line that gave it, or 0.
  std::string launcherBody;             ///< Formatted, braces included.
  std::set<std::string> supportHeaders; ///< Such as "cu2asc/lanes.h".
  std::vector<KernelVariant> variants;
  Lowering lowering = Lowering::Scalar; ///< Of the variant that the launcher prefers.
  /// Every function whose body went into the device code, the instances included. What they depend on needs pinning.
  std::vector<const clang::FunctionDecl *> reachedFunctions;
};

/// Gives nothing if the kernel is refused; `diagnostics` then lists every place that stands in the way.
/// `takenNames` holds the generated namespace-scope names of the program so far, and gains this kernel's.
std::optional<KernelTranslation> translateKernel(const KernelSource &source, const KernelOptions &options,
                                                 std::set<std::string> &takenNames, Diagnostics &diagnostics);

} // namespace cu2asc
