/// Threads in the Unified Buffer: order against other pipes, barriers between warps, and bank conflicts.
#include "threads/ThreadMemory.h"
#include "threads/Threads.h"

namespace cu2asc::sim {
namespace {

constexpr uint32_t kBankGroups = 8;

const char *verb(const ThreadAccess &access) { return access.use == Use::Read ? " reads " : " writes "; }

/// Each group of banks serves one 32-byte row in a cycle, and atomics on one row go one by one.
void addCost(RunningThreads &threads, uint32_t address, bool isAtomic) {
  const uint32_t row = address / kBlock, shift = row % kBankGroups * 8;
  WarpAccess &warp = threads.nextAccess();
  if (warp.turn != threads.turn)
    warp = {threads.turn};
  else if (warp.last == row && !isAtomic)
    return;
  warp.last = row;
  warp.bankLoads += uint64_t{1} << shift;
  if (static_cast<uint8_t>(warp.bankLoads >> shift) <= warp.heaviest) return;
  ++warp.heaviest;
  ++threads.memoryCycles;
}

[[gnu::noinline]] void checkPipes(const ThreadAccess &access, uint64_t address) {
  const uint32_t limit = running->scalarLimit;
  if (address > limit || access.bytes > limit - address)
    fail("local-out-of-bounds", text("a thread", verb(access), access.bytes, " bytes at UB address ",
                                     static_cast<int64_t>(address), ", and the kernel's buffers end at ", limit));
  if (address % access.alignment != 0)
    fail("misaligned",
         text("a thread", verb(access), access.bytes, " bytes at ", running->describe(Hardware::UB, address)));
  LocalMemory &memory = running->unified;
  if (memory.isFree[address / kBlock])
    fail("queue-misuse", text("a thread", verb(access), running->describe(Hardware::UB, address), ", which is free"),
         {running->bufferNote(Hardware::UB, address)});
  memory.check(kPipeV, access.use != Use::Read, address, access.bytes, false);
  memory.stamp(kPipeV, access.use != Use::Read, address, access.bytes, runningThreads->tick, currentSite());
}

/// Whether it was another warp, with no barrier since.
bool isRival(uint32_t earlier, uint32_t own) { return (earlier ^ own) - 1 < 63; }

[[noreturn]] void failRace(const ThreadAccess &access, uint32_t address, uint32_t rival) {
  fail("thread-race",
       text("a thread", verb(access), running->describe(Hardware::UB, address), ", which warp ", rival % 64,
            access.use == Use::Read ? " writes" : " reads", " with no barrier between them"));
}

void checkWarps(RunningThreads &threads, const ThreadAccess &access, uint32_t address) {
  const uint32_t writer = threads.writers[address], reader = threads.readers[address];
  if (access.use == Use::Read) {
    if (isRival(writer, threads.stretch)) failRace(access, address, writer);
    threads.readers[address] = threads.stretch;
    return;
  }
  // Programs often have every thread store the same value, and then read it.
  if (isRival(reader, threads.stretch) && (writer ^ threads.stretch) >= 64) failRace(access, address, reader);
  threads.writers[address] = threads.stretch;
}

/// A translation reads a variable without a value wherever its CUDA original does. Part of a struct may be padding.
[[gnu::noinline]] void checkValue(const Span &span) {
  if (!options().hasOriginal && std::count(span.undefined(), span.undefined() + span.bytes, 0) == 0)
    span.failUndefined("a thread reads");
}

} // namespace

std::byte *accessLocalByThread(const ThreadAccess &access) {
  RunningThreads &threads = *runningThreads;
  LocalMemory &memory = running->unified;
  const uint64_t address = access.address & ~kTensorPointerTag;
  const bool writes = access.use != Use::Read;
  if (access.isFresh) {
    threads.takesTurns = true;
    if (access.use != Use::Write) noteThreadPoll(address);
  }
  if (address >= running->scalarLimit || address + access.bytes > running->scalarLimit ||
      address % kBlock + access.bytes > kBlock || (address & (access.alignment - 1)) != 0 ||
      !memory.hasStamp(kPipeV, writes, address, threads.tick)) [[unlikely]]
    checkPipes(access, address);
  if (!threads.takesTurns && access.use != Use::Atomic) checkWarps(threads, access, address);
  addCost(threads, address, access.use == Use::Atomic);
  uint8_t *undefined = &memory.undefined[address];
  if (access.use != Use::Write && *undefined != 0) [[unlikely]]
    checkValue({&memory, static_cast<uint32_t>(address), static_cast<uint32_t>(access.bytes)});
  if (access.use == Use::Write) ++traffic.writes;
  if (writes && access.bytes == 4)
    std::memset(undefined, 0, 4); // The usual case, with no call.
  else if (writes)
    std::memset(undefined, 0, access.bytes);
  return &memory.data[address];
}

} // namespace cu2asc::sim
