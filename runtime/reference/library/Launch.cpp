#include "runtime/reference/library/Launch.h"

#include "runtime/reference/library/Block.h"
#include "runtime/reference/library/Memory.h"
#include "world/Recorder.h"

#include <algorithm>
#include <cfenv>
#include <condition_variable>
#include <cstring>
#include <functional>
#include <list>
#include <mutex>
#include <sched.h>
#include <thread>

namespace cu2asc::reference {
namespace {

const KernelDescription *running = nullptr;

/// Host threads that join the caller in a job for as long as it lasts. A short job is over before they wake.
class Helpers {
public:
  Helpers() {
    cpu_set_t usable;
    const int cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    for (int i = 1; i < cores; ++i) std::thread([this] { serve(); }).detach();
  }

  void share(const std::function<void()> &job) {
    std::unique_lock lock(mutex_);
    job_ = &job;
    ++jobNumber_;
    lock.unlock();
    posted_.notify_all();
    job();
    lock.lock();
    job_ = nullptr;
    finished_.wait(lock, [&] { return working_ == 0; });
  }

private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (std::uint64_t served = 0;;) {
      posted_.wait(lock, [&] { return job_ && jobNumber_ != served; });
      served = jobNumber_;
      const std::function<void()> &job = *job_;
      ++working_;
      lock.unlock();
      job();
      lock.lock();
      --working_;
      finished_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  const std::function<void()> *job_ = nullptr;
  std::uint64_t jobNumber_ = 0;
  unsigned working_ = 0;
};

/// Prepares a host thread to run device code, and puts it back afterwards.
class DeviceScope {
public:
  DeviceScope() : hostRounding_(std::fegetround()) {
    constexpr int kModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    std::fesetround(kModes[static_cast<int>(world::settings().rounding)]);
  }
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &operator=(const DeviceScope &) = delete;
  ~DeviceScope() {
    std::fesetround(hostRounding_);
    closeWindows();
  }

private:
  int hostRounding_;
};

void runIndependentBlocks(const Launch &launch) {
  constexpr std::uint64_t kBatches = 256;
  const std::uint64_t batch = launch.blocks() / kBatches + 1;
  std::atomic<std::uint64_t> next = 0;
  const std::function<void()> work = [&] {
    thread_local auto *const block = new Block(kMostThreads); // A static destructor may still launch a kernel.
    const DeviceScope scope;
    for (std::uint64_t first; (first = next.fetch_add(batch)) < launch.blocks();)
      block->runAll(launch, first, std::min(first + batch, launch.blocks()));
  };
  if (launch.kernel->needsOneWorker || launch.blocks() == 1 || world::settings().findGlobalRaces) return work();
  static auto *const helpers = new Helpers;
  helpers->share(work);
}

/// Keeps every block alive, so that they can wait for each other.
void runBlocksTogether(const Launch &launch) {
  const DeviceScope scope;
  std::list<Block> blocks;
  for (std::uint64_t turn = 0; turn < launch.blocks(); ++turn)
    blocks.emplace_back(launch.threads()).begin(launch, turn);
  while (!blocks.empty()) {
    bool allArrived = true;
    blocks.remove_if([&](Block &block) {
      const Progress progress = block.advance();
      allArrived &= progress != Progress::Running;
      if (progress == Progress::Done) closeWindows(); // Some are open on its stacks.
      return progress == Progress::Done;
    });
    if (allArrived)
      for (Block &block : blocks) block.passGridBarrier();
  }
}

} // namespace

void run(const Launch &launch) {
  if (!world::admitLaunch(launch.kernel, launch.kernel->symbol.name)) return;
  running = launch.kernel;
  for (std::size_t i = 0; i < running->parameters.size(); ++i) {
    for (const PointerField &field : running->parameters[i].pointers) {
      const void *address = nullptr;
      std::memcpy(static_cast<void *>(&address), static_cast<const std::byte *>(launch.arguments[i]) + field.offset,
                  sizeof address);
      addView(address, field.name, field.layout);
    }
  }
  if (running->spansBlocks)
    runBlocksTogether(launch);
  else
    runIndependentBlocks(launch);
  world::recordLaunch({running->symbol.name});
  observeLaunch();
}

const KernelDescription &runningKernel() { return *running; }

} // namespace cu2asc::reference
