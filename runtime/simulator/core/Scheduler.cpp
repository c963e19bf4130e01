#include "core/Scheduler.h"

#include "core/Atomics.h"
#include "core/Core.h"
#include "core/Guard.h"
#include "core/Trace.h"
#include "threads/Threads.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <list>

namespace cu2asc::sim {
namespace {

namespace context = boost::context;

/// Far more than a core's stack, since unoptimised code and the library's own frames need it.
constexpr size_t kStackBytes = size_t{4} << 20;
constexpr uint32_t kPollsPerTurn = 64;
constexpr uint64_t kMostIdlePolls = 20'000'000;

/// A core with its stack. Both are kept for later blocks, since setting them up costs more than a small block does.
struct Worker {
  Core core;
  context::stack_context stack = context::protected_fixedsize_stack(kStackBytes).allocate();
  context::fiber fiber, scheduler;
  uint64_t cycles = 0;
  const Site *site = nullptr;
  const std::function<bool()> *isReady = nullptr;
  const char *waitsFor = "";
  uint32_t polls = 0;
};

struct BorrowedStack {
  context::stack_context stack;

  context::stack_context allocate() const { return stack; }
  void deallocate(context::stack_context &) const {}
};

/// The time that the memory system needs for the launch's traffic, in microseconds.
double memoryTime() {
  const auto capacity = static_cast<double>(target().l2Bytes);
  const double cached = traffic.firstReads + traffic.firstWrites;
  const double missShare = traffic.firstReads > capacity ? 1 - capacity / traffic.firstReads : 0;
  // Results stay in L2 unless the launch's other data pushes them out.
  const double toHbm = traffic.bypassing + traffic.firstReads + traffic.laterReads * missShare +
                       std::clamp(cached - capacity, 0.0, traffic.firstWrites);
  const double throughL2 = cached + traffic.laterReads + traffic.laterWrites;
  return std::max(
      {toHbm / target().hbmBytesPerMicrosecond, throughL2 / target().l2BytesPerMicrosecond, contentionMicroseconds()});
}

class Scheduler {
public:
  std::vector<Region *> run(const std::function<void()> &body, uint32_t blocks, uint64_t dynamicBytes) {
    kernel = {.blocks = blocks, .dynamicBytes = dynamicBytes};
    const Site *launchSite = cu2asc_site;
    isProbing = true;
    body();
    cu2asc_site = launchSite;
    isProbing = false;
    if (kernel.name == nullptr) fail("bad-launch", "the function that is launched is not declared __global__");
    if (kernel.cubeCores != 0 && kernel.vectorCores != 0 && blocks > target().cubeCores)
      fail("bad-launch", text("a mixed kernel can have at most ", target().cubeCores, " blocks, not ", blocks));
    if (kernel.staticBytes + dynamicBytes > target().usableUnifiedBytes)
      fail("local-capacity", text("the launch needs ", kernel.staticBytes + dynamicBytes,
                                  " bytes of UB, and a kernel can use ", target().usableUnifiedBytes));

    body_ = &body;
    freeAt_.assign(std::min(blocks, kernel.residentBlocks()), 0);
    occupants_.assign(freeAt_.size(), 0);
    lastEnd_ = idlePolls_ = writesSeen_ = unifiedBytes_ = 0;
    startGlobalChecks(blocks * kernel.coresPerBlock());
    resetCrossCoreState();
    resetContention();
    threadCycles().clear();
    for (uint32_t next = 0; next < blocks || !active_.empty();) {
      const bool resumed = resumeReadyCores();
      const bool started = next < blocks && startBlock(next);
      next += started;
      if (!resumed && !started && !active_.empty()) reportHang(next < blocks);
    }
    cu2asc_site = launchSite;
    recordEstimate();
    return finishGlobalChecks();
  }

  void wait(const std::function<bool()> *isReady, const char *waitsFor) {
    Worker &worker = *current_;
    worker.isReady = isReady;
    worker.waitsFor = waitsFor;
    worker.cycles = cu2asc_scalar_cycles;
    worker.site = cu2asc_site;
    worker.scheduler = std::move(worker.scheduler).resume();
    worker.core.cache.recheck();
  }

  void poll() {
    if (std::exchange(writesSeen_, traffic.writes) != traffic.writes) current_->polls = idlePolls_ = 0;
    if (++idlePolls_ == kMostIdlePolls)
      fail("hang", "the core keeps polling global memory that no running core writes");
    if (++current_->polls % kPollsPerTurn == 0) wait(nullptr, "");
  }

  KernelInfo kernel;
  bool isProbing = false;
  int defaultType = KERNEL_TYPE_MIX_AIV_1_0;

private:
  /// False if every physical core is taken.
  bool startBlock(uint32_t block) {
    size_t place = freeAt_.size();
    for (size_t i = 0; i < freeAt_.size(); ++i)
      if (occupants_[i] == 0 && (place == freeAt_.size() || freeAt_[i] < freeAt_[place])) place = i;
    if (place == freeAt_.size()) return false;
    occupants_[place] = kernel.coresPerBlock();
    for (uint32_t i = 0; i < kernel.coresPerBlock(); ++i) {
      if (idle_.empty()) idle_.emplace_front();
      active_.splice(active_.end(), idle_, idle_.begin());
      Worker &worker = active_.back();
      Core &core = worker.core;
      const bool isCube = i < kernel.cubeCores;
      const uint32_t subBlock = isCube ? 0 : i - kernel.cubeCores;
      core.kernel = kernel.name;
      core.identity = {block, kernel.blocks, subBlock, isCube ? 1 : kernel.vectorCores,
                       isCube ? AscendC::AIC : AscendC::AIV};
      core.number = block * kernel.coresPerBlock() + i;
      core.isMixed = kernel.cubeCores != 0 && kernel.vectorCores != 0;
      core.autoSync = !isCube && (kernel.autoSync || options().autoSync);
      core.slot = isCube ? target().vectorCores + place : place * kernel.vectorCores + subBlock;
      core.startCycle = freeAt_[place] == 0 ? 0 : freeAt_[place] + target().blockCycles;
      worker.isReady = nullptr;
      worker.fiber = {std::allocator_arg, BorrowedStack{worker.stack},
                      [this, &worker, place](context::fiber &&scheduler) {
                        worker.scheduler = std::move(scheduler);
                        runBlock(worker.core, place);
                        return std::move(worker.scheduler);
                      }};
    }
    return true;
  }

  void runBlock(Core &core, size_t place) {
    core.startBlock();
    if (kernel.hasLocalVariables) core.reserveLocalVariables(kernel.staticBytes, kernel.dynamicBytes);
    noteCoreStarted();
    (*body_)();
    core.endBlock();
    unifiedBytes_ = std::max(unifiedBytes_, std::exchange(core.mostUnifiedBytes, 0));
    noteCoreFinished();
    --occupants_[place];
    const uint64_t end = core.startCycle + cu2asc_scalar_cycles;
    freeAt_[place] = std::max(freeAt_[place], end);
    if (core.slot >= busy_.size()) busy_.resize(core.slot + 1);
    laneCycles_.resize(busy_.size());
    if (core.startCycle == 0) busy_[core.slot] = {}, laneCycles_[core.slot] = 0;
    laneCycles_[core.slot] += core.pipes.laneCycles();
    for (int pipe = 0; pipe < kPipes; ++pipe) busy_[core.slot][pipe] += core.pipes.busyCycles(Pipe(pipe));
    if (end < lastEnd_) return;
    lastEnd_ = end;
    lastSlot_ = core.slot;
  }

  void switchTo(Worker *worker) {
    current_ = worker;
    running = worker ? &worker->core : nullptr;
    if (worker == nullptr) return;
    identity = worker->core.identity;
    cu2asc_scalar_cycles = worker->cycles;
    cu2asc_site = worker->site;
  }

  bool resumeReadyCores() {
    bool resumed = false;
    for (auto next = active_.begin(); next != active_.end();) {
      const auto worker = next++;
      if (worker->isReady != nullptr && !(*worker->isReady)()) continue;
      resumed = true;
      switchTo(&*worker);
      worker->fiber = std::move(worker->fiber).resume();
      switchTo(nullptr);
      if (!worker->fiber) idle_.splice(idle_.begin(), active_, worker);
    }
    return resumed;
  }

  [[noreturn]] void reportHang(bool blocksAreLeft) {
    switchTo(&active_.front());
    fail("hang",
         text("the core waits for ", current_->waitsFor, ", and ",
              blocksAreLeft ? text("a device runs only ", freeAt_.size(), " of the ", kernel.blocks, " blocks at once")
                            : "every other core has ended or waits too"));
  }

  void recordEstimate() const {
    const Target &device = target();
    world::Launch launch{kernel.name, static_cast<unsigned>(freeAt_.size() * kernel.coresPerBlock())};
    launch.launchMicroseconds = device.launchBaseMicroseconds + device.launchPerCoreMicroseconds * launch.cores;
    const double cycles = static_cast<double>(lastEnd_) + traffic.cubeMissCycles / static_cast<double>(freeAt_.size());
    launch.estimatedMicroseconds = launch.launchMicroseconds + std::max(cycles / device.megahertz, memoryTime());
    for (int pipe = 0; pipe < kPipes; ++pipe)
      if (const uint64_t cycles = busy_[lastSlot_][pipe]; cycles != 0 || pipe == kPipeS)
        launch.busy.push_back({nameOf(Pipe(pipe)), static_cast<double>(cycles) / device.megahertz});
    if (threadCycles().contains(lastSlot_))
      launch.busy.push_back({"SIMT", threadCycles()[lastSlot_] / device.megahertz});
    launch.laneLoopMicroseconds = static_cast<double>(laneCycles_[lastSlot_]) / device.megahertz;
    launch.localBytes = unifiedBytes_;
    launch.localCapacity = device.usableUnifiedBytes;
    if (isTracing()) traceLaunch(kernel.name, launch.launchMicroseconds, launch.estimatedMicroseconds);
    if (options().hasOriginal) unguardAll();
    world::recordLaunch(launch);
  }

  const std::function<void()> *body_ = nullptr;
  std::list<Worker> active_, idle_;
  Worker *current_ = nullptr;
  std::vector<uint64_t> freeAt_; ///< For each place that holds a block, the cycle at which its last one ended.
  std::vector<uint32_t> occupants_;
  std::vector<std::array<uint64_t, kPipes>> busy_; ///< By physical core.
  std::vector<uint64_t> laneCycles_;
  uint64_t lastEnd_ = 0, idlePolls_ = 0, writesSeen_ = 0;
  uint32_t lastSlot_ = 0, unifiedBytes_ = 0;
};

Scheduler &scheduler() {
  static auto *const instance = new Scheduler;
  return *instance;
}

} // namespace

std::vector<Region *> runKernel(const std::function<void()> &body, uint32_t blocks, uint64_t dynamicBytes) {
  return scheduler().run(body, blocks, dynamicBytes);
}

const KernelInfo &runningKernel() { return scheduler().kernel; }

void waitUntil(const std::function<bool()> &isReady, const char *waitsFor) {
  if (!isReady()) scheduler().wait(&isReady, waitsFor);
}

void setDefaultKernelType(int type) { scheduler().defaultType = type; }

void notePoll() { scheduler().poll(); }

void yieldCore() { scheduler().wait(nullptr, ""); }

/// Each kernel starts with a call of this, and returns at once if it gives 0.
extern "C" int cu2asc_device_enter(const char *name, uint32_t type, uint32_t autoSync) {
  if (running != nullptr) return 1;
  if (!scheduler().isProbing) fail("bad-launch", text("kernel '", name, "' is called like a function, without <<<>>>"));
  constexpr uint32_t kUnstated = 0xFFF;
  if (type == kUnstated) type = scheduler().defaultType;
  KernelInfo &kernel = scheduler().kernel;
  kernel = {name, type >> 8, type >> 4 & 15, (type & 1) != 0, autoSync != 0, kernel.blocks, kernel.dynamicBytes};
  if (kernel.cubeCores > 1 || kernel.vectorCores > 1 + kernel.cubeCores || kernel.coresPerBlock() == 0)
    fail("bad-launch", text("kernel '", name, "' must be __mix__ of (1, 0), (0, 1), (1, 1) or (1, 2)"));
  return 0;
}

/// Follows a call of `cu2asc_device_enter` that gave 0. `staticBytes` is negative if the kernel has no variable in UB.
extern "C" void cu2asc_device_describe(uint32_t architecture, int32_t staticBytes, uint32_t flushesSubnormals) {
  KernelInfo &kernel = scheduler().kernel;
  if (architecture != target().architecture)
    fail("bad-launch", text("kernel '", kernel.name, "' was built for dav-", architecture,
                            ", and another part of the program for dav-", target().architecture));
  kernel.hasLocalVariables = staticBytes >= 0;
  kernel.staticBytes = std::max(staticBytes, 0);
  kernel.flushesSubnormals = flushesSubnormals != 0;
}

/// Each round of a loop that changes nothing calls this.
extern "C" void cu2asc_device_spin() {
  fail("hang", "the loop never ends: nothing in it changes, and a core's cache does not see what others write");
}

} // namespace cu2asc::sim
