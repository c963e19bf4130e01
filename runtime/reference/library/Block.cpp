#include "runtime/reference/library/Block.h"

#include "runtime/reference/library/Memory.h"
#include "world/Recorder.h"

#include <algorithm>
#include <bit>
#include <sys/mman.h>

namespace cu2asc::reference {
namespace {

/// Twice the local memory that CUDA allows a thread.
constexpr std::size_t kStackBytes = std::size_t{1} << 20;

/// How often a warp may choose lanes before the next has its turn.
constexpr unsigned kStepsPerTurn = 1024;
/// After so many full turns, lanes that are ahead run once, since those behind may be spinning for them.
constexpr unsigned kTurnsBeforeOvertaking = 64;
constexpr unsigned kPollsPerYield = 1024;

constinit thread_local Block *current = nullptr;

/// The block's mapping owns the stacks.
struct BorrowedStack {
  void deallocate(boost::context::stack_context &) {}
};

template <class Visitor> void forEachLane(std::uint32_t lanes, Visitor visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

/// The lane that a shuffle reads; a lane whose source lies outside its segment reads itself.
unsigned shuffleSource(WarpOperation operation, unsigned own, std::uint32_t operand, std::uint32_t width) {
  const unsigned first = own & (kWarpSize - width);
  const unsigned last = first | (~(kWarpSize - width) % kWarpSize);
  operand %= kWarpSize;
  if (operation == WarpOperation::Shuffle) return first | (operand & (last - first));
  if (operation == WarpOperation::ShuffleUp) return own >= first + operand ? own - operand : own;
  const unsigned source = operation == WarpOperation::ShuffleDown ? own + operand : own ^ operand;
  return source <= last ? source : own;
}

std::int64_t combine(WarpOperation operation, std::int64_t a, std::int64_t b) {
  switch (operation) {
  case WarpOperation::Add: return a + b;
  case WarpOperation::Min: return std::min(a, b);
  case WarpOperation::Max: return std::max(a, b);
  case WarpOperation::And: return a & b;
  case WarpOperation::Or: return a | b;
  case WarpOperation::Xor: return a ^ b;
  default: return 0;
  }
}

} // namespace

Block::Block(unsigned capacity)
    : stacks_(capacity * kStackBytes), stackTags_(stacks_.size()), threads_(capacity),
      reversed_(world::settings().reverseThreads) {
  madvise(stacks_.data(), stacks_.size(), MADV_NOHUGEPAGE);
}

Block::~Block() {
  retiring_ = true;
  for (unsigned rank = 0; rank < threads_.size(); ++rank)
    if (threads_[rank].other) resume(rank);
}

void Block::makeFiber(unsigned rank) {
  // Stacks that all began at one offset would share a few cache sets.
  const std::size_t size = kStackBytes - rank % 64 * 832;
  boost::context::stack_context stack;
  stack.size = size;
  stack.sp = stacks_.data() + rank * kStackBytes + size;
  const auto body = [this, &thread = threads_[rank]](boost::context::fiber &&scheduler) {
    for (thread.other = std::move(scheduler); !retiring_; thread.other = std::move(thread.other).resume()) runOnFiber();
    return std::move(thread.other);
  };
  threads_[rank].other = {std::allocator_arg, boost::context::preallocated(stack.sp, size, stack), BorrowedStack(),
                          body};
}

void Block::runOnFiber() {
  if (launch_->kernel->needsFibers) return entry_(launch_->arguments, cu2ascThread.threadIdx[0], 1, 1);
  // One switch to the fiber serves many blocks: it costs as much as a small block does.
  for (; turn_ < endTurn_; ++turn_) {
    begin(*launch_, turn_);
    cu2ascThread.blockIdx = index_;
    runThreadsInTurn();
  }
}

void Block::runThreadsInTurn() {
  const auto [width, height, depth] = launch_->block;
  for (std::uint32_t z = 0; z < depth; ++z) {
    for (std::uint32_t y = 0; y < height; ++y) {
      cu2ascThread.threadIdx = {0, reversed_ ? height - 1 - y : y, reversed_ ? depth - 1 - z : z};
      entry_(launch_->arguments, reversed_ ? width - 1 : 0, reversed_ ? -1 : 1, width);
    }
  }
}

inline void Block::resume(unsigned rank) {
  Thread &thread = threads_[running_ = rank];
  cu2ascThread.threadIdx = thread.index;
  thread.other = std::move(thread.other).resume();
}

void Block::runAll(const Launch &launch, std::uint64_t firstTurn, std::uint64_t endTurn) {
  if (!threads_[0].other) makeFiber(0);
  if (!launch.kernel->needsFibers) {
    current = this;
    cu2ascThread = {{}, {}, launch.block, launch.grid, shared_.base()};
    launch_ = &launch;
    turn_ = firstTurn;
    endTurn_ = endTurn;
    return resume(0);
  }
  for (std::uint64_t turn = firstTurn; turn < endTurn; ++turn)
    for (begin(launch, turn); advance() != Progress::Done;) continue;
}

void Block::begin(const Launch &launch, std::uint64_t turn) {
  launch_ = &launch;
  entry_ = reinterpret_cast<KernelEntry>(cu2ascAddresses[launch.kernel->symbol.address]);
  index_ = launch.blockAt(reversed_ ? launch.blocks() - 1 - turn : turn);
  shared_.beginBlock(*launch.kernel, launch.dynamicSharedBytes);
  if (!launch.kernel->needsFibers) return;

  if (shape_ != launch.block) {
    shape_ = launch.block;
    for (unsigned rank = 0; rank < launch.threads(); ++rank) {
      threads_[rank].index = {rank % shape_[0], rank / shape_[0] % shape_[1], rank / shape_[0] / shape_[1]};
      if (!threads_[rank].other) makeFiber(rank);
    }
  }
  warps_.assign(launch.threads() / kWarpSize, {.ready = ~0U});
  if (const unsigned rest = launch.threads() % kWarpSize) warps_.push_back({.ready = (1U << rest) - 1});
}

Progress Block::advance() {
  current = this;
  cu2ascThread = {{}, index_, launch_->block, launch_->grid, shared_.base()};

  Warp all{};
  for (unsigned turn = 0; turn < warps_.size(); ++turn) {
    const unsigned number = reversed_ ? warps_.size() - 1 - turn : turn;
    advanceWarp(number);
    const Warp &warp = warps_[number];
    all.ready |= warp.ready | warp.atOperation | warp.converging;
    all.atBarrier |= warp.atBarrier;
    all.atGridBarrier |= warp.atGridBarrier;
  }
  if (all.ready != 0) return Progress::Running;
  if (all.atBarrier == 0) return all.atGridBarrier != 0 ? Progress::AtGridBarrier : Progress::Done;
  // A barrier waits only for the threads that have not ended.
  for (Warp &warp : warps_) warp.ready = std::exchange(warp.atBarrier, 0);
  lastBarrier_ = std::exchange(arriving_, {});
  shared_.passBarrier();
  return Progress::Running;
}

void Block::passGridBarrier() {
  for (Warp &warp : warps_) warp.ready = std::exchange(warp.atGridBarrier, 0);
  shared_.passBarrier();
}

void Block::advanceWarp(unsigned number) {
  Warp &warp = warps_[number];
  for (unsigned step = 0; step < kStepsPerTurn; ++step) {
    for (std::uint32_t lanes = std::exchange(warp.ready, 0); lanes != 0;) {
      const unsigned lane = reversed_ ? std::bit_width(lanes) - 1 : std::countr_zero(lanes);
      lanes &= ~(1U << lane);
      resume(number * kWarpSize + lane);
    }
    if (!chooseLanes(number)) {
      warp.turnsUsedUp = 0;
      return;
    }
  }
  ++warp.turnsUsedUp;
}

/// Makes some lanes ready. False if the warp should give way to others.
bool Block::chooseLanes(unsigned number) {
  Warp &warp = warps_[number];
  const bool polled = warp.ready != 0;
  if (completeOperations(number)) return !polled;
  if (warp.converging != 0) {
    const bool overtake = warp.turnsUsedUp >= kTurnsBeforeOvertaking;
    if (overtake) --warp.turnsUsedUp; // Lock-step is lost already, so the next may come soon.
    const std::uint32_t lanes = lanesAtOneSite(number, warp.converging, overtake);
    forEachLane(lanes, [&](unsigned lane) { threads_[number * kWarpSize + lane].result = lanes; });
    warp.converging &= ~lanes;
    warp.ready |= lanes;
  } else if (warp.atOperation != 0 && !polled) {
    // The mask names lanes that are at a barrier. Lock-step hardware goes on without them.
    complete(number, lanesAtOneSite(number, warp.atOperation, false));
  }
  return warp.ready != 0 && !polled;
}

std::uint32_t Block::lanesAtOneSite(unsigned number, std::uint32_t lanes, bool last) const {
  const Thread *threads = &threads_[number * kWarpSize];
  Site site = threads[std::countr_zero(lanes)].site;
  forEachLane(lanes, [&](unsigned lane) {
    site = last ? std::max(site, threads[lane].site) : std::min(site, threads[lane].site);
  });
  std::uint32_t there = 0;
  forEachLane(lanes, [&](unsigned lane) { there |= static_cast<std::uint32_t>(threads[lane].site == site) << lane; });
  return there;
}

/// Completes each warp operation that all the live lanes of its mask have reached.
bool Block::completeOperations(unsigned number) {
  const Warp &warp = warps_[number];
  const Thread *threads = &threads_[number * kWarpSize];
  bool any = false;
  for (std::uint32_t left = warp.atOperation; left != 0;) {
    const Thread &first = threads[std::countr_zero(left)];
    std::uint32_t group = 0;
    forEachLane(left, [&](unsigned lane) {
      group |=
          static_cast<std::uint32_t>(threads[lane].mask == first.mask && threads[lane].operation == first.operation)
          << lane;
    });
    left &= ~group;
    if ((first.mask & warp.live() & ~group) != 0) continue;
    complete(number, group);
    any = true;
  }
  return any;
}

void Block::complete(unsigned number, std::uint32_t lanes) {
  Thread *threads = &threads_[number * kWarpSize];
  const WarpOperation operation = threads[std::countr_zero(lanes)].operation;
  const auto lanesWith = [&](std::uint32_t among, std::int64_t value) {
    std::uint32_t equal = 0;
    forEachLane(among,
                [&](unsigned lane) { equal |= static_cast<std::uint32_t>(threads[lane].value == value) << lane; });
    return equal;
  };
  const auto resultFor = [&](unsigned own) -> std::int64_t {
    const Thread &thread = threads[own];
    const std::uint32_t members = lanes & (thread.mask | 1U << own);
    switch (operation) {
    case WarpOperation::Sync: return 0;
    case WarpOperation::Shuffle:
    case WarpOperation::ShuffleUp:
    case WarpOperation::ShuffleDown:
    case WarpOperation::ShuffleXor: {
      const unsigned source = shuffleSource(operation, own, thread.lane, thread.width);
      return (lanes >> source & 1) != 0 ? threads[source].value : 0; // CUDA leaves an absent lane's value undefined.
    }
    case WarpOperation::Ballot: return members & ~lanesWith(members, 0);
    case WarpOperation::Any: return lanesWith(members, 0) != members;
    case WarpOperation::All: return lanesWith(members, 0) == 0;
    case WarpOperation::Match: return lanesWith(members, thread.value);
    default: break;
    }
    std::int64_t total = thread.value;
    forEachLane(members & ~(1U << own), [&](unsigned lane) { total = combine(operation, total, threads[lane].value); });
    return total;
  };
  forEachLane(lanes, [&](unsigned lane) { threads[lane].result = resultFor(lane); });
  shared_.passWarpOperation(number * kWarpSize, lanes);
  warps_[number].atOperation &= ~lanes;
  warps_[number].ready |= lanes;
}

inline Block::Thread &Block::wait(std::uint32_t Warp::*state) {
  Thread &thread = threads_[running_];
  warps_[running_ / kWarpSize].*state |= 1U << running_ % kWarpSize;
  thread.other = std::move(thread.other).resume();
  return thread;
}

int Block::barrier(BarrierResult result, bool predicate) {
  ++arriving_.threads;
  arriving_.yes += predicate;
  wait(&Warp::atBarrier);
  if (result == BarrierResult::Count) return lastBarrier_.yes;
  return result == BarrierResult::And ? lastBarrier_.yes == lastBarrier_.threads : lastBarrier_.yes != 0;
}

void Block::gridBarrier() { wait(&Warp::atGridBarrier); }

std::int64_t Block::warpOperation(Site site, WarpOperation operation, std::uint32_t mask, std::int64_t value,
                                  std::uint32_t lane, std::uint32_t width) {
  Thread &thread = threads_[running_];
  thread.site = site;
  thread.operation = operation;
  thread.mask = mask;
  thread.value = value;
  thread.lane = lane;
  thread.width = width;
  return wait(&Warp::atOperation).result;
}

std::uint32_t Block::converge(Site site) {
  threads_[running_].site = site;
  const auto lanes = static_cast<std::uint32_t>(wait(&Warp::converging).result);
  shared_.passWarpOperation(running_ / kWarpSize * kWarpSize, 1U << running_ % kWarpSize);
  return lanes;
}

void Block::poll() {
  if (launch_->kernel->needsFibers && ++polls_ % kPollsPerYield == 0) wait(&Warp::ready);
}

void Block::access(Site site, std::byte *address, std::size_t bytes, Access access, world::Tag tag,
                   const void *newBytes, Window *window) {
  if (bytes == 0) return;
  if (shared_.contains(address)) {
    const ThreadState &state = cu2ascThread;
    const unsigned rank =
        (state.threadIdx[2] * state.blockDim[1] + state.threadIdx[1]) * state.blockDim[0] + state.threadIdx[0];
    shared_.access(rank, site, address, bytes, access, newBytes);
  } else if (!stacks_.contains(address)) {
    accessGlobal(site, address, bytes, access, tag, window);
  } else if (window) {
    openWindow(*window, stacks_.data(), stacks_.size(), bytes, stackTags_.data());
  }
}

void cu2ascAccess(Site site, std::byte *address, std::size_t bytes, Access access, world::Tag tag, const void *newBytes,
                  Window *window) {
  current->access(site, address, bytes, access, tag, newBytes, window);
}

int cu2ascBarrier(Site, BarrierResult result, int predicate) { return current->barrier(result, predicate != 0); }

void cu2ascGridBarrier(Site) { current->gridBarrier(); }

std::int64_t cu2ascWarp(Site site, WarpOperation operation, std::uint32_t mask, std::int64_t value, std::uint32_t lane,
                        std::uint32_t width) {
  return current->warpOperation(site, operation, mask, value, lane, width);
}

std::uint32_t cu2ascConverge(Site site) { return current->converge(site); }

void cu2ascPoll(Site) { current->poll(); }

} // namespace cu2asc::reference
