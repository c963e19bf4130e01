#include "core/LocalMemory.h"

#include "core/Core.h"

namespace cu2asc::sim {
namespace {

/// Wide loads and stores are slower when they straddle the host's cache lines.
template <class T> ZeroedArray<T> aligned(size_t bytes) {
  constexpr size_t kHostLine = 64;
  ZeroedArray<T> array(static_cast<T *>(std::aligned_alloc(kHostLine, roundUp(bytes, kHostLine))));
  if (!array) fail("simulator-limit", "the host is out of memory");
  std::memset(array.get(), 0, bytes);
  return array;
}

/// The bytes of a block that a range covers.
uint32_t maskIn(uint32_t block, uint32_t address, uint32_t bytes) {
  const uint32_t start = block * kBlock;
  const uint32_t from = std::max(address, start) - start, to = std::min(address + bytes - start, kBlock);
  return static_cast<uint32_t>((uint64_t{1} << to) - (uint64_t{1} << from));
}

const char *verb(bool writes) { return writes ? "writes" : "reads"; }

bool isZero(const uint8_t *bytes, size_t count) {
  uint8_t any = 0;
  for (size_t i = 0; i < count; ++i) any |= bytes[i];
  return any == 0;
}

bool isDoubtful(const Span &span) {
  const uint32_t first = span.address / kBlock;
  return !isZero(&span.memory->doubtful[first], divideUp(span.address + span.bytes, kBlock) - first);
}

uint32_t firstUndefined(const Span &span) {
  const uint8_t *bits = span.undefined();
  return span.address + (std::find_if(bits, bits + span.bytes, [](uint8_t byte) { return byte != 0; }) - bits);
}

[[gnu::noinline]] void checkScalarAccess(uint64_t pointer, const Site *site, uint64_t bytes, uint32_t alignment,
                                         bool writes) {
  cu2asc_site = site;
  const uint64_t address = pointer & ~kTensorPointerTag;
  const uint32_t limit = core().scalarLimit;
  if (address > limit || bytes > limit - address)
    fail("local-out-of-bounds", text("scalar code ", verb(writes), ' ', bytes, " bytes at UB address ",
                                     static_cast<int64_t>(address), ", and the kernel's buffers end at ", limit));
  if (address % alignment != 0)
    fail("misaligned",
         text("scalar code ", verb(writes), ' ', bytes, " bytes at ", core().describe(Hardware::UB, address)));
  if (pointer == address && core().unified.isFree[address / kBlock])
    fail("queue-misuse",
         text("scalar code ", verb(writes), ' ', core().describe(Hardware::UB, address), ", which is free"),
         {core().bufferNote(Hardware::UB, address)});
  if (core().pipes.isBusy()) core().unified.check(kPipeS, writes, address, bytes, pointer != address);
}

/// Part of a word may be padding, or the bits of lanes that were never compared.
[[gnu::noinline]] void checkScalarValue(const Span &span, const Site *site, bool mayHavePadding) {
  cu2asc_site = site;
  const auto lost = std::count(span.undefined(), span.undefined() + span.bytes, 0xFF);
  if (lost == span.bytes || (!mayHavePadding && !span.origin().isBitSet)) span.failUndefined("scalar code reads");
}

/// The vendor's twin debugging has one address space, so older code reads its tiling in GM through `__ubuf__`.
bool isDisguisedGlobal(uint64_t pointer) { return pointer >= 2 * kTensorPointerTag && isTwinDebugging; }

template <class Word, bool Writes> std::byte *accessWord(uint64_t pointer, const Site *site) {
  Core &current = core();
  const uint64_t address = pointer & ~kTensorPointerTag;
  if (address >= current.scalarLimit || address % sizeof(Word) != 0 || current.pipes.isBusy() ||
      current.unified.isFree[address / kBlock]) [[unlikely]] {
    if (isDisguisedGlobal(pointer)) return accessScalarGlobal(pointer, site, sizeof(Word), sizeof(Word), Writes);
    checkScalarAccess(pointer, site, sizeof(Word), sizeof(Word), Writes);
  }
  LocalMemory &memory = current.unified;
  memory.stampWord(Writes, address, current.pipes.scalarTick(), idOf(site) | (pointer != address));
  Word &undefined = *reinterpret_cast<Word *>(&memory.undefined[address]);
  if (Writes)
    undefined = 0;
  else if (undefined != 0) [[unlikely]]
    checkScalarValue({&memory, static_cast<uint32_t>(address), sizeof(Word)}, site, false);
  return &memory.data[address];
}

std::byte *accessBytes(uint64_t pointer, const Site *site, uint64_t bytes, bool writes) {
  if (bytes == 0) return core().unified.data.get();
  if (isDisguisedGlobal(pointer)) return accessScalarGlobal(pointer, site, bytes, 1, writes);
  checkScalarAccess(pointer, site, bytes, 1, writes);
  const Span span{&core().unified, static_cast<uint32_t>(pointer), static_cast<uint32_t>(bytes)};
  span.memory->stamp(kPipeS, writes, span.address, span.bytes, core().pipes.scalarTick(),
                     idOf(site) | (pointer != span.address));
  if (writes)
    span.define();
  else if (!span.isDefined())
    checkScalarValue(span, site, true);
  return span.data();
}

} // namespace

bool Span::isDefined() const { return !isDoubtful(*this) || isZero(&memory->undefined[address], bytes); }

void Span::define() const {
  if (!isDoubtful(*this)) return;
  std::memset(&memory->undefined[address], 0, bytes);
  const uint64_t first = divideUp(address, kBlock), end = (address + bytes) / kBlock;
  if (first < end) std::memset(&memory->doubtful[first], 0, end - first);
}

void Span::setOrigin(const Origin &origin) const {
  if (bytes != 0)
    std::fill(&memory->origins[address / kBlock], &memory->origins[divideUp(address + bytes, kBlock)], origin);
}

void Span::undefine(const Origin &origin) const {
  std::memset(undefined(), 0xFF, bytes);
  setOrigin(origin);
}

Origin Span::origin() const {
  const Origin &found = memory->origins[firstUndefined(*this) / kBlock];
  return found.kind == Origin::NeverWritten ? Origin{Origin::Computed, false, currentSite()} : found;
}

void Span::assign(const Span &source) const {
  std::memmove(data(), source.data(), bytes);
  if (source.isDefined()) return define();
  setOrigin(source.origin());
  std::memmove(undefined(), source.undefined(), bytes);
}

void Span::failUndefined(std::string_view use) const {
  const uint32_t at = firstUndefined(*this);
  const Origin &why = memory->origins[at / kBlock];
  const std::string what = text(use, ' ', core().describe(memory->kind, at));
  const Note made = core().bufferNote(memory->kind, at);
  switch (why.kind) {
  case Origin::Raced:
    failAt(why.site, "pipe-race", "two copies write the same local memory with no barrier between them",
           {{why.rival, "this is the earlier copy"}, {currentSite(), "then " + what}});
  case Origin::Computed:
    fail("never-written", what + ", whose value comes from memory that was never written",
         {{why.site, "this instruction read that memory"}, made});
  case Origin::Filler:
    fail("never-written", what + ", whose value comes from a copy's filler",
         {{why.site, "this copy filled its last block"}, made});
  case Origin::Overrun:
    failAt(why.site, "global-out-of-bounds", "a copy reads past the end of its allocation, and the data is used",
           {{currentSite(), what}});
  case Origin::Blank:
    fail("never-written", what + ", whose value comes from global memory that was never written",
         {{why.site, "this copy read it"}});
  case Origin::Stale:
    fail("never-written", what + ", whose value is left over from the last use of a queue's buffer",
         {{why.site, "the tensor was queued here with less in it than the time before"}});
  case Origin::Scratch:
    fail("local-capacity", what + ", which is in the 8 KiB that the API uses as scratch",
         {{why.site, "this call overwrote it"}});
  case Origin::NeverWritten: break;
  }
  fail("never-written", what + ", which was never written", {made});
}

LocalMemory::LocalMemory(Hardware kind)
    : kind(kind), size(target().memoryBytes[static_cast<size_t>(kind)]), data(aligned<std::byte>(size + kBlock)),
      undefined(aligned<uint8_t>(size + kBlock)), doubtful(zeroed<uint8_t>(size / kBlock + 2)),
      origins(zeroed<Origin>(size / kBlock + 2)), isFree(zeroed<uint8_t>(size / kBlock + 2)), blocks_(size / kBlock),
      stamps_(zeroed<int64_t>(kPipes * 2 * blocks_)), unfinished_{zeroed<uint32_t>(blocks_), zeroed<uint32_t>(blocks_)},
      writtenEnd_(size) {
  reset(false);
}

void LocalMemory::reset(bool ticksRestart) {
  const Span written{this, 0, std::min(writtenEnd_, size)};
  written.undefine({});
  writtenEnd_ = 0;
  blockStart_ = 0;
  for (const auto &ticks : latest_) blockStart_ = std::max({blockStart_, ticks[0], ticks[1]});
  if (!ticksRestart) return;
  stamps_ = zeroed<int64_t>(kPipes * 2 * blocks_);
  std::memset(latest_, 0, sizeof latest_);
  blockStart_ = 0;
}

void LocalMemory::spoilOlder(uint32_t start, uint32_t end, Tick tick) {
  for (uint32_t block = divideUp(start, kBlock); block < end / kBlock; ++block) {
    const auto isNew = [&](Pipe pipe) { return stampsOf(pipe, true)[block] >> 32 >= tick; };
    if (std::ranges::none_of(std::array{kPipeS, kPipeV, kPipeMte2}, isNew))
      Span{this, block * kBlock, kBlock}.undefine({Origin::Stale, false, currentSite()});
  }
}

void LocalMemory::forgetScalarReads() {
  if (latest_[kPipeS][false] > blockStart_) std::fill_n(stampsOf(kPipeS, false), blocks_, 0);
}

void LocalMemory::spoilFrom(uint32_t address) {
  if (writtenEnd_ > address) Span{this, address, size - address}.undefine({Origin::Scratch, false, currentSite()});
}

SiteId LocalMemory::check(Pipe pipe, bool writes, uint32_t address, uint32_t bytes, bool throughTensor) {
  const Pipes &pipes = core().pipes;
  const uint32_t first = address / kBlock, last = (address + bytes - 1) / kBlock;
  SiteId rival = 0;
  for (int other = pipe == kPipeS ? kPipeV : kPipeS; other < kPipes; ++other) {
    const Tick known = pipes.known(pipe, Pipe(other));
    for (int otherWrites = !writes; otherWrites < 2; ++otherWrites) {
      if (latest_[other][otherWrites] <= known) continue;
      const int64_t *stamps = stampsOf(other, otherWrites);
      int64_t anyLater = 0;
      for (size_t block = first; block <= last; ++block)
        anyLater |= (int64_t{known} << 32 | UINT32_MAX) - stamps[block];
      if (anyLater < 0) rival |= resolve(pipe, writes, Pipe(other), otherWrites, address, bytes, throughTensor);
    }
  }
  if (writes && pipe == kPipeMte2 && options().pedantic) reportDeadWrite(address, bytes);
  return rival;
}

SiteId LocalMemory::resolve(Pipe pipe, bool writes, Pipe other, bool otherWrites, uint32_t address, uint32_t bytes,
                            bool throughTensor) {
  Core &current = core();
  for (uint32_t block = address / kBlock; block * kBlock < address + bytes; ++block) {
    const int64_t stamp = stampsOf(other, otherWrites)[block];
    const auto site = static_cast<SiteId>(stamp);
    if (stamp >> 32 <= current.pipes.known(pipe, other)) continue;
    if (pipe == other && pipe == kPipeV && (unfinished_[otherWrites][block] & maskIn(block, address, bytes)) == 0)
      continue;
    if (pipe == other && pipe == kPipeMte2 && writes && otherWrites) return site | kThroughTensor;
    const bool isAutomatic = (pipe == kPipeS && throughTensor) || (other == kPipeS && (site & kThroughTensor));
    if (isAutomatic && current.autoSync) {
      current.pipes.order(other, pipe);
      return 0;
    }
    const uint32_t at = std::max(address, block * kBlock);
    const bool compilerOrders = isAutomatic || (pipe == kPipeV && other == kPipeV);
    fail("pipe-race",
         text("pipe ", nameOf(pipe), ' ', verb(writes), ' ', current.describe(kind, at), " while an earlier ",
              otherWrites ? "write" : "read", " by pipe ", nameOf(other),
              " may be unfinished: ", missingOrder(other, pipe),
              compilerOrders ? " (set CU2ASC_AUTO_SYNC=1 to leave this one to the vendor's compiler)" : ""),
         {{site, text("pipe ", nameOf(other), ' ', verb(otherWrites), " it here")}, current.bufferNote(kind, at)});
  }
  return 0;
}

void LocalMemory::reportDeadWrite(uint32_t address, uint32_t bytes) {
  const int64_t written = stampsOf(kPipeMte2, true)[address / kBlock];
  if (written >> 32 <= blockStart_) return;
  for (uint32_t block = address / kBlock; block * kBlock < address + bytes; ++block)
    for (int pipe = 0; pipe < kPipes; ++pipe)
      if (stampsOf(pipe, false)[block] >> 32 > written >> 32) return;
  fail("suspicious", "a copy overwrites " + core().describe(kind, address) + ", which nothing has read",
       {{static_cast<SiteId>(written), "it was written here"}});
}

void LocalMemory::stamp(Pipe pipe, bool writes, uint32_t address, uint32_t bytes, Tick tick, SiteId site) {
  const uint32_t first = address / kBlock, last = (address + bytes - 1) / kBlock;
  int64_t *stamps = stampsOf(pipe, writes);
  if (pipe == kPipeV) {
    uint32_t *masks = unfinished_[writes].get();
    const auto merged = [&](uint32_t block) {
      const bool isUnfinished = stamps[block] >> 32 > core().pipes.known(kPipeV, kPipeV);
      return maskIn(block, address, bytes) | (isUnfinished ? masks[block] : 0);
    };
    const uint32_t head = merged(first), tail = merged(last);
    std::fill(masks + first, masks + last, UINT32_MAX);
    masks[first] = head;
    masks[last] = tail;
  }
  std::fill(stamps + first, stamps + last + 1, int64_t{tick} << 32 | site);
  latest_[pipe][writes] = tick;
  if (writes) writtenEnd_ = std::max(writtenEnd_, address + bytes);
}

// Instrumented code calls these for the host address of each `__ubuf__` access.
extern "C" {
#define CU2ASC_WORD_ACCESS(bytes, Word)                                                                                \
  std::byte *cu2asc_load_local##bytes(uint64_t pointer, const Site *site) {                                            \
    return accessWord<Word, false>(pointer, site);                                                                     \
  }                                                                                                                    \
  std::byte *cu2asc_store_local##bytes(uint64_t pointer, const Site *site) {                                           \
    return accessWord<Word, true>(pointer, site);                                                                      \
  }
CU2ASC_WORD_ACCESS(1, uint8_t)
CU2ASC_WORD_ACCESS(2, uint16_t)
CU2ASC_WORD_ACCESS(4, uint32_t)
CU2ASC_WORD_ACCESS(8, uint64_t)
#undef CU2ASC_WORD_ACCESS

std::byte *cu2asc_load_local(uint64_t pointer, const Site *site, uint64_t bytes) {
  return accessBytes(pointer, site, bytes, false);
}
std::byte *cu2asc_store_local(uint64_t pointer, const Site *site, uint64_t bytes) {
  return accessBytes(pointer, site, bytes, true);
}
}

} // namespace cu2asc::sim
