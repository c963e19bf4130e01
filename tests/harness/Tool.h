/// Runs the cu2asc program as a user would.
#pragma once

#include "common/Files.h"

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace cu2asc::test {

struct Outcome {
  int exitCode = -1;
  std::string out;
  std::string err;
  nlohmann::json report; ///< Null unless it came from `runWithReport`.

  std::string verdict() const { return report.value("verdict", ""); }
  /// The report's entry for a kernel; throws if there is none.
  const nlohmann::json &kernel(std::string_view name) const;
  /// The line of each diagnostic in the report that has the id.
  std::vector<unsigned> linesOf(std::string_view id) const;
};

/// A path in the source tree.
std::filesystem::path sourcePath(std::string_view relative);

std::filesystem::path toolPath();

/// Runs any program; `command[0]` is its path.
Outcome runProgram(const std::vector<std::string> &command);

Outcome runTool(std::vector<std::string> arguments);

/// As `runTool`, with `--json` added after the command's name and the report parsed.
Outcome runWithReport(std::vector<std::string> arguments);

/// Writes a file in the folder and gives its path.
std::string writeSource(const ScratchFolder &folder, std::string_view name, std::string_view text);

/// The numbers of the lines that contain the marker, such as "// fault".
std::vector<unsigned> markedLines(std::string_view text, std::string_view marker);

} // namespace cu2asc::test
