/// ACL's allocations and copies.
#include "acl/Session.h"
#include "tikicpulib.h"

#include <bit>

using namespace cu2asc;
using namespace cu2asc::sim;

namespace {

constexpr uintptr_t kPageBytes = 4096;

/// `height` runs of `width` bytes.
struct Rows {
  const void *start;
  size_t pitch, width, height;

  uintptr_t address() const { return reinterpret_cast<uintptr_t>(start); }
  size_t extent() const { return (height - 1) * pitch + width; }
};

bool isOnDevice(const Region *region) { return region != nullptr && !region->isOnHost(); }

aclError allocate(void **pointer, size_t bytes, Region::Kind kind, uint32_t spareBytes) {
  const SessionLock lock;
  if (pointer == nullptr || bytes == 0)
    return refuse(ACL_ERROR_INVALID_PARAM, "an allocation needs a result and a size above 0");
  CU2ASC_ACL_TRY(requireContext());
  Region *region = allocateRegion(bytes, kind, kind == Region::Device ? &currentDevice() : nullptr);
  if (region == nullptr) return refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, text("there is no room for ", bytes, " bytes"));
  region->spareBytes = roundUp(bytes, kBlock) - bytes + spareBytes;
  *pointer = reinterpret_cast<void *>(region->start);
  return ACL_SUCCESS;
}

aclError release(void *pointer, bool onHost, const char *call) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(pointer != nullptr);
  Region *region = findRegion(pointer);
  if (region == nullptr || region->start != reinterpret_cast<uintptr_t>(pointer) || region->kind > Region::Pinned ||
      region->isOnHost() != onHost)
    return misuse(ACL_ERROR_RT_PARAM_INVALID, "bad-free",
                  text(call, " is given a pointer that its allocator did not return"));
  if (!region->live)
    return misuse(ACL_ERROR_RT_PARAM_INVALID, "bad-free", text(call, " is given memory that is already free"),
                  {{region->freed, "it was freed here"}});
  const bool wasUsed = region->isUsed;
  Task(nullptr, call).use(*region, Use::Write, {{region->start, region->start + region->size}});
  region->isUsed = wasUsed;
  releaseRegion(*region);
  return ACL_SUCCESS;
}

/// Gives null for memory that ACL does not know.
aclError locate(const Rows &rows, const char *user, Region *&region) {
  region = findRegion(rows.start);
  if (region != nullptr && region->kind == Region::Registered && !region->holds(rows.address(), rows.extent()))
    region = nullptr;
  if (region == nullptr || (region->live && region->holds(rows.address(), rows.extent()))) return ACL_SUCCESS;
  if (!options().hasOriginal) failOutside(region, rows.address(), rows.extent(), user);
  return refuse(ACL_ERROR_RT_PARAM_INVALID, "the bytes are not all in one live allocation");
}

void useRows(const Task &task, Region *region, Use use, const Rows &rows) {
  if (region == nullptr) return;
  std::vector<Interval> intervals;
  for (uintptr_t row = 0, at = rows.address(); row < rows.height; ++row, at += rows.pitch)
    intervals.push_back({at, at + rows.width});
  task.use(*region, use, std::move(intervals));
}

/// Without a stream, the host copies at once.
aclError copy(const Rows &to, const Rows &from, std::optional<aclrtStream> handle, const char *call) {
  const SessionLock lock;
  if (to.width == 0 || to.height == 0) return ACL_SUCCESS;
  CU2ASC_ACL_REQUIRE(to.start != nullptr && from.start != nullptr && to.width <= to.pitch && from.width <= from.pitch);
  Stream *stream = nullptr;
  CU2ASC_ACL_TRY(handle ? findStream(*handle, stream) : requireContext());
  Region *source, *destination;
  CU2ASC_ACL_TRY(locate(from, "the copy reads", source));
  CU2ASC_ACL_TRY(locate(to, "the copy writes", destination));
  if (stream != nullptr && !isOnDevice(source) && !isOnDevice(destination))
    return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy within the host");
  const Device *reader = destination ? destination->owner : nullptr, *holder = source ? source->owner : nullptr;
  if (reader != nullptr && holder != nullptr && !reader->reaches(holder) && !holder->reaches(reader))
    fail("peer-access", text(call, " copies from device ", holder->number, " to device ", reader->number));
  if (source != nullptr && from.address() >= source->blankFrom && options().pedantic)
    fail("suspicious", text(call, " reads ", source->describe(from.address()), " that was never written"),
         {source->madeNote()});

  const Task task(stream, call);
  useRows(task, source, Use::Read, from);
  useRows(task, destination, Use::Write, to);
  for (size_t row = 0; row < to.height; ++row)
    std::memmove(reinterpret_cast<void *>(to.address() + row * to.pitch),
                 reinterpret_cast<const void *>(from.address() + row * from.pitch), to.width);
  if (isOnDevice(source) && !isOnDevice(destination))
    world::observeCopyToHost(from.start, from.width, from.height, from.height == 1 ? 0 : from.pitch);
  // With pageable memory the call returns only when the copy is done.
  if (stream != nullptr && (source == nullptr || destination == nullptr)) noteStreamComplete(*stream);
  return ACL_SUCCESS;
}

aclError fill(void *pointer, size_t capacity, int32_t value, size_t bytes, std::optional<aclrtStream> handle,
              const char *call) {
  const SessionLock lock;
  if (bytes == 0) return ACL_SUCCESS;
  CU2ASC_ACL_REQUIRE(pointer != nullptr && bytes <= capacity);
  Stream *stream = nullptr;
  CU2ASC_ACL_TRY(handle ? findStream(*handle, stream) : requireContext());
  const Rows rows{pointer, bytes, bytes, 1};
  Region *region;
  CU2ASC_ACL_TRY(locate(rows, "the fill writes", region));
  if (region == nullptr)
    return misuse(ACL_ERROR_RT_PARAM_INVALID, "global-out-of-bounds",
                  text(call, " is given memory that ACL did not allocate"));
  useRows(Task(stream, call), region, Use::Write, rows);
  std::memset(pointer, value, bytes);
  return ACL_SUCCESS;
}

} // namespace

aclError aclrtMalloc(void **pointer, size_t bytes, aclrtMemMallocPolicy) {
  return allocate(pointer, bytes, Region::Device, kBlock);
}
aclError aclrtMallocAlign32(void **pointer, size_t bytes, aclrtMemMallocPolicy) {
  return allocate(pointer, bytes, Region::Device, 0);
}
aclError aclrtMallocCached(void **pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, bytes, policy);
}
aclError aclrtMallocHost(void **pointer, size_t bytes) { return allocate(pointer, bytes, Region::Pinned, 0); }

aclError aclrtMemAllocManaged(void **pointer, uint64_t bytes, uint32_t flags) {
  CU2ASC_ACL_REQUIRE(flags == ACL_RT_MEM_ATTACH_GLOBAL);
  if (!target().hasManagedMemory) return refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "this chip has no managed memory");
  return allocate(pointer, bytes, Region::Managed, 0);
}

aclError aclrtFree(void *pointer) { return release(pointer, false, "aclrtFree"); }
aclError aclrtFreeHost(void *pointer) { return release(pointer, true, "aclrtFreeHost"); }

aclError aclrtFreeWithDevSync(void *pointer) {
  CU2ASC_ACL_TRY(aclrtSynchronizeDevice());
  return aclrtFree(pointer);
}

aclError aclrtHostRegisterV2(void *pointer, uint64_t bytes, uint32_t flags) {
  const SessionLock lock;
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  CU2ASC_ACL_REQUIRE(pointer != nullptr && bytes != 0 && address % kPageBytes == 0);
  CU2ASC_ACL_TRY(requireContext());
  Region *region = findRegion(pointer);
  if (region != nullptr && (region->kind != Region::Pinned || !region->live || (flags & ACL_HOST_REG_PINNED) != 0))
    return refuse(ACL_ERROR_RT_PARAM_INVALID, "the memory is already registered, or is not the host's");
  if (region == nullptr) region = &addRegion(address, bytes, Region::Registered);
  region->isMapped = (flags & ACL_HOST_REG_MAPPED) != 0;
  return ACL_SUCCESS;
}

aclError aclrtHostRegister(void *pointer, uint64_t bytes, aclrtHostRegisterType, void **devicePointer) {
  CU2ASC_ACL_TRY(aclrtHostRegisterV2(pointer, bytes, ACL_HOST_REG_MAPPED));
  return aclrtHostGetDevicePointer(pointer, devicePointer, 0);
}

aclError aclrtHostUnregister(void *pointer) {
  const SessionLock lock;
  Region *region = findRegion(pointer);
  CU2ASC_ACL_REQUIRE(region != nullptr && region->live && region->isOnHost());
  Task(nullptr, "aclrtHostUnregister").use(*region, Use::Write, {{region->start, region->start + region->size}});
  region->isMapped = false;
  if (region->kind == Region::Registered) releaseRegion(*region);
  return ACL_SUCCESS;
}

aclError aclrtHostGetDevicePointer(void *hostPointer, void **devicePointer, uint32_t) {
  const SessionLock lock;
  const Region *region = findRegion(hostPointer);
  CU2ASC_ACL_REQUIRE(devicePointer != nullptr && region != nullptr && region->isMapped);
  *devicePointer = hostPointer;
  return ACL_SUCCESS;
}

aclError aclrtPointerGetAttributes(const void *pointer, aclrtPtrAttributes *attributes) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(pointer != nullptr && attributes != nullptr);
  const Region *region = findRegion(pointer);
  const bool isKnown = region != nullptr && region->live && region->holds(reinterpret_cast<uintptr_t>(pointer), 1);
  *attributes = {{isKnown && region->owner ? static_cast<uint32_t>(region->owner->number) : 0,
                  !isKnown             ? ACL_MEM_LOCATION_TYPE_UNREGISTERED
                  : region->isOnHost() ? ACL_MEM_LOCATION_TYPE_HOST
                                       : ACL_MEM_LOCATION_TYPE_DEVICE},
                 kPageBytes};
  return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t *free, size_t *total) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(free != nullptr && total != nullptr);
  CU2ASC_ACL_TRY(requireContext());
  *total = target().globalBytes;
  *free = *total - deviceBytesInUse(&currentDevice());
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void *dst, size_t capacity, const void *src, size_t bytes, aclrtMemcpyKind) {
  CU2ASC_ACL_REQUIRE(bytes <= capacity);
  return copy({dst, bytes, bytes, 1}, {src, bytes, bytes, 1}, std::nullopt, __func__);
}

aclError aclrtMemcpyAsync(void *dst, size_t capacity, const void *src, size_t bytes, aclrtMemcpyKind,
                          aclrtStream stream) {
  CU2ASC_ACL_REQUIRE(bytes <= capacity);
  return copy({dst, bytes, bytes, 1}, {src, bytes, bytes, 1}, stream, __func__);
}

aclError aclrtMemcpy2d(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                       aclrtMemcpyKind) {
  return copy({dst, dstPitch, width, height}, {src, srcPitch, width, height}, std::nullopt, __func__);
}

aclError aclrtMemcpy2dAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                            aclrtMemcpyKind, aclrtStream stream) {
  return copy({dst, dstPitch, width, height}, {src, srcPitch, width, height}, stream, __func__);
}

aclError aclrtMemset(void *pointer, size_t capacity, int32_t value, size_t bytes) {
  return fill(pointer, capacity, value, bytes, std::nullopt, __func__);
}

aclError aclrtMemsetAsync(void *pointer, size_t capacity, int32_t value, size_t bytes, aclrtStream stream) {
  return fill(pointer, capacity, value, bytes, stream, __func__);
}

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<half>(value)); }
aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(static_cast<half>(value)); }

void *cu2asc::sim::allocateTwin(size_t bytes) {
  const SessionLock lock;
  Region *region = allocateRegion(bytes, Region::Managed);
  if (region == nullptr) fail("simulator-limit", text("GmAlloc has no room for ", bytes, " bytes"));
  region->spareBytes = roundUp(bytes, kBlock) - bytes + kBlock;
  return reinterpret_cast<void *>(region->start);
}

void cu2asc::sim::freeTwin(void *pointer) { release(pointer, false, "GmFree"); }
