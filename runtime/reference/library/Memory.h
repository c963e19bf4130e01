/// The memory that kernels may use, with what is known of it: the type of each byte, its names, who wrote it last.
#pragma once

#include "runtime/reference/library/Device.h"

#include <atomic>
#include <map>

namespace cu2asc::reference {

/// An allocation, a device variable, or registered host memory. Launches count from 1.
struct Region {
  Region(void *start, std::size_t bytes, const world::Allocation *from = nullptr)
      : base(static_cast<std::byte *>(start)), size(bytes), allocation(from), tags(bytes) {}

  std::byte *base;
  std::size_t size;
  const world::Allocation *allocation;
  bool isRegisteredHost = false;
  bool isManagedVariable = false;
  bool isKernelsOwn = false; ///< From `malloc` or `new` in a kernel, and so out of the host's reach.
  Mapping tags;
  std::map<std::size_t, world::View> views;
  std::atomic<std::uint64_t> writtenAt = 0;
  std::atomic<std::uint64_t> readAt = 0;
  std::uint64_t copiedAt = 0; ///< How many launches had run when it was last copied or seen by the host.

  bool holds(const void *address, std::size_t bytes) const {
    const auto offset = static_cast<std::size_t>(static_cast<const std::byte *>(address) - base);
    return offset <= size && bytes <= size - offset;
  }
  world::Tag *tagsAt(const void *address) const {
    return tags.data<world::Tag>() + (static_cast<const std::byte *>(address) - base);
  }
  bool isOnHost() const { return allocation ? allocation->kind == world::MemoryKind::PinnedHost : isRegisteredHost; }
  bool isHostVisible() const { return allocation ? allocation->kind != world::MemoryKind::Device : isRegisteredHost; }
};

/// Null if there is no room.
void *allocateRegion(std::size_t bytes, world::MemoryKind kind);
bool releaseRegion(void *base);
void releaseAllRegions();
std::size_t allocatedBytes();

/// Opens memory that is no allocation to kernels.
Region &addRegion(void *base, std::size_t bytes);
bool removeRegion(void *base);

/// The live region that holds the address, or null.
Region *findRegion(const void *address);

/// `rows` runs of `bytes`, with a pitch for each side.
struct Rows {
  std::size_t bytes = 0;
  std::size_t rows = 1;
  std::size_t toPitch = 0;
  std::size_t fromPitch = 0;
};

/// Copies memory and its tags, and records what reaches the host.
void copyRows(void *to, const void *from, Rows shape);
void markWrittenByHost(void *address, std::size_t bytes);

/// Names and types the memory that a kernel's parameter points to.
void addView(const void *address, const std::string &name, const std::string &layout);

/// Checks an access outside shared and local memory, as `cu2ascAccess` describes.
void accessGlobal(Site site, std::byte *address, std::size_t bytes, Access access, world::Tag tag, Window *window);

/// Opens the window, until this host thread calls `closeWindows`.
void openWindow(Window &window, const std::byte *base, std::size_t size, std::size_t accessBytes, const void *tags);
void closeWindows();

/// Call when a launch has ended and been recorded.
void observeLaunch();
/// Call when the host has waited for the device.
void observeWait();

} // namespace cu2asc::reference
