#include "runtime/reference/library/Memory.h"

#include "runtime/reference/library/GlobalRaces.h"
#include "world/Recorder.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>

namespace cu2asc::reference {
namespace {

using world::Occasion;
using world::Tag;

constexpr std::size_t kMostViews = 256;

/// Only API calls change these, and none runs during a launch.
struct Regions {
  std::vector<std::unique_ptr<Region>> allocated; ///< By `Allocation::index`; null once freed.
  std::map<std::uint32_t, std::string> freedNames;
  std::map<const void *, Region, std::greater<>> others;
  std::size_t bytes = 0;

  std::mutex writtenMutex;
  std::vector<std::uint32_t> writtenByLaunch;
  std::map<std::uint32_t, Region *> awaitingHost; ///< Host-visible memory written since the last wait.
};

Regions &regions() {
  static auto *const instance = new Regions;
  return *instance;
}

std::vector<Window *> &openWindows() {
  thread_local auto *const windows = new std::vector<Window *>; // A static destructor may still launch a kernel.
  return *windows;
}

void observe(Region &region, Occasion occasion, const std::byte *start, Rows shape) {
  if (world::settings().store.empty()) return;
  world::Observation observation{.occasion = occasion,
                                 .allocation = region.allocation ? region.allocation->index : world::kNoAllocation,
                                 .offset = static_cast<std::size_t>(start - region.base),
                                 .bytes = shape.bytes,
                                 .rows = shape.rows,
                                 .pitch = shape.fromPitch,
                                 .writer = region.writtenAt};
  const std::size_t end = observation.offset + (shape.rows - 1) * shape.fromPitch + shape.bytes;
  auto view = region.views.upper_bound(observation.offset);
  if (view != region.views.begin()) --view;
  for (; view != region.views.end() && view->first < end; ++view) observation.views.push_back(view->second);
  world::observe(std::move(observation), start, region.tagsAt(start));
}

void observeWhole(Region &region, Occasion occasion) {
  if (!region.isKernelsOwn) observe(region, occasion, region.base, {region.size});
}

/// A result that nothing went on to use is still a result. One that a later kernel read was only a step.
void observeIfUnread(Region &region) {
  if (region.writtenAt > region.copiedAt && region.writtenAt >= region.readAt) observeWhole(region, Occasion::End);
}

[[gnu::destructor]] void observeWhatIsLeft() {
  for (const std::unique_ptr<Region> &region : regions().allocated)
    if (region) observeIfUnread(*region);
}

std::string nameOf(const Region &region) {
  return region.views.empty() ? "a buffer" : "'" + region.views.begin()->second.name + "'";
}

[[noreturn]] void failOutside(Site site, const std::byte *address, std::size_t bytes, Access access) {
  const std::string what = describeAccess(access, bytes);
  const world::Allocation *near = world::findAllocation(address);
  if (near && !near->live)
    failAt(site, "cuda-use-after-free", what + " in " + regions().freedNames[near->index] + ", which has been freed");
  if (const Region *region = near ? regions().allocated[near->index].get() : findRegion(address))
    failAt(site, "cuda-out-of-bounds",
           what + " at byte " + std::to_string(address - region->base) + " of " + nameOf(*region) + ", which has " +
               std::to_string(region->size) + " bytes");
  failAt(site, "cuda-out-of-bounds", what + (address ? " outside all device memory" : " through a null pointer"));
}

} // namespace

void *allocateRegion(std::size_t bytes, world::MemoryKind kind) {
  void *base = world::allocate(bytes, kind);
  if (!base) return nullptr;
  const Region &region =
      *regions().allocated.emplace_back(std::make_unique<Region>(base, bytes, world::findAllocation(base)));
  // The host's own stores cannot be seen, so any byte may hold one.
  if (kind == world::MemoryKind::Managed) markWrittenByHost(region.base, bytes);
  regions().bytes += bytes;
  return base;
}

bool releaseRegion(void *base) {
  const world::Allocation *allocation = world::findAllocation(base);
  if (!allocation || !allocation->live || allocation->base != base) return false;
  std::unique_ptr<Region> &region = regions().allocated[allocation->index];
  observeIfUnread(*region);
  regions().freedNames[allocation->index] = nameOf(*region);
  regions().awaitingHost.erase(allocation->index);
  regions().bytes -= region->size;
  region.reset();
  return world::release(base);
}

void releaseAllRegions() {
  for (const std::unique_ptr<Region> &region : regions().allocated)
    if (region) releaseRegion(region->base);
}

std::size_t allocatedBytes() { return regions().bytes; }

Region &addRegion(void *base, std::size_t bytes) {
  Region &region = regions().others.try_emplace(base, base, bytes).first->second;
  std::memset(region.tagsAt(base), static_cast<int>(Tag::FromHost), region.size);
  return region;
}

bool removeRegion(void *base) { return regions().others.erase(base) != 0; }

Region *findRegion(const void *address) {
  Region *region = nullptr;
  if (const world::Allocation *allocation = world::findAllocation(address))
    region = regions().allocated[allocation->index].get();
  else if (const auto below = regions().others.lower_bound(address); below != regions().others.end())
    region = &below->second;
  return region && region->holds(address, 1) ? region : nullptr;
}

void copyRows(void *to, const void *from, Rows shape) {
  Region *target = findRegion(to);
  Region *source = findRegion(from);
  if (source) {
    const bool toHost = !target || target->isOnHost();
    if (toHost && !source->isHostVisible())
      observe(*source, Occasion::Copy, static_cast<const std::byte *>(from), shape);
    source->copiedAt = world::launchCount();
  }
  // What kernels made stays their work when it moves between device buffers.
  const bool carriesResults = source && target && source->writtenAt != 0 && !target->isOnHost();
  for (std::size_t row = 0; row < shape.rows; ++row) {
    std::byte *rowTo = static_cast<std::byte *>(to) + row * shape.toPitch;
    const std::byte *rowFrom = static_cast<const std::byte *>(from) + row * shape.fromPitch;
    std::memmove(rowTo, rowFrom, shape.bytes);
    if (carriesResults)
      std::memmove(target->tagsAt(rowTo), source->tagsAt(rowFrom), shape.bytes);
    else if (target && !target->isHostVisible())
      markWrittenByHost(rowTo, shape.bytes);
  }
  if (!carriesResults) return;
  target->writtenAt = std::max(target->writtenAt.load(), source->writtenAt.load());
  if (target->views.empty() && to == target->base && from == source->base) target->views = source->views;
  if (target->isHostVisible()) regions().awaitingHost[target->allocation->index] = target;
}

void markWrittenByHost(void *address, std::size_t bytes) {
  if (const Region *region = findRegion(address))
    std::memset(region->tagsAt(address), static_cast<int>(Tag::FromHost), bytes);
}

void addView(const void *address, const std::string &name, const std::string &layout) {
  const world::Allocation *allocation = world::findAllocation(address);
  if (allocation && !allocation->live) regions().freedNames[allocation->index] = "'" + name + "'";
  Region *region = findRegion(address);
  if (!region || region->views.size() >= kMostViews) return;
  const std::size_t offset = static_cast<const std::byte *>(address) - region->base;
  region->views[offset] = {offset, name, layout};
}

void accessGlobal(Site site, std::byte *address, std::size_t bytes, Access access, Tag tag, Window *window) {
  Region *region = findRegion(address);
  if (!region || !region->holds(address, bytes)) failOutside(site, address, bytes, access);
  if (world::settings().findGlobalRaces)
    watchForRace(site, *region, address, bytes, access);
  else if (window)
    openWindow(*window, region->base, region->size, bytes, region->tagsAt(region->base));
  const std::uint64_t launch = world::launchCount() + 1;
  if (tag == Tag::Unwritten) {
    if (region->readAt != launch) region->readAt = launch;
    return;
  }
  std::memset(region->tagsAt(address), static_cast<int>(tag), bytes);
  if (region->writtenAt == launch || region->writtenAt.exchange(launch) == launch) return;
  if (region->isRegisteredHost || region->isManagedVariable) world::record(world::Notice::WroteHostMemory);
  if (!region->allocation) return;
  const std::scoped_lock lock(regions().writtenMutex);
  regions().writtenByLaunch.push_back(region->allocation->index);
}

void openWindow(Window &window, const std::byte *base, std::size_t size, std::size_t accessBytes, const void *tags) {
  if (window.limit == 0) openWindows().push_back(&window);
  window = {reinterpret_cast<std::uintptr_t>(base), size - accessBytes + 1,
            static_cast<const std::byte *>(tags) - base};
}

void closeWindows() {
  for (Window *window : openWindows()) *window = {};
  openWindows().clear();
}

void observeLaunch() {
  std::ranges::sort(regions().writtenByLaunch);
  for (const std::uint32_t index : std::exchange(regions().writtenByLaunch, {})) {
    Region *region = regions().allocated[index].get();
    if (!region) continue;
    if (world::settings().recordEachLaunch) observeWhole(*region, Occasion::Launch);
    if (region->isHostVisible()) regions().awaitingHost[index] = region;
  }
}

void observeWait() {
  flushDeviceOutput();
  for (const auto &[index, region] : std::exchange(regions().awaitingHost, {})) {
    observeWhole(*region, Occasion::Synchronization);
    region->copiedAt = world::launchCount();
  }
}

} // namespace cu2asc::reference
