/// Threads cannot call what the scalar unit can, so they get a copy of each scalar support header that they need, under
/// `cu2asc/simt/` and in the namespace `cu2asc::simt`. `rules/thread-support.json` says how it differs.
#pragma once

#include <optional>
#include <string>

namespace cu2asc {

/// Scalar code as threads need it.
std::string forThreads(std::string text);

/// The text of a header such as "cu2asc/bits.h" or "cu2asc/simt/bits.h"; nothing if it is not one of ours.
std::optional<std::string> readSupportHeader(const std::string &name);

} // namespace cu2asc
