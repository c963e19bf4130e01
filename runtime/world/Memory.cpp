/// Device memory: one arena at a fixed address, so that both sides can give out the same pointers.
#include "Internal.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <deque>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace cu2asc::world {
namespace {

constexpr std::uintptr_t kArenaStart = std::uintptr_t{16} << 40;
constexpr std::size_t kArenaBytes = std::size_t{8} << 40;
constexpr std::size_t kGranule = std::size_t{64} << 10;
constexpr std::size_t kLargestGap = std::size_t{64} << 20;
constexpr std::size_t kHugePagesFrom = std::size_t{4} << 20;
constexpr std::size_t kCapacity = std::size_t{40} << 30;

struct Entry : Allocation {
  std::uint32_t journalIndex;
};

std::size_t wholeGranules(std::size_t bytes) { return (bytes + kGranule - 1) / kGranule * kGranule; }

/// An overrun tends to be in proportion to the buffer, and unused address space costs nothing.
std::size_t gapAround(std::size_t bytes) { return std::clamp(wholeGranules(bytes), kGranule, kLargestGap); }

void *reserve(std::uintptr_t address, std::size_t bytes) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0);
  void *start = mmap(reinterpret_cast<void *>(address), bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  // A Python process may hold several worlds, and only under `verify` do addresses matter.
  if (start == MAP_FAILED && errno == EEXIST && !isScripted()) return reserve(address + bytes, bytes);
  if (start == MAP_FAILED)
    fail({"address-space", "cannot reserve address space for device memory", "remove the limit set by 'ulimit -v'"});
  madvise(start, bytes, MADV_DONTDUMP);
  return start;
}

class Arena {
public:
  Arena() : owners_(static_cast<std::atomic<Entry *> *>(reserve(0, kArenaBytes / kGranule * sizeof(Entry *)))) {
    if (!plan()) return;
    next_ += kArenaBytes / 2;
    for (const AllocationEvent &planned : plan()->allocations) unclaimed_[planned.size].push_back(&planned);
  }

  void *allocate(std::size_t bytes, MemoryKind kind) {
    const std::scoped_lock lock(mutex_);
    if (bytes > kCapacity - used_) return nullptr;
    const std::size_t gap = gapAround(bytes);
    const std::size_t span = wholeGranules(bytes) + 2 * gap;
    const auto index = static_cast<std::uint32_t>(entries_.size());
    AllocationEvent event{plan() ? kNoAllocation : index, kind, next_ + gap, bytes, gettid()};
    if (const AllocationEvent *planned = claim(bytes, kind)) {
      event.index = planned->index;
      event.address = planned->address;
    } else {
      if (next_ + span > start_ + (plan() ? kArenaBytes : kArenaBytes / 2)) return nullptr;
      next_ += span;
    }
    auto *base = reinterpret_cast<std::byte *>(event.address);
    Entry &entry = entries_.emplace_back(Entry{{index, kind, base, bytes, true}, event.index});
    for (std::size_t at = 0; at < span; at += kGranule) owner(event.address - gap + at) = &entry;
    if (event.index != kNoAllocation) byJournalIndex_[event.index] = &entry;
    if (bytes >= kHugePagesFrom) madvise(base, wholeGranules(bytes), MADV_HUGEPAGE);
    used_ += bytes;
    record(event);
    return base;
  }

  bool release(void *base) {
    Entry *entry = find(base);
    if (!entry || entry->base != base || !entry->live) return false;
    observeEnd(*entry);
    const std::scoped_lock lock(mutex_);
    entry->live = false;
    used_ -= entry->size;
    byJournalIndex_.erase(entry->journalIndex);
    // Mapping afresh drops the pages, and lets the kernel merge the range with its neighbours again.
    mmap(base, std::max(wholeGranules(entry->size), kGranule), PROT_READ | PROT_WRITE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    madvise(base, std::max(wholeGranules(entry->size), kGranule), MADV_DONTDUMP);
    return true;
  }

  Entry *find(const void *pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    return address - start_ < kArenaBytes ? owner(address).load(std::memory_order_acquire) : nullptr;
  }

  const Entry *withJournalIndex(std::uint32_t index) {
    const std::scoped_lock lock(mutex_);
    const auto found = byJournalIndex_.find(index);
    return found == byJournalIndex_.end() ? nullptr : found->second;
  }

private:
  std::atomic<Entry *> &owner(std::uintptr_t address) { return owners_[(address - start_) / kGranule]; }

  /// The plan's first free allocation of this size. Managed memory may have become either of the other kinds.
  const AllocationEvent *claim(std::size_t bytes, MemoryKind kind) {
    const auto sameSize = unclaimed_.find(bytes);
    if (sameSize == unclaimed_.end()) return nullptr;
    const auto found = std::ranges::find_if(sameSize->second, [&](const AllocationEvent *planned) {
      return planned->kind == kind || planned->kind == MemoryKind::Managed;
    });
    if (found == sameSize->second.end()) return nullptr;
    const AllocationEvent *planned = *found;
    // Translations pad their own variables and workspaces to such sizes, and those must not take a later buffer's
    // place.
    if (bytes % 512 == 32 && planned->index > claimedUpTo_) return nullptr;
    claimedUpTo_ = std::max(claimedUpTo_, planned->index + 1);
    sameSize->second.erase(found);
    return planned;
  }

  std::mutex mutex_;
  std::atomic<Entry *> *owners_; ///< One for each granule of the arena.
  std::deque<Entry> entries_;
  std::map<std::uint32_t, const Entry *> byJournalIndex_;
  std::map<std::size_t, std::deque<const AllocationEvent *>> unclaimed_;
  const std::uintptr_t start_ = reinterpret_cast<std::uintptr_t>(reserve(kArenaStart, kArenaBytes));
  std::uintptr_t next_ = start_;
  std::size_t used_ = 0;
  std::uint32_t claimedUpTo_ = 0;
};

Arena &arena() {
  static auto *const instance = new Arena; // Never destroyed: programs free memory from static destructors.
  return *instance;
}

} // namespace

void *allocate(std::size_t bytes, MemoryKind kind) { return arena().allocate(bytes, kind); }

bool release(void *base) { return arena().release(base); }

const Allocation *findAllocation(const void *address) { return arena().find(address); }

const Allocation *plannedAllocation(std::uint32_t index) { return arena().withJournalIndex(index); }

std::uint32_t journalIndex(const Allocation &allocation) { return static_cast<const Entry &>(allocation).journalIndex; }

} // namespace cu2asc::world
