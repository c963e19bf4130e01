#include "runtime/reference/library/GlobalRaces.h"

#include "runtime/reference/library/Launch.h"
#include "world/Recorder.h"

namespace cu2asc::reference {
namespace {

constexpr std::uint64_t kSeveral = UINT64_MAX;

/// Who has used a byte in this launch. Threads count from 1.
struct Users {
  std::uint64_t launch, reader, writer, updater;
};

struct Watch {
  explicit Watch(std::size_t bytes) : users(bytes * sizeof(Users)) {}

  Mapping users;
  bool hasRace = false;
};

std::uint64_t flat(const Triple &index, const Triple &size) {
  return (std::uint64_t{index[2]} * size[1] + index[1]) * size[0] + index[0];
}

std::uint64_t runningThread() {
  constexpr std::uint64_t kThreadsPerBlock = 1024;
  const ThreadState &state = cu2ascThread;
  const std::uint64_t inBlock = runningKernel().needsFibers ? 0 : flat(state.threadIdx, state.blockDim);
  return flat(state.blockIdx, state.gridDim) * kThreadsPerBlock + inBlock + 1;
}

} // namespace

void watchForRace(Site site, const Region &region, const std::byte *address, std::size_t bytes, Access access) {
  static auto &watches = *new std::map<std::uint32_t, Watch>;
  if (!region.allocation || runningKernel().spansBlocks) return;
  Watch &watch = watches.try_emplace(region.allocation->index, region.size).first->second;
  if (watch.hasRace) return;
  const std::uint64_t thread = runningThread();
  const std::uint64_t launch = world::launchCount() + 1;
  const auto isOther = [&](std::uint64_t user) { return user != 0 && user != thread; };
  const bool reads = access == Access::Read || access == Access::VolatileRead;
  const bool updates = access == Access::Atomic;
  for (Users &users : std::span(watch.users.data<Users>() + (address - region.base), bytes)) {
    if (users.launch != launch) users = {launch};
    watch.hasRace |= isOther(users.writer) || (!reads && isOther(users.reader)) || (!updates && isOther(users.updater));
    std::uint64_t &own = reads ? users.reader : updates ? users.updater : users.writer;
    own = isOther(own) ? kSeveral : thread;
  }
  if (!watch.hasRace) return;
  const std::string message = "this " + describeAccess(access, bytes) + " races with another thread of kernel '" +
                              runningKernel().symbol.name + "'";
  world::record(world::Suspicion{{"cuda-global-race", message, "", {placeOf(site)}}, region.allocation->index});
}

} // namespace cu2asc::reference
