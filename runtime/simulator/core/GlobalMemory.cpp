#include "core/GlobalMemory.h"

#include "core/Guard.h"
#include "core/Records.h"
#include "world/World.h"

#include <bit>
#include <sys/mman.h>

namespace cu2asc::sim {

Traffic traffic;
Record *records = nullptr;
std::vector<CoreHistory> &histories = *new std::vector<CoreHistory>;

namespace {

constexpr size_t kMostRecords = size_t{1} << 30;
constexpr size_t kMostIntervals = 4096;

uint32_t recordCount = 1, freeRecords = 0;
auto &touchedRegions = *new std::vector<Region *>;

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
  if (access.data == nullptr || access.use != Use::Write || options().pedantic) return false;
  const auto *memory = reinterpret_cast<const std::byte *>(access.line * kLine);
  for (; bytes != 0; bytes &= bytes - 1)
    if (const int at = std::countr_zero(bytes); memory[at] != access.data[at]) return false;
  return true;
}

/// Between cores, a reader may watch a value that atomics change. A CUDA original may race on any value.
bool isAcceptedRace(const Access &access, const Record &record) {
  if (isOwn(record) || (access.use != Use::Read && record.use != Use::Read)) return false;
  const bool readsByElement = (access.use == Use::Read ? access.pipe : record.pipe) <= kPipeV;
  return access.use == Use::Atomic || record.use == Use::Atomic || (readsByElement && options().hasOriginal);
}

/// Reports a conflict with an earlier access. Gives the other bytes of the line that would conflict too.
uint64_t checkAgainst(const Access &access, const Record &record) {
  const bool meetsOwnScalarAtomic =
      access.use == Use::Atomic && isOwn(record) && (record.isScalarAtomic || access.pipe == kPipeS);
  if (access.use == record.use && access.use != Use::Write && !meetsOwnScalarAtomic) return 0;
  if (isOwn(record) && record.pipe == kPipeS && access.pipe == kPipeS) return 0;
  if (isByThreads(record) && access.pipe == kPipeV) return 0; // Threads have rules of their own.
  bool ordered = isOrdered(record, access.pipe);
  const bool bothWrite = access.use != Use::Read && record.use != Use::Read;
  const uint64_t shared = access.bytes & record.bytes;
  if (!ordered && (shared != 0 || bothWrite) && isOwn(record) && running->autoSync &&
      (access.pipe == kPipeS ? access.use == Use::Read
                             : record.pipe == kPipeS && !isDirty(record) && !record.isScalarAtomic)) {
    running->pipes.order(record.pipe, access.pipe);
    ordered = true;
  }
  const bool writesWholeLine = (record.pipe == kPipeS && !record.isScalarAtomic) || access.isScalarStore();
  if (bothWrite && (isDirty(record) || (!ordered && writesWholeLine)))
    failAgainst("shared-cache-line", access, record,
                text(", in a 64-byte line that ", actor(record),
                     " also writes; a write-back of the cached line undoes one of them"));
  if ((ordered && !isDirty(record)) || (!ordered && isAcceptedRace(access, record))) return 0;
  if (shared == 0 || changesNothing(access, shared)) return record.bytes;
  if (isDirty(record) && (ordered || isOwn(record)))
    failAgainst("stale-cache", access, record, ", but a scalar store to it may still be in the cache");
  if (world::originalRacesOn(reinterpret_cast<const void *>(access.region.start))) return 0;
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

double accessLines(const Instruction &instruction, Region &region, uintptr_t address, uint64_t bytes, Use use,
                   const std::byte *data) {
  if (bytes == 0) return 0;
  const uint64_t first = address / kLine, last = (address + bytes - 1) / kLine;
  uint64_t fresh = 0;
  uint32_t shared = 0;
  uint32_t *const heads = &region.firstRecords[first - region.start / kLine];
  const uint64_t wholeEnd = (address + bytes) / kLine;
  for (uint64_t line = first; line <= last; ++line) {
    if (line * kLine >= address && line < wholeEnd && heads[line - first] == 0) {
      if (shared == 0)
        shared = copyRecord(
            {UINT64_MAX, 0, currentSite(), instruction.tick, 0, running->number, instruction.pipe, use, false});
      uint32_t *const start = heads + (line - first), *const end = std::find_if(start, heads + (wholeEnd - first),
                                                                                std::identity());
      std::fill(start, end, shared | kSharedRecord);
      fresh += end - start;
      line += end - start - 1;
      continue;
    }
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

} // namespace

uint32_t copyRecord(const Record &record) {
  uint32_t index = freeRecords;
  if (index != 0)
    freeRecords = records[index].next;
  else if ((index = recordCount++) == kMostRecords)
    fail("simulator-limit", "the launch touches too much memory");
  records[index] = record;
  return index;
}

Record &addRecord(const Access &access, Tick tick) {
  uint32_t &first = listOf(access.region, access.line);
  first = copyRecord({access.bytes, 0, currentSite(), tick, first, running->number, access.pipe, access.use, false});
  return records[first];
}

Region &enter(uintptr_t address, uint64_t &bytes, Use use, const char *user, bool mayOverrun) {
  Region *region = findRegion(address);
  if (region != nullptr && mayOverrun && region->holds(address, 0) && !region->holds(address, bytes) &&
      address + bytes <= region->start + region->size + region->spareBytes)
    bytes = region->start + region->size - address;
  if (region == nullptr || !region->live || !region->holds(address, bytes) || (region->isOnHost() && !region->isMapped))
    failOutside(region, address, bytes, text(user, use == Use::Read ? " reads" : " writes"));
  if (bytes == 0) return *region;
  if (region->lowestLine == UINT64_MAX) {
    if (kernelDevice != nullptr && !kernelDevice->reaches(region->owner))
      fail("peer-access",
           text(user, " on device ", kernelDevice->number, " uses ", region->describe(address), " of device ",
                region->owner->number),
           {region->madeNote()});
    touchedRegions.push_back(region);
    unguard(*region);
  }
  if (use == Use::Write) region->blankFrom = UINTPTR_MAX; // Which bytes a kernel writes is not tracked.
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

std::string actor(const Record &record) {
  const CoreIdentity &who = histories[record.core].identity;
  if (isOwn(record)) return text("pipe ", nameOf(record.pipe));
  return text(who.coreType == AscendC::AIC ? "cube core " : "vector core ", who.block * who.subBlocks + who.subBlock);
}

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
    if (record.bytes != 0 || isHeld || (record.isThreadCached && !histories[record.core].isFinished)) {
      link = &record.next;
    } else {
      const uint32_t index = std::exchange(*link, record.next);
      record.next = std::exchange(freeRecords, index);
    }
  }
  return hazards;
}

GlobalRead readGlobal(const Instruction &instruction, uintptr_t address, uint64_t bytes) {
  Region &region = enter(address, bytes, Use::Read, instruction.name, true);
  return {bytes, accessLines(instruction, region, address, bytes, Use::Read, nullptr),
          std::min(bytes, region.blankFrom - std::min(address, region.blankFrom))};
}

double writeGlobal(const Instruction &instruction, uintptr_t address, const std::byte *data, uint64_t bytes,
                   bool atomic) {
  const Use use = atomic ? Use::Atomic : Use::Write;
  Region &region = enter(address, bytes, use, instruction.name);
  if (address >= region.blankFrom)
    fail("never-written", "an atomic copy updates " + region.describe(address) + " that was never written",
         {region.madeNote()});
  return accessLines(instruction, region, address, bytes, use, data);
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
    std::fill_n(&region->firstRecords[region->lowestLine - region->start / kLine],
                region->highestLine - region->lowestLine + 1, 0);
    region->lowestLine = UINT64_MAX;
    region->highestLine = 0;
  }
  return std::exchange(touchedRegions, {});
}

} // namespace cu2asc::sim
