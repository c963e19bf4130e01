/// The rules in words.
#pragma once

#include "translator/host/Rules.h"

namespace cu2asc::host {

/// What becomes of a CUDA name in host code; empty if no rule knows it.
std::string explainName(const Rules &rules, std::string_view name);

/// The page `docs/host-api.md`.
std::string supportTable(const Rules &rules);

} // namespace cu2asc::host
