/// Makes one check of `verify`, and prints what it found.
#pragma once

#include "translator/cli/VerifyOptions.h"
#include "translator/report/Results.h"

namespace cu2asc::cli {

/// With no name, the check is called after its input.
CheckResult runCheck(const std::string &name, const VerifyOptions &options, const std::vector<std::string> &arguments);

} // namespace cu2asc::cli
