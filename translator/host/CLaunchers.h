/// Gives the kernels of a library a way in from C, and so from any language.
///
///   __global__ void scale(float *x, int n)  =>  extern "C" aclError scale_launch(aclrtStream stream,
///       const unsigned grid[3], const unsigned block[3], size_t sharedBytes, float *x, int n)
#pragma once

#include <optional>
#include <set>
#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cu2asc::host {

struct CLauncher {
  std::string name;
  std::string code; ///< With CUDA's names for types.
};

/// Nothing for a kernel that is private to its file, or has a parameter or template argument that C cannot pass or
/// name.
std::optional<CLauncher> makeCLauncher(const clang::FunctionDecl &instance, std::set<std::string> &takenNames);

} // namespace cu2asc::host
