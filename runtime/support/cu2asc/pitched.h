/// Memory in two and three dimensions. ACL has only a 2-D copy between host and device; the rest goes row by row.
#pragma once

#include "cu2asc/memory.h"

namespace cu2asc {

struct PitchedPointer {
  void *ptr;
  size_t pitch, xsize, ysize;
};

struct Extent {
  size_t width, height, depth;
};

struct Position {
  size_t x, y, z;
};

struct Copy3D {
  void *srcArray; ///< Always null: CUDA arrays are not translated.
  Position srcPos;
  PitchedPointer srcPtr;
  void *dstArray;
  Position dstPos;
  PitchedPointer dstPtr;
  Extent extent;
  aclrtMemcpyKind kind;
};

inline PitchedPointer makePitchedPointer(void *pointer, size_t pitch, size_t xsize, size_t ysize) {
  return {pointer, pitch, xsize, ysize};
}
inline Extent makeExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
inline Position makePosition(size_t x, size_t y, size_t z) { return {x, y, z}; }

template <class T> aclError allocatePitched(T **pointer, size_t *pitch, size_t width, size_t height) {
  constexpr size_t kRowAlignment = 512;
  *pitch = (width + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  return allocate(pointer, *pitch * height);
}

inline aclError allocate3D(PitchedPointer *pointer, Extent extent) {
  *pointer = {nullptr, 0, extent.width, extent.height};
  return allocatePitched(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth);
}

namespace detail {

inline char *addressIn(const PitchedPointer &memory, Position at) {
  return static_cast<char *>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x;
}

inline bool isOnDevice(const void *pointer) {
  PointerAttributes attributes{};
  return getPointerAttributes(&attributes, pointer) == ACL_SUCCESS && attributes.type == kMemoryDevice;
}

/// Waits, and then copies at once.
inline aclError copyNow(Copy3D box, aclrtStream stream) {
  if (box.kind == ACL_MEMCPY_DEFAULT && isOnDevice(box.srcPtr.ptr) != isOnDevice(box.dstPtr.ptr))
    box.kind = isOnDevice(box.srcPtr.ptr) ? ACL_MEMCPY_DEVICE_TO_HOST : ACL_MEMCPY_HOST_TO_DEVICE;
  const Extent &size = box.extent;
  if (size.width > box.dstPtr.pitch || size.width > box.srcPtr.pitch) return kErrorInvalidPitchValue;
  CU2ASC_TRY(aclrtSynchronizeStream(detail::actualStream(stream)));
  const bool crosses = box.kind == ACL_MEMCPY_HOST_TO_DEVICE || box.kind == ACL_MEMCPY_DEVICE_TO_HOST;
  for (size_t z = 0; z < size.depth && size.width != 0 && size.height != 0; ++z) {
    char *dst = addressIn(box.dstPtr, {box.dstPos.x, box.dstPos.y, box.dstPos.z + z});
    const char *src = addressIn(box.srcPtr, {box.srcPos.x, box.srcPos.y, box.srcPos.z + z});
    if (crosses)
      CU2ASC_TRY(aclrtMemcpy2d(dst, box.dstPtr.pitch, src, box.srcPtr.pitch, size.width, size.height, box.kind));
    for (size_t y = 0; y < size.height && !crosses; ++y)
      CU2ASC_TRY(aclrtMemcpy(dst + y * box.dstPtr.pitch, size.width, src + y * box.srcPtr.pitch, size.width, box.kind));
  }
  return ACL_SUCCESS;
}

} // namespace detail

/// Serves the blocking and the asynchronous forms alike, by being done when it returns.
inline aclError copy3D(const Copy3D *parameters, aclrtStream stream = nullptr) {
  return submit(stream, [box = *parameters](aclrtStream on) { return detail::copyNow(box, on); });
}

inline aclError copy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                       aclrtMemcpyKind kind, aclrtStream stream = nullptr) {
  const PitchedPointer from{const_cast<void *>(src), srcPitch, width, height};
  const Copy3D box{nullptr, {}, from, nullptr, {}, {dst, dstPitch, width, height}, {width, height, 1}, kind};
  return copy3D(&box, stream);
}

inline aclError fill3D(PitchedPointer memory, int value, Extent extent, aclrtStream stream = nullptr) {
  return submit(stream, [=](aclrtStream on) -> aclError {
    for (size_t z = 0; z < extent.depth && extent.width != 0; ++z)
      for (size_t y = 0; y < extent.height; ++y)
        CU2ASC_TRY(aclrtMemsetAsync(detail::addressIn(memory, {0, y, z}), extent.width, value, extent.width, on));
    return ACL_SUCCESS;
  });
}

inline aclError fill2D(void *pointer, size_t pitch, int value, size_t width, size_t height,
                       aclrtStream stream = nullptr) {
  return fill3D({pointer, pitch, width, height}, value, {width, height, 1}, stream);
}

} // namespace cu2asc
