/// Runs the threads of one CUDA block on one host thread.
///
/// Threads that never wait for each other run one after another in a plain loop. Otherwise each is a fiber, and a warp
/// runs until all its lanes are at a barrier. Lanes that have diverged go on in source order, the furthest behind
/// first, which makes them converge where lock-step hardware would.
#pragma once

#include "runtime/reference/library/Launch.h"
#include "runtime/reference/library/SharedMemory.h"

#include <boost/context/fiber.hpp>

namespace cu2asc::reference {

enum class Progress { Running, AtGridBarrier, Done };

class Block {
public:
  explicit Block(unsigned capacity);
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;
  ~Block();

  /// Runs the blocks whose turns these are, one after another, each to its end.
  void runAll(const Launch &launch, std::uint64_t firstTurn, std::uint64_t endTurn);

  void begin(const Launch &launch, std::uint64_t turn);
  /// Runs for a while. `Running` may also mean that threads are spinning.
  Progress advance();
  void passGridBarrier();

  // These are for the running thread to call; see Abi.h.
  void access(Site site, std::byte *address, std::size_t bytes, Access access, world::Tag tag, const void *newBytes,
              Window *window);
  int barrier(BarrierResult result, bool predicate);
  void gridBarrier();
  std::int64_t warpOperation(Site site, WarpOperation operation, std::uint32_t mask, std::int64_t value,
                             std::uint32_t lane, std::uint32_t width);
  std::uint32_t converge(Site site);
  void poll();

private:
  struct Thread {
    /// Its own while it waits, and the scheduler's while it runs.
    boost::context::fiber other;
    Triple index;
    Site site;
    WarpOperation operation;
    std::uint32_t mask, lane, width;
    std::int64_t value, result;
  };

  /// Each member is a set of lanes. A lane that is in none has ended.
  struct Warp {
    std::uint32_t ready, atOperation, converging, atBarrier, atGridBarrier;
    unsigned turnsUsedUp; ///< In a row.

    std::uint32_t live() const { return ready | atOperation | converging | atBarrier | atGridBarrier; }
  };

  void makeFiber(unsigned rank);
  void runOnFiber();
  void runThreadsInTurn();
  void resume(unsigned rank);
  Thread &wait(std::uint32_t Warp::*state);
  void advanceWarp(unsigned number);
  bool chooseLanes(unsigned number);
  std::uint32_t lanesAtOneSite(unsigned number, std::uint32_t lanes, bool last) const;
  bool completeOperations(unsigned number);
  void complete(unsigned number, std::uint32_t lanes);

  Mapping stacks_;
  Mapping stackTags_; ///< Never read; it spares stores through pointers a test for local memory.
  SharedMemory shared_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  const Launch *launch_ = nullptr;
  KernelEntry entry_ = nullptr;
  std::uint64_t turn_ = 0, endTurn_ = 0;
  Triple index_{};
  Triple shape_{}; ///< The block size that `Thread::index` was computed for.
  bool reversed_;
  bool retiring_ = false;
  unsigned running_ = 0;
  unsigned polls_ = 0;
  struct Votes {
    int threads, yes;
  } arriving_{}, lastBarrier_{};
};

} // namespace cu2asc::reference
