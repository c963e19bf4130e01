/// The C API's copies, and its vector instructions on `__ubuf__` pointers.
#pragma once

#include "c_api/system_calls.h"

namespace cu2asc::sim {

template <class T> CU2ASC_API Local localAt(const __ubuf__ T *pointer) {
  return pointedAt(reinterpret_cast<uintptr_t>(pointer), dataTypeOf<T>());
}
CU2ASC_API Local bytesAt(const __ubuf__ void *pointer) {
  return localAt(static_cast<const __ubuf__ uint8_t *>(pointer));
}

/// From 4 up, the modes keep nothing in L2.
template <class Mode = int> CU2ASC_API Global globalAt(const __gm__ void *pointer, Mode cacheMode = {}) {
  return {reinterpret_cast<uintptr_t>(pointer), static_cast<int>(cacheMode) >= 4};
}

/// A stride runs from the start of one burst to the start of the next, and a gap from its end.
CU2ASC_API uint64_t gapOf(uint32_t bursts, uint64_t stride, uint64_t bytes) {
  if (bursts > 1 && stride < bytes) badStride(stride, bytes);
  return bursts > 1 ? stride - bytes : 0;
}

CU2ASC_API uint64_t inBlocks(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

} // namespace cu2asc::sim

#define CU2ASC_PLAIN_COPY(name, To, From, toOf, fromOf)                                                                \
  CU2ASC_API void asc_copy_##name(To void *dst, const From void *src, uint32_t bytes) {                                \
    cu2asc::sim::copy(cu2asc::sim::toOf(dst), cu2asc::sim::fromOf(src), cu2asc::sim::wholeBlocks<uint8_t>(bytes));     \
  }                                                                                                                    \
  CU2ASC_API void asc_copy_##name(To void *dst, const From void *src, uint16_t bursts, uint16_t blocks,                \
                                  uint16_t srcGap, uint16_t dstGap) {                                                  \
    cu2asc::sim::copy(cu2asc::sim::toOf(dst), cu2asc::sim::fromOf(src),                                                \
                      cu2asc::sim::wholeBlocks({bursts, blocks, srcGap, dstGap}));                                     \
  }                                                                                                                    \
  CU2ASC_API void asc_copy_##name##_sync(To void *dst, const From void *src, uint32_t bytes) {                         \
    asc_copy_##name(dst, src, bytes);                                                                                  \
    asc_sync();                                                                                                        \
  }
CU2ASC_PLAIN_COPY(gm2ub, __ubuf__, __gm__, bytesAt, globalAt)
CU2ASC_PLAIN_COPY(ub2gm, __gm__, __ubuf__, globalAt, bytesAt)
CU2ASC_PLAIN_COPY(ub2ub, __ubuf__, __ubuf__, bytesAt, bytesAt)
#undef CU2ASC_PLAIN_COPY

template <class T> CU2ASC_API void asc_copy_gm2ub_align(__ubuf__ T *dst, __gm__ T *src, uint32_t bytes) {
  cu2asc::sim::copy(cu2asc::sim::localAt(dst), cu2asc::sim::globalAt(src), {1, bytes, 0, 0, true});
}
template <class T> CU2ASC_API void asc_copy_ub2gm_align(__gm__ T *dst, __ubuf__ T *src, uint32_t bytes) {
  cu2asc::sim::copy(cu2asc::sim::globalAt(dst), cu2asc::sim::localAt(src), {1, bytes, 0, 0, true});
}

#if __NPU_ARCH__ == 3510
template <class T, class CacheMode>
CU2ASC_API void asc_copy_gm2ub_align(__ubuf__ T *dst, __gm__ T *src, uint32_t bursts, uint32_t bytes, uint8_t left,
                                     uint8_t right, bool, CacheMode cacheMode, uint64_t srcStride, uint32_t dstStride) {
  using namespace cu2asc::sim;
  const uint64_t filled = inBlocks(bytes + (left + right) * sizeof(T));
  copy(localAt(dst), globalAt(src, cacheMode),
       {bursts, bytes, gapOf(bursts, srcStride, bytes), gapOf(bursts, dstStride, filled), true}, {false, left, right});
}

template <class T, class CacheMode>
CU2ASC_API void asc_copy_ub2gm_align(__gm__ T *dst, __ubuf__ T *src, uint32_t bursts, uint32_t bytes,
                                     CacheMode cacheMode, uint64_t dstStride, uint32_t srcStride) {
  using namespace cu2asc::sim;
  copy(globalAt(dst, cacheMode), localAt(src),
       {bursts, bytes, gapOf(bursts, srcStride, inBlocks(bytes)), gapOf(bursts, dstStride, bytes), true});
}
#else
#define CU2ASC_POINTER_BINARY(name, Name)                                                                              \
  template <class T> CU2ASC_API void asc_##name(__ubuf__ T *dst, __ubuf__ T *a, __ubuf__ T *b, uint32_t count) {       \
    using namespace cu2asc::sim;                                                                                       \
    binary(Operation::Name, counted(count), localAt(dst), localAt(a), localAt(b));                                     \
  }                                                                                                                    \
  template <class T> CU2ASC_API void asc_##name(__ubuf__ T *dst, __ubuf__ T *a, __ubuf__ T *b,                         \
                                                cu2asc::sim::Repeats repeats, uint8_t dstBlock, uint8_t aBlock,        \
                                                uint8_t bBlock, uint8_t dstRepeat, uint8_t aRepeat, uint8_t bRepeat) { \
    using namespace cu2asc::sim;                                                                                       \
    binary(Operation::Name, {Lanes::Form::Register, repeats}, localAt(dst), localAt(a), localAt(b),                    \
           {dstBlock, aBlock, bBlock, dstRepeat, aRepeat, bRepeat});                                                   \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  CU2ASC_API void asc_##name##_sync(__ubuf__ T *dst, __ubuf__ T *a, __ubuf__ T *b, uint32_t count) {                   \
    asc_##name(dst, a, b, count);                                                                                      \
    asc_sync();                                                                                                        \
  }
CU2ASC_POINTER_BINARY(add, Add)
CU2ASC_POINTER_BINARY(sub, Sub)
CU2ASC_POINTER_BINARY(mul, Mul)
CU2ASC_POINTER_BINARY(div, Div)
CU2ASC_POINTER_BINARY(max, Max)
CU2ASC_POINTER_BINARY(min, Min)
#undef CU2ASC_POINTER_BINARY
#endif
