/// Builds and runs a CUDA program and its translation, and decides whether the host could tell them apart.
#pragma once

#include "common/Program.h"
#include "runtime/reference/driver/Driver.h"
#include "runtime/verify/Findings.h"

namespace cu2asc::verify {

/// An Ascend C program to hold against the original.
struct Candidate {
  Program program;
  std::vector<KernelReport> kernels;
  bool isFresh = false; ///< We have just written it, so it is our bug if it does not build.
};

struct Request {
  Program original;
  reference::Respell respell;
  /// Called while the original builds. Gives nothing after adding errors.
  std::function<std::optional<Candidate>(Diagnostics &)> findCandidate;
  std::vector<std::string> arguments;
  Limits limits;
  Tolerance tolerance;
  std::filesystem::path scratch;
  std::vector<std::string> environment; ///< "NAME=value", for every run.
};

Outcome verifyProgram(const Request &request);

} // namespace cu2asc::verify
