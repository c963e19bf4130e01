/// Trigonometric functions on float lanes, within CUDA's ulp bounds.
#pragma once

#include "cu2asc/lanes_math.h"
#include "cu2asc/math.h"

namespace cu2asc {
namespace detail {

constexpr float kHalfPi = 1.5707964f;
constexpr float kHalfPiLow = -4.371139e-8f;
constexpr float kHalfPiLowest = -1.7150994e-15f;

/// Past this, three floats do not hold enough of pi.
constexpr float kLargestReducible = 100000.0f;

enum class Circular { Sin, Cos, Tan };

/// Replaces `result` by the scalar function's value in the rare lanes whose angle is huge.
template <Circular kFunction> __aicore__ inline void RedoHugeAngles(const Floats &result, const Floats &angles,
                                                                    const Floats &temporary, const Mask &isHuge,
                                                                    uint32_t count) {
  const Steps v(count);
  v.Abs(temporary, angles);
  v.Compare(isHuge, temporary, CMPMODE::GT, kLargestReducible);
  const MaskReader huge(isHuge, count);
  for (uint32_t lane = huge.Find<1>(0); lane < count; lane = huge.Find<1>(lane + 1)) {
    const float angle = angles.GetValue(lane);
    if constexpr (kFunction == Circular::Sin) result.SetValue(lane, cu2asc::sinf(angle));
    if constexpr (kFunction == Circular::Cos) result.SetValue(lane, cu2asc::cosf(angle));
    if constexpr (kFunction == Circular::Tan) result.SetValue(lane, cu2asc::tanf(angle));
  }
}

template <Circular kFunction>
__aicore__ inline void Trigonometric(const Floats &dst, const Floats &a, Scratch &scratch, uint32_t count) {
  const Steps v(count);
  const Floats r = scratch.Get<float>(0);
  const Floats sine = scratch.Get<float>(1);
  const Floats cosine = scratch.Get<float>(2);
  const Floats square = scratch.Get<float>(3);
  const Lanes<int32_t> quadrant = scratch.Get<int32_t>(3);
  const Mask mask = scratch.GetMask(2);

  NearestMultiple(v, sine, a, 0.63661975f);
  v.Set(r, a);
  v.AddProduct(r, sine, -kHalfPi);
  v.AddProduct(r, sine, -kHalfPiLow);
  v.AddProduct(r, sine, -kHalfPiLowest);
  OddPolynomial(v, sine, r, square, -1.950554e-4f, 8.332095e-3f, -1.6666654e-1f);
  Polynomial(v, r, square, 2.441208e-5f, -1.388713e-3f, 4.166664e-2f, -0.5f);
  v.Mul(r, r, square);
  v.Add(cosine, r, 1.0f);

  v.Mul(r, a, 0.63661975f);
  v.Cast(quadrant, r, RoundMode::CAST_RINT);
  if (kFunction == Circular::Cos) v.Add(quadrant, quadrant, 1);
  v.ShiftLeft(As<int32_t>(r), quadrant, 31);
  if constexpr (kFunction == Circular::Tan) { // -cos / sin in odd quadrants.
    const Mask isEven = scratch.GetMask(3);
    v.Compare(isEven, As<int32_t>(r), CMPMODE::EQ, 0);
    v.Mul(r, cosine, -1.0f);
    v.Select(r, isEven, sine, r);
    v.Select(cosine, isEven, cosine, sine);
    v.Div(sine, r, cosine);
  } else {
    const Mask isEven = scratch.GetMask(4);
    v.Compare(isEven, As<int32_t>(r), CMPMODE::EQ, 0);
    v.Select(sine, isEven, sine, cosine);
    v.ShiftRight<uint32_t>(quadrant, quadrant, 1); // Its second bit flips the sign.
    v.ShiftLeft(quadrant, quadrant, 31);
    v.Add(As<int32_t>(sine), As<int32_t>(sine), quadrant);
  }
  RedoHugeAngles<kFunction>(sine, a, r, mask, count);
  if constexpr (kFunction == Circular::Cos) {
    v.Set(dst, sine);
  } else {
    KeepZero(v, dst, sine, a, mask);
  }
}

/// dst = quarters * pi / 2 + factor * a.
__aicore__ inline void Reflect(const Steps &v, const Floats &dst, float quarters, float factor, const Floats &a) {
  v.Mul(dst, a, factor);
  v.Add(dst, dst, quarters * kHalfPiLow);
  v.Add(dst, dst, quarters * kHalfPi);
}

/// Leaves the angle of the point (|x|, |y|) in scratch tensor 1. Spoils tensors 0 to 3.
template <typename X>
__aicore__ inline void FirstQuadrantAngle(const Steps &v, const Floats &y, const X &x, Scratch &scratch) {
  const Floats ratio = scratch.Get<float>(0);
  const Floats angle = scratch.Get<float>(1);
  const Floats work = scratch.Get<float>(2);
  const Mask isFlat = scratch.GetMask(3, 0);
  const Mask mask = scratch.GetMask(3, 1);
  v.Abs(ratio, y);
  v.Abs(work, Spread<float>(v, x, scratch, 2));
  v.Compare(isFlat, ratio, CMPMODE::LE, work);
  v.Max(angle, ratio, work);
  v.Min(work, ratio, work);
  v.Div(ratio, work, angle);
  if constexpr (kIsTensor<X>) { // Two infinities, and two zeros.
    v.Compare(mask, work, CMPMODE::EQ, angle);
    v.Not(mask, mask);
    v.Select(ratio, mask, ratio, 1.0f);
    v.Compare(mask, angle, CMPMODE::EQ, 0.0f);
    v.Select(ratio, mask, angle, ratio);
  }
  OddPolynomial(v, angle, ratio, work, -1.7904058e-3f, 1.08996965e-2f, -3.1148937e-2f, 5.792723e-2f, -8.401582e-2f,
                1.0951506e-1f, -1.4264102e-1f, 1.9998534e-1f, -3.33333e-1f);
  Reflect(v, work, 1.0f, -1.0f, angle);
  v.Select(angle, isFlat, angle, work);
}

/// Leaves asin |a| in scratch tensor 1 where mask 0 of tensor 3 is set, and half of acos |a| elsewhere.
__aicore__ inline void SmallArcsine(const Steps &v, const Floats &a, Scratch &scratch) {
  const Floats x = scratch.Get<float>(0);
  const Floats work = scratch.Get<float>(2);
  v.Abs(x, a);
  v.Compare(scratch.GetMask(3), x, CMPMODE::LE, 0.57f);
  v.Mul(work, x, -0.5f);
  v.Add(work, work, 0.5f);
  v.Sqrt(work, work);
  v.Select(x, scratch.GetMask(3), x, work);
  OddPolynomial(v, scratch.Get<float>(1), x, work, 4.8991244e-2f, 5.4324935e-3f, 3.443097e-2f, 4.4171616e-2f,
                7.502474e-2f, 1.6666624e-1f);
}

} // namespace detail

__aicore__ inline void Sin(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::Trigonometric<detail::Circular::Sin>(dst, a, scratch, count);
}

__aicore__ inline void Cos(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::Trigonometric<detail::Circular::Cos>(dst, a, scratch, count);
}

__aicore__ inline void Tan(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  detail::Trigonometric<detail::Circular::Tan>(dst, a, scratch, count);
}

__aicore__ inline void Atan(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  detail::FirstQuadrantAngle(v, a, 1.0f, scratch);
  detail::AddSign(v, dst, scratch.Get<float>(1), a, scratch.Get<float>(0));
}

__aicore__ inline void Atan2(const Lanes<float> &dst, const Lanes<float> &y, const Lanes<float> &x, Scratch &scratch,
                             uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> work = scratch.Get<float>(0);
  const Lanes<float> angle = scratch.Get<float>(1);
  detail::FirstQuadrantAngle(v, y, x, scratch);
  detail::SignIsClear(v, scratch.GetMask(3), x, scratch.Get<int32_t>(0));
  detail::Reflect(v, work, 2.0f, -1.0f, angle);
  v.Select(angle, scratch.GetMask(3), angle, work);
  detail::AddSign(v, dst, angle, y, work);
}

__aicore__ inline void Asin(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> work = scratch.Get<float>(0);
  const Lanes<float> angle = scratch.Get<float>(1);
  detail::SmallArcsine(v, a, scratch);
  v.Mul(work, angle, -2.0f); // This difference is exact, so the low part of pi comes last.
  v.Add(work, work, detail::kHalfPi);
  v.Add(work, work, detail::kHalfPiLow);
  v.Select(angle, scratch.GetMask(3), angle, work);
  detail::AddSign(v, dst, angle, a, work);
}

__aicore__ inline void Acos(const Lanes<float> &dst, const Lanes<float> &a, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Lanes<float> middle = scratch.Get<float>(0);
  const Lanes<float> angle = scratch.Get<float>(1);
  const Lanes<float> outer = scratch.Get<float>(2);
  const Mask isPositive = scratch.GetMask(3, 1);
  detail::SmallArcsine(v, a, scratch);
  detail::AddSign(v, middle, angle, a, middle);
  detail::Reflect(v, middle, 1.0f, -1.0f, middle);
  detail::Reflect(v, outer, 2.0f, -2.0f, angle);
  v.Add(angle, angle, angle);
  v.Compare(isPositive, a, detail::CMPMODE::GT, 0.0f);
  v.Select(outer, isPositive, angle, outer);
  v.Select(dst, scratch.GetMask(3), middle, outer);
}

} // namespace cu2asc
