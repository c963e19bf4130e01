/// Verifies one kernel or host function: at the sizes given, then at awkward ones, and shrinks a size that fails.
#pragma once

#include "translator/cli/Candidates.h"

namespace cu2asc::cli {

struct CaseOutcome {
  verify::Outcome outcome; ///< At the sizes given, or at the smallest that failed.
  std::vector<std::pair<cases::Sizes, Verdict>> trials;
  std::optional<cases::Sizes> smallestFailing;
  std::vector<world::Launch> sweptLaunches; ///< Those at other sizes.
};

/// Throws `BadCase`.
CaseOutcome verifyCase(const cases::Case &given, Program program, const verify::Request &request,
                       Candidates &candidates);

} // namespace cu2asc::cli
