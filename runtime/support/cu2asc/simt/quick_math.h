/// Common float functions for threads, within CUDA's ulp bounds. The methods and fits are those of cu2asc/lanes_math.h.
#pragma once

#include "cu2asc/simt/bits.h"

namespace cu2asc::simt::quick {
namespace detail {

constexpr float kLeastNormal = 0x1p-126f;
constexpr float kLog2E = 1.442695f, kLn2High = 0.693145751953125f, kLn2Low = 1.42860677e-6f;

template <class... Rest> __simt_callee__ inline float Polynomial(float x, float sum, Rest... rest) {
  ((sum = ::fmaf(sum, x, rest)), ...);
  return sum;
}

/// Keeps a NaN.
__simt_callee__ inline float Clamp(float x, float lowest, float highest) {
  return x < lowest ? lowest : x > highest ? highest : x;
}

__simt_callee__ inline bool IsFinite(float x) { return ::fabsf(x) <= 3.40282347e38f; }

__simt_callee__ inline float WithSign(float magnitude, float of) {
  return bitCast<float>(bitCast<uint32_t>(magnitude) | (bitCast<uint32_t>(of) & 0x80000000U));
}

__simt_callee__ inline float PowerOfTwo(int32_t exponent) { return bitCast<float>((exponent + 127) << 23); }

/// value * 2^n for |n| <= 250, in two halves so that neither factor overflows.
__simt_callee__ inline float Scale(float value, float n) {
  const int32_t whole = n == n ? static_cast<int32_t>(n) : 0;
  return value * PowerOfTwo(whole >> 1) * PowerOfTwo(whole - (whole >> 1));
}

struct Sum {
  float high, low;
};

/// ln x to about 30 bits. With x = m * 2^e and s = (m - 1) / (m + 1), that is e * ln 2 + 2 * atanh s.
__simt_callee__ inline Sum PreciseLog(float x) {
  if (!(x > 0.0f) || !IsFinite(x)) return {::logf(x), 0.0f};
  const bool isSubnormal = x < kLeastNormal;
  const int32_t bits = bitCast<int32_t>(isSubnormal ? x * 8388608.0f : x);
  const int32_t exponent = (bits - 0x3F3504F3) >> 23; // So that m is between the roots of 1/2 and 2.
  const float m = bitCast<float>(bits - exponent * (1 << 23)),
              e = static_cast<float>(exponent - (isSubnormal ? 23 : 0));
  const float f = m - 1.0f, s = f / (m + 1.0f), square = s * s;
  const float lost = ::fmaf(s, f, s + s - f) / (m + 1.0f);
  const float series = Polynomial(square, 1.2139718e-1f, 1.4249389e-1f, 2.0000486e-1f, 3.333333e-1f) * square;
  float low = ::fmaf(series, s + s, ::fmaf(e, kLn2Low, -2.0f * (lost + lost * square)));
  const float first = e * kLn2High + (s + s); // Two sums that keep their rounding errors.
  low += (e * kLn2High - first) + (s + s);
  const float high = first + low;
  return {high, low + (first - high)};
}

__simt_callee__ inline float ScaledLog(float x, float factor, float factorLow) {
  const Sum log = PreciseLog(x);
  return ::fmaf(log.high, factor, ::fmaf(log.low, factor, log.high * factorLow));
}

} // namespace detail

// The vendor's `sqrtf` and `expf` flush subnormal operands and results.
__simt_callee__ inline float Sqrt(float x) {
  return ::fabsf(x) < detail::kLeastNormal ? ::sqrtf(x * 0x1p24f) * 0x1p-12f : ::sqrtf(x);
}

__simt_callee__ inline float Exp(float x) {
  if (!(x < -87.0f)) return ::expf(x);
  return ::expf(x + 64.0f) * 1.60381089e-28f;
}

__simt_callee__ inline float Rsqrt(float x) { return 1.0f / Sqrt(x); }

__simt_callee__ inline float Exp2(float x) {
  const float clamped = detail::Clamp(x, -160.0f, 130.0f), n = ::rintf(clamped);
  return detail::Scale(::expf((clamped - n) * 0.6931472f), n);
}

/// 2^n * (e^r - 1) + (2^n - 1), where x = n * ln 2 + r.
__simt_callee__ inline float Expm1(float x) {
  using namespace detail;
  if (x == 0.0f || x != x) return x;
  float r = Clamp(x, -20.0f, 89.0f);
  const float n =
      ::fabsf(r) >= 0.41f ? ::rintf(r * kLog2E) : 0.0f; // Just past ln 2 / 2, the terms would nearly cancel.
  r = ::fmaf(n, -kLn2Low, ::fmaf(n, -kLn2High, r));
  r = ::fmaf(Polynomial(r, 1.981791e-4f, 1.395097e-3f, 8.3335005e-3f, 4.1666307e-2f, 1.6666666e-1f, 0.5f) * r, r, r);
  const float power = PowerOfTwo(n < 128.0f ? static_cast<int32_t>(n) : 127), result = ::fmaf(r, power, power - 1.0f);
  return n < 128.0f ? result : result + result;
}

__simt_callee__ inline float Log2(float x) { return detail::ScaledLog(x, detail::kLog2E, 1.925963e-8f); }
__simt_callee__ inline float Log10(float x) { return detail::ScaledLog(x, 4.3429446e-1f, 1.9699272e-8f); }

/// ln u + (x - (u - 1)) / u, where u is 1 + x after rounding.
__simt_callee__ inline float Log1p(float x) {
  const float u = x + 1.0f, lost = (x - (u - 1.0f)) / u;
  const detail::Sum log = detail::PreciseLog(u);
  return x == 0.0f ? x : (lost == lost ? lost : 0.0f) + log.low + log.high;
}

__simt_callee__ inline float Pow(float x, float y) {
  using namespace detail;
  if (y == 2.0f) return x * x;
  if (y == 0.0f || x == 1.0f) return 1.0f;
  const bool isWhole = ::truncf(y) == y, isOdd = isWhole && ::truncf(y * 0.5f) != y * 0.5f;
  if (x < 0.0f && IsFinite(x) && !isWhole) return bitCast<float>(0x7FFFFFFFU);
  if (x == -1.0f) return isOdd ? -1.0f : 1.0f;
  const Sum log = PreciseLog(::fabsf(x));
  const float product = log.high * y, modest = Clamp(product, -110.0f, 100.0f), n = ::rintf(modest * kLog2E);
  const float error = modest == product ? ::fmaf(log.low, y, ::fmaf(log.high, y, -product)) : 0.0f;
  const float magnitude = Scale(::expf(::fmaf(n, -kLn2High, modest) + ::fmaf(n, -kLn2Low, error)), n);
  return isOdd ? WithSign(magnitude, x) : magnitude;
}

__simt_callee__ inline float Tanh(float x) {
  const float size = ::fabsf(x), square = x * x;
  if (!(size < 0.625f)) return detail::WithSign(1.0f - 2.0f / (::expf(size + size) + 1.0f), x);
  const float series =
      detail::Polynomial(square, -5.695813e-3f, 2.0630825e-2f, -5.373714e-2f, 1.333141e-1f, -3.333328e-1f);
  return detail::WithSign(::fmaf(series * square, size, size), x);
}

__simt_callee__ inline float Erf(float x) {
  using namespace detail;
  const float size = Clamp(::fabsf(x), 0.0f, 4.0f);
  if (size < 0.925f) {
    const float series =
        Polynomial(x * x, -5.9595896e-4f, 4.987353e-3f, -2.6762966e-2f, 1.1281731e-1f, -3.761249e-1f, 1.2837915e-1f);
    return ::fmaf(series, x, x);
  }
  const float series = Polynomial(size, -1.1521861e-5f, 3.2564966e-4f, -3.6537584e-3f, 2.378535e-2f, -1.0626317e-1f,
                                  -6.351359e-1f, -1.2865217e-1f);
  return WithSign(1.0f - ::expf(::fmaf(series, size, -size)), x);
}

} // namespace cu2asc::simt::quick
