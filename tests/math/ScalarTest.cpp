// Emulated double and the conversions, against the host's own IEEE arithmetic.
#include "Values.h"

#include <gtest/gtest.h>

namespace cu2asc::test {
namespace {

static_assert(sizeof(Double) == 8 && std::is_trivial_v<Double>);
static_assert(sizeof(BFloat16) == 2 && std::is_trivial_v<BFloat16>);

TEST(Double, ArithmeticAndComparisonsAreBitForBit) {
  Operands operands;
  for (int i = sampleCount(1'000'000); i > 0; --i) {
    const auto a = operands.next<double>();
    const double b = i % 8 == 0 ? operands.nudged(-a) : operands.next<double>();
    const double c = i % 3 == 0 ? operands.nudged(-a * b) : operands.next<double>();
    const Double x = onDevice(a), y = onDevice(b);
    const auto same = [](Double actual, double expected) { return ulpDistance(onHost(actual), expected) == 0; };
    ASSERT_TRUE(same(x + y, a + b) && same(x - y, a - b) && same(-x, -a)) << show(a, b);
    ASSERT_TRUE(same(x * y, a * b)) << show(a, b);
    ASSERT_TRUE(same(x / y, a / b)) << show(a, b);
    ASSERT_TRUE(same(sqrt(x), std::sqrt(a)) && same(sqrt(x * x), std::sqrt(a * a))) << show(a);
    ASSERT_TRUE(same(fma(x, y, onDevice(c)), std::fma(a, b, c))) << show(a, b, c);
    ASSERT_EQ(std::tuple(x == y, x != y, x<y, x <= y, x> y, x >= y),
              std::tuple(a == b, a != b, a<b, a <= b, a> b, a >= b))
        << show(a, b);
  }
}

/// PTX's cvt.rzi, then the truncation that nvcc adds for types narrower than 32 bits.
template <class To, class From> To gpuInteger(From value) {
  using Wide = std::conditional_t<sizeof(To) >= 4, To, std::conditional_t<std::is_signed_v<To>, int32_t, uint32_t>>;
  using Limits = std::numeric_limits<Wide>;
  if (value != value) return sizeof(From) == 8 || sizeof(To) == 8 ? static_cast<To>(1ull << (8 * sizeof(Wide) - 1)) : 0;
  return static_cast<To>(
      static_cast<Wide>(std::clamp<long double>(static_cast<double>(value), Limits::min(), Limits::max())));
}

/// The host goes to __bf16 through float, and so rounds twice.
__bf16 nearestBFloat16(long double value) {
  if (!std::isfinite(value) || value == 0) return static_cast<__bf16>(static_cast<float>(value));
  const int lastPlace = std::max(std::ilogb(value), -126) - 7;
  return static_cast<__bf16>(static_cast<float>(std::ldexp(std::rint(std::ldexp(value, -lastPlace)), lastPlace)));
}

template <class To, class From> To gpuCast(From value) {
  using Exact = std::conditional_t<std::is_integral_v<From>, From, double>;
  if constexpr (std::is_same_v<To, __bf16>)
    return nearestBFloat16(static_cast<Exact>(value));
  else if constexpr (std::is_integral_v<To> && !std::is_same_v<To, bool> && !std::is_integral_v<From>)
    return gpuInteger<To>(value);
  else
    return static_cast<To>(static_cast<Exact>(value));
}

template <class To, class From> void checkConversion() {
  Operands operands;
  for (int i = sampleCount(20000); i > 0; --i) {
    const auto value = operands.next<From>();
    const To actual = onHost(convert<decltype(onDevice(To{}))>(onDevice(value)));
    if (ulpDistance(actual, gpuCast<To>(value)) != 0) FAIL() << __PRETTY_FUNCTION__ << ' ' << show(value, actual);
  }
}

template <class... Types> struct AllPairs {
  template <class To> static void checkTo() { (checkConversion<To, Types>(), ...); }
  static void check() { (checkTo<Types>(), ...); }
};

TEST(Convert, EveryPairOfTypesRoundsAndSaturatesAsCudaDoes) {
  AllPairs<bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, _Float16, __bf16, float,
           double>::check();
}

TEST(Integers, OversizedShiftsClamp) {
  EXPECT_EQ(shiftLeft(1u, 31), 0x80000000u);
  EXPECT_EQ(shiftLeft(1, 32), 0);
  EXPECT_EQ(shiftLeft(1, -1), 0);
  EXPECT_EQ(shiftLeft(int64_t{-1}, 63u), INT64_MIN);
  EXPECT_EQ(shiftRight(-8, 40), -1);
  EXPECT_EQ(shiftRight(~0u, 32), 0u);
  EXPECT_EQ(shiftRight(INT64_MAX, 64), 0);
}

TEST(Integers, AbsWraps) {
  EXPECT_EQ(abs(INT32_MIN), INT32_MIN);
  EXPECT_EQ(abs(int64_t{-5}), 5);
  EXPECT_EQ(abs(~0u), ~0u);
}

} // namespace
} // namespace cu2asc::test
