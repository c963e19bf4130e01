#include "threads/Threads.h"

#include "ascendc/atomics.h"
#include "core/Numbers.h"
#include "core/Scheduler.h"
#include "threads/Fibers.h"

#include <xmmintrin.h>

namespace cu2asc::sim {

ThreadIdentity threadIdentity;
RunningThreads *runningThreads = nullptr;

namespace {

constexpr uint32_t kRepeatsPerPause = 16, kPollsPerPause = 1 << 16;
constexpr uint64_t kMostIdlePauses = 1'000'000;
constexpr uint32_t kFlushSubnormals = 0x8040; // In the host's MXCSR.
/// What a shuffle gives for a lane that is not active.
constexpr uint64_t kGarbage = 0xDEADBEEFDEADBEEF;

struct Lane {
  Extent index{0};
  Fiber *fiber = nullptr; ///< Null before it starts and after it ends.
  uint32_t position = 0, operand = 0;
  Meeting meeting = Meeting::Step;
  uint64_t value = 0;
  const Site *site = nullptr;
  uintptr_t polled = 0;
  uint32_t polls = 0;
};

/// The masks have a bit for each lane.
struct Warp {
  uint32_t all = 0, ready = 0, waiting = 0;
  bool isAtBarrier = false;
  double latency = 0; ///< The cycles that it would need since the last barrier if it had the core to itself.
};

template <class Visit> void forEachLane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

Extent split(uint64_t position, Extent size) {
  return {static_cast<uint32_t>(position % size.x), static_cast<uint32_t>(position / size.x % size.y),
          static_cast<uint32_t>(position / size.x / size.y)};
}

/// Pairs first, as the vendor's examples expect of a sum.
template <class T> uint64_t reduce(Meeting meeting, const Lane *lanes, uint32_t active) {
  std::array<std::optional<T>, kWarpSize> values;
  forEachLane(active, [&](int lane) { values[lane] = fromBits<T>(lanes[lane].value); });
  for (int step = 1; step < kWarpSize; step *= 2) {
    for (int lane = 0; lane < kWarpSize; lane += 2 * step) {
      const std::optional<T> a = values[lane], b = values[lane + step];
      if (a && b)
        values[lane] = meeting == Meeting::Sum     ? *a + *b
                       : meeting == Meeting::Least ? minimum(*a, *b)
                                                   : maximum(*a, *b);
      else
        values[lane] = a ? a : b;
    }
  }
  return bitsOf(values[0].value_or(T{}));
}

/// Replaces each active lane's value with its result.
void exchange(Lane *lanes, uint32_t active) {
  const Lane &first = lanes[std::countr_zero(active)];
  uint64_t common = 0;
  if (first.meeting == Meeting::Shuffle) {
    std::array<uint64_t, kWarpSize> given;
    given.fill(kGarbage);
    forEachLane(active, [&](int lane) { given[lane] = lanes[lane].value; });
    return forEachLane(active, [&](int lane) { lanes[lane].value = given[lanes[lane].operand % kWarpSize]; });
  }
  if (first.meeting == Meeting::Ballot)
    forEachLane(active, [&](int lane) { common |= lanes[lane].value << lane; });
  else if (const auto type = static_cast<DataType>(first.operand); type == DataType::Float)
    common = reduce<float>(first.meeting, lanes, active);
  else
    common = (type == DataType::Int32 ? reduce<int32_t> : reduce<uint32_t>)(first.meeting, lanes, active);
  forEachLane(active, [&](int lane) { lanes[lane].value = common; });
}

class ThreadBlock : public RunningThreads {
public:
  ThreadBlock() {
    readers = zeroed<uint32_t>(core().unified.size);
    writers = zeroed<uint32_t>(core().unified.size);
  }

  /// Gives the cycles that it takes.
  double run(void (*call)(const void *), const void *closure, Extent threads, Extent blocks) {
    call_ = call;
    closure_ = closure;
    identity_ = {.threads = threads, .block = split(identity.block, blocks), .blocks = blocks};
    arrange(threads);
    cycles_ = 0;
    for (enter(); startStretch();) {
      while (runWarps()) pauseCore();
      closeStretch();
    }
    runningThreads = nullptr;
    return cycles_;
  }

  uint64_t meet(uint32_t position, Meeting meeting, uint64_t value, uint32_t operand) {
    Lane &lane = lanes_[current_];
    lane.position = position;
    lane.meeting = meeting;
    lane.value = value;
    lane.operand = operand;
    lane.site = cu2asc_site;
    warps_[current_ / kWarpSize].waiting |= 1U << current_ % kWarpSize;
    leaveLane();
    lane.fiber->suspend();
    return lane.value;
  }

  void poll(uintptr_t address) {
    Lane &lane = lanes_[current_];
    lane.polls += std::exchange(lane.polled, address) == address ? kPollsPerPause / kRepeatsPerPause : 1;
    if (lane.polls < kPollsPerPause) return;
    lane.polls = 0;
    static uint64_t writesSeen = 0, idlePauses = 0;
    idlePauses = std::exchange(writesSeen, traffic.writes) == traffic.writes ? idlePauses + 1 : 0;
    if (idlePauses == kMostIdlePauses)
      fail("hang", "the thread keeps polling memory that no running thread writes; the other lanes of its warp, and "
                   "blocks that have not started, cannot run until it stops");
    const Site *site = cu2asc_site;
    isPaused_ = true;
    lane.fiber->suspend();
    cu2asc_site = site;
  }

  uint32_t current() const { return current_; }
  uint32_t size() const { return lanes_.size(); }
  bool holdsOnStack(uintptr_t address) const { return lanes_[current_].fiber->holds(address); }

private:
  void arrange(Extent threads) {
    const uint32_t count = threads.x * threads.y * threads.z;
    if (count != size() || threads.x != shape_.x || threads.y != shape_.y) {
      lanes_.assign(count, {});
      for (uint32_t rank = 0; rank < count; ++rank) lanes_[rank].index = split(rank, threads);
      shape_ = threads;
    }
    warps_.assign(divideUp(count, kWarpSize), {UINT32_MAX, UINT32_MAX});
    warps_.back().all = warps_.back().ready = UINT32_MAX >> (-count % kWarpSize);
  }

  void enter() {
    runningThreads = this;
    threadIdentity = identity_;
  }

  void pauseCore() {
    runningThreads = nullptr;
    yieldCore();
    enter();
  }

  /// Starts what lies between two barriers. False if every thread has ended.
  bool startStretch() {
    stretch = (stretch | 63) + 1;
    takesTurns = false;
    return warps_[0].ready != 0;
  }

  /// True if a warp is polling.
  bool runWarps() {
    bool polls = false;
    for (uint32_t number = 0; number < warps_.size(); ++number) {
      stretch = (stretch & ~63U) | number;
      while (warps_[number].ready != 0 && runTurn(number)) chooseMeeting(number);
      polls |= warps_[number].ready != 0;
    }
    return polls;
  }

  /// Runs each ready lane to its next meeting. False if one of them pauses.
  bool runTurn(uint32_t number) {
    Warp &warp = warps_[number];
    ++turn;
    isPaused_ = false;
    while (warp.ready != 0 && !isPaused_) {
      Lane &lane = enterLane(number);
      if (lane.fiber == nullptr)
        lane.fiber = Fiber::take([](Fiber &fiber) { static_cast<ThreadBlock *>(runningThreads)->work(fiber); });
      lane.fiber->resume();
    }
    const auto slots = static_cast<double>(std::exchange(slowestLane_, 0));
    busyCycles_ += slots / target().threads.slotsPerCycle + memoryCycles;
    warp.latency += slots + std::exchange(memoryCycles, 0) + std::exchange(misses, 0) * target().readLatency;
    return !isPaused_;
  }

  Lane &enterLane(uint32_t warp) {
    threadIdentity.lane = std::countr_zero(warps_[warp].ready);
    current_ = warp * kWarpSize + threadIdentity.lane;
    threadIdentity.thread = lanes_[current_].index;
    cu2asc_scalar_cycles = accessesOfLane = 0;
    return lanes_[current_];
  }

  void leaveLane() {
    warps_[current_ / kWarpSize].ready &= ~(1U << current_ % kWarpSize);
    slowestLane_ = std::max(slowestLane_, cu2asc_scalar_cycles);
  }

  /// A lane that ends hands its fiber straight to the next, so threads that never meet cost no switches.
  void work(Fiber &fiber) {
    _mm_setcsr((_mm_getcsr() & ~kFlushSubnormals) | (runningKernel().flushesSubnormals ? kFlushSubnormals : 0));
    for (;;) {
      call_(closure_);
      lanes_[current_].fiber = nullptr;
      leaveLane();
      ++traffic.writes;
      const uint32_t warp = current_ / kWarpSize, ready = warps_[warp].ready;
      if (ready == 0 || lanes_[warp * kWarpSize + std::countr_zero(ready)].fiber != nullptr) return;
      enterLane(warp).fiber = &fiber;
    }
  }

  void chooseMeeting(uint32_t number) {
    Warp &warp = warps_[number];
    Lane *lanes = &lanes_[number * kWarpSize];
    uint32_t earliest = UINT32_MAX, active = 0;
    forEachLane(warp.waiting, [&](int lane) {
      if (lanes[lane].position > earliest) return;
      active = (lanes[lane].position == earliest ? active : 0) | 1U << lane;
      earliest = lanes[lane].position;
    });
    if (active == 0) return;
    const Lane &first = lanes[std::countr_zero(active)];
    if (first.meeting == Meeting::Barrier) {
      if (active != warp.all) failBarrier(first, lanes[std::countr_zero(warp.all & ~active)]);
      warp.isAtBarrier = true;
      return;
    }
    if (first.meeting != Meeting::Step) {
      exchange(lanes, active);
      ++memoryCycles; // It goes through the same crossbar as UB does.
    }
    warp.waiting &= ~active;
    warp.ready = active;
  }

  [[noreturn]] void failBarrier(const Lane &waiting, const Lane &absent) {
    current_ = &waiting - lanes_.data();
    const bool hasEnded = absent.fiber == nullptr;
    failAt(idOf(waiting.site), "hang",
           text("asc_syncthreads waits for thread ", &absent - lanes_.data(), ", which has ",
                hasEnded ? "ended" : "taken another path"),
           {{hasEnded ? 0 : idOf(absent.site), "that thread is here"}});
  }

  /// Every warp has ended or is at a barrier.
  void closeStretch() {
    const auto arrived = std::ranges::find(warps_, true, &Warp::isAtBarrier);
    const Lane *first = arrived == warps_.end() ? nullptr : &lanes_[(arrived - warps_.begin()) * kWarpSize];
    double longest = std::exchange(busyCycles_, 0);
    for (uint32_t number = 0; number < warps_.size(); ++number) {
      Warp &warp = warps_[number];
      const Lane &lane = lanes_[number * kWarpSize];
      if (first != nullptr && (!warp.isAtBarrier || lane.position != first->position)) failBarrier(*first, lane);
      longest = std::max(longest, warp.latency);
      warp = {warp.all, warp.waiting};
    }
    cycles_ += longest + (first != nullptr ? target().threads.barrier : 0);
  }

  void (*call_)(const void *) = nullptr;
  const void *closure_ = nullptr;
  ThreadIdentity identity_;
  Extent shape_{0};
  std::vector<Lane> lanes_;
  std::vector<Warp> warps_;
  uint32_t current_ = 0;
  bool isPaused_ = false;
  uint64_t slowestLane_ = 0;
  double busyCycles_ = 0, cycles_ = 0;
};

ThreadBlock &runningBlock() { return *static_cast<ThreadBlock *>(runningThreads); }

/// The threads' data cache takes all the UB that the launch does not declare.
void requireRoomForCache() {
  const KernelInfo &kernel = runningKernel();
  const uint64_t declared = kernel.staticBytes + kernel.dynamicBytes;
  const uint64_t used = std::max(core().buffers.placedEnd, core().buffers.used[static_cast<size_t>(Hardware::UB)]);
  if (used > roundUp(declared, kBlock))
    fail("local-capacity", text("the kernel's buffers take ", used, " bytes of UB and its launch declares ", declared,
                                ", so the data cache of its threads lies over them"));
  if (declared > target().threads.usableUnifiedBytes)
    fail("local-capacity", text("the launch declares ", declared, " bytes of UB, and a kernel with threads can use ",
                                target().threads.usableUnifiedBytes));
  if (used == 0) core().scalarLimit = declared;
}

} // namespace

void runThreads(void (*call)(const void *), const void *closure, Extent threads, Extent blocks) noexcept {
  if (running == nullptr) return call(closure); // A launch is asking a kernel what it is.
  if (!runsOn(AscendC::AIV, "a SIMT function")) return;
  const uint64_t count = uint64_t{threads.x} * threads.y * threads.z;
  if (count == 0 || count > target().threads.most)
    fail("bad-launch", text("a block has 1 to ", target().threads.most, " threads, not ", count));
  requireRoomForCache();

  static auto &idle = *new std::vector<ThreadBlock *>;
  if (idle.empty()) idle.push_back(new ThreadBlock);
  ThreadBlock *block = idle.back();
  idle.pop_back();
  // Functions run one after the other, and their threads need no pipe barriers.
  core().pipes.order(kPipeV, kPipeV);
  Instruction instruction(kPipeV, "threads");
  core().pipes.order(kPipeV, kPipeV);
  block->tick = block->globalTick = instruction.tick;
  const uint64_t scalarCycles = cu2asc_scalar_cycles;
  const Site *site = cu2asc_site;
  const double cycles = target().threads.start + block->run(call, closure, threads, blocks);
  instruction.take(cycles);
  threadCycles()[core().slot] += cycles;
  cu2asc_scalar_cycles = scalarCycles;
  cu2asc_site = site;
  idle.push_back(block);
}

std::map<uint32_t, double> &threadCycles() {
  static auto &cycles = *new std::map<uint32_t, double>;
  return cycles;
}

std::string nameOfRunningThread() {
  return threadsAreRunning() ? text("thread ", runningBlock().current(), " of ") : "";
}

void noteThreadPoll(uintptr_t address) { runningBlock().poll(address); }

bool isOnThreadStack(uintptr_t address) { return runningBlock().holdsOnStack(address); }

extern "C" {

uint64_t cu2asc_device_meet(uint32_t position, Meeting meeting, uint64_t value, uint32_t operand) noexcept {
  if (threadsAreRunning()) return runningBlock().meet(position, meeting, value, operand);
  if (meeting != Meeting::Step) fail("device-language", "only threads have barriers and warp operations");
  return 0;
}

/// Each SIMT function starts with a call of this.
void cu2asc_device_start_thread(uint32_t bound) {
  if (!threadsAreRunning()) fail("device-language", "a __simt_vf__ function is called without asc_vf_call");
  if (runningBlock().size() > bound)
    fail("bad-launch", text("the block has ", runningBlock().size(), " threads, and __launch_bounds__ allows ", bound));
}
}

} // namespace cu2asc::sim
