/// Holds Ascend C to the vendor's own compiler or headers, which share nothing with the simulator.
#pragma once

#include "common/Program.h"
#include "common/Report.h"
#include "translator/check/Installation.h"

namespace cu2asc {

struct CheckOutcome {
  /// `Translated` if every file passed, `Fault` if one was rejected, and `Refused` if the check could not be made.
  Verdict verdict = Verdict::Refused;
  std::vector<std::string> notCovered; ///< What a pass says nothing about.
};

/// Compiles each source with the installation's compiler or, if it has none, type-checks it against its headers.
CheckOutcome checkProgram(const Program &program, const CannInstallation &cann, Diagnostics &diagnostics);

} // namespace cu2asc
