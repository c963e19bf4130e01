/// `cu2asc-project.json`: a program's sources, flags and checks, so that `translate` and `verify` need no arguments.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cu2asc {

inline constexpr const char *kProjectFileName = "cu2asc-project.json";

using Words = std::vector<std::string>;

/// Options are words of a command line, so that each flag is defined once.
struct ProjectFile {
  struct Check {
    std::string name;
    Words sources, options, arguments;
  };

  Words sources;
  Words options; ///< For both commands.
  Words translateOptions, verifyOptions;
  std::vector<Check> checks;
};

/// Throws `std::runtime_error` with a message for the user.
ProjectFile parseProjectFile(std::string_view text);

} // namespace cu2asc
