/// `cu2asc.json`: what a translation's folder holds and how to build it.
#pragma once

#include "common/Program.h"
#include "common/Report.h"

#include <map>

namespace cu2asc {

inline constexpr const char *kManifestName = "cu2asc.json";

struct Manifest {
  Program program; ///< Paths are relative to the folder.
  std::vector<KernelReport> kernels;
  std::map<std::string, std::string> hashes; ///< Of each file as it was written, which tells later edits.
};

std::string contentHash(std::string_view bytes);

std::string manifestText(const Manifest &manifest);

/// Gives nothing if the folder has no manifest, or, after adding an error, one that this version cannot read.
std::optional<Manifest> readManifest(const std::filesystem::path &folder, Diagnostics &diagnostics);

} // namespace cu2asc
