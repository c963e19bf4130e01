#include "instructions/Arithmetic.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace cu2asc::sim {
namespace {

using AscendC::CMPMODE;
using AscendC::RoundMode;

/// Reciprocal and Rsqrt keep only the 8 good bits that a device can be relied on for.
float coarse(float exact) {
  return exact != exact ? exact : std::bit_cast<float>((std::bit_cast<uint32_t>(exact) + 0x4000) & 0xFFFF8000);
}

template <class T> T relu(T x) { return maximum(x, T{0}); }

/// `formula` takes the result's old value and the two sources, all widened.
template <class R, class S, class Formula>
[[gnu::always_inline]] inline void map(const Arrays &arrays, Formula formula) {
  R *result = static_cast<R *>(arrays.result);
  const S *a = static_cast<const S *>(arrays.a), *b = static_cast<const S *>(arrays.b);
  const size_t count = arrays.count;
#pragma clang loop vectorize(assume_safety)
  for (size_t i = 0; i < count; ++i) result[i] = static_cast<R>(formula(widen(result[i]), widen(a[i]), widen(b[i])));
}

#define CU2ASC_CASE(Name, formula)                                                                                     \
  case Operation::Name:                                                                                                \
    return map<R, S>(                                                                                                  \
        arrays, [=]([[maybe_unused]] auto old, [[maybe_unused]] auto a, [[maybe_unused]] auto b) { return formula; })

template <class R, class S> void accumulate(Operation operation, const Arrays &arrays) {
  const float s = widen(loadAs<S>(&arrays.scalar));
  switch (operation) {
    CU2ASC_CASE(Axpy, std::fma(a, s, old));
    CU2ASC_CASE(MulAddDst, std::fma(a, b, old));
    CU2ASC_CASE(FusedMulAdd, std::fma(a, old, b));
    CU2ASC_CASE(FusedMulAddRelu, relu(std::fma(a, old, b)));
  default: fail("unsupported-type", text(nameOf(operation), " does not take these types"));
  }
}

template <class S> void computeFloating(Operation operation, const Arrays &arrays) {
  using R = S;
  const float s = widen(loadAs<S>(&arrays.scalar));
  if (target().subnormalCost != 0 && arrays.mode == 0) {
    const float least = sizeof(S) == 4 ? std::numeric_limits<float>::min() : 0x1p-14F;
    const auto flushed = [least](float x) { return std::fabs(x) < least ? std::copysign(0.0F, x) : x; };
    switch (operation) {
      CU2ASC_CASE(Div, flushed(flushed(a) / flushed(b)));
      CU2ASC_CASE(Exp, flushed(std::exp(a)));
      CU2ASC_CASE(Ln, std::log(flushed(a)));
      CU2ASC_CASE(Sqrt, std::sqrt(flushed(a)));
      CU2ASC_CASE(Rsqrt, coarse(1 / std::sqrt(flushed(a))));
      CU2ASC_CASE(Reciprocal, flushed(coarse(1 / flushed(a))));
    default: break;
    }
  }
  switch (operation) {
    CU2ASC_CASE(Div, a / b);
    CU2ASC_CASE(Abs, std::fabs(a));
    CU2ASC_CASE(Exp, std::exp(a));
    CU2ASC_CASE(Ln, std::log(a));
    CU2ASC_CASE(Sqrt, std::sqrt(a));
    CU2ASC_CASE(Rsqrt, coarse(1 / std::sqrt(a)));
    CU2ASC_CASE(Reciprocal, coarse(1 / a));
    CU2ASC_CASE(LeakyRelu, a >= 0 ? a : a * s);
  default: return accumulate<S, S>(operation, arrays);
  }
}

template <class S> void computeBitwise(Operation operation, const Arrays &arrays) {
  using R = S;
  constexpr uint32_t kBits = sizeof(S) * 8;
  const int64_t amount = loadAs<S>(&arrays.scalar);
  if ((operation == Operation::ShiftLeft || operation == Operation::ShiftRight) && (amount < 0 || amount > kBits))
    fail("bad-parameter", text(nameOf(operation), " shifts by 0 to ", kBits, " bits, not ", amount));
  const int shift = static_cast<int>(std::min<int64_t>(amount & 63, kBits - 1));
  const S kept = amount < kBits || (std::is_signed_v<S> && operation == Operation::ShiftRight) ? S(-1) : 0;
  const int roundingBit = static_cast<int>(std::clamp<int64_t>(amount - 1, 0, kBits - 1));
  const int rounds = std::is_signed_v<S> && arrays.mode != 0 && amount != 0;
  switch (operation) {
    CU2ASC_CASE(And, a & b);
    CU2ASC_CASE(Or, a | b);
    CU2ASC_CASE(Not, ~a);
    CU2ASC_CASE(ShiftLeft, a << shift & kept);
    CU2ASC_CASE(ShiftRight, (a >> shift & kept) + (a >> roundingBit & rounds));
  default: fail("unsupported-type", text(nameOf(operation), " does not take these types"));
  }
}

template <class S> void computeSigned(Operation operation, const Arrays &arrays) {
  using R = S;
  const auto s = widen(loadAs<S>(&arrays.scalar));
  switch (operation) {
    CU2ASC_CASE(Add, a + b);
    CU2ASC_CASE(Sub, a - b);
    CU2ASC_CASE(Mul, a * b);
    CU2ASC_CASE(Max, maximum(a, b));
    CU2ASC_CASE(Min, minimum(a, b));
    CU2ASC_CASE(Adds, a + s);
    CU2ASC_CASE(Muls, a * s);
    CU2ASC_CASE(Maxs, maximum(a, s));
    CU2ASC_CASE(Mins, minimum(a, s));
    CU2ASC_CASE(Relu, relu(a));
    CU2ASC_CASE(AddRelu, relu<decltype(a)>(a + b));
    CU2ASC_CASE(SubRelu, relu<decltype(a)>(a - b));
  case Operation::CreateVecIndex:
    // The vendor's code counts the first block through float, and adds to that.
    for (size_t i = 0, perBlock = 32 / sizeof(S); i < arrays.count; ++i) {
      const size_t lane = arrays.mode + i;
      const float start = static_cast<float>(s) + static_cast<float>(lane % perBlock);
      const S first = kIsFloating<S> ? static_cast<S>(start) : static_cast<S>(static_cast<int64_t>(start));
      static_cast<S *>(arrays.result)[i] =
          static_cast<S>(widen(first) + static_cast<decltype(s)>(lane - lane % perBlock));
    }
    return;
  default:
    if constexpr (kIsFloating<S>)
      computeFloating<S>(operation, arrays);
    else
      computeBitwise<S>(operation, arrays);
  }
}

#undef CU2ASC_CASE

/// An operation whose exact result is then rounded to a narrower type.
void computeAndNarrow(Operation operation, DataType resultType, DataType sourceType, const Arrays &arrays) {
  std::vector<float> a(arrays.count), b(arrays.count);
  convert(DataType::Float, sourceType, RoundMode::CAST_NONE, a.data(), arrays.a, a.size());
  convert(DataType::Float, sourceType, RoundMode::CAST_NONE, b.data(), arrays.b, b.size());
  for (size_t i = 0; i < a.size(); ++i)
    a[i] = operation == Operation::MulCast ? a[i] * b[i]
                                           : relu(operation == Operation::AddReluCast ? a[i] + b[i] : a[i] - b[i]);
  convert(resultType, DataType::Float, RoundMode::CAST_RINT, arrays.result, a.data(), a.size());
}

template <class Use> void withIntegralRounding(RoundMode mode, Use use) {
  switch (mode) {
  case RoundMode::CAST_FLOOR: return use([](float x) { return std::floor(x); });
  case RoundMode::CAST_CEIL: return use([](float x) { return std::ceil(x); });
  case RoundMode::CAST_ROUND: return use([](float x) { return std::round(x); });
  case RoundMode::CAST_TRUNC: return use([](float x) { return std::trunc(x); });
  default: return use([](float x) { return std::nearbyint(x); });
  }
}

template <class R> R saturate(float whole) {
  constexpr R kLowest = std::numeric_limits<R>::min(), kHighest = std::numeric_limits<R>::max();
  if (whole >= static_cast<float>(kHighest)) return kHighest;
  return whole > static_cast<float>(kLowest) ? static_cast<R>(whole) : whole != whole ? 0 : kLowest;
}

/// Rounds to a floating type in a mode other than to nearest even.
template <class R> R roundDirected(long double exact, RoundMode mode) {
  using Bits = std::conditional_t<sizeof(R) == 2, uint16_t, uint32_t>;
  const auto valueOf = [](Bits bits) -> long double { return widen(std::bit_cast<R>(bits)); };
  auto inner = std::bit_cast<Bits>(static_cast<R>(static_cast<float>(exact)));
  if (exact != exact || valueOf(inner) == exact) return std::bit_cast<R>(inner);
  const Bits nearest = inner;
  if (std::fabs(valueOf(inner)) > std::fabs(exact)) --inner;
  const Bits outer = inner + 1;
  const bool isTie = exact - valueOf(inner) == valueOf(outer) - exact;
  const bool goesOut = mode == RoundMode::CAST_FLOOR   ? exact < 0
                       : mode == RoundMode::CAST_CEIL  ? exact > 0
                       : mode == RoundMode::CAST_ROUND ? isTie || nearest == outer
                                                       : mode == RoundMode::CAST_ODD && outer % 2 == 1;
  return std::bit_cast<R>(goesOut ? outer : inner);
}

template <class R, class S> void convertArray(RoundMode mode, R *result, const S *source, size_t count) {
  const auto each = [&](auto formula) {
    for (size_t i = 0; i < count; ++i) result[i] = formula(widen(source[i]));
  };
  if constexpr (!kIsFloating<R> && !kIsFloating<S>) {
    each([](int64_t x) {
      return static_cast<R>(std::clamp<int64_t>(x, std::numeric_limits<R>::min(), std::numeric_limits<R>::max()));
    });
  } else if constexpr (!kIsFloating<R>) {
    withIntegralRounding(mode, [&](auto round) { each([&](float x) { return saturate<R>(round(x)); }); });
  } else {
    if constexpr (std::is_same_v<R, float> && std::is_same_v<S, float>)
      if (mode != RoundMode::CAST_NONE)
        return withIntegralRounding(mode, [&](auto round) { each([&](float x) { return round(x) + 0.0F; }); });
    if (mode <= RoundMode::CAST_RINT)
      each([](auto x) { return static_cast<R>(static_cast<float>(x)); });
    else
      each([&](auto x) { return roundDirected<R>(x, mode); });
  }
}

void convertNibbles(DataType resultType, DataType sourceType, RoundMode mode, void *result, const void *source,
                    size_t count) {
  std::vector<int8_t> values(count + 1);
  if (sourceType == DataType::Int4) {
    for (size_t i = 0; i < count; ++i)
      values[i] = static_cast<int8_t>(static_cast<const int8_t *>(source)[i / 2] << (i % 2 ? 0 : 4)) >> 4;
    return convert(resultType, DataType::Int8, mode, result, values.data(), count);
  }
  convert(DataType::Int8, sourceType, mode, values.data(), source, count);
  const auto nibble = [&](size_t i) { return std::clamp<int>(values[i], -8, 7) & 15; };
  for (size_t i = 0; i < count; i += 2) static_cast<uint8_t *>(result)[i / 2] = nibble(i) | nibble(i + 1) << 4;
}

template <class S, class Holds> void setBits(const Arrays &arrays, Holds holds) {
  const S *a = static_cast<const S *>(arrays.a), *b = static_cast<const S *>(arrays.b);
  const auto scalar = widen(loadAs<S>(&arrays.scalar));
  for (size_t start = 0; start < arrays.count; start += 8) {
    unsigned bits = 0;
    if (b != nullptr)
      for (size_t i = 0; i < 8; ++i) bits |= unsigned{holds(widen(a[start + i]), widen(b[start + i]))} << i;
    else
      for (size_t i = 0; i < 8; ++i) bits |= unsigned{holds(widen(a[start + i]), scalar)} << i;
    static_cast<uint8_t *>(arrays.result)[start / 8] = bits;
  }
}

template <class S> void compareAs(CMPMODE mode, const Arrays &arrays) {
  switch (mode) {
  case CMPMODE::LT: return setBits<S>(arrays, std::less());
  case CMPMODE::GT: return setBits<S>(arrays, std::greater());
  case CMPMODE::EQ: return setBits<S>(arrays, std::equal_to());
  case CMPMODE::LE: return setBits<S>(arrays, std::less_equal());
  case CMPMODE::GE: return setBits<S>(arrays, std::greater_equal());
  case CMPMODE::NE: return setBits<S>(arrays, [](auto a, auto b) { return a < b || a > b; }); // False for NaN.
  }
}

} // namespace

void compute(Operation operation, DataType resultType, DataType sourceType, const Arrays &arrays) {
  switch (operation) {
  case Operation::Cast:
    return convert(resultType, sourceType, RoundMode(arrays.mode), arrays.result, arrays.a, arrays.count);
  case Operation::AddReluCast:
  case Operation::SubReluCast:
  case Operation::MulCast: return computeAndNarrow(operation, resultType, sourceType, arrays);
  case Operation::Copy: std::memmove(arrays.result, arrays.a, arrays.count * bytesIn(resultType)); return;
  case Operation::Duplicate:
    if (bytesIn(resultType) == 2)
      std::fill_n(static_cast<uint16_t *>(arrays.result), arrays.count, arrays.scalar);
    else
      std::fill_n(static_cast<uint32_t *>(arrays.result), arrays.count, arrays.scalar);
    return;
  default: break;
  }
  if (resultType == DataType::Float && sourceType == DataType::Half) return accumulate<float, half>(operation, arrays);
  switch (resultType == sourceType ? resultType : DataType::Other) {
  case DataType::Float: return computeSigned<float>(operation, arrays);
  case DataType::Half: return computeSigned<half>(operation, arrays);
  case DataType::Int32: return computeSigned<int32_t>(operation, arrays);
  case DataType::Int16: return computeSigned<int16_t>(operation, arrays);
  case DataType::UInt32: return computeBitwise<uint32_t>(operation, arrays);
  case DataType::UInt16: return computeBitwise<uint16_t>(operation, arrays);
  default:
    fail("unsupported-type",
         text(nameOf(operation), " cannot make ", nameOf(resultType), " from ", nameOf(sourceType)));
  }
}

void convert(DataType resultType, DataType sourceType, RoundMode mode, void *result, const void *source, size_t count) {
  if (resultType == DataType::Int4 || sourceType == DataType::Int4)
    return convertNibbles(resultType, sourceType, mode, result, source, count);
  withType(resultType, [&]<class R>(R) {
    withType(sourceType, [&]<class S>(S) {
      // Only these pairs exist, and each other one would cost compile time.
      constexpr bool kHasFloat = std::is_same_v<R, float> || std::is_same_v<S, float>;
      constexpr bool kHasHalf = std::is_same_v<R, half> || std::is_same_v<S, half>;
      constexpr bool kHasInt = std::is_same_v<R, int32_t> || std::is_same_v<S, int32_t>;
      constexpr bool kHasWideUnsigned =
          (std::is_unsigned_v<R> && sizeof(R) > 1) || (std::is_unsigned_v<S> && sizeof(S) > 1);
      if constexpr ((kHasFloat || kHasHalf || kHasInt) && !kHasWideUnsigned)
        convertArray(mode, static_cast<R *>(result), static_cast<const S *>(source), count);
      else
        fail("unsupported-type", text("there is no cast from ", nameOf(sourceType), " to ", nameOf(resultType)));
    });
  });
}

void compareArrays(DataType type, CMPMODE mode, const Arrays &arrays) {
  if (type == DataType::Float)
    compareAs<float>(mode, arrays);
  else if (type == DataType::Half)
    compareAs<half>(mode, arrays);
  else
    setBits<int32_t>(arrays, std::equal_to());
}

uint64_t convertScalar(DataType to, float value, RoundMode mode) noexcept {
  uint64_t bits = 0;
  convert(to, DataType::Float, mode, &bits, &value, 1);
  return bits;
}

} // namespace cu2asc::sim
