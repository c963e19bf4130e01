/// The intrinsics of threads: cache control, bit operations and conversions.
#pragma once

#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"

#include <cmath>
#include <limits>

extern "C" const void *cu2asc_device_load_fresh(uintptr_t address, uint32_t bytes) noexcept;

template <class T> CU2ASC_API T asc_ldcg(__gm__ T *address) {
  static_assert(!std::is_const_v<T> && !std::is_volatile_v<T>, "asc_ldcg takes a plain pointer");
  T value;
  __builtin_memcpy(&value, cu2asc_device_load_fresh(reinterpret_cast<uintptr_t>(address), sizeof(T)), sizeof(T));
  return value;
}
template <class T> CU2ASC_API T asc_ldca(__gm__ T *address) { return *address; }
template <class T> CU2ASC_API void asc_stcg(__gm__ T *address, std::common_type_t<T> value) { *address = value; }
template <class T> CU2ASC_API void asc_stwt(__gm__ T *address, std::common_type_t<T> value) { *address = value; }
CU2ASC_API void asc_dcci_entire(__gm__ void *address) {
  cu2asc::sim::invalidateLine(reinterpret_cast<uintptr_t>(address), true);
}
CU2ASC_API void asc_nop() {}

CU2ASC_API float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
CU2ASC_API float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
CU2ASC_API int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
CU2ASC_API unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }

#define CU2ASC_BIT_FUNCTIONS(T, bits)                                                                                  \
  CU2ASC_API int __popc(unsigned T x) { return __builtin_popcountg(x); }                                               \
  CU2ASC_API int __clz(T x) { return __builtin_clzg(static_cast<unsigned T>(x), bits); }                               \
  CU2ASC_API int __ffs(T x) { return __builtin_ctzg(static_cast<unsigned T>(x), -1) + 1; }                             \
  CU2ASC_API unsigned T __brev(unsigned T x) { return __builtin_bitreverse##bits(x); }
CU2ASC_BIT_FUNCTIONS(int, 32)
CU2ASC_BIT_FUNCTIONS(long, 64)
CU2ASC_BIT_FUNCTIONS(long long, 64)
#undef CU2ASC_BIT_FUNCTIONS

CU2ASC_API int __mulhi(int a, int b) { return static_cast<int>(int64_t{a} * b >> 32); }
CU2ASC_API unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(uint64_t{a} * b >> 32); }
CU2ASC_API long long __mul64hi(long long a, long long b) { return static_cast<long long>(__int128_t{a} * b >> 64); }
CU2ASC_API unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(__uint128_t{a} * b >> 64);
}
CU2ASC_API int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
CU2ASC_API unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
CU2ASC_API unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
CU2ASC_API unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
CU2ASC_API float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
CU2ASC_API float __fdividef(float a, float b) { return a / b; }

namespace cu2asc::sim {

template <class Integer> CU2ASC_API Integer saturated(float whole) {
  using Limits = std::numeric_limits<Integer>;
  if (whole >= static_cast<float>(Limits::max())) return Limits::max();
  return whole > static_cast<float>(Limits::min()) ? static_cast<Integer>(whole) : whole == whole ? Limits::min() : 0;
}

} // namespace cu2asc::sim

#define CU2ASC_TO_INTEGER(name, T)                                                                                     \
  CU2ASC_API T __float2##name##_rn(float x) { return cu2asc::sim::saturated<T>(rintf(x)); }                            \
  CU2ASC_API T __float2##name##_rz(float x) { return cu2asc::sim::saturated<T>(truncf(x)); }                           \
  CU2ASC_API T __float2##name##_rd(float x) { return cu2asc::sim::saturated<T>(floorf(x)); }                           \
  CU2ASC_API T __float2##name##_ru(float x) { return cu2asc::sim::saturated<T>(ceilf(x)); }                            \
  CU2ASC_API float __##name##2float_rn(T x) { return static_cast<float>(x); }
CU2ASC_TO_INTEGER(int, int)
CU2ASC_TO_INTEGER(uint, unsigned)
CU2ASC_TO_INTEGER(ll, long long)
CU2ASC_TO_INTEGER(ull, unsigned long long)
#undef CU2ASC_TO_INTEGER
