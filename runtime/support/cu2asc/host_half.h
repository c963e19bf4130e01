/// Half and bfloat16 for host code. Ascend C's own types are for kernels: on the host they have no arithmetic.
#pragma once

#include "cu2asc/vector_types.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace cu2asc {

enum class HostRounding { Nearest, TowardZero, Up, Down };

template <int kFractionBits> struct NarrowBits {
  unsigned short x;
};

/// A 16-bit float: a sign, an exponent and `kFractionBits` of fraction.
template <int kFractionBits> class NarrowFloat {
public:
  using Bits = NarrowBits<kFractionBits>;

  NarrowFloat() = default;
  constexpr NarrowFloat(Bits raw) : bits_(raw.x) {}
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  NarrowFloat(Number value, HostRounding rounding = HostRounding::Nearest)
      : bits_(encode(static_cast<long double>(value), rounding)) {}
  template <int kOther> explicit NarrowFloat(NarrowFloat<kOther> other) : NarrowFloat(static_cast<float>(other)) {}

  constexpr operator Bits() const { return {bits_}; }
  operator float() const {
    const int exponent = (bits_ & 0x7fff) >> kFractionBits;
    const int fraction = bits_ & (kOne - 1);
    const float magnitude =
        (bits_ & 0x7fff) >= kInfinity ? (fraction == 0 ? HUGE_VALF : std::numeric_limits<float>::quiet_NaN())
        : exponent == 0               ? std::ldexp(static_cast<float>(fraction), 1 - kBias - kFractionBits)
                        : std::ldexp(static_cast<float>(kOne + fraction), exponent - kBias - kFractionBits);
    return (bits_ & 0x8000) != 0 ? -magnitude : magnitude;
  }

  // Templates, so that a mix with another type still means arithmetic on float.
#define CU2ASC_NARROW_OPERATOR(op)                                                                                     \
  template <class Same, std::enable_if_t<std::is_same_v<Same, NarrowFloat>, int> = 0>                                  \
  friend NarrowFloat operator op(const Same &a, const Same &b) {                                                       \
    return static_cast<float>(a) op static_cast<float>(b);                                                             \
  }                                                                                                                    \
  NarrowFloat &operator op##=(NarrowFloat other) { return *this = *this op other; }
  CU2ASC_NARROW_OPERATOR(+)
  CU2ASC_NARROW_OPERATOR(-)
  CU2ASC_NARROW_OPERATOR(*)
  CU2ASC_NARROW_OPERATOR(/)
#undef CU2ASC_NARROW_OPERATOR
  NarrowFloat operator-() const { return Bits{static_cast<unsigned short>(bits_ ^ 0x8000)}; }
  NarrowFloat &operator++() { return *this += 1; }
  NarrowFloat &operator--() { return *this -= 1; }

private:
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
  static constexpr int kInfinity = 0x8000 - kOne;

  static unsigned short encode(long double value, HostRounding rounding) {
    if (std::isnan(value)) return 0x7fff;
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value) || value == 0) return sign | (value == 0 ? 0 : kInfinity);
    const int exponent = std::ilogb(value) < 1 - kBias ? 1 - kBias : std::ilogb(value);
    const long double units = std::ldexp(std::fabs(value), kFractionBits - exponent);
    const bool nearest = rounding == HostRounding::Nearest;
    const bool outward = rounding == (sign != 0 ? HostRounding::Down : HostRounding::Up);
    const long double whole = nearest ? std::nearbyint(units) : outward ? std::ceil(units) : std::floor(units);
    // A carry out of the fraction moves into the exponent, which is what rounding up needs.
    const long bits = (exponent + kBias - 1L) * kOne + static_cast<long>(whole);
    return sign | (bits < kInfinity ? bits : nearest || outward ? kInfinity : kInfinity - 1);
  }

  unsigned short bits_;
};

template <class Narrow> struct alignas(4) NarrowPair {
  Narrow x, y;

  NarrowPair() = default;
  constexpr NarrowPair(Narrow low, Narrow high) : x(low), y(high) {}

  friend NarrowPair operator+(NarrowPair a, NarrowPair b) { return {a.x + b.x, a.y + b.y}; }
  friend NarrowPair operator-(NarrowPair a, NarrowPair b) { return {a.x - b.x, a.y - b.y}; }
  friend NarrowPair operator*(NarrowPair a, NarrowPair b) { return {a.x * b.x, a.y * b.y}; }
  friend NarrowPair operator/(NarrowPair a, NarrowPair b) { return {a.x / b.x, a.y / b.y}; }
  friend NarrowPair &operator+=(NarrowPair &a, NarrowPair b) { return a = a + b; }
  friend NarrowPair &operator-=(NarrowPair &a, NarrowPair b) { return a = a - b; }
  friend NarrowPair &operator*=(NarrowPair &a, NarrowPair b) { return a = a * b; }
  friend NarrowPair &operator/=(NarrowPair &a, NarrowPair b) { return a = a / b; }
  friend bool operator==(NarrowPair a, NarrowPair b) { return a.x == b.x && a.y == b.y; }
  friend bool operator!=(NarrowPair a, NarrowPair b) { return a.x != b.x && a.y != b.y; }
};

using HostHalf = NarrowFloat<10>;
using HostBFloat16 = NarrowFloat<7>;
using HostHalf2 = NarrowPair<HostHalf>;
using HostBFloat162 = NarrowPair<HostBFloat16>;

} // namespace cu2asc

// The 950's threads have functions with these names and parameters, so ours have a prefix.
#define __float2half cu2asc_float2half
#define __double2half cu2asc_double2half
#define __float2half_rn cu2asc_float2half_rn
#define __float2half_rz cu2asc_float2half_rz
#define __float2half_ru cu2asc_float2half_ru
#define __float2half_rd cu2asc_float2half_rd
#define __int2half_rn cu2asc_int2half_rn
#define __uint2half_rn cu2asc_uint2half_rn
#define __ushort_as_half cu2asc_ushort_as_half
#define __short_as_half cu2asc_short_as_half
#define __float2half2_rn cu2asc_float2half2_rn
#define __floats2half2_rn cu2asc_floats2half2_rn
#define __float2bfloat16 cu2asc_float2bfloat16
#define __double2bfloat16 cu2asc_double2bfloat16
#define __float2bfloat16_rn cu2asc_float2bfloat16_rn
#define __float2bfloat16_rz cu2asc_float2bfloat16_rz
#define __float2bfloat16_ru cu2asc_float2bfloat16_ru
#define __float2bfloat16_rd cu2asc_float2bfloat16_rd
#define __int2bfloat16_rn cu2asc_int2bfloat16_rn
#define __uint2bfloat16_rn cu2asc_uint2bfloat16_rn
#define __ushort_as_bfloat16 cu2asc_ushort_as_bfloat16
#define __short_as_bfloat16 cu2asc_short_as_bfloat16
#define __float2bfloat162_rn cu2asc_float2bfloat162_rn
#define __floats2bfloat162_rn cu2asc_floats2bfloat162_rn

// CUDA's conversions and arithmetic keep their names. `word` is the type's part of each.
#define CU2ASC_NARROW_FUNCTIONS(word, One, Pair)                                                                       \
  inline float __##word##2float(One a) { return a; }                                                                   \
  inline One __float2##word(float a) { return a; }                                                                     \
  inline One __double2##word(double a) { return a; }                                                                   \
  inline One __float2##word##_rn(float a) { return a; }                                                                \
  inline One __float2##word##_rz(float a) { return {a, cu2asc::HostRounding::TowardZero}; }                            \
  inline One __float2##word##_ru(float a) { return {a, cu2asc::HostRounding::Up}; }                                    \
  inline One __float2##word##_rd(float a) { return {a, cu2asc::HostRounding::Down}; }                                  \
  inline One __int2##word##_rn(int a) { return a; }                                                                    \
  inline One __uint2##word##_rn(unsigned a) { return a; }                                                              \
  inline One __ushort_as_##word(unsigned short a) { return One::Bits{a}; }                                             \
  inline One __short_as_##word(short a) { return One::Bits{static_cast<unsigned short>(a)}; }                          \
  inline unsigned short __##word##_as_ushort(One a) { return static_cast<One::Bits>(a).x; }                            \
  inline short __##word##_as_short(One a) { return static_cast<short>(__##word##_as_ushort(a)); }                      \
  inline Pair make_##word##2(One low, One high) { return {low, high}; }                                                \
  inline Pair __halves2##word##2(One low, One high) { return {low, high}; }                                            \
  inline Pair __##word##2##word##2(One a) { return {a, a}; }                                                           \
  inline Pair __float2##word##2_rn(float a) { return {a, a}; }                                                         \
  inline Pair __floats2##word##2_rn(float low, float high) { return {low, high}; }                                     \
  inline Pair __float22##word##2_rn(float2 a) { return {a.x, a.y}; }                                                   \
  inline float2 __##word##22float2(Pair a) { return {a.x, a.y}; }                                                      \
  inline One __low2##word(Pair a) { return a.x; }                                                                      \
  inline One __high2##word(Pair a) { return a.y; }                                                                     \
  inline float __low2float(Pair a) { return a.x; }                                                                     \
  inline float __high2float(Pair a) { return a.y; }                                                                    \
  inline One __hadd(One a, One b) { return a + b; }                                                                    \
  inline One __hsub(One a, One b) { return a - b; }                                                                    \
  inline One __hmul(One a, One b) { return a * b; }                                                                    \
  inline One __hdiv(One a, One b) { return a / b; }                                                                    \
  inline One __hneg(One a) { return -a; }                                                                              \
  inline One __habs(One a) { return std::fabs(static_cast<float>(a)); }                                                \
  inline One __hmax(One a, One b) { return std::fmax(static_cast<float>(a), static_cast<float>(b)); }                  \
  inline One __hmin(One a, One b) { return std::fmin(static_cast<float>(a), static_cast<float>(b)); }                  \
  inline Pair __hadd2(Pair a, Pair b) { return a + b; }                                                                \
  inline Pair __hsub2(Pair a, Pair b) { return a - b; }                                                                \
  inline Pair __hmul2(Pair a, Pair b) { return a * b; }                                                                \
  inline Pair __hmax2(Pair a, Pair b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }                                 \
  inline Pair __hmin2(Pair a, Pair b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }                                 \
  inline bool __heq(One a, One b) { return a == b; }                                                                   \
  inline bool __hne(One a, One b) { return a < b || a > b; }                                                           \
  inline bool __hlt(One a, One b) { return a < b; }                                                                    \
  inline bool __hle(One a, One b) { return a <= b; }                                                                   \
  inline bool __hgt(One a, One b) { return a > b; }                                                                    \
  inline bool __hge(One a, One b) { return a >= b; }                                                                   \
  inline bool __hisnan(One a) { return std::isnan(static_cast<float>(a)); }
CU2ASC_NARROW_FUNCTIONS(half, cu2asc::HostHalf, cu2asc::HostHalf2)
CU2ASC_NARROW_FUNCTIONS(bfloat16, cu2asc::HostBFloat16, cu2asc::HostBFloat162)
#undef CU2ASC_NARROW_FUNCTIONS
