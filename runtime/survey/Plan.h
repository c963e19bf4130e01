/// Which programs a survey verifies, and how.
#pragma once

#include "common/Diagnostic.h"

#include <filesystem>
#include <optional>

namespace cu2asc::survey {

struct Subject {
  std::string name;
  std::filesystem::path folder;       ///< `verify` runs here.
  std::vector<std::string> sources;   ///< Relative to the folder.
  std::vector<std::string> options;   ///< For `verify`.
  std::vector<std::string> arguments; ///< For the program.
};

/// Each folder under `root` that holds CUDA files is one program, unless each of them has a `main` of its own.
std::vector<Subject> discoverSubjects(const std::filesystem::path &root);

/// The programs that a plan file lists. Gives nothing after adding an error.
std::optional<std::vector<Subject>> readPlan(const std::filesystem::path &file, const std::filesystem::path &root,
                                             Diagnostics &diagnostics);

} // namespace cu2asc::survey
