/// Builds a CUDA program and its translation side by side, once for any number of runs.
#pragma once

#include "common/Files.h"
#include "common/Report.h"
#include "runtime/reference/driver/Driver.h"

#include <future>

namespace cu2asc::verify {

/// An Ascend C program to hold against the original.
struct Candidate {
  Program program;
  std::vector<KernelReport> kernels;
  bool isFresh = false; ///< We have just written it, so it is our bug if it does not build.
};

/// Each accessor waits for its part, and adds that part's diagnostics.
class Builds {
public:
  /// `findCandidate` is called while the original builds, and gives nothing after adding errors.
  Builds(Program original, reference::Respell respell,
         const std::function<std::optional<Candidate>(Diagnostics &)> &findCandidate);

  const std::optional<Candidate> &candidate(Diagnostics &diagnostics) const;
  const std::optional<reference::Built> &original(Diagnostics &diagnostics) const;
  /// Whether the candidate builds. There has to be one.
  bool translation(Diagnostics &diagnostics) const;

  std::filesystem::path originalPath() const { return folder_ / "original"; }
  std::filesystem::path translatedPath() const { return folder_ / "translated"; }
  bool linksLibraries() const { return linksLibraries_; }

private:
  ScratchFolder folder_;
  bool linksLibraries_;
  std::optional<Candidate> candidate_;
  Diagnostics ofFinding_, ofOriginal_, ofTranslation_;
  // Last, since their destructors wait for threads that use the rest.
  std::shared_future<std::optional<reference::Built>> original_;
  std::shared_future<bool> translation_;
};

} // namespace cu2asc::verify
