// The primitives that state their rounding, done by the host's own arithmetic in that mode.
#include "Primitive.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>

namespace {

/// The volatile copies keep the operation between the two changes of mode. -frounding-math is no
/// substitute: under it, Clang 19 miscompiles conversions to __bf16.
template <class Operation, class... Operands> auto inMode(int mode, Operation operation, Operands... operands) {
  std::fesetround(mode);
  const volatile auto result = operation([](const volatile auto &copy) { return copy; }(operands)...);
  std::fesetround(FE_TONEAREST);
  return result;
}

/// Rounds to odd, after which rounding to a narrower type is as good as rounding the exact result.
float fmaToOdd(float a, float b, float c) {
  const auto fused = [](auto... operands) { return std::fma(operands...); };
  const float down = inMode(FE_DOWNWARD, fused, a, b, c), up = inMode(FE_UPWARD, fused, a, b, c);
  return (std::bit_cast<uint32_t>(down) & 1) != 0 ? down : up;
}

} // namespace

#define CU2ASC_ARITHMETIC(Real, prefix, fused, suffix, mode)                                                           \
  CU2ASC_PRIMITIVE(Real, prefix##add_##suffix, Real a, Real b) {                                                       \
    return inMode(mode, [](Real x, Real y) { return x + y; }, a, b);                                                   \
  }                                                                                                                    \
  CU2ASC_PRIMITIVE(Real, prefix##mul_##suffix, Real a, Real b) {                                                       \
    return inMode(mode, [](Real x, Real y) { return x * y; }, a, b);                                                   \
  }                                                                                                                    \
  CU2ASC_PRIMITIVE(Real, prefix##div_##suffix, Real a, Real b) {                                                       \
    return inMode(mode, [](Real x, Real y) { return x / y; }, a, b);                                                   \
  }                                                                                                                    \
  CU2ASC_PRIMITIVE(Real, prefix##sqrt_##suffix, Real a) {                                                              \
    return inMode(mode, [](Real x) { return std::sqrt(x); }, a);                                                       \
  }                                                                                                                    \
  CU2ASC_PRIMITIVE(Real, fused##_##suffix, Real a, Real b, Real c) {                                                   \
    return inMode(mode, [](Real x, Real y, Real z) { return std::fma(x, y, z); }, a, b, c);                            \
  }
// Every source fits a long double exactly.
#define CU2ASC_CONVERSION(To, name, From, mode)                                                                        \
  CU2ASC_PRIMITIVE(To, name, From a) {                                                                                 \
    return inMode(mode, [](long double x) { return static_cast<To>(x); }, static_cast<long double>(a));                \
  }
#define CU2ASC_MODE(suffix, mode)                                                                                      \
  CU2ASC_ARITHMETIC(float, __f, __fmaf, suffix, mode)                                                                  \
  CU2ASC_ARITHMETIC(double, __d, __fma, suffix, mode)                                                                  \
  CU2ASC_CONVERSION(float, __ll2float_##suffix, int64_t, mode)                                                         \
  CU2ASC_CONVERSION(float, __ull2float_##suffix, uint64_t, mode)                                                       \
  CU2ASC_CONVERSION(float, __double2float_##suffix, double, mode)                                                      \
  CU2ASC_CONVERSION(double, __ll2double_##suffix, int64_t, mode)                                                       \
  CU2ASC_CONVERSION(double, __ull2double_##suffix, uint64_t, mode)
CU2ASC_MODE(rz, FE_TOWARDZERO)
CU2ASC_MODE(ru, FE_UPWARD)
CU2ASC_MODE(rd, FE_DOWNWARD)

CU2ASC_PRIMITIVE(_Float16, __cu2asc_fma_half, _Float16 a, _Float16 b, _Float16 c) {
  return static_cast<_Float16>(fmaToOdd(a, b, c));
}
CU2ASC_PRIMITIVE(__bf16, __cu2asc_fma_bfloat16, __bf16 a, __bf16 b, __bf16 c) {
  return static_cast<__bf16>(fmaToOdd(a, b, c));
}
