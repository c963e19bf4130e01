/// Threads in global memory. Their stores go straight through, but nothing updates the lines that a core has cached.
///
/// A line's list has its newest record first. So a write that comes before a core's cached read in the list came after
/// it in time, and while a core's own records lead the list nothing has happened that it needs to check.
#include "core/Atomics.h"
#include "core/Records.h"
#include "threads/ThreadMemory.h"
#include "threads/Threads.h"

namespace cu2asc::sim {
namespace {

constexpr uint64_t kCacheLine = 128;

bool isOwnThreads(const Record &record) { return isOwn(record) && isByThreads(record); }

void addCost(RunningThreads &threads, uintptr_t address) {
  const auto line = static_cast<uint32_t>(address / kCacheLine);
  WarpAccess &warp = threads.nextAccess();
  if (warp.turn == threads.turn && warp.last == line) return;
  if (warp.turn != threads.turn) warp = {threads.turn};
  warp.last = line;
  threads.memoryCycles += target().threads.globalLine;
}

/// A warp waits once for all the lines that one instruction misses.
void addMiss(RunningThreads &threads) {
  threads.memoryCycles += target().threads.coldLine * kLine / kCacheLine;
  if (std::exchange(threads.lastAccess().heaviest, 1) == 0) ++threads.misses;
}

/// What a line's list says about the writes of others.
struct Writes {
  uint64_t stale = 0;     ///< The bytes that the core's cached copy may lack.
  uint64_t unordered = 0; ///< Those that other cores' threads use in a way that conflicts with this access.
  uint64_t ownBytes = 0;
  bool isCached = false, wasUsed = false, hasScalarCopy = false;
};

/// Also empties the core's earlier record of this use, which a new one replaces.
Writes surveyLine(const Access &access) {
  Writes found;
  uint64_t newer = 0;
  forEachRecord(access.region, access.line, [&](Record &record) {
    found.hasScalarCopy |= record.isCached;
    if (!isOwnThreads(record)) {
      if (record.use == Use::Write) newer |= record.bytes;
      const bool conflicts = access.use != record.use && access.use != Use::Atomic && record.use != Use::Atomic;
      if (conflicts && isByThreads(record) && !isOrdered(record, kPipeV)) found.unordered |= record.bytes;
      if (access.use == Use::Write && record.use == Use::Write && isByThreads(record)) record.bytes &= ~access.bytes;
    } else if (record.use == access.use) {
      found.wasUsed = true;
      found.ownBytes |= std::exchange(record.bytes, 0);
      if (record.isThreadCached && record.tick >= running->threadCache.invalidatedAt) {
        found.isCached = true;
        found.stale |= record.stale | newer;
      }
      record.isThreadCached = false;
    }
  });
  return found;
}

/// Reports the access against a write by anything but the core's own threads, or with `anyUse` against a read too.
void failAgainstOther(const char *id, const Access &access, uint64_t bytes, const char *why, bool anyUse) {
  forEachRecord(access.region, access.line, [&](const Record &record) {
    if (isOwnThreads(record) || (record.bytes & bytes) == 0 || (record.use != Use::Write && !anyUse)) return;
    fail(id,
         text("a thread ", verb(access.use), ' ', access.place(record.bytes & bytes), ", which ", actor(record), why),
         {{record.site, text(actor(record), ' ', verb(record.use), " it here")}, access.region.madeNote()});
  });
}

void accessLine(const Access &access, bool isFresh) {
  const ThreadCache &cache = running->threadCache;
  const bool isCold = listOf(access.region, access.line) == 0, isCachedRead = access.use == Use::Read && !isFresh;
  Writes writes = surveyLine(access);
  // A core that has not yet heard from the others may have fetched the line before any of them wrote to it.
  if (isCachedRead && !writes.isCached && !cache.hasAcquired) writes.stale = writes.unordered;
  // CUDA lets a racing read be stale too, but not one that follows a fence.
  const bool judgesRaces = !options().hasOriginal;
  const bool mayRace = judgesRaces && !cache.hasAcquired && !isFresh && access.use != Use::Atomic;
  if (mayRace && (writes.unordered & access.bytes) != 0)
    failAgainstOther("core-race", access, writes.unordered & access.bytes, " also uses, with nothing to order the two",
                     true);
  if (isCachedRead && (writes.stale & access.bytes) != 0) {
    if (judgesRaces ||
        (cache.hasFenced && !world::originalRacesOn(reinterpret_cast<const void *>(access.region.start))))
      failAgainstOther("stale-cache", access, writes.stale & access.bytes,
                       " may have changed since the line entered the data cache; read it with asc_ldcg", false);
    writes.stale &= ~access.bytes;
  }
  const uint64_t hazards = isCold ? 0 : checkLine(access);

  Record &record = addRecord(access, runningThreads->globalTick);
  const uint64_t usable = std::min(access.region.size, access.region.blankFrom - access.region.start);
  record.bytes |= writes.ownBytes;
  record.isThreadCached = isCachedRead || writes.isCached;
  record.stale = writes.hasScalarCopy && access.use != Use::Read
                     ? UINT64_MAX
                     : hazards | writes.stale | (mayRace ? writes.unordered : 0) |
                           ~maskIn(access.line, access.region.start, usable);

  if (writes.wasUsed) return;
  if (access.use == Use::Write)
    (isCold ? traffic.firstWrites : traffic.laterWrites) += kLine;
  else
    (isCold ? traffic.firstReads : traffic.laterReads) += kLine;
  if (isCold && access.use != Use::Write) addMiss(*runningThreads);
}

[[gnu::noinline]] Region &checkAccess(const ThreadAccess &access) {
  uint64_t bytes = access.bytes;
  Region &region = enter(access.address, bytes, access.use, "a thread");
  if (access.use == Use::Atomic) {
    --traffic.writes; // It counts only if it changes something.
    requireUpdatable(region, access.address, bytes);
  }
  if (access.address >= region.blankFrom)
    fail("never-written", "a thread reads " + region.describe(access.address) + " that was never written",
         {region.madeNote()});
  if (access.address % access.alignment != 0)
    fail("misaligned", text("a thread ", verb(access.use), ' ', bytes, " bytes at ", region.describe(access.address)),
         {region.madeNote()});
  for (uint64_t line = access.address / kLine; line * kLine < access.address + bytes; ++line)
    accessLine({region, line, maskIn(line, access.address, bytes), kPipeV, access.use}, access.isFresh);
  return region;
}

/// Adds the access to the core's record, if it has one that says that there is nothing to check.
bool isKnownGood(const Region &region, const ThreadAccess &access) {
  const uint64_t offset = access.address % kLine;
  if (access.address - region.start >= region.size || !region.firstRecords || offset + access.bytes > kLine ||
      (access.address & (access.alignment - 1)) != 0)
    return false;
  const uint64_t mask = UINT64_MAX >> (kLine - access.bytes) << offset;
  uint32_t index = region.firstRecords[access.address / kLine - region.start / kLine];
  for (; index != 0 && index < kSharedRecord && isOwnThreads(records[index]); index = records[index].next) {
    Record &record = records[index];
    if (record.use != access.use) continue;
    if (record.tick != runningThreads->globalTick || (record.stale & mask) != 0 ||
        (access.use == Use::Read && !access.isFresh && !record.isThreadCached))
      return false;
    record.bytes |= mask;
    return true;
  }
  return false;
}

} // namespace

std::byte *accessGlobalByThread(const ThreadAccess &access) {
  static std::array<const Region *, 64> regionsBySite;
  if (access.isFresh && access.use != Use::Write) {
    running->threadCache.hasAcquired = true;
    noteThreadPoll(access.address);
  }
  addCost(*runningThreads, access.address);
  traffic.writes += access.use == Use::Write;
  const Region *&region = regionsBySite[currentSite() / sizeof(Site) % regionsBySite.size()];
  if (region == nullptr || !region->holds(access.address, 1)) region = findRegion(access.address);
  if (region == nullptr || !isKnownGood(*region, access)) region = &checkAccess(access);
  return reinterpret_cast<std::byte *>(access.address);
}

void invalidateThreadCache(uintptr_t address, bool wholeCache) {
  Region *region = findRegion(address);
  if (region == nullptr || !region->live || !region->holds(address, 1))
    failOutside(region, address, 1, "a thread invalidates");
  running->threadCache.hasAcquired = true;
  noteThreadPoll(address);
  runningThreads->memoryCycles += target().threads.globalLine;
  if (wholeCache) {
    runningThreads->globalTick = running->pipes.release(kPipeV).clock.ticks[kPipeV];
    running->threadCache.invalidatedAt = runningThreads->globalTick;
    return;
  }
  const uintptr_t start = address / kCacheLine * kCacheLine;
  for (uintptr_t half = start; region->firstRecords && half < start + kCacheLine; half += kLine)
    if (half / kLine >= region->start / kLine && half < region->start + region->size)
      forEachRecord(*region, half / kLine, [](Record &record) { record.isThreadCached &= !isOwn(record); });
}

} // namespace cu2asc::sim
