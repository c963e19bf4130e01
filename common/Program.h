/// A user's program as the command line describes it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cu2asc {

/// The folder, beside a kernel's source, whose `NAME.asc` replaces the kernel NAME.
inline constexpr const char *kOverrideFolder = "overrides";

/// An installation of PyTorch, whose headers are read as the system's.
struct Torch {
  std::vector<std::filesystem::path> includeFolders;
  std::filesystem::path libraryFolder; ///< Empty if only the headers were named.
  int standard = 17;                   ///< The oldest C++ that its headers accept.
};

/// The translation units of one program and the flags that they share.
struct Program {
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> includeFolders;
  std::vector<std::string> definitions; ///< "NAME" or "NAME=value".
  std::string target = "a2";
  std::string cudaArch = "sm_80";
  std::vector<std::string> linkFlags;     ///< "-lNAME" or "-LDIR", for host libraries.
  std::optional<Torch> torch;             ///< Set for a PyTorch extension.
  std::vector<std::string> undefinitions; ///< Macros that would otherwise be predefined.
  std::vector<std::string> dtypes;        ///< The floating types to translate kernels for; empty for all.
  bool isPureSimt = false;                ///< Of Ascend C: the vendor's `--enable-simt`.
};

} // namespace cu2asc
