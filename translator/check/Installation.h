/// Finds the parts of a CANN installation that a check can use.
#pragma once

#include "common/Diagnostic.h"

#include <filesystem>
#include <optional>

namespace cu2asc {

struct CannInstallation {
  std::filesystem::path root;
  std::filesystem::path compiler; ///< Empty unless it has one that reads `.asc` files.
  std::vector<std::filesystem::path> includeFolders;
  bool hasOlderAcl = false; ///< Its ACL lacks calls that CANN 9 has and translations use.
};

/// An empty `root` means the one that the vendor's `set_env.sh` names, or else the usual place. Gives nothing, after
/// adding an error, if the folder has neither a compiler nor the headers.
std::optional<CannInstallation> findCann(std::filesystem::path root, Diagnostics &diagnostics);

} // namespace cu2asc
