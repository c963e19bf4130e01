#pragma once

#include <string>

namespace cu2asc {

/// A unified diff that `patch` can apply; empty if the texts are equal.
std::string unifiedDiff(const std::string &oldName, std::string_view oldText, const std::string &newName,
                        std::string_view newText);

} // namespace cu2asc
