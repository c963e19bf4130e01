/// The lists that say who has used the bytes of each line of global memory in the running launch.
#pragma once

#include "core/Core.h"

#include <bit>

namespace cu2asc::sim {

inline constexpr uint64_t kLine = 64;

struct Record {
  uint64_t bytes;
  uint64_t stale; ///< For a cached line: the bytes that have changed in memory since.
  SiteId site;
  Tick tick;
  uint32_t next;
  uint32_t core : 20;
  Pipe pipe : 3;
  Use use : 2;
  bool isCached : 1;       ///< With `Use::Write`, the line is dirty.
  bool isThreadCached : 1; ///< The core's threads have read the line through their own cache.
  bool isScalarAtomic : 1;
};

struct CoreHistory {
  Tick lastRelease = 0;
  bool isFinished = false;
  CoreIdentity identity;
  std::vector<Clock> published; ///< What came before the last value that the core pushed past its cache.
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
extern Record *records;
extern std::vector<CoreHistory> &histories;

inline uint64_t maskIn(uint64_t line, uintptr_t address, uint64_t bytes) {
  const uint64_t start = line * kLine, from = std::max(address, start) - start,
                 to = std::min(address + bytes - start, kLine);
  return UINT64_MAX >> (kLine - (to - from)) << from;
}

/// Marks the head of a list that is one record, which all the whole lines of a copy share until they are used again.
inline constexpr uint32_t kSharedRecord = 1U << 31;

uint32_t copyRecord(const Record &record);

inline uint32_t &listOf(Region &region, uint64_t line) {
  uint32_t &first = region.firstRecords[line - region.start / kLine];
  if ((first & kSharedRecord) != 0) first = copyRecord(records[first & ~kSharedRecord]);
  return first;
}

inline bool isOwn(const Record &record) { return record.core == running->number; }
inline bool isDirty(const Record &record) { return record.isCached && record.use == Use::Write; }

inline bool isOrdered(const Record &record, Pipe pipe) {
  if (!isOwn(record))
    return record.core < running->seen.size() && record.tick <= running->seen[record.core].ticks[record.pipe];
  return (record.pipe == kPipeS && pipe == kPipeS) || record.tick <= running->pipes.known(pipe, record.pipe);
}

/// Threads are the only way for pipe V to reach global memory.
inline bool isByThreads(const Record &record) { return record.pipe == kPipeV; }

inline const char *verb(Use use) {
  return std::array{"reads", "writes", "atomically updates"}[static_cast<size_t>(use)];
}

template <class Visit> void forEachRecord(Region &region, uint64_t line, Visit visit) {
  for (uint32_t index = listOf(region, line); index != 0; index = records[index].next) visit(records[index]);
}

/// Checks the bounds, and notes the bytes for the host's ordering checks. A permitted overrun is cut from `bytes`.
Region &enter(uintptr_t address, uint64_t &bytes, Use use, const char *user, bool mayOverrun = false);

/// Checks an access against the line's records and drops those that it makes redundant. Gives the hazardous bytes.
uint64_t checkLine(const Access &access);

Record &addRecord(const Access &access, Tick tick);

/// Such as "pipe MTE3" or "vector core 2".
std::string actor(const Record &record);

} // namespace cu2asc::sim
