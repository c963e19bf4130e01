/// CUDA's grid on the scalar unit: each core takes a run of blocks or threads and steps through it.
#pragma once

#include "cu2asc/global_memory.h"
#include "cu2asc/launch.h"

#include <algorithm>

namespace cu2asc {

struct Index3 {
  uint32_t x, y, z;
};

/// The shape of a launch.
struct Grid {
  Index3 gridDim, blockDim;
  uint32_t blockThreads;
  uint32_t slots;       ///< `blockThreads` in whole warps.
  uint64_t sharedBytes; ///< Rounded up to 32.
  uint64_t blocks;
};

inline Grid gridOf(const Launch &launch) {
  const uint32_t threads = launch.block.x * launch.block.y * launch.block.z;
  return {{launch.grid.x, launch.grid.y, launch.grid.z},
          {launch.block.x, launch.block.y, launch.block.z},
          threads,
          (threads + 31) / 32 * 32,
          (launch.sharedBytes + 31) / 32 * 32,
          uint64_t{launch.grid.x} * launch.grid.y * launch.grid.z};
}

inline uint32_t coresForBlocks(const Grid &grid) { return std::min<uint64_t>(grid.blocks, vectorCores()); }

inline uint32_t coresForThreads(const Grid &grid) {
  return std::min<uint64_t>(grid.blocks * grid.blockThreads, vectorCores());
}

inline void requireLocalMemory(const Launch &launch, uint64_t bytes) {
  constexpr uint64_t kAvailable = 184 * 1024 - GlobalMemory::kLocalBytes - 1024;
  if (bytes > kAvailable)
    launch.refuse("the launch asks for more dynamic shared memory than the kernel was translated for");
}

inline uint8_t *zeroedWorkspace(const Launch &launch, uint64_t copies, uint64_t bytesEach) {
  const size_t bytes = std::max<size_t>(copies * bytesEach, 1);
  uint8_t *workspace = launch.workspace(bytes);
  if (aclrtMemsetAsync(workspace, bytes, 0, bytes, launch.stream) != ACL_SUCCESS)
    launch.refuse("a workspace could not be cleared");
  return workspace;
}

/// The CUDA thread that the core is running.
class Cursor {
public:
  Index3 threadIdx{}, blockIdx{};
  uint32_t thread = 0; ///< Its position in the block, x fastest.
  uint32_t block = 0;

  __aicore__ inline explicit Cursor(const Grid &grid) : grid_(grid) {}

  __aicore__ inline bool HasWork() const { return remaining_ != 0; }

  /// Through this core's share of the blocks.
  __aicore__ inline void StartBlocks(uint64_t core) { MoveToBlock(TakeShare(core, grid_.blocks)); }
  __aicore__ inline void NextBlock() {
    --remaining_;
    StepBlock();
  }

  /// Through this core's share of the groups of `threads`, a number that divides a block's rows.
  __aicore__ inline void StartGroups(uint64_t core, uint32_t threads) {
    const uint32_t groups = grid_.blockThreads / threads;
    const uint64_t first = TakeShare(core, grid_.blocks * groups);
    MoveToBlock(first / groups);
    threadIdx = Split(first % groups * threads, grid_.blockDim);
  }
  __aicore__ inline void NextGroup(uint32_t threads) {
    --remaining_;
    threadIdx.x += threads - 1;
    Step(threadIdx, grid_.blockDim);
    if (threadIdx.z != grid_.blockDim.z) return;
    threadIdx.z = 0;
    StepBlock();
  }

  /// Through the threads of the current block.
  __aicore__ inline void FirstThread() {
    thread = 0;
    threadIdx = {0, 0, 0};
  }
  __aicore__ inline bool HasThread() const { return thread != grid_.blockThreads; }
  __aicore__ inline void NextThread() {
    ++thread;
    Step(threadIdx, grid_.blockDim);
  }

  /// Through this core's share of all the threads.
  __aicore__ inline void StartThreads(uint64_t core) {
    const uint64_t first = TakeShare(core, grid_.blocks * grid_.blockThreads);
    MoveToBlock(first / grid_.blockThreads);
    thread = static_cast<uint32_t>(first % grid_.blockThreads);
    threadIdx = Split(thread, grid_.blockDim);
  }
  __aicore__ inline void NextGridThread() {
    --remaining_;
    NextThread();
    if (HasThread()) return;
    FirstThread();
    StepBlock();
  }

private:
  __aicore__ inline static Index3 Split(uint64_t position, const Index3 &size) {
    return {static_cast<uint32_t>(position % size.x), static_cast<uint32_t>(position / size.x % size.y),
            static_cast<uint32_t>(position / size.x / size.y)};
  }

  __aicore__ inline static void Step(Index3 &index, const Index3 &size) {
    if (++index.x != size.x) return;
    index.x = 0;
    if (++index.y != size.y) return;
    index.y = 0;
    ++index.z;
  }

  __aicore__ inline uint64_t TakeShare(uint64_t core, uint64_t total) {
    const uint64_t cores = AscendC::GetBlockNum();
    const uint64_t extra = total % cores;
    remaining_ = total / cores + (core < extra ? 1 : 0);
    return total / cores * core + (core < extra ? core : extra);
  }

  __aicore__ inline void MoveToBlock(uint64_t position) {
    block = static_cast<uint32_t>(position);
    blockIdx = Split(position, grid_.gridDim);
  }

  __aicore__ inline void StepBlock() {
    ++block;
    Step(blockIdx, grid_.gridDim);
  }

  const Grid grid_;
  uint64_t remaining_ = 0;
};

/// Shared memory, local arrays and what threads keep across barriers. It starts as zeros, since CUDA code may read
/// memory that it never wrote and throw the value away.
class LocalMemory {
public:
  __aicore__ inline LocalMemory(AscendC::TPipe &pipe, uint32_t bytes) {
    if (bytes == 0) return;
    pipe.InitBuffer(buffer_, bytes);
    const AscendC::LocalTensor<int32_t> words = buffer_.Get<int32_t>();
    AscendC::Duplicate(words, 0, static_cast<int32_t>(bytes / sizeof(int32_t)));
    OrderPipes<AscendC::HardEvent::V_S>();
    next_ = (__ubuf__ uint8_t *)words.GetPhyAddr();
  }

  __aicore__ inline __ubuf__ void *Take(uint32_t bytes) {
    next_ += bytes;
    return next_ - bytes;
  }

private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  __ubuf__ uint8_t *next_ = nullptr;
};

/// This core's part of a workspace, for what local memory cannot hold.
class Spill {
public:
  __aicore__ inline Spill(GM_ADDR workspace, uint64_t bytesPerCore)
      : next_(workspace + AscendC::GetBlockIdx() * bytesPerCore) {}

  __aicore__ inline __gm__ void *Take(uint64_t bytes) {
    next_ += bytes;
    return next_ - bytes;
  }

private:
  __gm__ uint8_t *next_;
};

} // namespace cu2asc
