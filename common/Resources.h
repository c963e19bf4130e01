/// Finds the files that ship with the tool, relative to the running program.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

namespace cu2asc {

/// A file or folder under `rules/` or `runtime/`, such as "runtime/cuda/include".
std::filesystem::path sharePath(std::string_view relative);

/// A built library, plug-in or precompiled header.
std::filesystem::path libraryPath(std::string_view relative);

/// A program of the LLVM that the tool was built against, such as "clang++".
std::filesystem::path llvmTool(std::string_view name);

/// Parses `rules/<relative>`. Throws if it is missing or malformed, since that is a broken installation.
nlohmann::json loadRuleFile(std::string_view relative);

/// Parses every JSON file in the folder `rules/<relative>`, in order of name.
std::vector<nlohmann::json> loadRuleFolder(std::string_view relative);

} // namespace cu2asc
