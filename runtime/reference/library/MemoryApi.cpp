/// Allocating, copying and filling memory.
#include "runtime/reference/library/Api.h"
#include "runtime/reference/library/Memory.h"

#include <cstring>
#include <set>

namespace cu2asc::reference {
namespace {

using world::MemoryKind;

std::set<void *> &graphMemory() {
  static auto *const pointers = new std::set<void *>;
  return *pointers;
}

cudaError_t allocate(void **pointer, size_t bytes, MemoryKind kind) {
  const auto lock = lockApi();
  CU2ASC_TRY(answer(pointer, nullptr));
  return require(bytes == 0 || (*pointer = allocateRegion(bytes, kind)), cudaErrorMemoryAllocation);
}

cudaError_t release(void *pointer, bool isPinned) {
  if (!pointer || graphMemory().contains(pointer)) return cudaSuccess;
  const world::Allocation *allocation = world::findAllocation(pointer);
  return require(allocation && (allocation->kind == MemoryKind::PinnedHost) == isPinned && releaseRegion(pointer));
}

bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaStreamIsCapturing(stream, &status);
  return status == cudaStreamCaptureStatusActive;
}

/// Memory that the runtime knows must hold the whole range; any other can only be the host's.
bool isValidRange(const void *start, size_t bytes, bool mustBeKnown) {
  const Region *region = findRegion(start);
  return region ? region->holds(start, bytes) : start && !mustBeKnown && !world::findAllocation(start);
}

/// One side of a three-dimensional copy.
struct Box {
  Box(const cudaPitchedPtr &memory, const cudaPos &at)
      : pitch(memory.pitch), slice(memory.pitch * memory.ysize),
        start(static_cast<std::byte *>(memory.ptr) + at.z * slice + at.y * pitch + at.x) {}

  size_t span(const cudaExtent &extent) const {
    return (extent.depth - 1) * slice + (extent.height - 1) * pitch + extent.width;
  }

  size_t pitch, slice;
  std::byte *start;
};

cudaMemcpy3DParms planarCopy(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
                             cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void *>(from), fromPitch, width, height},
          .dstPtr = {to, toPitch, width, height},
          .extent = {width, height, 1},
          .kind = kind};
}

cudaError_t thenWait(cudaError_t status) { return status == cudaSuccess ? cudaDeviceSynchronize() : status; }

} // namespace

cudaMemcpy3DParms linearCopy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return planarCopy(to, bytes, from, bytes, bytes, 1, kind);
}

Work makeCopy(const cudaMemcpy3DParms &parameters, cudaError_t &status) {
  const cudaExtent extent = parameters.extent;
  const Box to(parameters.dstPtr, parameters.dstPos);
  const Box from(parameters.srcPtr, parameters.srcPos);
  const cudaMemcpyKind kind = parameters.kind;
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return [] {};
  if (kind > cudaMemcpyDefault)
    status = track(cudaErrorInvalidMemcpyDirection);
  else if (extent.width > to.pitch || extent.width > from.pitch)
    status = track(cudaErrorInvalidPitchValue);
  else
    status = require(
        isValidRange(to.start, to.span(extent), kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) &&
        isValidRange(from.start, from.span(extent),
                     kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice));
  if (status != cudaSuccess) return {};
  return [=] {
    for (size_t z = 0; z < extent.depth; ++z)
      copyRows(to.start + z * to.slice, from.start + z * from.slice,
               {extent.width, extent.height, to.pitch, from.pitch});
  };
}

Work makeFill(const cudaMemsetParams &fill, cudaError_t &status) {
  const size_t rowBytes = fill.width * fill.elementSize;
  if (rowBytes == 0 || fill.height == 0) return [] {};
  status = require(fill.elementSize <= sizeof fill.value &&
                   isValidRange(fill.dst, (fill.height - 1) * fill.pitch + rowBytes, true));
  if (status != cudaSuccess) return {};
  return [=] {
    for (size_t y = 0; y < fill.height; ++y) {
      std::byte *row = static_cast<std::byte *>(fill.dst) + y * fill.pitch;
      if (fill.elementSize == 1)
        std::memset(row, static_cast<int>(fill.value), rowBytes);
      else
        for (size_t at = 0; at < rowBytes; at += fill.elementSize) std::memcpy(row + at, &fill.value, fill.elementSize);
      markWrittenByHost(row, rowBytes);
    }
  };
}

cudaError_t allocateForGraph(void **pointer, size_t bytes) {
  const auto lock = lockApi();
  CU2ASC_TRY(cudaMalloc(pointer, bytes));
  graphMemory().insert(*pointer);
  return cudaSuccess;
}

} // namespace cu2asc::reference

using namespace cu2asc::reference;

/// Every pool draws on the one device memory.
struct CUmemPoolHandle_st {};

cudaError_t cudaMalloc(void **pointer, size_t bytes) { return allocate(pointer, bytes, MemoryKind::Device); }
cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned) {
  return allocate(pointer, bytes, MemoryKind::Managed);
}
cudaError_t cudaMallocHost(void **pointer, size_t bytes) { return allocate(pointer, bytes, MemoryKind::PinnedHost); }
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned) { return cudaMallocHost(pointer, bytes); }

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  CU2ASC_TRY(
      answer(pitch, (width + __CU2ASC_PITCH_ALIGNMENT - 1) / __CU2ASC_PITCH_ALIGNMENT * __CU2ASC_PITCH_ALIGNMENT));
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  CU2ASC_TRY(answer(pointer, cudaPitchedPtr{nullptr, 0, extent.width, extent.height}));
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return isCapturing(stream) ? allocateForGraph(pointer, bytes) : cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t, cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t cudaFree(void *pointer) {
  const auto lock = lockApi();
  observeWait();
  return release(pointer, false);
}

cudaError_t cudaFreeHost(void *pointer) {
  const auto lock = lockApi();
  observeWait();
  return release(pointer, true);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  const auto lock = lockApi();
  return isCapturing(stream) ? cudaSuccess : release(pointer, false);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned) {
  const auto lock = lockApi();
  CU2ASC_TRY(require(pointer && bytes != 0));
  CU2ASC_TRY(require(!findRegion(pointer), cudaErrorHostMemoryAlreadyRegistered));
  addRegion(pointer, bytes).isRegisteredHost = true;
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer) {
  const auto lock = lockApi();
  return require(removeRegion(pointer), cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned) {
  const auto lock = lockApi();
  CU2ASC_TRY(require(findRegion(host) != nullptr));
  return answer(device, host);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  const auto lock = lockApi();
  CU2ASC_TRY(answer(free, __CU2ASC_GLOBAL_MEMORY - allocatedBytes()));
  return answer(total, __CU2ASC_GLOBAL_MEMORY);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  const auto lock = lockApi();
  const Region *region = findRegion(pointer);
  void *address = const_cast<void *>(pointer);
  if (!region)
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address});
  if (!region->isHostVisible())
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeDevice, 0, address, nullptr});
  return answer(attributes, cudaPointerAttributes{region->isOnHost() ? cudaMemoryTypeHost : cudaMemoryTypeManaged, 0,
                                                  address, address});
}

// Hints about where memory should live have no effect here.
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *, size_t, unsigned) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t, const cudaMemAccessDesc *, size_t) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
cudaError_t cudaMemPoolDestroy(cudaMemPool_t) { return cudaSuccess; }

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int) {
  static CUmemPoolHandle_st only;
  return answer(pool, &only);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *) {
  return cudaDeviceGetDefaultMemPool(pool, 0);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *parameters, cudaStream_t stream) {
  const auto lock = lockApi();
  cudaError_t status = cudaSuccess;
  const Work copy = makeCopy(*parameters, status);
  return copy ? enqueue(stream, copy) : status;
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *parameters) { return thenWait(cudaMemcpy3DAsync(parameters)); }

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  const cudaMemcpy3DParms parameters = planarCopy(dst, dstPitch, src, srcPitch, width, height, kind);
  return cudaMemcpy3DAsync(&parameters, stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  cudaDeviceSynchronize();
  return thenWait(cudaMemcpy2DAsync(dst, dstPitch, src, srcPitch, width, height, kind));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(dst, bytes, src, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(dst, bytes, src, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyPeer(void *dst, int, const void *src, int, size_t bytes) {
  return cudaMemcpy(dst, src, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int, const void *src, int, size_t bytes, cudaStream_t stream) {
  return cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  const auto lock = lockApi();
  cudaError_t status = cudaSuccess;
  const Work fill = makeFill({pointer, pitch, static_cast<unsigned>(value), 1, width, height}, status);
  return fill ? enqueue(stream, fill) : status;
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  cudaDeviceSynchronize();
  return cudaMemset2DAsync(pointer, pitch, value, width, height);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) { return cudaMemset2D(pointer, bytes, value, bytes, 1); }

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  for (size_t z = 0; z < extent.depth; ++z)
    CU2ASC_TRY(cudaMemset2D(Box(pointer, {0, 0, z}).start, pointer.pitch, value, extent.width, extent.height));
  return cudaSuccess;
}
