/// The high-level functions that work on the rows of a matrix: `SoftMax`, reductions, `Broadcast` and `Arange`.
#pragma once

#include "ascendc/sync.h"
#include "kernel_tiling/kernel_tiling.h"

namespace cu2asc::sim {

/// In elements. Only the first `columns` of each row count.
struct RowShape {
  uint32_t rows, columns, pitch;
};

struct RowReduction {
  const char *name;
  AscendC::ReduceType type;
  bool averages = false, addsFloats = false, downColumns = false, spoilsSource = false;
  uint32_t leastScratch = 0; ///< In bytes.
};

// A null `scratch` is the UB that no buffer has.

/// `sums` and `maxima` have a block for each row. They may be null, unless they are `given` and not results.
void softMax(const Local &to, const Local *sums, const Local *maxima, bool given, const Local &from,
             const Local *scratch, RowShape shape) noexcept;
void reduceRows(const RowReduction &reduction, const Local &to, const Local &from, const Local *scratch,
                RowShape shape) noexcept;
void broadcast(const Local &to, RowShape toShape, const Local &from, RowShape fromShape, int axis,
               const Local *scratch) noexcept;
void progression(const Local &to, uint64_t firstBits, uint64_t stepBits, int32_t count) noexcept;

constexpr uint32_t wholeUnits(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit * unit; }

/// The vendor's minimum: a row as floats, a block of statistics and a repeat.
constexpr uint32_t softMaxRowScratch(uint32_t pitch, uint32_t size) { return (32 / size + pitch + 64) * sizeof(float); }

/// A partial sum for each repeat of a row.
constexpr uint32_t sumScratch(uint32_t columns, uint32_t size) {
  return wholeUnits(wholeUnits(columns * size, 256) / 256 * size, 32);
}

/// Half values that are added as floats are widened first.
constexpr uint32_t meanScratch(uint32_t columns, uint32_t size, uint32_t sumSize) {
  return wholeUnits(wholeUnits(columns * sumSize, 256) / 256, 32) +
         (size < sumSize ? wholeUnits(columns, 16) * sumSize : 0);
}

} // namespace cu2asc::sim

namespace AscendC {

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

enum class SoftmaxMode { SOFTMAX_NORMAL };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0, oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

/// The call's own shape if it has one, and otherwise the tensor's. The tiling only says how a device splits the work.
template <const SoftmaxConfig &Config, bool IsNz = false, class T>
CU2ASC_API sim::RowShape softMaxShape(const LocalTensor<T> &src, const SoftMaxShapeInfo &info) {
  static_assert(!IsNz, "the simulator has SoftMax only for the ND format");
  if (Config.oriSrcM != 0 && Config.oriSrcK != 0)
    return {Config.oriSrcM, Config.oriSrcK, sim::wholeUnits(Config.oriSrcK, ONE_BLK_SIZE / sizeof(T))};
  if (info.srcM != 0 && info.srcK != 0) return {info.srcM, info.oriSrcK, info.srcK};
  const ShapeInfo shape = src.GetShapeInfo();
  if (shape.shapeDim == 0 || shape.originalShapeDim == 0) return {};
  uint32_t rows = 1;
  for (int i = 0; i + 1 < shape.shapeDim; ++i) rows *= shape.shape[i];
  return {rows, shape.originalShape[shape.originalShapeDim - 1], shape.shape[shape.shapeDim - 1]};
}

template <class T, bool = false, bool = false, const SoftmaxConfig &Config = SOFTMAX_DEFAULT_CFG>
CU2ASC_API void SoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const SoftMaxTiling &,
                        const SoftMaxShapeInfo &info = {}) {
  sim::softMax(dst.local, nullptr, nullptr, false, src.local, nullptr, softMaxShape<Config>(src, info));
}
template <class T, bool = false, bool = false, const SoftmaxConfig &Config = SOFTMAX_DEFAULT_CFG>
CU2ASC_API void SoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &scratch,
                        const SoftMaxTiling &, const SoftMaxShapeInfo &info = {}) {
  sim::softMax(dst.local, nullptr, nullptr, false, src.local, &scratch.local, softMaxShape<Config>(src, info));
}

// `U` is `T`, or float for half data.
#define CU2ASC_SOFTMAX(Name, given)                                                                                    \
  template <class T, bool = false, bool = false, bool IsNz = false, const SoftmaxConfig &Config = SOFTMAX_DEFAULT_CFG, \
            class U>                                                                                                   \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<U> &sums, const LocalTensor<U> &maxima,            \
                       const LocalTensor<T> &src, const SoftMaxTiling &, const SoftMaxShapeInfo &info = {}) {          \
    sim::softMax(dst.local, &sums.local, &maxima.local, given, src.local, nullptr,                                     \
                 softMaxShape<Config, IsNz>(src, info));                                                               \
  }                                                                                                                    \
  template <class T, bool = false, bool = false, bool IsNz = false, const SoftmaxConfig &Config = SOFTMAX_DEFAULT_CFG, \
            class U>                                                                                                   \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<U> &sums, const LocalTensor<U> &maxima,            \
                       const LocalTensor<T> &src, const LocalTensor<uint8_t> &scratch, const SoftMaxTiling &,          \
                       const SoftMaxShapeInfo &info = {}) {                                                            \
    sim::softMax(dst.local, &sums.local, &maxima.local, given, src.local, &scratch.local,                              \
                 softMaxShape<Config, IsNz>(src, info));                                                               \
  }
CU2ASC_SOFTMAX(SoftMax, false)
CU2ASC_SOFTMAX(SimpleSoftMax, true)
#undef CU2ASC_SOFTMAX

/// Fills each row whose maximum has the bits `marker`, and says whether there was one.
template <class T, class U, bool IsNz = false, uint8_t IsPacked = 0>
CU2ASC_API bool AdjustSoftMaxRes(const LocalTensor<T> &result, const LocalTensor<U> &maxima, uint32_t marker, T value,
                                 const SoftMaxShapeInfo &info) {
  static_assert(!IsNz, "the simulator has SoftMax only for the ND format");
  using Bits = std::conditional_t<sizeof(U) == 2, uint16_t, uint32_t>;
  const int id = sim::findEventId(HardEvent::V_S, false);
  SetFlag<HardEvent::V_S>(id);
  WaitFlag<HardEvent::V_S>(id);
  bool found = false;
  for (uint32_t row = 0; row < info.srcM; ++row) {
    if (sim::bitsOf(maxima.GetValue(IsPacked ? row : row * ONE_BLK_SIZE / sizeof(U))) != static_cast<Bits>(marker))
      continue;
    sim::elementwise(sim::Operation::Duplicate, {sim::Lanes::Form::Count, 0, {info.srcK}},
                     {result[row * info.srcK].local}, nullptr, nullptr, sim::bitsOf(value));
    found = true;
  }
  return found;
}

struct SumParams {
  uint32_t outter = 1, inner, n;
};
struct MeanParams {
  uint32_t outter = 1, inner, n;
};

template <class T> constexpr sim::RowReduction sumOfRows(const SumParams &p) {
  return {"Sum",
          ReduceType::SUM,
          false,
          false,
          false,
          false,
          p.n * sizeof(T) > ONE_REPEAT_BYTE_SIZE ? sim::sumScratch(p.n, sizeof(T)) : 0};
}
template <class T, int32_t = -1, bool = false, bool = false>
CU2ASC_API void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const SumParams &p) {
  sim::reduceRows(sumOfRows<T>(p), dst.local, src.local, nullptr, {p.outter, p.n, p.inner});
}
template <class T, int32_t = -1, bool = false, bool = false> CU2ASC_API void
Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &scratch, const SumParams &p) {
  sim::reduceRows(sumOfRows<T>(p), dst.local, src.local, &scratch.local, {p.outter, p.n, p.inner});
}

template <class T, class Total> constexpr sim::RowReduction meanOfRows(const MeanParams &p) {
  static_assert(std::is_same_v<T, Total> || std::is_same_v<Total, float>, "Mean adds in the data's type or in float");
  return {"Mean",
          ReduceType::SUM,
          true,
          std::is_same_v<Total, float>,
          false,
          false,
          sim::meanScratch(p.n, sizeof(T), sizeof(Total))};
}
template <class T, class Total = T, bool = false, bool = false, int32_t = -1>
CU2ASC_API void Mean(const LocalTensor<T> &dst, const LocalTensor<T> &src, const MeanParams &p) {
  sim::reduceRows(meanOfRows<T, Total>(p), dst.local, src.local, nullptr, {p.outter, p.n, p.inner});
}
template <class T, class Total = T, bool = false, bool = false, int32_t = -1> CU2ASC_API void
Mean(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &scratch, const MeanParams &p) {
  sim::reduceRows(meanOfRows<T, Total>(p), dst.local, src.local, &scratch.local, {p.outter, p.n, p.inner});
}

/// `R` is the axis that is reduced, and `A` the one that is kept.
namespace Pattern::Reduce {
struct AR {
  static constexpr bool kDownColumns = false;
};
struct RA {
  static constexpr bool kDownColumns = true;
};
} // namespace Pattern::Reduce

/// Atlas A2 takes only rows that are padded to whole blocks.
template <class T> CU2ASC_API sim::RowShape paddedShape(const uint32_t shape[], bool isPadded) {
  return {shape[0], shape[1], isPadded ? sim::wholeUnits(shape[1], ONE_BLK_SIZE / sizeof(T)) : shape[1]};
}

#define CU2ASC_PATTERN_REDUCTION(Name, TYPE, averages)                                                                 \
  template <class T, class Axes, bool SpoilsSource = false>                                                            \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t shape[], bool isPadded) {  \
    sim::reduceRows({#Name, ReduceType::TYPE, averages, false, Axes::kDownColumns, SpoilsSource}, dst.local,           \
                    src.local, nullptr, paddedShape<T>(shape, isPadded));                                              \
  }                                                                                                                    \
  template <class T, class Axes, bool SpoilsSource = false>                                                            \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &scratch,      \
                       const uint32_t shape[], bool isPadded) {                                                        \
    sim::reduceRows({#Name, ReduceType::TYPE, averages, false, Axes::kDownColumns, SpoilsSource}, dst.local,           \
                    src.local, &scratch.local, paddedShape<T>(shape, isPadded));                                       \
  }
CU2ASC_PATTERN_REDUCTION(ReduceSum, SUM, false)
CU2ASC_PATTERN_REDUCTION(ReduceMean, SUM, true)
CU2ASC_PATTERN_REDUCTION(ReduceMax, MAX, false)
CU2ASC_PATTERN_REDUCTION(ReduceMin, MIN, false)
#undef CU2ASC_PATTERN_REDUCTION

template <int32_t Rank> CU2ASC_API sim::RowShape denseShape(const uint32_t shape[]) {
  static_assert(Rank == 1 || Rank == 2, "Atlas A2 broadcasts only vectors and matrices");
  return {Rank == 2 ? shape[0] : 1, shape[Rank - 1], shape[Rank - 1]};
}

// The second spelling is CANN 8's.
#define CU2ASC_BROADCAST(Name)                                                                                         \
  template <class T, int32_t Rank, int32_t Axis, bool = false> CU2ASC_API void Name(                                   \
      const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t dstShape[], const uint32_t srcShape[]) {    \
    sim::broadcast(dst.local, denseShape<Rank>(dstShape), src.local, denseShape<Rank>(srcShape), Axis, nullptr);       \
  }                                                                                                                    \
  template <class T, int32_t Rank, int32_t Axis, bool = false>                                                         \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t dstShape[],                \
                       const uint32_t srcShape[], LocalTensor<uint8_t> &scratch) {                                     \
    sim::broadcast(dst.local, denseShape<Rank>(dstShape), src.local, denseShape<Rank>(srcShape), Axis,                 \
                   &scratch.local);                                                                                    \
  }
CU2ASC_BROADCAST(Broadcast)
CU2ASC_BROADCAST(BroadCast)
#undef CU2ASC_BROADCAST

template <class T> CU2ASC_API void Arange(const LocalTensor<T> &dst, T first, T step, int32_t count) {
  sim::progression(dst.local, sim::bitsOf(first), sim::bitsOf(step), count);
}
template <class T> CU2ASC_API void ArithProgression(const LocalTensor<T> &dst, T first, T step, int32_t count) {
  Arange(dst, first, step, count);
}

} // namespace AscendC
