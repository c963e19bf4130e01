/// Where compiled code enters the library for a memory access, an atomic or a fence. Scalar code can get here too, by a
/// function that it shares with threads.
#include "core/Atomics.h"
#include "threads/ThreadMemory.h"
#include "threads/Threads.h"

#include <dlfcn.h>

namespace cu2asc::sim {

extern "C" {
std::byte *cu2asc_load_local(uint64_t pointer, const Site *site, uint64_t bytes);
std::byte *cu2asc_store_local(uint64_t pointer, const Site *site, uint64_t bytes);
}

namespace {

/// The compiler driver packs an access's alignment above these.
constexpr uint32_t kWrites = 1, kVolatile = 2, kAlignmentShift = 2;

ThreadAccess unpack(uintptr_t address, const Site *site, uint64_t bytes, uint32_t flags) {
  cu2asc_site = site;
  return {address, bytes, flags >> kAlignmentShift, (flags & kWrites) != 0 ? Use::Write : Use::Read,
          (flags & kVolatile) != 0};
}

bool isLocal(uintptr_t genericAddress) { return genericAddress - kTensorPointerTag / 2 < kTensorPointerTag; }

bool isConstantOfProgram(uintptr_t address) {
  Dl_info info;
  return dladdr(reinterpret_cast<const void *>(address), &info) != 0;
}

} // namespace

void invalidateLine(uintptr_t address, bool wholeCache) noexcept {
  threadsAreRunning() ? invalidateThreadCache(address, wholeCache) : cleanAndInvalidate({address}, wholeCache);
}

extern "C" {

std::byte *cu2asc_thread_local(uint64_t pointer, const Site *site, uint64_t bytes, uint32_t flags) {
  if (threadsAreRunning() && bytes != 0) [[likely]]
    return accessLocalByThread(unpack(pointer, site, bytes, flags));
  return ((flags & kWrites) != 0 ? cu2asc_store_local : cu2asc_load_local)(pointer, site, bytes);
}

std::byte *cu2asc_thread_global(uint64_t address, const Site *site, uint64_t bytes, uint32_t flags) {
  if (threadsAreRunning() && bytes != 0) [[likely]]
    return accessGlobalByThread(unpack(address, site, bytes, flags));
  return accessScalarGlobal(address, site, bytes, flags >> kAlignmentShift, (flags & kWrites) != 0);
}

/// For the generic pointers of pure SIMT code.
std::byte *cu2asc_thread_any(uint64_t address, const Site *site, uint64_t bytes, uint32_t flags) {
  static const Region *recent = nullptr;
  if (!threadsAreRunning() || isOnThreadStack(address)) return reinterpret_cast<std::byte *>(address);
  if (isLocal(address)) return cu2asc_thread_local(address, site, bytes, flags);
  if (recent == nullptr || !recent->holds(address, 1)) recent = findRegion(address);
  if (recent == nullptr && (flags & kWrites) == 0 && isConstantOfProgram(address))
    return reinterpret_cast<std::byte *>(address);
  return cu2asc_thread_global(address, site, bytes, flags);
}

const void *cu2asc_device_load_fresh(uintptr_t address, uint32_t bytes) noexcept {
  return accessGlobalByThread({address, bytes, bytes, Use::Read, true});
}

void cu2asc_device_fence() noexcept { core().threadCache.hasFenced = true; }

uint64_t cu2asc_device_atomic(uint32_t givesResult, AtomicOperation operation, DataType type, Space space,
                              uintptr_t address, uint64_t value, uint64_t expected) noexcept {
  const AtomicCall call{operation, type, address, value, expected};
  const uint32_t bytes = bytesIn(type);
  const bool isInUnifiedBuffer = space == Space::Local || (space == Space::Any && isLocal(address));
  if (!threadsAreRunning()) {
    if (space != Space::Global || bytes < 4)
      fail("unsupported-type", "a scalar atomic takes 32 or 64 bits of global memory");
    return updateByScalar(call, givesResult != 0);
  }
  if (isInUnifiedBuffer && bytes == 8) fail("unsupported-type", "an atomic on UB cannot have 64 bits");
  const ThreadAccess access{address, bytes, bytes, Use::Atomic, givesResult != 0};
  const auto [old, changed] =
      applyAtomic(call, isInUnifiedBuffer ? accessLocalByThread(access) : accessGlobalByThread(access));
  // Only the 32-bit forms have a quicker instruction for an unused result.
  if (!isInUnifiedBuffer) noteContention(address, givesResult != 0 || bytes == 8);
  traffic.writes += changed;
  return bytes == 2 ? UINT64_MAX : old; // The vendor calls the result of a 16-bit add unusable.
}
}

} // namespace cu2asc::sim
