/// Bit casts, shifts and CUDA's integer intrinsics on the scalar unit.
#pragma once

#include "kernel_operator.h"

#include <cstdint>
#include <type_traits>

namespace cu2asc {

template <class To, class From> __aicore__ inline To bitCast(From value) {
  static_assert(sizeof(To) == sizeof(From), "a bit cast keeps the size");
  // A union, since `half` is not trivially copyable in the vendor's CPU mode.
  union Both {
    From from;
    To to;
    __aicore__ explicit Both(From given) : from(given) {}
  };
  return Both(value).to;
}

template <class T> using IfInteger = std::enable_if_t<std::is_integral_v<T>, T>;

/// As on a GPU, the count is unsigned, and one of the width or more shifts every bit out.
template <class T, class Count> __aicore__ inline IfInteger<T> shiftLeft(T value, Count count) {
  const auto bits = static_cast<uint64_t>(count);
  return bits < 8 * sizeof(T) ? static_cast<T>(static_cast<uint64_t>(value) << bits) : T(0);
}

template <class T, class Count> __aicore__ inline IfInteger<T> shiftRight(T value, Count count) {
  const auto bits = static_cast<uint64_t>(count);
  if (bits < 8 * sizeof(T)) return static_cast<T>(value >> bits);
  return std::is_signed_v<T> ? static_cast<T>(value >> (8 * sizeof(T) - 1)) : T(0);
}

template <class T> __aicore__ inline IfInteger<T> min(T a, T b) { return b < a ? b : a; }
template <class T> __aicore__ inline IfInteger<T> max(T a, T b) { return a < b ? b : a; }

/// The lowest value of a signed type stays as it is.
template <class T> __aicore__ inline IfInteger<T> abs(T value) {
  return value > 0 ? value : static_cast<T>(0 - static_cast<uint64_t>(value));
}

__aicore__ inline int32_t popcll(uint64_t bits) {
  return static_cast<int32_t>(AscendC::ScalarGetCountOfValue<1>(bits));
}
__aicore__ inline int32_t popc(uint32_t bits) { return popcll(bits); }

/// `bits` is not 0.
__aicore__ inline int32_t leadingZeros(uint64_t bits) {
  return static_cast<int32_t>(AscendC::ScalarCountLeadingZero(bits));
}
__aicore__ inline int32_t clzll(uint64_t bits) { return bits == 0 ? 64 : leadingZeros(bits); }
__aicore__ inline int32_t clz(uint32_t bits) { return leadingZeros(uint64_t{bits} << 32 | 0x80000000u); }

__aicore__ inline int32_t ctzll(uint64_t bits) { return popcll(~bits & (bits - 1)); }
__aicore__ inline int32_t ctz(uint32_t bits) { return popc(~bits & (bits - 1)); }

/// The place of the lowest set bit, counting from 1; 0 if there is none.
__aicore__ inline int32_t ffsll(uint64_t bits) { return bits == 0 ? 0 : ctzll(bits) + 1; }
__aicore__ inline int32_t ffs(uint32_t bits) { return ffsll(bits); }

/// The place of the |offset|th set bit, going up or down from `base` and counting it; all ones if there is none.
__aicore__ inline uint32_t fns(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0u;
  const int32_t step = offset > 0 ? 1 : -1;
  for (uint32_t place = base; place < 32; place += step) {
    if ((mask >> place & 1) != 0) offset -= step;
    if (offset == 0) return place;
  }
  return ~0u;
}

__aicore__ inline uint32_t byteSwap(uint32_t bits) {
  bits = (bits >> 8 & 0x00ff00ffu) | (bits & 0x00ff00ffu) << 8;
  return bits >> 16 | bits << 16;
}
__aicore__ inline uint64_t byteSwap64(uint64_t bits) {
  return uint64_t{byteSwap(static_cast<uint32_t>(bits))} << 32 | byteSwap(static_cast<uint32_t>(bits >> 32));
}

__aicore__ inline uint32_t brev(uint32_t bits) {
  bits = (bits >> 1 & 0x55555555u) | (bits & 0x55555555u) << 1;
  bits = (bits >> 2 & 0x33333333u) | (bits & 0x33333333u) << 2;
  return byteSwap((bits >> 4 & 0x0f0f0f0fu) | (bits & 0x0f0f0f0fu) << 4);
}
__aicore__ inline uint64_t brevll(uint64_t bits) {
  return uint64_t{brev(static_cast<uint32_t>(bits))} << 32 | brev(static_cast<uint32_t>(bits >> 32));
}

/// Each nibble of `selector` picks one of the eight bytes of `high`:`low`.
__aicore__ inline uint32_t bytePerm(uint32_t low, uint32_t high, uint32_t selector) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (int32_t i = 0; i < 4; ++i) result |= static_cast<uint32_t>(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

__aicore__ inline int32_t mulhi(int32_t a, int32_t b) { return static_cast<int32_t>(int64_t{a} * b >> 32); }
__aicore__ inline uint32_t umulhi(uint32_t a, uint32_t b) { return static_cast<uint32_t>(uint64_t{a} * b >> 32); }

__aicore__ constexpr uint64_t umul64hi(uint64_t a, uint64_t b) {
  const uint64_t aLow = a & 0xffffffffu, aHigh = a >> 32, bLow = b & 0xffffffffu, bHigh = b >> 32;
  const uint64_t first = aHigh * bLow + (aLow * bLow >> 32);
  const uint64_t second = aLow * bHigh + (first & 0xffffffffu);
  return aHigh * bHigh + (first >> 32) + (second >> 32);
}
__aicore__ inline int64_t mul64hi(int64_t a, int64_t b) {
  const auto left = static_cast<uint64_t>(a), right = static_cast<uint64_t>(b);
  return static_cast<int64_t>(umul64hi(left, right) - (a < 0 ? right : 0) - (b < 0 ? left : 0));
}

} // namespace cu2asc
