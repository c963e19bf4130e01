#include "runtime/reference/library/SharedMemory.h"

#include "world/Recorder.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

namespace cu2asc::reference {

SharedMemory::SharedMemory()
    : memory_(description().dynamicSharedOffset + 2 * kMostSharedBytes), cells_(memory_.size() * sizeof(Cell)),
      ends_(memory_.size() / kSharedAlignment + 1) {
  for (const SharedVariable &variable : description().sharedVariables)
    for (std::size_t at = 0; at < variable.bytes; at += kSharedAlignment)
      ends_[(variable.offset + at) / kSharedAlignment] = variable.offset + variable.bytes;
}

void SharedMemory::beginBlock(const KernelDescription &kernel, std::size_t dynamicBytes) {
  const std::size_t dynamicOffset = description().dynamicSharedOffset;
  if (&kernel != kernel_) cellShift_ = 2;
  if (dynamicBytes != dynamicBytes_)
    std::fill(ends_.begin() + dynamicOffset / kSharedAlignment, ends_.end(), dynamicOffset + dynamicBytes);
  kernel_ = &kernel;
  dynamicBytes_ = dynamicBytes;
  // What the last block left must not show: which block that was depends on timing.
  const int fill = world::settings().spoilSharedMemory ? 0x7B : 0;
  for (const std::size_t index : kernel.sharedVariables) {
    const SharedVariable &variable = description().sharedVariables[index];
    std::memset(base() + variable.offset, fill, variable.bytes);
  }
  if (dynamicBytes != 0) std::memset(base() + dynamicOffset, fill, dynamicBytes);
  passBarrier();
  startTime_ = now_;
}

void SharedMemory::passWarpOperation(unsigned firstThread, std::uint32_t mask) {
  for (++now_; mask != 0; mask &= mask - 1) metAt_[firstThread + std::countr_zero(mask)] = now_;
}

SharedVariable SharedMemory::variableNear(std::size_t offset) const {
  const std::size_t reach = offset + kSharedAlignment / 2;
  SharedVariable found{"extern __shared__", description().dynamicSharedOffset, dynamicBytes_};
  if (reach >= found.offset) return found;
  for (const SharedVariable &variable : description().sharedVariables)
    if (variable.offset <= reach) found = variable;
  return found;
}

void SharedMemory::failRace(const Cell &cell, const Visit &first, const char *what, const Visit &write) const {
  const std::size_t offset = static_cast<std::size_t>(&cell - cells_.data<Cell>()) << cellShift_;
  const SharedVariable variable = variableNear(offset);
  const Triple &size = cu2ascThread.blockDim;
  const unsigned thread = first.thread;
  cu2ascThread.threadIdx = {thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]};
  failAt(first.site, "cuda-shared-race",
         std::string(what) + " of byte " + std::to_string(offset - variable.offset) + " of '" + variable.name +
             "' races with another thread's write",
         {placeOf(write.site, "thread " + std::to_string(write.thread) + " writes it here, with no barrier between")});
}

void SharedMemory::suspectUnset(Site site, std::size_t offset) const {
  static std::atomic_flag hasSaid;
  if (hasSaid.test() || hasSaid.test_and_set()) return;
  const SharedVariable variable = variableNear(offset);
  const std::string message = "results depend on shared memory that nothing has set; the first such read is of byte " +
                              std::to_string(offset - variable.offset) + " of '" + variable.name + "'";
  world::record(world::Suspicion{{"cuda-unset-shared", message, "", {placeOf(site)}}});
}

inline bool SharedMemory::isUnordered(const Visit &earlier, unsigned thread) const {
  if (earlier.time < barrierTime_ || earlier.thread == thread) return false;
  return earlier.thread / kWarpSize != thread / kWarpSize ||
         earlier.time >= std::min(metAt_[thread], metAt_[earlier.thread]);
}

inline void SharedMemory::read(Cell &cell, const Visit &visit) {
  if (isUnordered(cell.write, visit.thread)) failRace(cell, visit, "read", cell.write);
  auto &[first, second] = cell.reads;
  const auto isInMyWarp = [&](const Visit &other) { return other.thread / kWarpSize == visit.thread / kWarpSize; };
  if (first.time < barrierTime_ || first.thread == visit.thread)
    first = visit;
  else if (second.time < barrierTime_ || isInMyWarp(second) || !isInMyWarp(first))
    second = visit;
}

inline void SharedMemory::write(Cell &cell, const Visit &visit, bool changes) {
  if (!changes) {
    // Many threads may store one value; each can then read it back.
    if (cell.write.time >= barrierTime_) cell.write = visit;
    return;
  }
  for (const Visit &earlier : cell.reads)
    if (isUnordered(earlier, visit.thread)) failRace(cell, earlier, "read", visit);
  if (isUnordered(cell.write, visit.thread)) failRace(cell, cell.write, "write", visit);
  cell.write = visit;
}

void SharedMemory::access(unsigned thread, Site site, const std::byte *address, std::size_t bytes, Access access,
                          const void *newBytes) {
  const std::size_t offset = address - base();
  if (bytes > memory_.size() || offset + bytes > ends_[offset / kSharedAlignment]) [[unlikely]] {
    const SharedVariable variable = variableNear(offset);
    failAt(site, "cuda-out-of-bounds",
           describeAccess(access, bytes) + " at byte " +
               std::to_string(address - base() - static_cast<std::ptrdiff_t>(variable.offset)) + " of '" +
               variable.name + "', which has " + std::to_string(variable.bytes) + " bytes");
  }
  if ((offset | bytes) % 4 != 0 && cellShift_ != 0) [[unlikely]] {
    cellShift_ = 0;
    passBarrier(); // What the cells hold is of words.
  }
  const Visit visit{now_, thread, site};
  const std::span cells(cells_.data<Cell>() + (offset >> cellShift_), bytes >> cellShift_);
  if (access == Access::Write || access == Access::VolatileWrite) {
    for (Cell &cell : cells) cell.setAt = now_;
  } else if (cells.front().setAt < startTime_) [[unlikely]] {
    suspectUnset(site, offset);
  }
  if (access == Access::VolatileRead || access == Access::VolatileWrite || kernel_->ordersByItself) return;
  if (access != Access::Write) {
    for (Cell &cell : cells) read(cell, visit);
    return;
  }
  const bool changes = !newBytes || std::memcmp(address, newBytes, bytes) != 0;
  for (Cell &cell : cells) write(cell, visit, changes);
}

} // namespace cu2asc::reference
