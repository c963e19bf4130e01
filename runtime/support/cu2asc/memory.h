/// Allocation, copies and fills, where ACL's calls alone differ from CUDA's.
#pragma once

#include "cu2asc/streams.h"

#include <cstring>

namespace cu2asc {

constexpr unsigned kAttachGlobal = 1, kAttachHost = 2, kAttachSingle = 4;
constexpr unsigned kHostDefault = 0, kHostPortable = 1, kHostMapped = 2, kHostWriteCombined = 4, kHostReadOnly = 8;
constexpr int kCpuDevice = -1, kInvalidDevice = -2;

enum MemoryType { kMemoryUnregistered, kMemoryHost, kMemoryDevice, kMemoryManaged };

struct PointerAttributes {
  MemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};

/// Readies a pointer to receive an allocation: binds this thread to a device, and clears the pointer.
template <class T> void **onDevice(T **pointer) {
  useDevice();
  if (pointer != nullptr) *pointer = nullptr;
  return (void **)pointer;
}

/// ACL calls an allocation of no bytes an error; CUDA gives a null pointer.
inline aclError allowEmpty(aclError allocated) {
  return allocated == ACL_ERROR_INVALID_PARAM ? ACL_SUCCESS : track(allocated);
}

namespace detail {

struct Range {
  size_t bytes = 0;
  MemoryType type = kMemoryHost;
  void *mapping = nullptr; ///< Where the pages that were registered for kernels begin.
};

struct Memory {
  std::mutex mutex;
  std::map<const char *, Range> ranges; ///< Pinned and managed memory.
  std::set<const void *> graphOwned;    ///< Keeps its address from launch to launch, whoever frees it.
};

/// The range that holds the address, or null. The caller holds the mutex.
inline std::pair<const char *const, Range> *findRange(Memory &memory, const void *address) {
  auto after = memory.ranges.upper_bound(static_cast<const char *>(address));
  if (after == memory.ranges.begin()) return nullptr;
  --after;
  return static_cast<const char *>(address) < after->first + after->second.bytes ? &*after : nullptr;
}

/// Lets kernels reach host memory. ACL maps whole pages.
inline aclError mapRange(const char *begin, Range &range) {
  if (range.mapping != nullptr) return ACL_SUCCESS;
  const size_t lead = reinterpret_cast<uintptr_t>(begin) % 4096;
  void *pages = const_cast<char *>(begin - lead);
  const aclError result = aclrtHostRegisterV2(pages, lead + range.bytes, ACL_HOST_REG_MAPPED);
  if (result == ACL_SUCCESS) range.mapping = pages;
  return result;
}

inline aclError addRange(const void *pointer, size_t bytes, MemoryType type) {
  Memory &memory = programState<Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  const char *begin = static_cast<const char *>(pointer);
  Range &range = memory.ranges[begin] = Range{bytes, type, nullptr};
  if (type == kMemoryHost) mapRange(begin, range); // A failure matters only once a kernel is to use the memory.
  return ACL_SUCCESS;
}

inline bool removeRange(const void *pointer) {
  Memory &memory = programState<Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  const auto found = memory.ranges.find(static_cast<const char *>(pointer));
  if (found == memory.ranges.end()) return false;
  if (found->second.mapping != nullptr) aclrtHostUnregister(found->second.mapping);
  memory.ranges.erase(found);
  return true;
}

/// For a chip without managed memory: the host's, which kernels can reach under the same address.
inline aclError allocateMapped(void **pointer, size_t bytes) {
  CU2ASC_TRY(aclrtMallocHost(pointer, bytes));
  Memory &memory = programState<Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  const char *begin = static_cast<const char *>(*pointer);
  Range &range = memory.ranges[begin] = Range{bytes, kMemoryManaged, nullptr};
  void *onDevice = nullptr;
  if (mapRange(begin, range) != ACL_SUCCESS || aclrtHostGetDevicePointer(range.mapping, &onDevice, 0) != ACL_SUCCESS ||
      onDevice != range.mapping)
    fatal("this device has no managed memory, and cannot reach the host's under the host's addresses");
  return ACL_SUCCESS;
}

inline aclError allocateManaged(void **pointer, size_t bytes) {
  const aclError result = aclrtMemAllocManaged(pointer, bytes, ACL_RT_MEM_ATTACH_GLOBAL);
  if (result == ACL_ERROR_RT_FEATURE_NOT_SUPPORT) return allocateMapped(pointer, bytes);
  return result == ACL_SUCCESS ? addRange(*pointer, bytes, kMemoryManaged) : track(result);
}

inline bool standsInForManaged(const void *pointer) {
  Memory &memory = programState<Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  const auto *found = findRange(memory, pointer);
  return found != nullptr && found->second.type == kMemoryManaged && found->second.mapping != nullptr;
}

inline aclError keepForGraph(const void *pointer) {
  Memory &memory = programState<Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  memory.graphOwned.insert(pointer);
  return ACL_SUCCESS;
}

inline bool isGraphOwned(const void *pointer) {
  Memory &memory = programState<Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  return memory.graphOwned.count(pointer) != 0;
}

} // namespace detail

template <class T> aclError allocate(T **pointer, size_t bytes) {
  void **result = onDevice(pointer);
  return bytes == 0 ? ACL_SUCCESS : track(aclrtMalloc(result, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
}

template <class T> aclError allocateManaged(T **pointer, size_t bytes, unsigned /*flags*/ = kAttachGlobal) {
  void **result = onDevice(pointer);
  return bytes == 0 ? ACL_SUCCESS : detail::allocateManaged(result, bytes);
}

inline aclError release(void *pointer) {
  CU2ASC_TRY(waitForDevice());
  if (pointer == nullptr || detail::isGraphOwned(pointer)) return ACL_SUCCESS;
  const bool isOnHost = detail::standsInForManaged(pointer);
  detail::removeRange(pointer);
  return track(isOnHost ? aclrtFreeHost(pointer) : aclrtFree(pointer));
}

/// ACL's stream-ordered pools are experimental and missing on A3, so this allocates at once.
template <class T> aclError allocateAsync(T **pointer, size_t bytes, aclrtStream stream) {
  CU2ASC_TRY(allocate(pointer, bytes));
  if (detail::recordingOf(stream)) detail::keepForGraph(*pointer);
  return submit(stream, [](aclrtStream) { return ACL_SUCCESS; });
}

inline aclError releaseAsync(void *pointer, aclrtStream stream) {
  return submit(stream, [=](aclrtStream) { return detail::isGraphOwned(pointer) ? ACL_SUCCESS : release(pointer); });
}

template <class T> aclError allocateHost(T **pointer, size_t bytes, unsigned /*flags*/ = kHostDefault) {
  void **result = onDevice(pointer);
  if (bytes == 0) return ACL_SUCCESS;
  CU2ASC_TRY(aclrtMallocHost(result, bytes));
  return detail::addRange(*result, bytes, kMemoryHost);
}

inline aclError releaseHost(void *pointer) {
  CU2ASC_TRY(waitForDevice());
  if (pointer == nullptr) return ACL_SUCCESS;
  detail::removeRange(pointer);
  return track(aclrtFreeHost(pointer));
}

inline aclError registerHost(void *pointer, size_t bytes, unsigned /*flags*/) {
  CU2ASC_TRY(pointer == nullptr || bytes == 0 ? kErrorInvalidValue : useDevice());
  return detail::addRange(pointer, bytes, kMemoryHost);
}

inline aclError unregisterHost(void *pointer) {
  CU2ASC_TRY(waitForDevice());
  return detail::removeRange(pointer) ? ACL_SUCCESS : track(kErrorHostMemoryNotRegistered);
}

template <class T> aclError getDevicePointer(T **device, void *host, unsigned /*flags*/) {
  void **result = onDevice(device);
  detail::Memory &memory = detail::programState<detail::Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  auto *found = detail::findRange(memory, host);
  if (found == nullptr) return track(kErrorInvalidValue);
  CU2ASC_TRY(detail::mapRange(found->first, found->second));
  CU2ASC_TRY(aclrtHostGetDevicePointer(found->second.mapping, result, 0));
  *result = static_cast<char *>(*result) + (static_cast<char *>(host) - static_cast<char *>(found->second.mapping));
  return ACL_SUCCESS;
}

inline aclError getPointerAttributes(PointerAttributes *attributes, const void *pointer) {
  CU2ASC_TRY(useDevice());
  void *address = const_cast<void *>(pointer);
  detail::Memory &memory = detail::programState<detail::Memory>();
  const std::lock_guard<std::mutex> lock(memory.mutex);
  aclrtPtrAttributes found{};
  if (const auto *known = detail::findRange(memory, pointer))
    *attributes = {known->second.type, detail::chosenDevice, address, address};
  else if (aclrtPointerGetAttributes(pointer, &found) == ACL_SUCCESS &&
           found.location.type == ACL_MEM_LOCATION_TYPE_DEVICE)
    *attributes = {kMemoryDevice, static_cast<int>(found.location.id), address, nullptr};
  else
    *attributes = {kMemoryUnregistered, kInvalidDevice, nullptr, address};
  return ACL_SUCCESS;
}

/// Gives at most the memory that the device's properties state.
inline aclError getMemoryInfo(size_t *free, size_t *total) {
  constexpr size_t kStated = size_t{40} << 30;
  CU2ASC_TRY(useDevice());
  CU2ASC_TRY(aclrtGetMemInfo(ACL_HBM_MEM, free, total));
  const size_t surplus = *total > kStated ? *total - kStated : 0;
  *total -= surplus;
  *free = *free > surplus ? *free - surplus : 0;
  return ACL_SUCCESS;
}

inline aclError copy(void *dst, const void *src, size_t bytes, aclrtMemcpyKind kind) {
  return CU2ASC_WHEN_IDLE(aclrtMemcpy(dst, bytes, src, bytes, kind));
}

inline aclError copyAsync(void *dst, const void *src, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream = nullptr) {
  return submit(stream, [=](aclrtStream on) -> aclError {
    if (bytes == 0) return ACL_SUCCESS;
    const bool hasStandIn = detail::standsInForManaged(dst) || detail::standsInForManaged(src);
    if (kind != ACL_MEMCPY_HOST_TO_HOST && !hasStandIn) return aclrtMemcpyAsync(dst, bytes, src, bytes, kind, on);
    CU2ASC_TRY(aclrtSynchronizeStream(on)); // ACL cannot queue a copy within the host.
    if (hasStandIn) return aclrtMemcpy(dst, bytes, src, bytes, ACL_MEMCPY_DEFAULT);
    std::memmove(dst, src, bytes);
    return ACL_SUCCESS;
  });
}

/// Goes through the host between two devices, since ACL needs peer access for a direct copy and CUDA does not.
inline aclError copyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t bytes,
                         aclrtStream = nullptr) {
  const int original = currentDevice();
  if (dstDevice == original && srcDevice == original) return copy(dst, src, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE);
  std::vector<char> staged(bytes);
  aclError result = waitForDevice();
  if (result == ACL_SUCCESS) result = setDevice(srcDevice);
  if (result == ACL_SUCCESS) result = copy(staged.data(), src, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  if (result == ACL_SUCCESS) result = setDevice(dstDevice);
  if (result == ACL_SUCCESS) result = copy(dst, staged.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  setDevice(original);
  return result;
}

inline aclError fill(void *pointer, int value, size_t bytes) {
  return CU2ASC_WHEN_IDLE(aclrtMemset(pointer, bytes, value, bytes));
}

inline aclError fillAsync(void *pointer, int value, size_t bytes, aclrtStream stream = nullptr) {
  return submit(stream, [=](aclrtStream on) -> aclError {
    return bytes == 0 ? ACL_SUCCESS : aclrtMemsetAsync(pointer, bytes, value, bytes, on);
  });
}

} // namespace cu2asc
