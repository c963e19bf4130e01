/// Stands in for PyTorch's atomic helpers. Each is the plain atomic of its type, which translates best.
#pragma once

#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ inline c10::Half atomicAdd(c10::Half *address, c10::Half value) {
  return atomicAdd(reinterpret_cast<__half *>(address), __ushort_as_half(value.x));
}

__device__ inline c10::BFloat16 atomicAdd(c10::BFloat16 *address, c10::BFloat16 value) {
  return atomicAdd(reinterpret_cast<__nv_bfloat16 *>(address), __ushort_as_bfloat16(value.x));
}

__device__ inline int64_t atomicAdd(int64_t *address, int64_t value) {
  return atomicAdd(reinterpret_cast<unsigned long long *>(address), static_cast<unsigned long long>(value));
}

/// Replaces the value by `combine` of it, through the aligned word that holds it.
template <class T, class Combine> __device__ T __cu2asc_atomic_update(T *address, Combine combine) {
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  const size_t offset = reinterpret_cast<size_t>(address) % sizeof(Word);
  Word *const word = reinterpret_cast<Word *>(reinterpret_cast<char *>(address) - offset);
  const Word mask = ~Word{0} >> 8 * (sizeof(Word) - sizeof(T)) << 8 * offset;
  for (Word seen = *word;;) {
    Word bits = seen >> 8 * offset;
    T old;
    memcpy(&old, &bits, sizeof old);
    const T updated = combine(old);
    memcpy(&bits, &updated, sizeof updated);
    const Word found = atomicCAS(word, seen, (seen & ~mask) | (bits << 8 * offset & mask));
    if (found == seen) return old;
    seen = found;
  }
}

#define __CU2ASC_NARROW_ADD(T)                                                                                         \
  __device__ inline T atomicAdd(T *address, T value) {                                                                 \
    return __cu2asc_atomic_update(address, [=](T old) -> T { return old + value; });                                   \
  }
__CU2ASC_NARROW_ADD(bool)
__CU2ASC_NARROW_ADD(int8_t)
__CU2ASC_NARROW_ADD(uint8_t)
__CU2ASC_NARROW_ADD(int16_t)
#undef __CU2ASC_NARROW_ADD

template <class T> __device__ T gpuAtomicAdd(T *address, typename __cu2asc_same<T>::type value) {
  return atomicAdd(address, value);
}

template <class T> __device__ void gpuAtomicAddNoReturn(T *address, typename __cu2asc_same<T>::type value) {
  atomicAdd(address, value);
}

template <class T> __device__ T gpuAtomicMul(T *address, typename __cu2asc_same<T>::type value) {
  return __cu2asc_atomic_update(address, [=](T old) -> T { return old * value; });
}

// A NaN on either side wins, as in PyTorch.
template <class T> __device__ T gpuAtomicMax(T *address, typename __cu2asc_same<T>::type value) {
  if constexpr (std::is_same_v<T, int>) return atomicMax(address, value);
  return __cu2asc_atomic_update(address, [=](T old) { return value != value || old < value ? value : old; });
}

template <class T> __device__ T gpuAtomicMin(T *address, typename __cu2asc_same<T>::type value) {
  if constexpr (std::is_same_v<T, int>) return atomicMin(address, value);
  return __cu2asc_atomic_update(address, [=](T old) { return value != value || value < old ? value : old; });
}
