/// Builds a CUDA program so that it runs on the CPU, untouched.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <set>

namespace cu2asc::reference {

/// Rewrites the text of a user's file where nvcc accepts what Clang does not.
using Respell = std::function<std::string(std::string)>;

struct Built {
  std::set<std::string> symbols; ///< That the program's own code defines or calls.
};

/// Gives nothing after adding an error. Object files are left beside the executable.
std::optional<Built> build(const Program &program, const Respell &respell, const std::filesystem::path &executable,
                           Diagnostics &diagnostics);

} // namespace cu2asc::reference
