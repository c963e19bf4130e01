/// Splits the work of a vector kernel into tiles, and the tiles among the cores.
#pragma once

#include "cu2asc/launch.h"
#include "cu2asc/subnormals.h"
#include "kernel_operator.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace cu2asc {

constexpr uint32_t kMaxOuterAxes = 7;

/// The work is rows of `lanes` threads each. Rows are numbered along the outer axes, the first fastest.
struct Tiling {
  int64_t lanes;
  int64_t outer[kMaxOuterAxes];
  uint64_t tilesPerRow;
  uint64_t tiles;
  uint32_t outerAxes;
  uint32_t tileLanes;
  uint32_t cores;
  uint32_t outgrowsCache;
};

/// For a kernel that keeps a thread's position in 32 bits.
inline int64_t threadCount(uint32_t blocks, uint32_t blockSize) {
  const int64_t threads = int64_t{blocks} * blockSize;
  if (threads > int64_t{1} << 31) fatal("a kernel that indexes with 32 bits was launched with more than 2^31 threads");
  return threads;
}

struct Axis {
  int64_t extent;
  int64_t pitch = 0; ///< Rows of this length follow each other along the axis, as far as the kernel can tell.
};

/// Keeps each tile's copies on whole cache lines.
constexpr uint32_t kGranule = 256;
/// Where each lane has much to do, even a few are worth a core.
constexpr uint32_t kLoopGranule = 32;

/// The innermost axis comes first. Tiles are as long as they can be while every core gets as many.
inline Tiling planTiles(std::initializer_list<Axis> axes, uint32_t capacity, uint32_t bytesPerLane,
                        uint32_t granule = kGranule) {
  constexpr uint64_t kCacheBytes = 96 << 20;
  const auto divideUp = [](uint64_t a, uint64_t b) { return (a + b - 1) / b; };
  Tiling tiling{};
  tiling.cores = 1;
  tiling.tilesPerRow = 1;
  if (std::any_of(axes.begin(), axes.end(), [](const Axis &axis) { return axis.extent <= 0; })) return tiling;
  tiling.lanes = axes.begin()->extent;
  const Axis *outer = axes.begin() + 1;
  for (; outer + tiling.outerAxes != axes.end(); ++tiling.outerAxes)
    tiling.outer[tiling.outerAxes] = outer[tiling.outerAxes].extent;
  for (uint32_t axis = 0; axis < tiling.outerAxes; ++axis) {
    if (outer[axis].pitch != tiling.lanes || tiling.outer[axis] == 1 || tiling.outer[axis] > INT32_MAX / tiling.lanes)
      continue;
    tiling.lanes *= std::exchange(tiling.outer[axis], 1);
    axis = -1; // The longer rows may follow each other along an earlier axis.
  }
  uint64_t rows = 1;
  for (uint32_t axis = 0; axis < tiling.outerAxes; ++axis) rows *= tiling.outer[axis];
  const uint64_t cores = vectorCores();
  const uint64_t fewest = divideUp(tiling.lanes, capacity / granule * granule);
  const uint64_t balanced = std::max(fewest, divideUp(rows * fewest, cores) * cores / rows);
  tiling.tileLanes = static_cast<uint32_t>(divideUp(divideUp(tiling.lanes, balanced), granule) * granule);
  tiling.tilesPerRow = divideUp(tiling.lanes, tiling.tileLanes);
  tiling.tiles = tiling.tilesPerRow * rows;
  tiling.cores = static_cast<uint32_t>(std::min(cores, tiling.tiles));
  tiling.outgrowsCache = rows * tiling.lanes * bytesPerLane > kCacheBytes;
  return tiling;
}

template <typename T> __aicore__ inline AscendC::GlobalTensor<T> Global(__gm__ T *first) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(first);
  return tensor;
}

/// One run of elements, of any length and alignment.
template <typename T> __aicore__ inline AscendC::DataCopyExtParams Burst(uint32_t elements) {
  return {1, static_cast<uint32_t>(elements * sizeof(T)), 0, 0, 0};
}

namespace detail {

template <typename T> struct Exactly {
  using Type = T;
};

/// Integers of any type, in order, as numbers from 0 up.
template <typename T> constexpr uint64_t kHighestRank = ~uint64_t{0} >> (64 - 8 * sizeof(T));
template <typename T> __aicore__ inline uint64_t RankOf(T value) {
  const uint64_t bias = static_cast<T>(-1) < T{1} ? kHighestRank<T> / 2 + 1 : 0;
  return (static_cast<uint64_t>(value) + bias) & kHighestRank<T>;
}

} // namespace detail

/// Steps through one core's tiles. A tile is the threads from `first` to `first + count` in the row at `outer`.
class Tile {
public:
  int64_t first = 0;
  uint32_t count = 0;
  int64_t outer[kMaxOuterAxes] = {};

  __aicore__ inline Tile(const Tiling &tiling, uint64_t core) : tiling_(tiling) {
    const uint64_t extra = tiling.tiles % tiling.cores;
    const uint64_t start = tiling.tiles / tiling.cores * core + (core < extra ? core : extra);
    remaining_ = tiling.tiles / tiling.cores + (core < extra ? 1 : 0);
    first = static_cast<int64_t>(start % tiling.tilesPerRow) * tiling.tileLanes;
    int64_t row = static_cast<int64_t>(start / tiling.tilesPerRow);
    for (uint32_t axis = 0; axis < tiling.outerAxes; ++axis) {
      outer[axis] = row % tiling.outer[axis];
      row /= tiling.outer[axis];
    }
    Open();
  }

  __aicore__ inline bool More() const { return remaining_ != 0; }

  __aicore__ inline void Next() {
    first += count;
    count = static_cast<uint32_t>(end_ - first);
    if (count != 0) return;
    --remaining_;
    if (first == tiling_.lanes) {
      first = 0;
      for (uint32_t axis = 0; axis < tiling_.outerAxes && ++outer[axis] == tiling_.outer[axis]; ++axis) outer[axis] = 0;
    }
    Open();
  }

  /// Data that is too large to stay in L2 arrives sooner if it goes past it.
  template <typename T> __aicore__ inline AscendC::GlobalTensor<T> ReadOnce(__gm__ T *address) const {
    AscendC::GlobalTensor<T> tensor = Global(address);
    if (tiling_.outgrowsCache != 0) tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    return tensor;
  }

  // These end the tile early, so that something about `value + step * lane` is the same in all its lanes.
  // The lanes that they cut off become the next tile.

  /// That it does not wrap round.
  template <typename T> __aicore__ inline void KeepUnwrapped(T value, int64_t step) {
    KeepWithin(detail::RankOf(value), step, 0, detail::kHighestRank<T>);
  }

  /// Whether it is below the bound.
  template <typename T>
  __aicore__ inline void KeepBelow(T value, int64_t step, typename detail::Exactly<T>::Type bound) {
    const uint64_t edge = detail::RankOf(bound);
    KeepWithin(detail::RankOf(value), step, value < bound ? 0 : edge,
               value < bound ? edge - 1 : detail::kHighestRank<T>);
  }

  /// Whether it is above the bound.
  template <typename T>
  __aicore__ inline void KeepAbove(T value, int64_t step, typename detail::Exactly<T>::Type bound) {
    const uint64_t edge = detail::RankOf(bound);
    KeepWithin(detail::RankOf(value), step, value > bound ? edge + 1 : 0,
               value > bound ? detail::kHighestRank<T> : edge);
  }

  /// Its quotient. The step is positive.
  template <typename T>
  __aicore__ inline void KeepQuotient(T value, int64_t step, typename detail::Exactly<T>::Type divisor) {
    KeepUnwrapped(value, step);
    const bool isPlain = detail::RankOf(value) >= detail::RankOf(T{0}) && divisor > T{0};
    KeepWithin(0, step, 0, isPlain ? static_cast<uint64_t>(divisor - 1 - value % divisor) : 0);
  }

private:
  __aicore__ inline void Open() {
    end_ = first + tiling_.tileLanes < tiling_.lanes ? first + tiling_.tileLanes : tiling_.lanes;
    count = static_cast<uint32_t>(end_ - first);
  }

  __aicore__ inline void KeepWithin(uint64_t rank, int64_t step, uint64_t lowest, uint64_t highest) {
    if (step == 0) return;
    const uint64_t room = step > 0 ? highest - rank : rank - lowest;
    const uint64_t pace = step > 0 ? static_cast<uint64_t>(step) : 0 - static_cast<uint64_t>(step);
    const uint64_t further = pace == 1 ? room : room / pace;
    if (further < count) count = static_cast<uint32_t>(further) + 1;
  }

  const Tiling &tiling_;
  int64_t end_ = 0;
  uint64_t remaining_ = 0;
};

/// How many of `count` lanes have `first + lane < bound`.
template <typename T>
__aicore__ inline uint32_t LanesBelow(T first, typename detail::Exactly<T>::Type bound, uint32_t count) {
  // If the index overflows, the lanes that pass need not come first.
  if (detail::kHighestRank<T> - detail::RankOf(first) + 1 < count && detail::RankOf(first) != 0) AscendC::Trap();
  const uint64_t below = first < bound ? detail::RankOf(bound) - detail::RankOf(first) : 0;
  return below < count ? static_cast<uint32_t>(below) : count;
}

/// How many of `count` lanes have `first + lane <= bound`.
template <typename T>
__aicore__ inline uint32_t LanesUpTo(T first, typename detail::Exactly<T>::Type bound, uint32_t count) {
  const uint32_t below = LanesBelow(first, bound, count);
  return first <= bound && below < count ? below + 1 : below;
}

/// The lanes that the next trips of a thread-strided loop fill, at `width` lanes a trip.
__aicore__ inline uint32_t LanesOfTrips(int64_t remaining, int64_t step, uint32_t width, uint32_t capacity) {
  if (step == width && remaining <= capacity - width) return static_cast<uint32_t>(remaining);
  const int64_t wholeTrips = remaining / step;
  if (wholeTrips >= capacity / width) return capacity / width * width;
  const int64_t rest = remaining % step;
  return static_cast<uint32_t>(wholeTrips * width + (rest < width ? rest : width));
}

/// The trips that a loop is sure to make, counting the current one.
__aicore__ inline uint64_t TripsLeft(int64_t distance, int64_t step) {
  return step <= 0 || distance <= 0 ? 1 : static_cast<uint64_t>(step == 1 ? distance : (distance - 1) / step + 1);
}

} // namespace cu2asc
