/// bfloat16 for the scalar unit, which can neither compute with `bfloat16_t` nor cast it.
#pragma once

#include "cu2asc/bits.h"

namespace cu2asc {

/// Has the layout of `bfloat16_t`. Arithmetic goes through float.
class BFloat16 {
public:
  BFloat16() = default;
  __aicore__ static constexpr BFloat16 fromBits(uint16_t bits) { return BFloat16(bits); }
  __aicore__ constexpr uint16_t bits() const { return bits_; }

  /// Rounds to nearest, with ties to even.
  __aicore__ static BFloat16 fromFloat(float value) {
    if (value != value) return fromBits(0x7fff);
    const auto bits = bitCast<uint32_t>(value);
    return fromBits(static_cast<uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16));
  }
  __aicore__ float toFloat() const { return bitCast<float>(uint32_t{bits_} << 16); }

private:
  __aicore__ explicit constexpr BFloat16(uint16_t bits) : bits_(bits) {}

  uint16_t bits_;
};

} // namespace cu2asc
