/// The options of one check that `verify` makes.
#pragma once

#include "runtime/verify/Verify.h"
#include "translator/cases/Case.h"
#include "translator/cli/Running.h"

namespace cu2asc::cli {

/// As the command line spells them. Each adds to the case file, or replaces its part.
struct CaseOptions {
  std::filesystem::path file;
  std::string kernel, entry, grid, block, sharedBytes;
  std::vector<std::string> sizes, arguments, ranges, expected, hostBuffers;
  std::optional<std::uint64_t> seed;
  bool skipsSweep = false;

  bool isGiven() const;
  /// Throws `BadCase`.
  cases::Case read() const;
};

struct VerifyOptions {
  ProgramOptions program;
  TranslateOptions translate;
  CaseOptions testCase;
  LimitOptions limits{600, defaultMemoryLimit()};
  verify::Request request; ///< As far as options give it.
  std::filesystem::path against;
  std::map<std::string, double, std::less<>> mostMicroseconds; ///< By kernel, or "" for all together.
  bool showOutput = false;
};

void addVerifyOptions(CLI::App &app, VerifyOptions &options);

} // namespace cu2asc::cli
