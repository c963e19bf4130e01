#include "core/Regions.h"

#include "core/Guard.h"

#include <deque>
#include <map>

namespace cu2asc::sim {
namespace {

struct Regions {
  std::deque<Region> all;
  std::vector<Region *> byAllocation;
  std::map<uintptr_t, Region *> others;           ///< Variables and registered host memory, by start.
  std::map<const Device *, uint64_t> deviceBytes; ///< By owner.
};

Regions &regions() {
  static auto *const instance = new Regions;
  return *instance;
}

} // namespace

std::string Region::describe(uintptr_t address) const {
  return text("byte ", static_cast<int64_t>(address - start), " of a ", size, "-byte ",
              kind == Variable ? "variable"
              : kind == Lent   ? "tensor"
                               : "allocation");
}

Region *allocateRegion(size_t bytes, Region::Kind kind, const Device *owner) {
  using world::MemoryKind;
  void *start = world::allocate(bytes, kind == Region::Device    ? MemoryKind::Device
                                       : kind == Region::Managed ? MemoryKind::Managed
                                                                 : MemoryKind::PinnedHost);
  if (start == nullptr) return nullptr;
  Region &region = regions().all.emplace_back(Region{reinterpret_cast<uintptr_t>(start), bytes, kind, currentSite()});
  const uint32_t index = world::findAllocation(start)->index;
  regions().byAllocation.resize(index + 1);
  regions().byAllocation[index] = &region;
  region.owner = owner;
  if (!region.isOnHost()) regions().deviceBytes[owner] += bytes;
  if (kind == Region::Device && !options().hasOriginal) region.blankFrom = region.start;
  watchRegion(region);
  return &region;
}

Region &addRegion(uintptr_t start, size_t bytes, Region::Kind kind) {
  return *(regions().others[start] = &regions().all.emplace_back(Region{start, bytes, kind, currentSite()}));
}

void releaseRegion(Region &region) {
  if (options().pedantic && region.kind == Region::Device && !region.isUsed)
    failAt(region.made, "suspicious", text("an allocation of ", region.size, " bytes is never used"));
  unguard(region);
  if (regions().others.erase(region.start) == 0) world::release(reinterpret_cast<void *>(region.start));
  if (region.kind <= Region::Managed) regions().deviceBytes[region.owner] -= region.size;
  region = {region.start, region.size, region.kind, region.made, currentSite(), false};
}

Region *findRegion(uintptr_t address) {
  if (const world::Allocation *allocation = world::findAllocation(reinterpret_cast<const void *>(address)))
    return allocation->index < regions().byAllocation.size() ? regions().byAllocation[allocation->index] : nullptr;
  const auto after = regions().others.upper_bound(address);
  if (after == regions().others.begin()) return nullptr;
  Region *region = std::prev(after)->second;
  return region->holds(address, 1) ? region : nullptr;
}

void failOutside(const Region *region, uintptr_t address, uint64_t bytes, std::string_view user) {
  const std::string what = text(user, ' ', bytes, " bytes at ");
  if (region == nullptr)
    fail("global-out-of-bounds", text(what, "address 0x", std::hex, address, ", which is not device memory"));
  if (!region->live)
    fail("global-out-of-bounds", text(what, region->describe(address), " that was freed"),
         {{region->freed, "it was freed here"}});
  if (region->holds(address, bytes))
    fail("global-out-of-bounds",
         text(what, region->describe(address), " of host memory that is not mapped for the device"),
         {region->madeNote()});
  fail("global-out-of-bounds", what + region->describe(address), {region->madeNote()});
}

uint64_t deviceBytesInUse(const Device *device) {
  return regions().deviceBytes[device] + regions().deviceBytes[nullptr];
}

void reportLeaks() {
  if (!options().pedantic) return;
  for (const Region &region : regions().all)
    if (region.live && region.kind == Region::Device)
      failAt(region.made, "suspicious", text("an allocation of ", region.size, " bytes is never freed"));
}

extern "C" void cu2asc_register_variable(uint64_t address, uint64_t bytes) {
  addRegion(address, bytes, Region::Variable);
}

} // namespace cu2asc::sim
