#include "core/GlobalMemory.h"

#include "core/Core.h"
#include "core/Scheduler.h"

#include <bit>
#include <sys/mman.h>

namespace cu2asc::sim {

struct Record {
  uint64_t bytes;
  uint64_t stale; ///< For a cached line: the bytes that have changed in memory since.
  SiteId site;
  Tick tick;
  uint32_t next;
  uint32_t core : 20;
  Pipe pipe : 3;
  Use use : 2;
  bool isCached : 1; ///< With `Use::Write`, the line is dirty.
};

Traffic traffic;

namespace {

constexpr uint64_t kLine = 64;
constexpr size_t kMostRecords = size_t{1} << 30;
constexpr size_t kMostIntervals = 4096;

struct CoreHistory {
  Tick lastRelease = 0;
  bool isFinished = false;
  CoreIdentity identity;
};

/// One line's part of an access.
struct Access {
  Region &region;
  uint64_t line, bytes;
  Pipe pipe;
  Use use;
  const std::byte *data = nullptr; ///< What a copy writes, placed as if it began at the start of the line.

  bool isScalarStore() const { return pipe == kPipeS && use == Use::Write; }
  std::string place(uint64_t mask) const { return region.describe(line * kLine + std::countr_zero(mask)); }
};

/// Record 0 ends a list.
Record *records = nullptr;
uint32_t recordCount = 1, freeRecords = 0;
auto &histories = *new std::vector<CoreHistory>;
auto &touchedRegions = *new std::vector<Region *>;

uint64_t maskIn(uint64_t line, uintptr_t address, uint64_t bytes) {
  const uint64_t start = line * kLine, from = std::max(address, start) - start,
                 to = std::min(address + bytes - start, kLine);
  return UINT64_MAX >> (kLine - (to - from)) << from;
}

uint32_t &listOf(Region &region, uint64_t line) { return region.firstRecords[line - region.start / kLine]; }

Record &addRecord(const Access &access, Tick tick) {
  uint32_t index = freeRecords;
  if (index != 0)
    freeRecords = records[index].next;
  else if ((index = recordCount++) == kMostRecords)
    fail("simulator-limit", "the launch touches too much memory");
  uint32_t &first = listOf(access.region, access.line);
  records[index] = {access.bytes, 0, currentSite(), tick, first, running->number, access.pipe, access.use, false};
  first = index;
  return records[index];
}

/// Checks the bounds, and notes the bytes for the host's ordering checks. Past the limit, further gaps go unnoted.
Region &enter(uintptr_t address, uint64_t &bytes, Use use, const char *user, bool mayOverrun = false) {
  Region *region = findRegion(address);
  if (region != nullptr && mayOverrun && region->holds(address, 0) && !region->holds(address, bytes) &&
      address + bytes <= region->start + region->size + region->spareBytes)
    bytes = region->start + region->size - address;
  if (region == nullptr || !region->live || !region->holds(address, bytes) || (region->isOnHost() && !region->isMapped))
    failOutside(region, address, bytes, text(user, use == Use::Read ? " reads" : " writes"));
  if (bytes == 0) return *region;
  if (region->lowestLine == UINT64_MAX) touchedRegions.push_back(region);
  if (!region->firstRecords) region->firstRecords = zeroed<uint32_t>(region->size / kLine + 2);
  region->lowestLine = std::min(region->lowestLine, address / kLine);
  region->highestLine = std::max(region->highestLine, (address + bytes - 1) / kLine);
  std::vector<Interval> &touched = region->touched[static_cast<size_t>(use)];
  if (!touched.empty() && address >= touched.back().start && address <= touched.back().end)
    touched.back().end = std::max(touched.back().end, address + bytes);
  else if (touched.size() < kMostIntervals)
    touched.push_back({address, address + bytes});
  traffic.writes += use != Use::Read;
  return *region;
}

bool isOwn(const Record &record) { return record.core == running->number; }
bool isDirty(const Record &record) { return record.isCached && record.use == Use::Write; }

bool isOrdered(const Record &record, Pipe pipe) {
  if (!isOwn(record))
    return record.core < running->seen.size() && record.tick <= running->seen[record.core].ticks[record.pipe];
  return (record.pipe == kPipeS && pipe == kPipeS) || record.tick <= running->pipes.known(pipe, record.pipe);
}

const char *verb(Use use) { return std::array{"reads", "writes", "atomically updates"}[static_cast<size_t>(use)]; }

std::string actor(const Record &record) {
  const CoreIdentity &who = histories[record.core].identity;
  if (isOwn(record)) return text("pipe ", nameOf(record.pipe));
  return text(who.coreType == AscendC::AIC ? "cube core " : "vector core ", who.block * who.subBlocks + who.subBlock);
}

[[noreturn]] void failAgainst(const char *id, const Access &access, const Record &record, const std::string &why) {
  const uint64_t shared = access.bytes & record.bytes;
  fail(
      id,
      text("pipe ", nameOf(access.pipe), ' ', verb(access.use), ' ', access.place(shared ? shared : access.bytes), why),
      {{record.site, text(actor(record), ' ', verb(record.use), shared ? " it here" : " the same line here")},
       access.region.madeNote()});
}

/// A write that changes nothing gives the same result in any order.
bool changesNothing(const Access &access, uint64_t bytes) {
  if (access.data == nullptr || access.use != Use::Write) return false;
  const auto *memory = reinterpret_cast<const std::byte *>(access.line * kLine);
  for (; bytes != 0; bytes &= bytes - 1)
    if (const int at = std::countr_zero(bytes); memory[at] != access.data[at]) return false;
  return true;
}

/// Between cores, a reader may watch a value that atomics change. A CUDA original may race on any value.
bool isAcceptedRace(const Access &access, const Record &record) {
  if (isOwn(record) || (access.use != Use::Read && record.use != Use::Read)) return false;
  const bool readsByScalar = (access.use == Use::Read ? access.pipe : record.pipe) == kPipeS;
  return access.use == Use::Atomic || record.use == Use::Atomic || (readsByScalar && options().hasOriginal);
}

/// Reports a conflict with an earlier access. Gives the other bytes of the line that would conflict too.
uint64_t checkAgainst(const Access &access, const Record &record) {
  if (access.use == record.use && access.use != Use::Write) return 0;
  if (isOwn(record) && record.pipe == kPipeS && access.pipe == kPipeS) return 0;
  bool ordered = isOrdered(record, access.pipe);
  const bool bothWrite = access.use != Use::Read && record.use != Use::Read;
  const uint64_t shared = access.bytes & record.bytes;
  if (!ordered && (shared != 0 || bothWrite) && isOwn(record) && running->autoSync &&
      (access.pipe == kPipeS ? access.use == Use::Read : record.pipe == kPipeS && !isDirty(record))) {
    running->pipes.order(record.pipe, access.pipe);
    ordered = true;
  }
  if (bothWrite && (isDirty(record) || (!ordered && (record.pipe == kPipeS || access.pipe == kPipeS))))
    failAgainst("shared-cache-line", access, record,
                text(", in a 64-byte line that ", actor(record),
                     " also writes; a write-back of the cached line undoes one of them"));
  if ((ordered && !isDirty(record)) || (!ordered && isAcceptedRace(access, record))) return 0;
  if (shared == 0 || changesNothing(access, shared)) return record.bytes;
  if (isDirty(record) && (ordered || isOwn(record)))
    failAgainst("stale-cache", access, record, ", but a scalar store to it may still be in the cache");
  if (isOwn(record))
    failAgainst(
        "pipe-race", access, record,
        text(" while pipe ", nameOf(record.pipe), " may still be using it: ", missingOrder(record.pipe, access.pipe)));
  failAgainst("core-race", access, record,
              text(", which ", actor(record), ' ', verb(record.use), " with nothing to order the two"));
}

/// Nothing can be ordered after such a record any more, so those of a kind can share one.
bool isFinal(const Record &record) {
  const CoreHistory &history = histories[record.core];
  return history.isFinished && record.tick > history.lastRelease;
}

/// Checks an access against the line's records and drops those that it makes redundant. Gives the hazardous bytes.
uint64_t checkLine(const Access &access) {
  uint64_t hazards = 0;
  Record *survivor = nullptr;
  for (uint32_t *link = &listOf(access.region, access.line); *link != 0;) {
    Record &record = records[*link];
    hazards |= checkAgainst(access, record);
    const bool isHeld = record.isCached && !histories[record.core].isFinished;
    if (isHeld && !(isOwn(record) && access.pipe == kPipeS)) {
      if (access.use != Use::Read) record.stale |= access.isScalarStore() ? UINT64_MAX : access.bytes;
      if (isOwn(record)) running->cache.entryFor(access.line).allowed = {};
    }
    if (record.use != Use::Write && isFinal(record) && record.use == access.use && record.pipe == access.pipe) {
      if (survivor != nullptr)
        survivor->bytes |= std::exchange(record.bytes, 0);
      else
        survivor = &record;
    } else if (!record.isCached &&
               (access.use == Use::Write || (access.use == record.use && access.pipe == record.pipe)) &&
               (isOrdered(record, access.pipe) || (isOwn(record) && record.pipe == access.pipe))) {
      record.bytes &= ~access.bytes;
    }
    if (record.bytes != 0 || isHeld) {
      link = &record.next;
    } else {
      const uint32_t index = std::exchange(*link, record.next);
      record.next = std::exchange(freeRecords, index);
    }
  }
  return hazards;
}

double accessLines(const Instruction &instruction, Region &region, uintptr_t address, uint64_t bytes, Use use,
                   const std::byte *data) {
  if (bytes == 0) return 0;
  const uint64_t first = address / kLine, last = (address + bytes - 1) / kLine;
  uint64_t fresh = 0;
  for (uint64_t line = first; line <= last; ++line) {
    const Access access{region,           line, maskIn(line, address, bytes),
                        instruction.pipe, use,  data ? data + static_cast<int64_t>(line * kLine - address) : nullptr};
    if (listOf(region, line) == 0)
      ++fresh;
    else
      checkLine(access);
    addRecord(access, instruction.tick);
  }
  return static_cast<double>(fresh) / static_cast<double>(last - first + 1);
}

template <class Visit> void forEachRecord(Region &region, uint64_t line, Visit visit) {
  for (uint32_t index = listOf(region, line); index != 0; index = records[index].next) visit(records[index]);
}

/// A read that polls a flag waits for the core that wrote it.
void acquireWriters(const Access &access) {
  forEachRecord(access.region, access.line, [&](const Record &record) {
    if (isOwn(record) || record.use == Use::Read || isDirty(record) || (record.bytes & access.bytes) == 0) return;
    Clock upToWrite;
    upToWrite.ticks.fill(record.tick);
    running->seen.resize(std::max<size_t>(running->seen.size(), record.core + 1));
    running->seen[record.core].join(upToWrite);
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
    if (record.use == Use::Read || (isOwn(record) && record.pipe == kPipeS) || !isOrdered(record, kPipeS)) return;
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
  entry.allowed[writes] = polls ? 0 : maskIn(access.line, access.region.start, access.region.size) & ~hazards;
  entry.records[writes] = &record;
}

[[gnu::noinline]] std::byte *accessScalar(uint64_t address, const Site *site, uint64_t bytes, uint32_t alignment,
                                          Use use) {
  if (running != nullptr && bytes != 0) {
    cu2asc_site = site;
    Region &region = enter(address, bytes, use, "scalar code");
    if (address % alignment != 0)
      fail("misaligned", text("scalar code ", verb(use), ' ', bytes, " bytes at ", region.describe(address)),
           {region.madeNote()});
    for (uint64_t line = address / kLine; line * kLine < address + bytes; ++line)
      accessScalarLine({region, line, maskIn(line, address, bytes), kPipeS, use});
  }
  return reinterpret_cast<std::byte *>(address);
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
  return accessScalar(address, site, Bytes, Bytes, Writes ? Use::Write : Use::Read);
}

void dropLine(Record &record) {
  if (isDirty(record)) {
    record.tick = running->pipes.scalarTick();
    cu2asc_scalar_cycles += target().dmaIssue;
    ++traffic.writes;
  }
  record.isCached = false;
}

} // namespace

void ScalarCache::reset() {
  if (!std::exchange(isEmpty, true)) entries.fill({});
  held.clear();
  polledLine = UINT64_MAX;
}

void ScalarCache::recheck() {
  if (isEmpty) return;
  for (Entry &entry : entries) entry.allowed = {};
}

GlobalRead readGlobal(const Instruction &instruction, uintptr_t address, uint64_t bytes) {
  Region &region = enter(address, bytes, Use::Read, instruction.name, true);
  return {bytes, accessLines(instruction, region, address, bytes, Use::Read, nullptr)};
}

double writeGlobal(const Instruction &instruction, uintptr_t address, const std::byte *data, uint64_t bytes,
                   bool atomic) {
  const Use use = atomic ? Use::Atomic : Use::Write;
  return accessLines(instruction, enter(address, bytes, use, instruction.name), address, bytes, use, data);
}

void startGlobalChecks(uint32_t cores) {
  if (records == nullptr) {
    void *space = mmap(nullptr, kMostRecords * sizeof(Record), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (space == MAP_FAILED)
      fail("simulator-limit", "cannot reserve address space; remove the limit set by 'ulimit -v'");
    madvise(space, kMostRecords * sizeof(Record), MADV_DONTDUMP);
    madvise(space, kMostRecords * sizeof(Record), MADV_HUGEPAGE);
    records = static_cast<Record *>(space);
  }
  recordCount = 1;
  freeRecords = 0;
  histories.assign(cores, {});
  traffic = {};
}

void noteCoreStarted() { histories[running->number].identity = running->identity; }
void noteCoreFinished() { histories[running->number].isFinished = true; }

void noteRelease() {
  histories[running->number].lastRelease = running->pipes.scalarTick() - 1;
  running->cache.recheck();
}

std::vector<Region *> finishGlobalChecks() {
  for (Region *region : touchedRegions) {
    std::fill(&listOf(*region, region->lowestLine), &listOf(*region, region->highestLine) + 1, 0);
    region->lowestLine = UINT64_MAX;
    region->highestLine = 0;
  }
  return std::exchange(touchedRegions, {});
}

void cleanAndInvalidate(Global address, bool wholeCache) noexcept {
  ScalarCache &cache = core().cache;
  cu2asc_scalar_cycles += target().cacheClean;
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
  const Access access{region, line, maskIn(line, address.address, size), kPipeMte3, Use::Atomic};
  addRecord(access, core().pipes.scalarTick()).pipe = kPipeS;
  cu2asc_scalar_cycles += target().writeLatency;
  std::memcpy(reinterpret_cast<void *>(address.address), &value, bytes);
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
  return accessScalar(address, site, bytes, 1, Use::Read);
}
std::byte *cu2asc_store_global(uint64_t address, const Site *site, uint64_t bytes) {
  return accessScalar(address, site, bytes, 1, Use::Write);
}
}

} // namespace cu2asc::sim
