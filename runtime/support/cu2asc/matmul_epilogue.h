/// Matrix products whose sums need more work, in a `__mix__(1, 2)` kernel.
///
/// A Cube core leaves each tile's sums in one of its two slots of a workspace. Its two vector cores finish half of the
/// tile each, a strip of rows at a time, while it multiplies the next.
#pragma once

#include "cu2asc/lanes_base.h"
#include "cu2asc/matmul.h"

namespace cu2asc {
namespace detail {

constexpr uint8_t kCubeAndItsVectorCores = 2; ///< The mode of a cross-core flag.
constexpr uint16_t kSlotIsFull = 0, kSlotIsFree = 1;

__aicore__ inline __gm__ float *SlotOf(GM_ADDR workspace, int64_t core, int64_t turn) {
  constexpr int64_t kSums = ProductTiling::kMaxTileRows * ProductTiling::kMaxTileColumns;
  return reinterpret_cast<__gm__ float *>(workspace) + (2 * core + turn % 2) * kSums;
}

} // namespace detail

/// The Cube core's part.
template <typename T> __aicore__ inline void MultiplyForEpilogue(AscendC::TPipe &pipe, const ProductTiling &tiling,
                                                                 GM_ADDR a, GM_ADDR b, GM_ADDR workspace) {
  CubeProduct<T> product(pipe, tiling, a, b);
  int64_t turn = 0;
  for (ProductTile tile(tiling, AscendC::GetBlockIdx()); tile.Next(); ++turn) {
    product.Multiply(tile);
    if (turn >= 2) AscendC::CrossCoreWaitFlag(detail::kSlotIsFree);
    product.Store(tile, detail::SlotOf(workspace, AscendC::GetBlockIdx(), turn), tiling.tileColumns);
    AscendC::CrossCoreSetFlag<detail::kCubeAndItsVectorCores, PIPE_FIX>(detail::kSlotIsFull);
  }
}

/// A vector core's part: steps through its strips, and moves them between global memory and lanes.
class ProductStrip {
public:
  /// `capacity` is the lanes of a tensor, a multiple of 256.
  __aicore__ inline ProductStrip(AscendC::TPipe &pipe, const ProductTiling &tiling, GM_ADDR workspace,
                                 uint32_t capacity)
      : tiling_(tiling), tile_(tiling, AscendC::GetBlockIdx() / 2), workspace_(workspace), capacity_(capacity) {
    pipe.InitBuffer(inputs_, 2, capacity * sizeof(float));
    pipe.InitBuffer(outputs_, 2, capacity * sizeof(float));
  }

  __aicore__ inline bool Next() {
    nextRow_ += strip_.rows;
    while (nextRow_ == endRow_)
      if (!NextTile()) return false;
    strip_ = tile_;
    strip_.row += nextRow_;
    strip_.rows = detail::Smaller(endRow_ - nextRow_, capacity_ / Pitch());
    return true;
  }

  /// The lanes in use. Each row takes a multiple of 16.
  __aicore__ inline uint32_t Count() const { return strip_.rows * Pitch(); }

  __aicore__ inline void LoadSums(const Lanes<float> &dst) {
    const int64_t pitch = tiling_.tileColumns;
    LoadRows(dst, detail::SlotOf(workspace_, AscendC::GetBlockIdx() / 2, turn_) + nextRow_ * pitch, pitch);
  }

  /// `strides.column` is 1, or 0 for a value that holds along each row.
  template <typename Element, typename Lane>
  __aicore__ inline void Load(const Lanes<Lane> &dst, GM_ADDR matrix, const Strides &strides) {
    __gm__ Element *first = reinterpret_cast<__gm__ Element *>(matrix) + strip_.OffsetIn(strides);
    if (strides.column == 0) {
      LoadOnePerRow(dst, first, strides.row);
    } else {
      LoadRows(dst, first, strides.row);
    }
  }

  template <typename Element, typename Lane> __aicore__ inline void Store(GM_ADDR result, const Lanes<Lane> &values) {
    Lanes<Element> packed = outputs_.template AllocTensor<Element>();
    Convert(packed, values);
    outputs_.EnQue(packed);
    packed = outputs_.template DeQue<Element>();
    const AscendC::DataCopyExtParams rows{
        static_cast<uint16_t>(strip_.rows), RowBytes<Element>(), SpareBlocks<Element>(),
        static_cast<uint32_t>(tiling_.c.row * sizeof(Element)) - RowBytes<Element>(), 0};
    AscendC::DataCopyPad(GlobalAt(reinterpret_cast<__gm__ Element *>(result) + strip_.OffsetIn(tiling_.c)), packed,
                         rows);
    outputs_.FreeTensor(packed);
  }

private:
  __aicore__ inline bool NextTile() {
    if (turn_ >= 0 && tile_.HasAhead(2))
      AscendC::CrossCoreSetFlag<detail::kCubeAndItsVectorCores, PIPE_MTE2>(detail::kSlotIsFree);
    if (!tile_.Next()) return false;
    ++turn_;
    AscendC::CrossCoreWaitFlag(detail::kSlotIsFull);
    const bool takesTop = AscendC::GetBlockIdx() % 2 == 0;
    nextRow_ = takesTop ? 0 : tile_.rows / 2;
    endRow_ = takesTop ? tile_.rows / 2 : tile_.rows;
    return true;
  }

  template <typename Element> __aicore__ inline static AscendC::GlobalTensor<Element> GlobalAt(__gm__ Element *first) {
    AscendC::GlobalTensor<Element> tensor;
    tensor.SetGlobalBuffer(first);
    return tensor;
  }

  __aicore__ inline uint32_t Pitch() const { return detail::InFractals(tile_.columns); }
  template <typename Element> __aicore__ inline uint32_t RowBytes() const { return tile_.columns * sizeof(Element); }
  template <typename Element> __aicore__ inline uint32_t SpareBlocks() const {
    return (Pitch() - tile_.columns) * sizeof(Element) / 32;
  }

  template <typename To, typename From> __aicore__ inline void Convert(const Lanes<To> &dst, const Lanes<From> &src) {
    const detail::Steps v(Count());
    if constexpr (sizeof(To) == sizeof(From)) {
      v.Set(dst, src);
    } else {
      v.Cast(dst, src, sizeof(To) < sizeof(From) ? detail::RoundMode::CAST_RINT : detail::RoundMode::CAST_NONE);
    }
  }

  /// Copies `count` bursts that start `pitch` elements apart, each to a place `spare` blocks after the last one's end.
  template <typename Element>
  __aicore__ inline Lanes<Element> Fetch(__gm__ Element *first, int64_t pitch, uint32_t bytes, uint32_t spare) {
    const Lanes<Element> packed = inputs_.template AllocTensor<Element>();
    const int64_t gap = pitch * static_cast<int64_t>(sizeof(Element)) - bytes;
    const uint32_t together = gap >= 0 ? strip_.rows : 1;
    const AscendC::DataCopyExtParams bursts{static_cast<uint16_t>(together), bytes,
                                            static_cast<uint32_t>(gap >= 0 ? gap : 0), spare, 0};
    const uint32_t step = ((bytes + 31) / 32 + spare) * 32 / sizeof(Element);
    for (uint32_t row = 0; row < strip_.rows; row += together)
      AscendC::DataCopyPad(packed[row * step], GlobalAt(first + row * pitch), bursts,
                           AscendC::DataCopyPadExtParams<Element>());
    inputs_.EnQue(packed);
    return inputs_.template DeQue<Element>();
  }

  template <typename Lane, typename Element>
  __aicore__ inline void LoadRows(const Lanes<Lane> &dst, __gm__ Element *first, int64_t pitch) {
    Lanes<Element> packed = Fetch(first, pitch, RowBytes<Element>(), SpareBlocks<Element>());
    Convert(dst, packed);
    inputs_.FreeTensor(packed);
  }

  template <typename Lane, typename Element>
  __aicore__ inline void LoadOnePerRow(const Lanes<Lane> &dst, __gm__ Element *first, int64_t pitch) {
    Lanes<Element> packed = Fetch(first, pitch, sizeof(Element), 0);
    OrderPipes<AscendC::HardEvent::MTE2_S>();
    for (uint32_t row = 0; row < strip_.rows; ++row) {
      if constexpr (sizeof(Lane) == sizeof(Element)) {
        AscendC::Duplicate(dst[row * Pitch()], packed.GetValue(row * 32 / sizeof(Element)), Pitch());
      } else { // A bfloat16_t is the upper half of a float.
        const uint32_t bits = detail::As<uint16_t>(packed).GetValue(row * 32 / sizeof(Element));
        AscendC::Duplicate(dst[row * Pitch()], bitCast<float>(bits << 16), Pitch());
      }
    }
    VectorBarrier();
    OrderPipes<AscendC::HardEvent::S_MTE2>();
    inputs_.FreeTensor(packed);
  }

  const ProductTiling &tiling_;
  ProductTile tile_;
  ProductPart strip_;
  GM_ADDR workspace_;
  uint32_t capacity_;
  int64_t turn_ = -1;
  uint32_t nextRow_ = 0, endRow_ = 0; ///< Within the tile.
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
};

} // namespace cu2asc
