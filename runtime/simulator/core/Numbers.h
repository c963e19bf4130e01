/// The device's element types on the host, and the arithmetic that several units share.
#pragma once

#include "core/Faults.h"
#include "core/Target.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace cu2asc::sim {

/// Unlike `__bf16`, this needs no help from the compiler's support library.
struct BFloat {
  BFloat() = default;
  /// Rounds to nearest, ties to even.
  explicit BFloat(float value) {
    const auto wide = std::bit_cast<uint32_t>(value);
    bits = value != value ? 0x7FFF : (wide + 0x7FFF + (wide >> 16 & 1)) >> 16;
  }
  explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }

  uint16_t bits;
};

template <class T> inline constexpr bool kIsFloating = !std::is_integral_v<T>;

template <class T> T loadAs(const void *bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// The value in the type that arithmetic on it uses.
template <class T> auto widen(T value) {
  if constexpr (kIsFloating<T>)
    return static_cast<float>(value);
  else
    return value;
}

/// NaN wins, and -0 is below +0.
template <class T> T maximum(T a, T b) {
  if constexpr (kIsFloating<T>) {
    const float tie = std::bit_cast<float>(std::bit_cast<uint32_t>(a) & std::bit_cast<uint32_t>(b));
    return a > b ? a : b > a ? b : a == b ? tie : a + b;
  } else {
    return a > b ? a : b;
  }
}

template <class T> T minimum(T a, T b) {
  if constexpr (kIsFloating<T>) {
    const float tie = std::bit_cast<float>(std::bit_cast<uint32_t>(a) | std::bit_cast<uint32_t>(b));
    return a < b ? a : b < a ? b : a == b ? tie : a + b;
  } else {
    return a < b ? a : b;
  }
}

/// Calls `use` with a value of the type.
template <class Use> decltype(auto) withType(DataType type, Use use) {
  switch (type) {
  case DataType::Int8: return use(int8_t{});
  case DataType::UInt8: return use(uint8_t{});
  case DataType::Int16: return use(int16_t{});
  case DataType::UInt16: return use(uint16_t{});
  case DataType::Int32: return use(int32_t{});
  case DataType::UInt32: return use(uint32_t{});
  case DataType::Int64: return use(int64_t{});
  case DataType::Half: return use(half{});
  case DataType::BFloat16: return use(BFloat{});
  case DataType::Float: return use(float{});
  default: fail("unsupported-type", text("the device cannot compute with ", nameOf(type)));
  }
}

} // namespace cu2asc::sim
