#include "core/Guard.h"

#include "core/Backtrace.h"
#include "core/Core.h"

#include <csignal>
#include <sys/mman.h>
#include <unistd.h>

namespace cu2asc::sim {
namespace {

constexpr size_t kMostWatched = 256, kMostIntervals = 64;
constexpr uint32_t kMostGuardings = 32;

auto &watched = *new std::vector<Region *>;
bool isExiting = false;
struct sigaction previousHandler;

uintptr_t pageBytes() {
  static const auto bytes = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

/// Acts on the pages that hold nothing but the interval.
void protect(const Region &region, Interval interval, int access) {
  const uintptr_t start = roundUp(interval.start, pageBytes());
  const bool isLast = interval.end == region.start + region.size;
  const uintptr_t end = isLast ? roundUp(interval.end, pageBytes()) : interval.end / pageBytes() * pageBytes();
  if (start < end) mprotect(reinterpret_cast<void *>(start), end - start, access);
}

/// Reports at the interrupted line or, if that is unknown, at the first note's.
[[noreturn]] void failInterrupted(const char *id, std::string message, const std::vector<Note> &notes) {
  const SiteId access = interruptedSite();
  failAt(access != 0 ? access : notes.front().site, id, std::move(message), notes);
}

void onSegmentationFault(int, siginfo_t *info, void *) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  const Region *region = findRegion(address);
  if (running != nullptr && isKernelThread)
    failInterrupted("global-out-of-bounds",
                    text("scalar code uses address 0x", std::hex, address,
                         " through a pointer that is neither __gm__ nor __ubuf__, and it is not on the stack"),
                    {{currentSite(), "this was the last call or access before it"}});
  if (region == nullptr || !region->isGuarded) {
    sigaction(SIGSEGV, &previousHandler, nullptr); // The access runs again, and faults as if we were not here.
    return;
  }
  if (region->kind == Region::Device)
    failInterrupted("host-access", "host code touches " + region->describe(address) + " of device memory",
                    {region->madeNote()});
  const auto covers = [&](const TaskUse &task) {
    return std::ranges::any_of(task.intervals, [&](Interval bytes) {
      return address >= bytes.start && address < roundUp(bytes.end, pageBytes());
    });
  };
  const TaskUse &task = *std::find_if(region->inFlight.rbegin(), region->inFlight.rend() - 1, covers);
  failInterrupted("host-race",
                  text("host code touches ", region->describe(address), " while ", task.name, " may still be ",
                       task.use == Use::Read ? "reading" : "writing", " it"),
                  {{task.site, "that was queued here"}, region->madeNote()});
}

void install() {
  struct sigaction handler = {};
  handler.sa_sigaction = onSegmentationFault;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &handler, &previousHandler);
  // The world reads what is left in memory as the program exits.
  std::atexit([] {
    isExiting = true;
    unguardAll();
  });
}

void guard(Region &region) {
  region.isGuarded = true;
  ++region.guardings;
  if (region.kind == Region::Device) return protect(region, {region.start, region.start + region.size}, PROT_NONE);
  for (const bool writes : {false, true})
    for (const TaskUse &task : region.inFlight)
      if ((task.use != Use::Read) == writes && task.intervals.size() <= kMostIntervals)
        for (const Interval interval : task.intervals) protect(region, interval, writes ? PROT_NONE : PROT_READ);
}

} // namespace

void watchRegion(Region &region) {
  [[maybe_unused]] static const bool installed = (install(), true);
  if (watched.size() < kMostWatched) watched.push_back(&region);
}

void unguard(Region &region) {
  if (std::exchange(region.isGuarded, false))
    protect(region, {region.start, region.start + region.size}, PROT_READ | PROT_WRITE);
}

void unguardAll() {
  for (Region *region : watched) unguard(*region);
}

void guardRegions(const std::vector<uint64_t> &host) {
  if (isExiting) return;
  std::erase_if(watched, [](const Region *region) {
    return !region->live || (region->guardings == kMostGuardings && !region->isGuarded);
  });
  for (Region *region : watched) {
    const bool isShared = region->kind != Region::Device;
    if (isShared &&
        std::erase_if(region->inFlight, [&](const TaskUse &task) { return host[task.stream] >= task.task; }) != 0)
      unguard(*region);
    if (!region->isGuarded && region->guardings < kMostGuardings && (!isShared || !region->inFlight.empty()))
      guard(*region);
  }
}

} // namespace cu2asc::sim
