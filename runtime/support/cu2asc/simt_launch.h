/// Shares out CUDA's grid among the hardware threads of an Ascend 950.
///
/// Starting a block costs a core about 1 us, and a launch has at most 65,535. So each core is started once, and its
/// threads go from block to block: as many blocks at a time as fill it, or part of one if there are few.
#pragma once

#include "cu2asc/threads.h"
#include "simt_api/asc_simt.h"

namespace cu2asc {

/// With more, each would have only 16 registers.
constexpr uint32_t kCoreThreads = 1024;

/// The start of local memory stays empty, since a pointer to it would pass for null.
constexpr uint32_t kNullBytes = 32;

/// What a kernel needs to have alone on a core, or together on one.
enum class Keep {
  Threads,
  Warps,          ///< No warp may hold threads of two blocks.
  Blocks,         ///< Several may share a core, but none is split.
  BlocksAndWarps, ///< Both.
  OneBlock,       ///< One at a time.
};

struct ThreadPlan {
  Grid grid;
  uint32_t cores;
  uint32_t together;    ///< The blocks that a core runs at once.
  uint32_t partThreads; ///< The threads that a core takes of a block, if that is not all of them; else 0.
  uint32_t localBytes;  ///< Of a core.
};

/// The sizes are those of one block.
inline ThreadPlan planThreads(const Grid &grid, Keep keep, uint64_t localBytes = 0, uint64_t workspaceBytes = 0) {
  constexpr uint64_t kLocalBytesBesideFullCache = 120 * 1024, kWorkspaceBytes = 4 << 20;
  const auto divideUp = [](uint64_t a, uint64_t b) { return (a + b - 1) / b; };
  const uint64_t cores = vectorCores();
  uint64_t together = std::min<uint64_t>(kCoreThreads / grid.blockThreads, divideUp(grid.blocks, cores));
  if (localBytes != 0) together = std::min(together, kLocalBytesBesideFullCache / localBytes);
  if (workspaceBytes != 0) together = std::min(together, kWorkspaceBytes / workspaceBytes);
  const bool splitsWarps = (keep == Keep::Warps || keep == Keep::BlocksAndWarps) && grid.blockThreads != grid.slots;
  if (together == 0 || splitsWarps || keep == Keep::OneBlock) together = 1;

  ThreadPlan plan{grid, static_cast<uint32_t>(std::min(cores, grid.blocks)), static_cast<uint32_t>(together), 0,
                  static_cast<uint32_t>(kNullBytes + together * localBytes)};
  if (keep > Keep::Warps || 2 * grid.blocks > cores || grid.blockDim.x != grid.blockThreads) return plan;
  plan.partThreads = static_cast<uint32_t>(divideUp(grid.slots / 32, cores / grid.blocks) * 32);
  plan.cores = static_cast<uint32_t>(grid.blocks * divideUp(grid.blockThreads, plan.partThreads));
  return plan;
}

inline void requireLocalMemory(const Launch &launch, const ThreadPlan &plan) {
  if (plan.localBytes > 216 * 1024)
    launch.refuse("the launch asks for more dynamic shared memory than the kernel was translated for");
}

/// The calls that a core makes of a SIMT function: one for the trips that fill every core, and one for its share of the
/// rest. A SIMT function takes only scalars, so shapes go as words that `simt::Grid` and `simt::Cursor` unpack.
class Rounds {
public:
  uint32_t trips = 0;

  __aicore__ inline explicit Rounds(const ThreadPlan &plan) : plan_(plan), threads_(plan.grid.blockDim.x) {
    const uint32_t core = static_cast<uint32_t>(AscendC::GetBlockIdx());
    if (plan.partThreads != 0) {
      const uint32_t parts = plan.cores / static_cast<uint32_t>(plan.grid.blocks);
      firstThread_ = core % parts * plan.partThreads;
      threads_ = min(plan.partThreads, threads_ - firstThread_);
      Set(core / parts, 1, 1);
      return;
    }
    const uint64_t stride = plan.cores * plan.together, full = plan.grid.blocks / stride;
    const uint32_t rest = static_cast<uint32_t>(plan.grid.blocks - full * stride);
    const uint32_t each = rest / plan.cores, extra = rest - each * plan.cores;
    lastFirst_ = full * stride + core * each + min(core, extra);
    lastBlocks_ = each + (core < extra ? 1 : 0);
    Set(core * plan.together, plan.together, static_cast<uint32_t>(full));
    if (full == 0) Next();
  }

  __aicore__ inline bool More() const { return blocks_ != 0; }

  __aicore__ inline void Next() {
    Set(lastFirst_, lastBlocks_, 1);
    lastBlocks_ = 0;
  }

  /// Blocks lie one behind the other along z.
  __aicore__ inline dim3 Threads() const {
    return dim3(threads_, plan_.grid.blockDim.y, plan_.grid.blockDim.z * blocks_);
  }

  __aicore__ inline uint64_t GridShape() const {
    return Packed(plan_.grid.gridDim.x, plan_.grid.gridDim.y, plan_.grid.gridDim.z);
  }

  __aicore__ inline uint64_t BlockShape() const {
    return Packed(plan_.grid.blockDim.x | firstThread_ << 16, plan_.grid.blockDim.y, plan_.grid.blockDim.z);
  }

  __aicore__ inline uint64_t FirstBlock() const {
    const Index3 &size = plan_.grid.gridDim;
    if (first_ < size.x) return first_;
    return Packed(first_ % size.x, first_ / size.x % size.y, first_ / size.x / size.y);
  }

private:
  __aicore__ inline static uint64_t Packed(uint64_t x, uint64_t y, uint64_t z) { return x | y << 32 | z << 48; }

  __aicore__ inline void Set(uint64_t first, uint32_t blocks, uint32_t count) {
    first_ = first;
    blocks_ = blocks;
    trips = count;
  }

  const ThreadPlan &plan_;
  uint32_t threads_, firstThread_ = 0, blocks_ = 0, lastBlocks_ = 0;
  uint64_t first_ = 0, lastFirst_ = 0;
};

} // namespace cu2asc
