/// The one CUDA identity that the translator and the reference both parse programs under.
#pragma once

#include "common/Program.h"

#include <string>
#include <vector>

namespace cu2asc::cuda {

enum class Side {
  Host,
  Device,
  PlainCpp, ///< A .cpp file: it can include our headers, but is not CUDA.
  PlainC,
};

/// Clang driver arguments that select the language, our headers, the version macros and the program's -I and -D.
/// They hold no program name, input, output or action.
std::vector<std::string> clangArguments(const Program &program, Side side);

/// What any compiler needs to read the program's PyTorch.
std::vector<std::string> torchArguments(const Program &program);

} // namespace cu2asc::cuda
