/// Barriers, flags and signals between cores. A wait holds the scalar unit, and so the whole core.
#include "core/Core.h"
#include "core/Guard.h"
#include "core/Scheduler.h"

#include <map>

namespace cu2asc::sim {
namespace {

constexpr int kLastFlagId = 15, kMostUnconsumed = 15;

/// What one or more cores pass on to those that wait for them.
struct Message {
  std::vector<Clock> clocks; ///< By core number.
  uint64_t cycle = 0;
  int64_t senders = 0;

  /// Adds what the running core's pipe has done, and all that the core has waited for.
  void send(Pipe pipe) {
    Core &sender = core();
    const Release release = sender.pipes.release(pipe);
    noteRelease();
    clocks.resize(std::max<size_t>({clocks.size(), sender.seen.size(), sender.number + 1}));
    for (size_t i = 0; i < sender.seen.size(); ++i) clocks[i].join(sender.seen[i]);
    clocks[sender.number].join(release.clock);
    cycle = std::max(cycle, sender.startCycle + release.cycle + target().coreSignal);
    ++senders;
  }

  void receive() const {
    Core &receiver = core();
    receiver.seen.resize(std::max(receiver.seen.size(), clocks.size()));
    for (size_t i = 0; i < clocks.size(); ++i) receiver.seen[i].join(clocks[i]);
    receiver.pipes.acquire(kPipeS, {receiver.number < clocks.size() ? clocks[receiver.number] : Clock{},
                                    cycle - std::min(cycle, receiver.startCycle)});
    receiver.cache.recheck();
  }
};

/// Joins the n-th sends of a group of cores into one message.
struct Rendezvous {
  std::map<uint32_t, uint64_t> sent; ///< By core number.
  std::map<uint64_t, std::shared_ptr<Message>> open;

  std::shared_ptr<Message> arrive(Pipe pipe, int64_t cores) {
    const uint64_t round = sent[core().number]++;
    std::shared_ptr<Message> &slot = open[round];
    if (!slot) slot = std::make_shared<Message>();
    std::shared_ptr<Message> message = slot;
    message->send(pipe);
    if (message->senders == cores) open.erase(round);
    return message;
  }
};

enum class Channel { Barrier, AllOfKind, Pair, Group };

struct CrossCoreState {
  std::map<std::tuple<Channel, int64_t, int64_t>, Rendezvous> rendezvous;
  std::map<std::pair<uint32_t, int>, std::deque<std::shared_ptr<Message>>> inboxes; ///< By core number and flag id.
  std::map<std::pair<uintptr_t, int64_t>, Message> signals;
};

CrossCoreState &state = *new CrossCoreState;

void barrier(int64_t key, int64_t cores) {
  core().pipes.drain();
  const std::shared_ptr<Message> message = state.rendezvous[{Channel::Barrier, key, 0}].arrive(kPipeS, cores);
  waitUntil([&] { return message->senders >= cores; }, "the others in SyncAll");
  message->receive();
}

/// The vendor's manual asks for `__mix__`, but its own examples do without.
void noteSynchronization() {
  if (!runningKernel().canSynchronize && options().pedantic)
    fail("suspicious", "cores wait for each other in a kernel that is not declared __mix__");
}

void requireFlagId(int id) {
  if (id < 0 || id > kLastFlagId)
    fail("flag-misuse", text("cross-core flags have ids 0 to ", kLastFlagId, ", not ", id));
}

void requireWorkspace(Global workspace, uint64_t bytes, const char *user) {
  Region *region = findRegion(workspace.address);
  if (region == nullptr || !region->live || !region->holds(workspace.address, bytes))
    failOutside(region, workspace.address, bytes, text(user, " needs"));
  region->isUsed = true;
  unguard(*region);
}

} // namespace

void resetCrossCoreState() { state = {}; }

void syncAll(bool vectorCoresOnly) noexcept {
  noteSynchronization();
  const KernelInfo &kernel = runningKernel();
  if (vectorCoresOnly && core().isCube()) return;
  if (!vectorCoresOnly && kernel.cubeCores == 0)
    fail("hang", "SyncAll<false> waits for cube cores, and the kernel has none");
  barrier(vectorCoresOnly, int64_t{kernel.blocks} * (vectorCoresOnly ? kernel.vectorCores : kernel.coresPerBlock()));
}

void syncAllThroughMemory(Global workspace, int cores) noexcept {
  if (!runsOn(AscendC::AIV, "SyncAll")) return;
  if (cores == 0) cores = static_cast<int>(runningKernel().blocks * runningKernel().vectorCores);
  const uint64_t bytes = uint64_t{kBlock} * cores;
  requireWorkspace(workspace, bytes, "SyncAll");
  const auto *counters = reinterpret_cast<const uint8_t *>(workspace.address);
  if (std::any_of(counters, counters + bytes, [](uint8_t byte) { return byte != 0; }))
    fail("bad-parameter", "the global workspace of SyncAll must start as zeros");
  barrier(static_cast<int64_t>(workspace.address), cores);
}

void crossCoreSet(int mode, pipe_t pipe, int id) noexcept {
  noteSynchronization();
  requireFlagId(id);
  if (mode < 0 || mode > 2) fail("bad-parameter", text("cross-core flags have modes 0, 1 and 2, not ", mode));
  if (pipe == PIPE_ALL) core().pipes.drain();
  const KernelInfo &kernel = runningKernel();
  const bool fromCube = core().isCube(), toCube = mode == 2 ? !fromCube : fromCube;
  // In a kernel without cube cores, neighbouring blocks are the two vector cores of a group.
  const int64_t blocksTogether = mode == 0 ? kernel.blocks : mode == 1 && kernel.cubeCores == 0 ? 2 : 1;
  const int64_t firstBlock = identity.block / blocksTogether * blocksTogether;
  const int64_t senders = blocksTogether * (fromCube ? 1 : kernel.vectorCores);
  const Channel channel = std::array{Channel::AllOfKind, Channel::Pair, Channel::Group}[mode];
  const std::shared_ptr<Message> message = state.rendezvous[{channel, firstBlock * 2 + fromCube, id}].arrive(
      pipe == PIPE_ALL ? kPipeS : pipeOf(pipe), senders);
  if (message->senders < senders) return;
  for (int64_t block = firstBlock; block < firstBlock + blocksTogether; ++block) {
    for (uint32_t i = 0; i < kernel.coresPerBlock(); ++i) {
      if ((i < kernel.cubeCores) != toCube) continue;
      auto &inbox = state.inboxes[{block * kernel.coresPerBlock() + i, id}];
      inbox.push_back(message);
      waitUntil([&] { return inbox.size() <= kMostUnconsumed; }, "room in a flag that has been set 15 times");
    }
  }
}

void crossCoreWait(int id) noexcept {
  noteSynchronization();
  requireFlagId(id);
  auto &inbox = state.inboxes[{core().number, id}];
  waitUntil([&] { return !inbox.empty(); }, "a cross-core flag");
  inbox.front()->receive();
  inbox.pop_front();
}

void raiseSignal(Global workspace, int64_t slot) noexcept {
  requireWorkspace(workspace, kBlock, "a signal between cores");
  core().pipes.drain();
  state.signals[{workspace.address, slot}].send(kPipeS);
}

void awaitSignal(Global workspace, int64_t slot, int64_t count, bool consume) noexcept {
  requireWorkspace(workspace, kBlock, "a signal between cores");
  core().pipes.drain();
  Message &signal = state.signals[{workspace.address, slot}];
  waitUntil([&] { return signal.senders >= count; }, "another core's signal");
  signal.receive();
  if (consume) signal.senders -= count;
}

} // namespace cu2asc::sim
