/// Scalar access to global memory, through a write-back cache that nothing keeps coherent.
#include "core/Atomics.h"
#include "core/Records.h"
#include "core/Scheduler.h"

namespace cu2asc::sim {
namespace {

/// A read that polls a flag waits for the core that wrote it.
void acquireWriters(const Access &access) {
  forEachRecord(access.region, access.line, [&](const Record &record) {
    if (isOwn(record) || record.use == Use::Read || isDirty(record) || (record.bytes & access.bytes) == 0) return;
    const std::vector<Clock> &published = histories[record.core].published;
    std::vector<Clock> &seen = running->seen;
    seen.resize(std::max<size_t>({seen.size(), published.size(), record.core + size_t{1}}));
    for (size_t i = 0; i < published.size(); ++i) seen[i].join(published[i]);
    seen[record.core].ticks[record.pipe] = std::max(seen[record.core].ticks[record.pipe], record.tick);
  });
}

/// The running core's record of this use of a cached line, made if need be.
Record &cachedRecord(const Access &access, Use use) {
  Record *found = nullptr;
  forEachRecord(access.region, access.line, [&](Record &record) {
    if (record.isCached && isOwn(record) && record.use == use) found = &record;
  });
  // Reads from before another core waited for this one must keep their own tick.
  if (found != nullptr && (use == Use::Write || found->tick > histories[running->number].lastRelease)) return *found;
  Record &made = addRecord({access.region, access.line, 0, kPipeS, use}, running->pipes.scalarTick());
  made.isCached = true;
  running->cache.held.push_back(&made);
  if (found != nullptr) {
    made.stale = found->stale;
    found->isCached = false;
    std::erase(running->cache.held, found);
  }
  forEachRecord(access.region, access.line, [&](const Record &record) {
    if (record.use != Use::Read && !isOrdered(record, kPipeS)) made.stale |= record.bytes;
  });
  return made;
}

/// Gives the bytes of the line that would be a fault to read from the cache.
uint64_t checkFreshness(const Access &access, const Record &copy) {
  uint64_t stale = 0;
  forEachRecord(access.region, access.line, [&](const Record &record) {
    const bool isInCache = isOwn(record) && record.pipe == kPipeS && !record.isScalarAtomic;
    if (record.use == Use::Read || isInCache || !isOrdered(record, kPipeS)) return;
    stale |= copy.stale & record.bytes;
    if ((stale & (access.use == Use::Read ? access.bytes : UINT64_MAX)) == 0) return;
    fail("stale-cache",
         text("scalar code ", verb(access.use), ' ', access.place(access.bytes), " through a cached line that ",
              actor(record), " has changed since"),
         {{record.site, "the memory was changed here"}, {copy.site, "the line was in the cache here"}});
  });
  return stale;
}

void accessScalarLine(const Access &access) {
  ScalarCache &cache = running->cache;
  const bool writes = access.use == Use::Write, polls = !writes && cache.polledLine == access.line;
  const bool isFresh = listOf(access.region, access.line) == 0;
  if (polls) acquireWriters(access);
  uint64_t hazards = isFresh ? 0 : checkLine(access);
  Record &copy = cachedRecord(access, Use::Read);
  if (copy.stale != 0) hazards |= checkFreshness(access, copy) | copy.stale;
  Record &record = writes ? cachedRecord(access, Use::Write) : copy;
  if (!polls) record.bytes |= access.bytes;
  record.tick = running->pipes.scalarTick();
  record.site = currentSite();

  ScalarCache::Entry &entry = cache.entryFor(access.line);
  if (entry.line != access.line) {
    entry = {access.line};
    cu2asc_scalar_cycles += target().cacheMiss;
    (isFresh ? traffic.firstReads : traffic.laterReads) += kLine;
  }
  cache.isEmpty = false;
  const uint64_t usable = std::min(access.region.size, access.region.blankFrom - access.region.start);
  entry.allowed[writes] = polls ? 0 : maskIn(access.line, access.region.start, usable) & ~hazards;
  entry.records[writes] = &record;
}

template <uint32_t Bytes, bool Writes> std::byte *accessWord(uint64_t address, const Site *site) {
  if (running != nullptr && address % Bytes == 0) [[likely]] {
    const ScalarCache::Entry &entry = running->cache.entryFor(address / kLine);
    const uint64_t mask = ((uint64_t{1} << Bytes) - 1) << address % kLine;
    if (entry.line == address / kLine && (mask & ~entry.allowed[Writes]) == 0) [[likely]] {
      Record &record = *entry.records[Writes];
      record.bytes |= mask;
      record.site = idOf(site);
      record.tick = running->pipes.scalarTick();
      return reinterpret_cast<std::byte *>(address);
    }
  }
  return accessScalarGlobal(address, site, Bytes, Bytes, Writes);
}

void dropLine(Record &record) {
  if (record.stale != 0 && running->cache.atomicTick > running->cache.barrierTick)
    fail("stale-cache", "a line is invalidated while an atomic on it may be unfinished: there is no "
                        "asc_sync_data_barrier between them");
  if (isDirty(record)) {
    record.tick = running->pipes.scalarTick();
    cu2asc_scalar_cycles += target().dmaIssue;
    ++traffic.writes;
  }
  record.isCached = false;
}

/// Lets a core that later polls a value of this one's count as having waited for it.
void publish() {
  std::vector<Clock> &clocks = histories[running->number].published = running->seen;
  clocks.resize(std::max<size_t>(clocks.size(), running->number + 1));
  clocks[running->number] = running->pipes.release(kPipeS).clock;
  histories[running->number].lastRelease = clocks[running->number].ticks[kPipeS];
}

} // namespace

[[gnu::noinline]] std::byte *accessScalarGlobal(uint64_t address, const Site *site, uint64_t bytes, uint32_t alignment,
                                                bool writes) {
  const Use use = writes ? Use::Write : Use::Read;
  if (running != nullptr && bytes != 0) {
    cu2asc_site = site;
    Region &region = enter(address, bytes, use, "scalar code");
    if (address >= region.blankFrom)
      fail("never-written", "scalar code reads " + region.describe(address) + " that was never written",
           {region.madeNote()});
    if (address % alignment != 0)
      fail("misaligned", text("scalar code ", verb(use), ' ', bytes, " bytes at ", region.describe(address)),
           {region.madeNote()});
    for (uint64_t line = address / kLine; line * kLine < address + bytes; ++line)
      accessScalarLine({region, line, maskIn(line, address, bytes), kPipeS, use});
  }
  return reinterpret_cast<std::byte *>(address);
}

void ScalarCache::reset() {
  if (!std::exchange(isEmpty, true)) entries.fill({});
  held.clear();
  polledLine = UINT64_MAX;
  atomicTick = 0;
}

void ScalarCache::recheck() {
  if (isEmpty) return;
  for (Entry &entry : entries) entry.allowed = {};
}

void cleanAndInvalidate(Global address, bool wholeCache) noexcept {
  ScalarCache &cache = core().cache;
  cu2asc_scalar_cycles += target().cacheClean;
  const uint64_t writesBefore = traffic.writes;
  if (wholeCache) {
    for (Record *record : cache.held) dropLine(*record);
    cache.reset();
  } else {
    const uint64_t line = cache.polledLine = address.address / kLine;
    if (cache.entryFor(line).line == line) cache.entryFor(line) = {};
    Region *region = findRegion(address.address);
    if (region != nullptr && region->firstRecords && region->holds(address.address, 1)) {
      forEachRecord(*region, line, [&](Record &record) {
        if (!record.isCached || !isOwn(record)) return;
        dropLine(record);
        // Lines tend to be dropped soon after they are fetched.
        cache.held.erase(std::find(cache.held.rbegin(), cache.held.rend(), &record).base() - 1);
      });
    }
  }
  if (traffic.writes != writesBefore) publish();
  notePoll();
}

uint64_t readPastCache(Global address, uint32_t bytes) noexcept {
  notePoll();
  uint64_t size = bytes, value = 0;
  Region &region = enter(address.address, size, Use::Read, "ReadGmByPassDCache");
  const uint64_t line = address.address / kLine;
  acquireWriters({region, line, maskIn(line, address.address, size), kPipeS, Use::Read});
  cu2asc_scalar_cycles += target().cacheMiss;
  std::memcpy(&value, reinterpret_cast<const void *>(address.address), bytes);
  return value;
}

void writePastCache(Global address, uint32_t bytes, uint64_t value) noexcept {
  uint64_t size = bytes;
  Region &region = enter(address.address, size, Use::Write, "WriteGmByPassDCache");
  if (address.address % 128 >= 32)
    fail("dropped-write", "WriteGmByPassDCache would have no effect at " + region.describe(address.address));
  // Like an atomic, it changes only its own bytes, and others may be watching them.
  const uint64_t line = address.address / kLine;
  const Access access{region, line, maskIn(line, address.address, size), kPipeS, Use::Atomic};
  addRecord(access, core().pipes.scalarTick());
  publish();
  cu2asc_scalar_cycles += target().writeLatency;
  std::memcpy(reinterpret_cast<void *>(address.address), &value, bytes);
}

void dataBarrier() noexcept { core().cache.barrierTick = core().pipes.release(kPipeS).clock.ticks[kPipeS]; }

uint64_t updateByScalar(const AtomicCall &call, bool givesResult) {
  ScalarCache &cache = core().cache;
  uint64_t bytes = bytesIn(call.type);
  Region &region = enter(call.address, bytes, Use::Atomic, "a scalar atomic");
  requireUpdatable(region, call.address, bytes);
  const uint64_t line = call.address / kLine;
  const Access access{region, line, maskIn(line, call.address, bytes), kPipeS, Use::Atomic};
  forEachRecord(region, line, [&](Record &record) {
    if (!isOwn(record) || record.pipe != kPipeS) return;
    if (record.use == Use::Write && (isDirty(record) || record.tick > cache.barrierTick))
      fail("stale-cache",
           text("a scalar atomic goes past the cache to ", access.place(access.bytes),
                ", and a store to that line may not have arrived: there is no ",
                isDirty(record) ? "asc_dcci_single" : "asc_sync_data_barrier", " between them"),
           {{record.site, "this is the store"}});
    if (!record.isCached) return;
    record.stale |= access.bytes;
    cache.entryFor(line).allowed = {};
    cache.atomicTick = running->pipes.scalarTick();
  });
  checkLine(access);
  if (givesResult) acquireWriters(access);
  addRecord(access, running->pipes.scalarTick()).isScalarAtomic = true;
  publish();

  // No instruction adds floats and answers, so that form loads and then swaps.
  const bool isEmulated = givesResult && call.type == DataType::Float && call.operation == AtomicOperation::Add;
  cu2asc_scalar_cycles += givesResult ? target().readLatency * (isEmulated ? 2 : 1) : target().dmaIssue;
  noteContention(call.address, givesResult);
  const auto [old, changed] = applyAtomic(call, reinterpret_cast<std::byte *>(call.address));
  traffic.writes -= changed ? 0 : 1;
  notePoll();
  return old;
}

// Instrumented code calls these before each `__gm__` access.
extern "C" {
#define CU2ASC_WORD_ACCESS(bytes)                                                                                      \
  std::byte *cu2asc_load_global##bytes(uint64_t address, const Site *site) {                                           \
    return accessWord<bytes, false>(address, site);                                                                    \
  }                                                                                                                    \
  std::byte *cu2asc_store_global##bytes(uint64_t address, const Site *site) {                                          \
    return accessWord<bytes, true>(address, site);                                                                     \
  }
CU2ASC_WORD_ACCESS(1)
CU2ASC_WORD_ACCESS(2)
CU2ASC_WORD_ACCESS(4)
CU2ASC_WORD_ACCESS(8)
#undef CU2ASC_WORD_ACCESS

std::byte *cu2asc_load_global(uint64_t address, const Site *site, uint64_t bytes) {
  return accessScalarGlobal(address, site, bytes, 1, false);
}
std::byte *cu2asc_store_global(uint64_t address, const Site *site, uint64_t bytes) {
  return accessScalarGlobal(address, site, bytes, 1, true);
}
}

} // namespace cu2asc::sim
