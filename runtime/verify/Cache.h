/// Keeps finished runs of the CUDA reference, so that one that would go the same way is not made again.
///
/// A run is known by the built program's bytes, its arguments, input and folders. It holds for as long as the files
/// that it read are unchanged. Anything damaged or of another version is simply a miss.
#pragma once

#include "runtime/reference/driver/Driver.h"
#include "runtime/verify/Recording.h"

namespace cu2asc::verify {

/// Empty unless the program can depend on something that a run does not record.
std::string whyNotCacheable(const reference::Built &built);

/// `run.json`, which lists one cached run.
struct CacheIndex {
  int exitCode = 0;
  double seconds = 0;
  std::map<std::string, std::string> inputs; ///< The state of each file that it read or looked for.
  std::map<std::string, std::string> files;  ///< The hash of each of its own, by a path that stays in its folder.
};

std::optional<CacheIndex> parseCacheIndex(std::string_view text);

class CachedRun {
public:
  /// Make it before the run starts.
  CachedRun(const std::filesystem::path &cache, const Process &process, world::Settings settings);

  /// Leaves in the folder and the store what the run would.
  std::optional<Recording> restore(const std::filesystem::path &folder) const;
  /// Gives the problem, if there is one. Other processes see the whole run or none of it.
  std::string keep(const Recording &run) const;

private:
  std::filesystem::path entry_;
  world::Settings settings_;
  std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

} // namespace cu2asc::verify
