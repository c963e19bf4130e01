/// A user's program as the command line describes it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cu2asc {

/// The folder, beside a kernel's source, whose `NAME.asc` replaces the kernel NAME.
inline constexpr const char *kOverrideFolder = "overrides";

/// The translation units of one program and the flags that they share.
struct Program {
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> includeFolders;
  std::vector<std::string> definitions; ///< "NAME" or "NAME=value".
  std::string target = "a2";
  std::string cudaArch = "sm_80";
  std::vector<std::string> linkFlags; ///< "-lNAME" or "-LDIR", for host libraries.
  bool isPureSimt = false;            ///< Of Ascend C: the vendor's `--enable-simt`.
};

} // namespace cu2asc
