/// Runs a CUDA program and its translation, and decides whether the host could tell them apart.
#pragma once

#include "runtime/verify/Builds.h"
#include "runtime/verify/Expected.h"

namespace cu2asc::verify {

struct Request {
  std::filesystem::path source; ///< Gives the program its name, and a second folder to find files in.
  std::vector<std::string> arguments;
  std::vector<std::string> environment; ///< "NAME=value", for every run.
  std::optional<std::string> input;     ///< By default, our own standard input.
  Limits limits;
  Tolerance tolerance;
  std::uint64_t maxLaunches = 0; ///< Of each kernel; 0 for all.
  std::filesystem::path cache;   ///< A folder for runs of the original; empty for none.
  std::vector<ExpectedCopy> expected;
  std::function<void(std::string_view)> onStage = [](std::string_view) {};
};

Outcome verifyProgram(const Builds &builds, const Request &request);

} // namespace cu2asc::verify
