/// What each operation of rules/vector means in CUDA, in plain C++ that shares nothing with the helpers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

/// A lane's value is kept as the bits that its tensor holds.
struct Kind {
  int bits;
  bool isSigned;
  int digits; ///< Of the significand; 0 for an integer.
  int lowestExponent;

  bool isFloat() const { return digits != 0; }
  bool isHalf() const { return digits == 11; }
  bool isBool() const { return bits == 1; }

  double decode(uint32_t lane) const {
    if (!isFloat()) return isSigned ? static_cast<double>(static_cast<int32_t>(lane)) : lane;
    if (isHalf()) {
      const int exponent = lane >> 10 & 31, fraction = lane & 1023;
      const double finite = std::ldexp(exponent != 0 ? fraction + 1024 : fraction, std::max(exponent, 1) - 25);
      return std::copysign(exponent < 31 ? finite : fraction != 0 ? NAN : INFINITY, (lane & 0x8000) != 0 ? -1 : 1);
    }
    float value;
    std::memcpy(&value, &lane, 4);
    return value;
  }

  uint32_t wrap(int64_t value) const {
    const uint64_t top = static_cast<uint64_t>(value) << (64 - bits);
    return static_cast<uint32_t>(isSigned ? static_cast<int64_t>(top) >> (64 - bits) : top >> (64 - bits));
  }

  /// Rounds to nearest, once.
  uint32_t round(long double value) const {
    if (std::isfinite(value) && value != 0) {
      const int unit = std::max(std::ilogb(value), lowestExponent) - digits + 1;
      value = std::ldexp(std::rint(std::ldexp(value, -unit)), unit);
    }
    const float single = static_cast<float>(value);
    uint32_t lane;
    std::memcpy(&lane, &single, 4);
    if (!isHalf()) return lane;
    const float size = std::fabs(single);
    const uint32_t rest = std::isnan(size)  ? 0x7E00
                          : size > 65504    ? 0x7C00
                          : size < 0x1p-14f ? static_cast<uint32_t>(size * 0x1p24f)
                                            : ((lane & 0x7FFFFFFF) >> 13) - (112 << 10);
    return (lane >> 16 & 0x8000) | rest;
  }
};

inline const Kind &kindOf(const std::string &name) {
  static const std::map<std::string, Kind> kinds = {{"bool", {1, false, 0, 0}},    {"i8", {8, true, 0, 0}},
                                                    {"u8", {8, false, 0, 0}},      {"i16", {16, true, 0, 0}},
                                                    {"u16", {16, false, 0, 0}},    {"i32", {32, true, 0, 0}},
                                                    {"u32", {32, false, 0, 0}},    {"f16", {16, true, 11, -14}},
                                                    {"bf16", {16, true, 8, -126}}, {"f32", {32, true, 24, -126}}};
  return kinds.at(name);
}

inline std::vector<uint32_t> edgeValues(const Kind &kind) {
  std::vector<uint32_t> values;
  if (kind.isFloat()) {
    for (const double size : {0.0, 1.0, 2.0, double(NAN), double(INFINITY), 0.5, 3.0, 1e-45, 1e-7, 3.4028234e38,
                              65504.0, 2147483648.0, 2.5, 88.9, 0.3, 1e-39}) {
      values.push_back(kind.round(size));
      values.push_back(kind.round(-size));
    }
  } else {
    for (const int64_t size : {0LL, 1LL, 1LL << (kind.bits - 1), (1LL << (kind.bits - 1)) - 1, 2LL, 3LL, 7LL, 31LL,
                               32LL, 33LL, 255LL, 256LL, 1000LL, 65535LL, 16777217LL, 1073741825LL}) {
      values.push_back(kind.wrap(size));
      values.push_back(kind.wrap(-size));
    }
  }
  return values;
}

/// Mostly of the sizes at which functions change method, sometimes any bits at all.
inline uint32_t randomValue(const Kind &kind, std::mt19937 &random) {
  const uint32_t bits = random();
  if (!kind.isFloat()) return kind.wrap(static_cast<int32_t>(bits) >> (random() % 4 == 0 ? 0 : random() % 32));
  if (random() % 8 == 0) return kind.isHalf() ? bits & 0xFFFF : bits >> (32 - kind.bits) << (32 - kind.bits);
  constexpr double kSizes[] = {0.001, 0.7, 1, 1.3, 4, 12, 110, 120000};
  return kind.round(static_cast<int32_t>(bits) / 0x1p31 * kSizes[random() % 8]);
}

/// The result for operands a, b and c in a lane; nothing where C++ leaves it undefined.
using Meaning = std::function<std::optional<uint32_t>(uint32_t a, uint32_t b, uint32_t c, uint32_t lane)>;

inline uint32_t converted(const Kind &from, const Kind &to, uint32_t a) {
  const double value = from.decode(a);
  if (to.isBool()) return value != 0;
  if (to.isFloat()) return to.round(value);
  if (!from.isFloat()) return to.wrap(static_cast<int64_t>(value));
  if (std::isnan(value)) return 0;
  return to.wrap(
      static_cast<int64_t>(to.isSigned ? std::clamp(value, -0x1p31, 0x1p31 - 1) : std::clamp(value, 0.0, 0x1p32 - 1)));
}

inline uint32_t reinterpreted(const Kind &from, const Kind &to, uint32_t a) {
  const uint32_t bits = from.digits == 8 ? a >> 16 : a;
  if (!to.isFloat()) return to.wrap(bits);
  return to.isHalf() ? bits & 0xFFFF : bits << (32 - to.bits);
}

using Real = long double;

inline Real smaller(Real a, Real b) { return a == b ? (std::signbit(a) ? a : b) : std::isnan(b) || a < b ? a : b; }

// Each entry of these tables is an expression in a, b and c.
#define REAL(...) [](Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real c) -> Real { return __VA_ARGS__; }
#define LIBRARY(name) {#name "f", REAL(std::name(static_cast<double>(a)))}
#define INTEGER(...) [](int64_t a, [[maybe_unused]] int64_t b) -> int64_t { return __VA_ARGS__; }

inline const std::map<std::string, Real (*)(Real, Real, Real)> kTests = {{"eq", REAL(a == b)},
                                                                         {"ne", REAL(a != b)},
                                                                         {"lt", REAL(a < b)},
                                                                         {"le", REAL(a <= b)},
                                                                         {"gt", REAL(a > b)},
                                                                         {"ge", REAL(a >= b)},
                                                                         {"isnan", REAL(std::isnan(a))},
                                                                         {"isinf", REAL(std::isinf(a))},
                                                                         {"isfinite", REAL(std::isfinite(a))},
                                                                         {"signbit", REAL(std::signbit(a))}};

inline const std::map<std::string, Real (*)(Real, Real, Real)> kRealFunctions = {
    {"add", REAL(a + b)},
    {"sub", REAL(a - b)},
    {"mul", REAL(a *b)},
    {"div", REAL(a / b)},
    {"neg", REAL(-a)},
    {"abs", REAL(std::fabs(a))},
    {"min", REAL(smaller(a, b))},
    {"fminf", REAL(smaller(a, b))},
    {"max", REAL(-smaller(-a, -b))},
    {"fmaxf", REAL(-smaller(-a, -b))},
    {"fmaf", REAL(std::fma(float(a), float(b), float(c)))},
    {"__cu2asc_fma_half", REAL(a *b + c)},
    {"copysignf", REAL(std::copysign(a, b))},
    {"rsqrtf", REAL(1 / std::sqrt(a))},
    {"powf", REAL(std::pow(double(a), double(b)))},
    {"atan2f", REAL(std::atan2(double(a), double(b)))},
    {"exp10f", REAL(std::pow(10.0, double(a)))},
    LIBRARY(fabs),
    LIBRARY(sqrt),
    LIBRARY(floor),
    LIBRARY(ceil),
    LIBRARY(trunc),
    LIBRARY(rint),
    LIBRARY(round),
    LIBRARY(exp),
    LIBRARY(exp2),
    LIBRARY(expm1),
    LIBRARY(log),
    LIBRARY(log2),
    LIBRARY(log10),
    LIBRARY(log1p),
    LIBRARY(tanh),
    LIBRARY(sinh),
    LIBRARY(cosh),
    LIBRARY(erf),
    LIBRARY(sin),
    LIBRARY(cos),
    LIBRARY(tan),
    LIBRARY(asin),
    LIBRARY(acos),
    LIBRARY(atan)};

inline const std::map<std::string, int64_t (*)(int64_t, int64_t)> kIntegerFunctions = {
    {"add", INTEGER(a + b)},
    {"sub", INTEGER(a - b)},
    {"mul", INTEGER(uint64_t(a) * uint64_t(b))},
    {"div", INTEGER(a / b)},
    {"rem", INTEGER(a % b)},
    {"neg", INTEGER(-a)},
    {"abs", INTEGER(std::abs(a))},
    {"min", INTEGER(std::min(a, b))},
    {"max", INTEGER(std::max(a, b))},
    {"and", INTEGER(a &b)},
    {"or", INTEGER(a | b)},
    {"xor", INTEGER(a ^ b)},
    {"not", INTEGER(~a)},
    {"shl", INTEGER(uint64_t(a) << std::min(uint32_t(b), 32U))},
    {"shr", INTEGER(a >> std::min(uint32_t(b), 32U))},
    {"__popc", INTEGER(__builtin_popcount(uint32_t(a)))}};

/// Throws for an operation that it does not know, so that a new rule cannot go untested.
inline Meaning meaningOf(const std::string &op, const Kind &in, const Kind &out) {
  using U = uint32_t;
  if (op == "copy" || op == "broadcast") return [](U a, U, U, U) { return a; };
  if (op == "ramp") return [](U a, U b, U, U lane) { return a + b * lane; };
  if (op == "select") return [](U a, U b, U c, U) { return a != 0 ? b : c; };
  if (op == "convert") return [=](U a, U, U, U) { return converted(in, out, a); };
  if (op == "bitcast") return [=](U a, U, U, U) { return reinterpreted(in, out, a); };
  if (kTests.count(op) != 0) {
    return [=, test = kTests.at(op)](U a, U b, U, U) -> U { return test(in.decode(a), in.decode(b), 0) != 0; };
  }
  if (in.isFloat()) {
    return [=, function = kRealFunctions.at(op)](U a, U b, U c, U) {
      return out.round(function(in.decode(a), in.decode(b), in.decode(c)));
    };
  }
  return [=, function = kIntegerFunctions.at(op), divides = op == "div" || op == "rem"](U a, U b, U,
                                                                                        U) -> std::optional<U> {
    if (divides && b == 0) return std::nullopt;
    return out.wrap(function(static_cast<int64_t>(in.decode(a)), static_cast<int64_t>(in.decode(b))));
  };
}

/// Zeros keep their sign, and infinities and NaN stay what they are, whatever the bound.
inline bool agrees(const Kind &kind, uint32_t actual, uint32_t expected, uint32_t ulps) {
  if (actual == expected) return true;
  if (!kind.isFloat()) return false;
  const double got = kind.decode(actual), wanted = kind.decode(expected);
  if (!std::isfinite(got) || !std::isfinite(wanted)) return std::isnan(got) && std::isnan(wanted);
  return std::max(actual, expected) - std::min(actual, expected) <= ulps;
}
