/// `--max-launches`. The reference chooses which launches to skip, and the simulator skips those of the same numbers.
#include "Internal.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace cu2asc::world {
namespace {

struct Attempts {
  std::mutex mutex;
  std::uint64_t all = 0;
  std::map<const void *, std::uint64_t> byKernel;
};

Attempts &attempts() {
  static auto *const instance = new Attempts; // A static destructor may still launch a kernel.
  return *instance;
}

} // namespace

bool admitLaunch(const void *kernel, const std::string &name) {
  if (settings().maxLaunches == 0) return true;
  const std::scoped_lock lock(attempts().mutex);
  const std::uint64_t attempt = ++attempts().all;
  if (++attempts().byKernel[kernel] <= settings().maxLaunches) return true;
  record(SkippedLaunch{attempt, name});
  return false;
}

bool admitPlannedLaunch() {
  if (settings().maxLaunches == 0 || !plan()) return true;
  const std::scoped_lock lock(attempts().mutex);
  const std::uint64_t attempt = ++attempts().all;
  if (!std::ranges::binary_search(plan()->skippedLaunches, attempt, {}, &SkippedLaunch::attempt)) return true;
  record(SkippedLaunch{attempt});
  return false;
}

} // namespace cu2asc::world
