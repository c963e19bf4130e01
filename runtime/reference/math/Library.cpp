// CUDA's math library on the host's. Each function works in a wider type unless the host's own version is already
// within about half an ulp, so that nearly every result is the correctly rounded one.
#include "Primitive.h"

#include <climits>
#include <cmath>
#include <numbers>

namespace {

using Long = long double;
constexpr Long kPi = std::numbers::pi_v<Long>;
constexpr Long kRootOfTwo = std::numbers::sqrt2_v<Long>;
constexpr Long kInverseRootOfPi = std::numbers::inv_sqrtpi_v<Long>;

template <class Real> Real larger(Real a, Real b) { return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b); }
template <class Real> Real smaller(Real a, Real b) { return a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b); }

Long sinPi(Long x) {
  const Long turn = std::remainder(x, 2.0L);
  const Long folded = std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn;
  return folded == 0 ? std::copysign(0.0L, x) : std::sin(kPi * folded);
}

Long cosPi(Long x) {
  const Long turn = std::fabs(std::remainder(x, 2.0L));
  return turn < 0.25L ? std::cos(kPi * turn) : std::sin(kPi * (0.5L - turn));
}

/// e^(scale * x^2) without the rounding of the square; `scale` is a power of two.
Long expOfSquare(Long x, Long scale) {
  const Long square = x * x;
  return std::exp(scale * square) * (std::isfinite(square) && square < 1e5L ? 1 + scale * std::fma(x, x, -square) : 1);
}

Long scaledErfc(Long x) {
  if (!(x > 50)) return expOfSquare(x, 1) * std::erfc(x);
  Long series = 1;
  for (int k = 8; k > 0; --k) series = 1 - series * (2 * k - 1) / (2 * x * x);
  return series * kInverseRootOfPi / x;
}

Long normalDistribution(Long x) {
  return x < -1 ? expOfSquare(x, -0.5L) * scaledErfc(-x / kRootOfTwo) / 2 : std::erfc(-x / kRootOfTwo) / 2;
}

/// The x >= 0 at which erf is `inside` and erfc is `outside`. The smaller of the two is the accurate one.
Long inverseErf(Long inside, Long outside) {
  if (outside == 0) return INFINITY;
  // Winitzki's approximation, then Halley's method.
  const Long logarithm = inside < 0.5L ? std::log1p(-inside * inside) : std::log(outside * (1 + inside));
  const Long middle = 2 / (kPi * 0.147L) + logarithm / 2;
  Long x = inside < 1e-4L ? inside : std::sqrt(std::sqrt(middle * middle - logarithm / 0.147L) - middle);
  for (int round = 0; round < 20; ++round) {
    const Long excess = inside < 0.5L ? std::erf(x) - inside : outside - std::erfc(x);
    const Long step = excess * std::exp(x * x) / (2 * kInverseRootOfPi);
    x -= step / (1 + x * step);
    if (std::fabs(step) <= 1e-9L * x) break;
  }
  return x;
}

Long erfInverse(Long p) {
  return std::fabs(p) <= 1 ? std::copysign(inverseErf(std::fabs(p), 1 - std::fabs(p)), p) : NAN;
}
Long erfcInverse(Long q) { return q >= 0 && q < 1 ? inverseErf(1 - q, q) : q < 0 ? NAN : erfInverse(1 - q); }

Long modifiedBessel(int order, Long x) {
  if (std::isnan(x)) return x;
  const Long size = std::fabs(x) > 1000 ? INFINITY : std::cyl_bessel_il(order, std::fabs(x));
  return order == 1 ? std::copysign(size, x) : size;
}

Long logGamma(Long x) {
  int sign = 0;
  return lgammal_r(x, &sign);
}

Long length(Long a, Long b, Long c, Long d) { return std::hypot(std::hypot(a, b), std::hypot(c, d)); }

template <class Real> int exponentOf(Real x) { return std::isnan(x) || x == 0 ? INT_MIN : std::ilogb(x); }

template <class Real> int quotientBits(Real x, Real y) {
  int quotient = 0;
  return std::isnan(std::remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

} // namespace

// `result` is an expression in x, y, z and w, which have the type `ForFloat` or `ForDouble`.
#define CU2ASC_UNARY(name, ForFloat, ForDouble, result)                                                                \
  CU2ASC_PRIMITIVE(float, name##f, float a) {                                                                          \
    const ForFloat x = a;                                                                                              \
    return static_cast<float>(result);                                                                                 \
  }                                                                                                                    \
  CU2ASC_PRIMITIVE(double, name, double a) {                                                                           \
    const ForDouble x = a;                                                                                             \
    return static_cast<double>(result);                                                                                \
  }
#define CU2ASC_BINARY(name, ForFloat, ForDouble, result)                                                               \
  CU2ASC_PRIMITIVE(float, name##f, float a, float b) {                                                                 \
    const ForFloat x = a, y = b;                                                                                       \
    return static_cast<float>(result);                                                                                 \
  }                                                                                                                    \
  CU2ASC_PRIMITIVE(double, name, double a, double b) {                                                                 \
    const ForDouble x = a, y = b;                                                                                      \
    return static_cast<double>(result);                                                                                \
  }
#define CU2ASC_AS_IS(name) CU2ASC_UNARY(name, float, double, std::name(x))
#define CU2ASC_IN_DOUBLE(name) CU2ASC_UNARY(name, double, double, std::name(x))
#define CU2ASC_WIDER(name) CU2ASC_UNARY(name, double, Long, std::name(x))
#define CU2ASC_IN_LONG(name, result) CU2ASC_UNARY(name, Long, Long, result)

// clang-format off
CU2ASC_AS_IS(ceil) CU2ASC_AS_IS(floor) CU2ASC_AS_IS(rint) CU2ASC_AS_IS(round) CU2ASC_AS_IS(trunc) CU2ASC_AS_IS(fabs)
CU2ASC_AS_IS(logb) CU2ASC_AS_IS(sqrt) CU2ASC_AS_IS(exp) CU2ASC_AS_IS(exp2)
CU2ASC_IN_DOUBLE(log) CU2ASC_IN_DOUBLE(log2) CU2ASC_IN_DOUBLE(sin) CU2ASC_IN_DOUBLE(cos) CU2ASC_IN_DOUBLE(tan)
CU2ASC_IN_DOUBLE(asin) CU2ASC_IN_DOUBLE(acos) CU2ASC_IN_DOUBLE(atan)
CU2ASC_WIDER(cbrt) CU2ASC_WIDER(expm1) CU2ASC_WIDER(log10) CU2ASC_WIDER(log1p)
CU2ASC_WIDER(sinh) CU2ASC_WIDER(cosh) CU2ASC_WIDER(tanh) CU2ASC_WIDER(asinh) CU2ASC_WIDER(acosh) CU2ASC_WIDER(atanh)
CU2ASC_WIDER(erf) CU2ASC_WIDER(erfc) CU2ASC_WIDER(tgamma)
    // clang-format on

    // A GPU's rsqrtf is approximate too; this form is the one that a port computes.
    CU2ASC_UNARY(rsqrt, float, Long, 1 / std::sqrt(x)) CU2ASC_UNARY(rcbrt, double, Long, 1 / std::cbrt(x))
        CU2ASC_IN_LONG(exp10, exp10l(x)) CU2ASC_IN_LONG(sinpi, sinPi(x)) CU2ASC_IN_LONG(cospi, cosPi(x))
            CU2ASC_IN_LONG(erfcx, scaledErfc(x)) CU2ASC_IN_LONG(erfinv, erfInverse(x))
                CU2ASC_IN_LONG(erfcinv, erfcInverse(x)) CU2ASC_IN_LONG(normcdf, normalDistribution(x))
                    CU2ASC_IN_LONG(normcdfinv, 0 - kRootOfTwo * erfcInverse(2 * x)) CU2ASC_IN_LONG(lgamma, logGamma(x))
                        CU2ASC_IN_LONG(j0, j0l(x)) CU2ASC_IN_LONG(j1, j1l(x)) CU2ASC_IN_LONG(y0, y0l(x))
                            CU2ASC_IN_LONG(y1, y1l(x)) CU2ASC_IN_LONG(cyl_bessel_i0, modifiedBessel(0, x))
                                CU2ASC_IN_LONG(cyl_bessel_i1, modifiedBessel(1, x))

                                    CU2ASC_BINARY(fmax, float, double, larger(x, y)) CU2ASC_BINARY(fmin, float, double,
                                                                                                   smaller(x, y))
                                        CU2ASC_BINARY(copysign, float, double, std::copysign(x, y))
                                            CU2ASC_BINARY(nextafter, float, double, std::nextafter(x, y))
                                                CU2ASC_BINARY(fmod, float, double, std::fmod(x, y))
                                                    CU2ASC_BINARY(remainder, Long, Long, std::remainder(x, y))
                                                        CU2ASC_BINARY(pow, double, double,
                                                                      x == 1 || y == 0
                                                                          ? 1
                                                                          : std::pow(x,
                                                                                     y)) // Even for a signalling NaN.
    CU2ASC_BINARY(atan2, double, double, std::atan2(x, y)) CU2ASC_BINARY(hypot, double, Long, std::hypot(x, y))
        CU2ASC_BINARY(rhypot, double, Long, 1 / std::hypot(x, y))

#define CU2ASC_OTHERS(Real, f)                                                                                         \
  CU2ASC_PRIMITIVE(Real, fma##f, Real x, Real y, Real z) { return std::fma(x, y, z); }                                 \
  CU2ASC_PRIMITIVE(Real, ldexp##f, Real x, int n) { return std::ldexp(x, n); }                                         \
  CU2ASC_PRIMITIVE(int, ilogb##f, Real x) { return exponentOf(x); }                                                    \
  CU2ASC_PRIMITIVE(int, __cu2asc_quotient##f, Real x, Real y) { return quotientBits(x, y); }                           \
  CU2ASC_PRIMITIVE(Real, jn##f, int n, Real x) { return n < 0 ? NAN : static_cast<Real>(jnl(n, x)); }                  \
  CU2ASC_PRIMITIVE(Real, yn##f, int n, Real x) { return n < 0 ? NAN : static_cast<Real>(ynl(n, x)); }                  \
  CU2ASC_PRIMITIVE(Real, norm4d##f, Real x, Real y, Real z, Real w) { return static_cast<Real>(length(x, y, z, w)); }  \
  CU2ASC_PRIMITIVE(Real, rnorm4d##f, Real x, Real y, Real z, Real w) {                                                 \
    return static_cast<Real>(1 / length(x, y, z, w));                                                                  \
  }
            CU2ASC_OTHERS(float, f) CU2ASC_OTHERS(double, )

// A GPU's fast functions only promise less, so the accurate ones serve.
#define CU2ASC_FAST(name)                                                                                              \
  CU2ASC_PRIMITIVE(float, __##name, float x) { return __cu2asc_math_##name(x); }
    // clang-format off
CU2ASC_FAST(expf) CU2ASC_FAST(exp10f) CU2ASC_FAST(logf) CU2ASC_FAST(log2f) CU2ASC_FAST(log10f)
CU2ASC_FAST(sinf) CU2ASC_FAST(cosf) CU2ASC_FAST(tanf) CU2ASC_FAST(tanhf)
CU2ASC_PRIMITIVE(float, __powf, float x, float y) { return __cu2asc_math_powf(x, y); }
// clang-format on
CU2ASC_PRIMITIVE(float, __frsqrt_rn, float x) { return static_cast<float>(1 / std::sqrt(Long{x})); }
