// Every rule of rules/device: the support function that it emits against the reference's primitive.
#include "CudaMath.h"
#include "Values.h"
#include "cu2asc/math.h"

#include <gtest/gtest.h>

namespace cu2asc::test {
namespace {

bool isBessel(std::string_view name) { return name[0] == 'j' || name[0] == 'y'; }

/// CUDA too bounds only the absolute error near the zeros of these.
bool isNearAZero(std::string_view name, double last, double expected, double actual) {
  const bool hasZeros = (isBessel(name) && std::fabs(last) > 0.5) || (name == "lgamma" && last < -2);
  return hasZeros && std::fabs(expected - actual) < 1e-17;
}

template <class Result, class... Parameters, class Emitted>
void check(std::string_view name, uint64_t bound, Result (*reference)(Parameters...), Emitted emitted) {
  Operands operands;
  uint64_t worst = 0;
  int inexact = 0;
  const int count = sampleCount(isBessel(name) ? 4000 : 40000);
  for (int i = 0; i < count; ++i) {
    std::tuple<Parameters...> arguments{operands.next<Parameters>()...};
    if (isBessel(name) && sizeof...(Parameters) == 2) std::get<0>(arguments) = operands.below(40) - 1;
    const Result expected = std::apply(reference, arguments);
    const Result actual = onHost(std::apply([&](auto... values) { return emitted(onDevice(values)...); }, arguments));
    const uint64_t distance = ulpDistance(expected, actual);
    const auto last = static_cast<double>(std::get<sizeof...(Parameters) - 1>(arguments));
    if (distance > bound && isNearAZero(name, last, expected, actual)) continue;
    ASSERT_LE(distance, bound) << name << " of " << std::apply(show<Parameters...>, arguments) << "gave "
                               << show(actual) << "for " << show(expected);
    worst = std::max(worst, distance);
    inexact += distance != 0 ? 1 : 0;
  }
  if (bound > 0) std::cout << name << ": at most " << worst << " ulp, " << 100.0 * inexact / count << "% differ\n";
}

TEST(MathLibrary, EachRuleIsWithinItsBound) {
#define RULE(name, ulp, ...)                                                                                           \
  check(#name, ulp, cuda::primitive_##name, [](auto... values) { return __VA_ARGS__(values...); });
#include "Rules.inc"
#undef RULE
}

// These two sides could agree on a wrong function, so some values are pinned. They come from mpmath.
TEST(MathLibrary, FunctionsThatTheHostLacksHaveTheirKnownValues) {
  EXPECT_DOUBLE_EQ(cuda::erfinv(0.5), 0.47693627620446987338);
  EXPECT_DOUBLE_EQ(cuda::erfcinv(1e-10), 4.5728249673894852748);
  EXPECT_DOUBLE_EQ(cuda::erfcx(100.0), 0.0056416137829894329036);
  EXPECT_DOUBLE_EQ(cuda::normcdf(-3.0), 0.0013498980316300945267);
  EXPECT_DOUBLE_EQ(cuda::normcdfinv(0.75), 0.6744897501960817432);
  EXPECT_DOUBLE_EQ(cuda::cyl_bessel_i1(2.0), 1.5906368546373290634);
  EXPECT_DOUBLE_EQ(cuda::sinpi(1e6 + 0.25), M_SQRT1_2);
  EXPECT_EQ(cuda::cospi(3.0), -1);
  EXPECT_EQ(cuda::rnorm3df(0, 3, 4), 0.2f);
}

TEST(MathLibrary, ExactResultsAreExact) {
  for (int n = 0; n <= 22; ++n) {
    const double power = std::stod("1e" + std::to_string(n));
    EXPECT_EQ(onHost(log10(convert<Double>(onDevice(power)))), n);
    EXPECT_EQ(onHost(pow(convert<Double>(10), convert<Double>(n))), power);
    EXPECT_EQ(log2f(static_cast<float>(1 << n)), n);
    EXPECT_EQ(powf(2, static_cast<float>(n)), 1 << n);
    EXPECT_EQ(cbrtf(static_cast<float>(n * n * n)), n);
    EXPECT_EQ(powf(static_cast<float>(n * n), 0.5f), n);
  }
}

TEST(Intrinsics, InlineOnesFollowCudasDefinitions) {
  EXPECT_EQ(cuda::__mul24(0x01800000, 2), -0x1000000);
  EXPECT_EQ(cuda::__funnelshift_l(0x89abcdefu, 0x01234567u, 40), 0x23456789u);
  EXPECT_EQ(cuda::__funnelshift_rc(1, 2, 40), 2u);
  EXPECT_EQ(cuda::__byte_perm(0x33221100u, 0x77665544u, 0x0572), 0x00557722u);
  EXPECT_EQ(cuda::__fns(0xaaaaaaaau, 3, -2), 1u);
  EXPECT_EQ(cuda::__hadd(INT32_MAX, INT32_MAX), INT32_MAX);
  EXPECT_EQ(cuda::__sad(-3, 4, 10), 17u);
  EXPECT_EQ(cuda::__dp4a(0x01ff0203, 0x04040404, 100), 120);
  EXPECT_EQ(cuda::__vaddus4(0xf0010203u, 0x20010101u), 0xff020304u);
  EXPECT_EQ(cuda::__vcmplts2(0xffff0005u, 0x00000004u), 0xffff0000u);
  EXPECT_EQ(cuda::__vsadu4(0x00ff0a01u, 0xff000105u), 523u);
  EXPECT_EQ(cuda::__float2int_rn(2.5f), 2);
  EXPECT_EQ(cuda::__saturatef(NAN), 0);
  int exponent = 0;
  EXPECT_EQ(cuda::frexpf(0x1p-140f, &exponent), 0.5f);
  EXPECT_EQ(exponent, -139);
}

} // namespace
} // namespace cu2asc::test
