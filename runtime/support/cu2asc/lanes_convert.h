/// CUDA's conversions between the types of lanes, where they are not a single `Cast`.
#pragma once

#include "cu2asc/lanes.h"

namespace cu2asc {
namespace detail {

/// Rounded once. Spoils `temporary`.
__aicore__ inline void UnsignedToFloat(const Steps &v, const Lanes<float> &dst, const Lanes<int32_t> &a,
                                       const Lanes<float> &temporary) {
  const Lanes<int32_t> high = As<int32_t>(temporary);
  const Lanes<int32_t> low = As<int32_t>(dst);
  v.ShiftRight<uint32_t>(high, a, 16);
  v.Wrap<uint16_t>(low, a);
  v.Cast(temporary, high, RoundMode::CAST_RINT);
  v.Cast(dst, low, RoundMode::CAST_RINT);
  v.AddProduct(dst, temporary, 65536.0f);
}

/// From a tensor of the type in memory to lanes. An 8- or 16-bit integer spoils `temporary`.
template <typename L, typename M> __aicore__ inline void Widen(const Steps &v, const Lanes<L> &dst,
                                                               const Lanes<M> &packed, const Lanes<float> &temporary) {
  if constexpr (sizeof(M) == sizeof(L)) {
    v.Set(dst, packed);
  } else if constexpr (kSame<L, float>) {
    v.Cast(dst, packed);
  } else if constexpr (sizeof(M) == 1) {
    v.Cast(As<half>(temporary), packed);
    v.Cast(dst, As<half>(temporary), RoundMode::CAST_RINT);
  } else {
    v.Cast(temporary, As<int16_t>(packed));
    v.Cast(dst, temporary, RoundMode::CAST_RINT);
    if constexpr (kSame<M, uint16_t>) v.Wrap<uint16_t>(dst, dst);
  }
}

/// The inverse of `Widen`, for values that fit. `temporary` holds `capacity` lanes.
template <typename M, typename L> __aicore__ inline void
Narrow(const Steps &v, const Lanes<M> &packed, const Lanes<L> &a, const Lanes<int32_t> &temporary, uint32_t capacity) {
  if constexpr (sizeof(M) == sizeof(L)) {
    v.Set(packed, a);
  } else if constexpr (kSame<L, float>) { // A cast to bf16 could change the bits of a NaN.
    v.ShiftRight<int32_t>(temporary, As<int32_t>(a), 16);
    v.Cast(As<int16_t>(packed), temporary);
  } else if constexpr (sizeof(M) == 1) {
    const Lanes<int16_t> shorts = As<int16_t>(temporary);
    const Lanes<half> halves = As<half>(temporary)[capacity];
    v.Cast(shorts, a);
    v.Cast(halves, shorts);
    v.Cast(packed, halves);
  } else if constexpr (kSame<M, uint16_t>) { // The cast saturates as signed.
    v.Wrap<int16_t>(temporary, a);
    v.Cast(As<int16_t>(packed), temporary);
  } else {
    v.Cast(packed, a);
  }
}

} // namespace detail

/// Narrows as C does, by dropping high bits.
template <typename To>
__aicore__ inline void WrapLanes(const Lanes<int32_t> &dst, const Lanes<int32_t> &a, uint32_t count) {
  detail::Steps(count).Wrap<To>(dst, a);
}

__aicore__ inline void UnsignedToFloat(const Lanes<float> &dst, const Lanes<int32_t> &a, Scratch &scratch,
                                       uint32_t count) {
  detail::UnsignedToFloat(detail::Steps(count), dst, a, scratch.Get<float>(0));
}

/// Saturates, and gives 0 for NaN.
__aicore__ inline void FloatToUnsigned(const Lanes<int32_t> &dst, const Lanes<float> &a, AscendC::RoundMode mode,
                                       Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> excess = scratch.Get<float>(0);
  const Lanes<int32_t> large = scratch.Get<int32_t>(0);
  const Mask isLarge = scratch.GetMask(1);
  v.Compare(isLarge, a, detail::CMPMODE::GE, 2147483648.0f);
  v.Add(excess, a, -2147483648.0f);
  v.Cast(large, excess, mode);
  v.Add(large, large, detail::kSignBit);
  v.Cast(dst, a, mode);
  v.Max(dst, dst, 0);
  v.Select(dst, isLarge, large, dst);
}

/// To an 8- or 16-bit integer. As on a GPU, it saturates at 32 bits and then drops the high ones.
template <typename To> __aicore__ inline void FloatToNarrow(const Lanes<int32_t> &dst, const Lanes<float> &a,
                                                            Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  if constexpr (static_cast<To>(-1) < 0) {
    v.Cast(dst, a, detail::RoundMode::CAST_TRUNC);
  } else {
    FloatToUnsigned(dst, a, detail::RoundMode::CAST_TRUNC, scratch, count);
  }
  v.Wrap<To>(dst, dst);
}

/// `Sign` is int32_t or uint32_t. The float in between is exact wherever the half is finite.
template <typename Sign> __aicore__ inline void IntegerToHalf(const Lanes<half> &dst, const Lanes<int32_t> &a,
                                                              Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> wide = scratch.Get<float>(0);
  if constexpr (detail::kSame<Sign, uint32_t>) {
    detail::UnsignedToFloat(v, wide, a, scratch.Get<float>(1));
  } else {
    v.Cast(wide, a, detail::RoundMode::CAST_RINT);
  }
  v.Cast(dst, wide, detail::RoundMode::CAST_RINT);
}

/// Rounds to the nearest bf16, and keeps the result as a float.
template <typename T>
__aicore__ inline void RoundToBfloat16(const Lanes<float> &dst, const Lanes<T> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<bfloat16_t> narrow = scratch.Get<bfloat16_t>(0);
  if constexpr (detail::kSame<T, float>) {
    v.Cast(narrow, a, detail::RoundMode::CAST_RINT);
  } else {
    v.Cast(dst, a);
    v.Cast(narrow, dst, detail::RoundMode::CAST_RINT);
  }
  v.Cast(dst, narrow);
}

/// `Bits` is int16_t or uint16_t.
template <typename Bits>
__aicore__ inline void HalfAsBits(const Lanes<int32_t> &dst, const Lanes<half> &a, Scratch &scratch, uint32_t count) {
  detail::Widen(detail::Steps(count), dst, detail::As<Bits>(a), scratch.Get<float>(0));
}

__aicore__ inline void BitsAsHalf(const Lanes<half> &dst, const Lanes<int32_t> &a, Scratch &scratch, uint32_t count) {
  detail::Narrow(detail::Steps(count), detail::As<uint16_t>(dst), a, scratch.Get<int32_t>(0), scratch.Capacity());
}

/// `Sign` is int32_t for int16_t bits, and uint32_t for uint16_t bits.
template <typename Sign>
__aicore__ inline void Bfloat16AsBits(const Lanes<int32_t> &dst, const Lanes<float> &a, uint32_t count) {
  detail::Steps(count).ShiftRight<Sign>(dst, detail::As<int32_t>(a), 16);
}

__aicore__ inline void BitsAsBfloat16(const Lanes<float> &dst, const Lanes<int32_t> &a, uint32_t count) {
  detail::Steps(count).ShiftLeft(detail::As<int32_t>(dst), a, 16);
}

} // namespace cu2asc
