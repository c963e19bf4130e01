/// Seeded operands that favour the hard cases, and the passage of values between host and device types.
#pragma once

#include "cu2asc/scalar.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>
#include <sstream>

namespace cu2asc::test {

/// How many operands to try for each function. CU2ASC_MATH_SAMPLES asks for a longer run.
inline int sampleCount(int usual) {
  const char *asked = std::getenv("CU2ASC_MATH_SAMPLES");
  return asked != nullptr ? std::atoi(asked) : usual;
}

template <class T> using BitsOf =
    std::conditional_t<sizeof(T) == 8, uint64_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>>;

class Operands {
public:
  template <class T> T next() {
    if constexpr (std::is_same_v<T, bool>)
      return below(2) == 0;
    else if constexpr (std::is_integral_v<T>)
      return static_cast<T>(integer());
    else if (below(4) == 0)
      return std::bit_cast<T>(static_cast<BitsOf<T>>(below(2) == 0 ? engine_() : runs()));
    else
      return nudged(static_cast<T>(real()));
  }

  /// A value up to two steps away.
  template <class T> T nudged(T value) {
    return below(2) == 0 ? value
                         : std::bit_cast<T>(static_cast<BitsOf<T>>(std::bit_cast<BitsOf<T>>(value) + below(5) - 2));
  }

  int below(int limit) { return static_cast<int>(engine_() % limit); }

private:
  /// Long runs of ones and zeros, which provoke carries and ties.
  uint64_t runs() { return (~0ull << below(64)) ^ (~0ull << below(64)) ^ (~0ull << below(64)); }

  uint64_t integer() {
    switch (below(4)) {
    case 0: return below(80) - 40;
    case 1: return runs();
    case 2: return engine_() >> below(64);
    default: return engine_();
    }
  }

  double real() {
    const double sign = below(2) == 0 ? 1 : -1, unit = std::uniform_real_distribution<double>()(engine_);
    switch (below(8)) {
    case 0: return sign * (below(12) == 0 ? INFINITY : below(12) == 0 ? NAN : below(9) / 2.0);
    case 1: return sign * std::ldexp(below(2) == 0 ? 1 : unit, below(140) - 70);
    case 2: return sign * (1 + (below(2) == 0 ? 1 : -1) * std::ldexp(unit, -below(50)));
    case 3: return sign * below(1000) * M_PI_2;
    case 4: return sign * unit;
    case 5: return sign * std::ldexp(static_cast<double>(runs()), below(80) - 100);
    default: return sign * std::ldexp(unit, below(11));
    }
  }

  std::mt19937_64 engine_{1};
};

template <class T> T onDevice(T value) { return value; }
inline Double onDevice(double value) { return std::bit_cast<Double>(value); }
inline BFloat16 onDevice(__bf16 value) { return std::bit_cast<BFloat16>(value); }

template <class T> T onHost(T value) { return value; }
inline double onHost(Double value) { return std::bit_cast<double>(value); }
inline __bf16 onHost(BFloat16 value) { return std::bit_cast<__bf16>(value); }

/// The number of steps between two values. Two NaNs are equal; zeros of different signs are as far apart as can be.
template <class T> uint64_t ulpDistance(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a == b ? 0 : UINT64_MAX;
  } else {
    if (a != a || b != b) return a != a && b != b ? 0 : UINT64_MAX;
    const uint64_t left = std::bit_cast<BitsOf<T>>(a), right = std::bit_cast<BitsOf<T>>(b);
    if ((left ^ right) >> (8 * sizeof(T) - 1) != 0) return UINT64_MAX;
    return left < right ? right - left : left - right;
  }
}

template <class... T> std::string show(T... values) {
  std::ostringstream text;
  ((text << std::hexfloat << static_cast<std::conditional_t<std::is_integral_v<T>, int64_t, double>>(values) << ' '),
   ...);
  return text.str();
}

} // namespace cu2asc::test
