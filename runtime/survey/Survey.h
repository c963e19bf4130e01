/// Verifies one program of a survey in a process of its own, and sums up many.
#pragma once

#include "runtime/survey/Plan.h"

#include <nlohmann/json.hpp>

namespace cu2asc::survey {

struct Blocker {
  std::string id, file, message;
  unsigned line = 0;
};

struct Result {
  std::string name;
  std::string fingerprint; ///< Of the sources and the command, so that a stale result is not resumed from.
  std::string outcome;     ///< A verdict, "too-large" if a limit was reached, or "crashed" for a bug of ours.
  bool built = false;      ///< It translates, and the translation builds.
  double seconds = 0;
  std::vector<Blocker> blockers;                ///< The first error with each id.
  std::vector<std::string> caveats;             ///< The ids of its warnings.
  std::map<std::string, std::size_t> lowerings; ///< How many of the kernels that ran have each.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blocker, id, file, message, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, name, fingerprint, outcome, built, seconds, blockers, caveats, lowerings)

struct Settings {
  std::filesystem::path tool;
  std::vector<std::string> options; ///< For every `verify`.
  double seconds = 0;               ///< 0 for no limit.
  std::size_t mebibytes = 0;
};

std::string fingerprintOf(const Subject &subject, const Settings &settings);

Result verifySubject(const Subject &subject, const Settings &settings);

struct RankedBlocker {
  std::string id;
  std::vector<std::string> programs;
  Blocker example;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankedBlocker, id, programs, example)

/// Those that block the most programs come first.
std::vector<RankedBlocker> rankBlockers(const std::vector<Result> &results);

} // namespace cu2asc::survey
