/// How to call one kernel, or one host function that launches some, when there is no `main` to do it.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

namespace cu2asc::cases {

/// A mistake in what the user gave. The message says which, and how to mend it.
struct BadCase : std::runtime_error {
  using runtime_error::runtime_error;
};

using Sizes = std::map<std::string, std::int64_t>;

/// Strings are formulas over the sizes, unless they name a file.
struct Case {
  std::string function; ///< With its template arguments.
  bool isEntry = false;
  Sizes sizes;
  std::string grid, block, sharedBytes;
  /// A number's value. For a pointer: its count of elements, a `.npy` file, "null", or another pointer's name.
  std::map<std::string, std::string> arguments;
  std::map<std::string, std::string> ranges; ///< "lowest, highest"
  std::map<std::string, std::filesystem::path> expected;
  std::set<std::string> hostBuffers;
  std::uint64_t seed = 1;
  bool sweeps = true;

  bool usesFiles() const;
};

bool namesFile(std::string_view argument);

/// Reads a case file. Its paths are relative to the folder. Throws `BadCase`.
Case parseCase(std::string_view text, const std::filesystem::path &folder);

/// The names in the case's formulas.
std::set<std::string> namesUsed(const Case &given);

/// Makes a size of each argument that is a plain whole number and that another formula uses.
void promoteSizes(Case &given);

/// Such as "n=7 rows=33".
std::string describe(const Sizes &sizes);

} // namespace cu2asc::cases
