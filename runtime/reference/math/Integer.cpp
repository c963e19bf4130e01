// CUDA's integer primitives on the host.
#include "Primitive.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>

#define CU2ASC_EXTREMES(Type, suffix)                                                                                  \
  CU2ASC_PRIMITIVE(Type, min_##suffix, Type a, Type b) { return std::min(a, b); }                                      \
  CU2ASC_PRIMITIVE(Type, max_##suffix, Type a, Type b) { return std::max(a, b); }
CU2ASC_EXTREMES(int32_t, s32)
CU2ASC_EXTREMES(uint32_t, u32)
CU2ASC_EXTREMES(int64_t, s64)
CU2ASC_EXTREMES(uint64_t, u64)

CU2ASC_PRIMITIVE(int32_t, abs_s32, int32_t a) { return a == INT32_MIN ? a : std::abs(a); }
CU2ASC_PRIMITIVE(int64_t, abs_s64, int64_t a) { return a == INT64_MIN ? a : std::abs(a); }

CU2ASC_PRIMITIVE(int, __popc, uint32_t a) { return std::popcount(a); }
CU2ASC_PRIMITIVE(int, __popcll, uint64_t a) { return std::popcount(a); }
CU2ASC_PRIMITIVE(int, __clz, uint32_t a) { return std::countl_zero(a); }
CU2ASC_PRIMITIVE(int, __clzll, uint64_t a) { return std::countl_zero(a); }
CU2ASC_PRIMITIVE(int, __ffs, int32_t a) { return __builtin_ffs(a); }
CU2ASC_PRIMITIVE(int, __ffsll, int64_t a) { return __builtin_ffsll(a); }
CU2ASC_PRIMITIVE(uint32_t, __brev, uint32_t a) { return __builtin_bitreverse32(a); }
CU2ASC_PRIMITIVE(uint64_t, __brevll, uint64_t a) { return __builtin_bitreverse64(a); }

CU2ASC_PRIMITIVE(uint32_t, __fns, uint32_t mask, uint32_t base, int32_t offset) {
  if (base >= 32) return ~0u;
  if (offset == 0) return (mask & 1u << base) != 0 ? base : ~0u;
  uint32_t ahead = offset > 0 ? mask >> base : __builtin_bitreverse32(mask) >> (31 - base);
  for (int64_t skipped = 1; ahead != 0 && skipped < std::abs(int64_t{offset}); ++skipped) ahead &= ahead - 1;
  if (ahead == 0) return ~0u;
  return offset > 0 ? base + std::countr_zero(ahead) : base - std::countr_zero(ahead);
}

CU2ASC_PRIMITIVE(uint32_t, __byte_perm, uint32_t x, uint32_t y, uint32_t selector) {
  uint32_t result = 0;
  for (int nibble = 12; nibble >= 0; nibble -= 4) {
    const uint32_t pick = selector >> nibble;
    result = result << 8 | static_cast<uint8_t>(((pick & 4) != 0 ? y : x) >> 8 * (pick & 3));
  }
  return result;
}

CU2ASC_PRIMITIVE(int32_t, __mulhi, int32_t a, int32_t b) { return static_cast<int32_t>(int64_t{a} * b >> 32); }
CU2ASC_PRIMITIVE(uint32_t, __umulhi, uint32_t a, uint32_t b) { return static_cast<uint32_t>(uint64_t{a} * b >> 32); }
CU2ASC_PRIMITIVE(int64_t, __mul64hi, int64_t a, int64_t b) { return static_cast<int64_t>(__int128_t{a} * b >> 64); }
CU2ASC_PRIMITIVE(uint64_t, __umul64hi, uint64_t a, uint64_t b) {
  return static_cast<uint64_t>(__uint128_t{a} * b >> 64);
}
