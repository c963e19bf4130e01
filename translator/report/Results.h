/// Writes what a command found for reviewers and for CI systems.
#pragma once

#include "common/OutputFile.h"
#include "common/Report.h"

#include <nlohmann/json.hpp>

namespace cu2asc {

/// One translation or verification. A project has several.
struct CheckResult {
  std::string name;
  Report report;
  nlohmann::json details = nlohmann::json::object(); ///< The JSON report's further fields.
  std::vector<OutputFile> files;
  double seconds = 0;
};

std::string junitText(const std::vector<CheckResult> &results);

/// SARIF 2.1.0, with paths from the folder `base`.
std::string sarifText(const std::vector<CheckResult> &results, const std::string &version,
                      const std::filesystem::path &base);

/// One HTML page that needs nothing else.
std::string reviewPage(const std::vector<CheckResult> &results);

} // namespace cu2asc
