/// Matrix products on the Cube unit, for half, bfloat16_t and float, with sums in float.
///
/// Each core takes tiles of the result in turn. For each, panels of both factors go from global memory to L1, slices of
/// those to L0A and L0B, and `Mmad` adds their product to L0C. Both stages are double-buffered.
#pragma once

#include "cu2asc/matmul_tiling.h"
#include "kernel_operator.h"

namespace cu2asc {
namespace detail {

constexpr uint32_t kFractalSide = 16;

__aicore__ inline uint32_t InFractals(uint32_t size) { return (size + kFractalSide - 1) / kFractalSide * kFractalSide; }
__aicore__ inline uint32_t AtMost(int64_t left, uint32_t limit) {
  return left < static_cast<int64_t>(limit) ? static_cast<uint32_t>(left) : limit;
}

} // namespace detail

/// A rectangle of the result.
struct ProductPart {
  int64_t batch = 0, row = 0, column = 0;
  uint32_t rows = 0, columns = 0;

  __aicore__ inline int64_t OffsetIn(const Strides &strides) const {
    return batch * strides.batch + row * strides.row + column * strides.column;
  }
};

/// Steps through the tiles of one Cube core.
class ProductTile : public ProductPart {
public:
  __aicore__ inline ProductTile(const ProductTiling &tiling, int64_t core) : tiling_(tiling), next_(core) {}

  /// Goes down bands of rows, so that the cores work on neighbours and share their panels in L2.
  __aicore__ inline bool Next() {
    constexpr uint32_t kBandTiles = 16;
    if (!HasAhead(1)) return false;
    const int64_t inBatch = next_ % TilesInBatch();
    const int64_t bandTop = inBatch / (kBandTiles * tiling_.tilesAcross) * kBandTiles;
    const int64_t inBand = inBatch - bandTop * tiling_.tilesAcross;
    const int64_t height = detail::AtMost(tiling_.tilesDown - bandTop, kBandTiles);
    batch = next_ / TilesInBatch();
    row = (bandTop + inBand % height) * tiling_.tileRows;
    column = inBand / height * tiling_.tileColumns;
    rows = detail::AtMost(tiling_.shape.rows - row, tiling_.tileRows);
    columns = detail::AtMost(tiling_.shape.columns - column, tiling_.tileColumns);
    next_ += AscendC::GetBlockNum();
    return true;
  }

  __aicore__ inline bool HasAhead(int64_t tiles) const {
    return next_ + (tiles - 1) * AscendC::GetBlockNum() < tiling_.shape.batches * TilesInBatch();
  }

private:
  __aicore__ inline int64_t TilesInBatch() const { return tiling_.tilesDown * tiling_.tilesAcross; }

  const ProductTiling &tiling_;
  int64_t next_;
};

namespace detail {

/// One factor's way from global memory to L0. Its width is the tile's rows for a, and the tile's columns for b.
template <typename T, bool kIsLeft> class Factor {
public:
  static constexpr uint32_t kSliceDepth = 128 / sizeof(T);
  static constexpr uint32_t kPanelDepth = 4 * kSliceDepth;

  __aicore__ inline Factor(AscendC::TPipe &pipe, GM_ADDR data, int64_t widthStride, int64_t depthStride)
      : widthStride_(widthStride), depthStride_(depthStride) {
    constexpr uint32_t kMaxWidth = kIsLeft ? ProductTiling::kMaxTileRows : ProductTiling::kMaxTileColumns;
    global_.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(data));
    pipe.InitBuffer(panels_, 2, kMaxWidth * kPanelDepth * sizeof(T));
    pipe.InitBuffer(slices_, 2, kMaxWidth * kSliceDepth * sizeof(T));
  }

  __aicore__ inline bool RunsAlongDepth() const { return depthStride_ == 1; }

  __aicore__ inline void FetchPanel(int64_t offset, uint32_t width, uint32_t depth) {
    width_ = InFractals(width);
    depth_ = InFractals(depth);
    panel_ = panels_.template AllocTensor<T>();
    if (!RunsAlongDepth()) {
      CopyLines(offset, depth, width, depthStride_, depth_);
    } else if (kIsLeft && width == 1) {
      CopyLines(offset, 2, depth, 0, width_); // `CubeProduct` multiplies at least two rows.
    } else {
      CopyLines(offset, width, depth, widthStride_, width_);
    }
    panels_.EnQue(panel_);
    panel_ = panels_.template DeQue<T>();
  }

  __aicore__ inline AscendC::LocalTensor<T> LoadSlice(uint32_t start, uint32_t depth) {
    AscendC::LocalTensor<T> slice = slices_.template AllocTensor<T>();
    const uint32_t blocks = (depth + kBlock - 1) / kBlock;
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
    // Here both L0A and L0B hold their fractals depth by depth, as L1 does those of a factor that runs along it.
    AscendC::LoadData2DParamsV2 params;
    params.ifTranspose = !RunsAlongDepth();
    params.dstStride = width_ / kFractalSide;
    if (RunsAlongDepth()) {
      params.kStartPosition = start / kBlock;
      params.kStep = blocks;
      params.mStep = params.srcStride = width_ / kFractalSide;
    } else {
      params.mStartPosition = start / kFractalSide;
      params.mStep = InFractals(depth) / kFractalSide;
      params.kStep = width_ / kBlock;
      params.srcStride = depth_ / kFractalSide;
    }
    AscendC::LoadData(slice, panel_, params);
#else
    if (!RunsAlongDepth()) {
      AscendC::LoadData3DParamsV2<T> params = Window(depth_, width_, InFractals(depth));
      params.mStartPt = start;
      params.enTranspose = true;
      AscendC::LoadData(slice, panel_, params);
    } else if constexpr (kIsLeft) {
      AscendC::LoadData(slice, panel_[start * width_], Window(width_, blocks * kBlock, width_));
    } else { // The fractals are already in L0B's order.
      AscendC::LoadData2DParams params;
      params.repeatTimes = blocks * width_ / kFractalSide;
      params.srcStride = 1;
      AscendC::LoadData(slice, panel_[start * width_], params);
    }
#endif
    slices_.EnQue(slice);
    return slices_.template DeQue<T>();
  }

  __aicore__ inline void FreeSlice(AscendC::LocalTensor<T> &slice) { slices_.FreeTensor(slice); }
  __aicore__ inline void FreePanel() { panels_.FreeTensor(panel_); }

private:
  static constexpr uint32_t kBlock = 32 / sizeof(T);

  /// Into the Nz layout, with room for `height` lines.
  __aicore__ inline void CopyLines(int64_t offset, uint32_t lines, uint32_t length, int64_t pitch, uint32_t height) {
    const bool pitchFits = pitch >= 1 && pitch <= 65535;
    AscendC::Nd2NzParams params;
    params.ndNum = 1;
    params.nValue = pitchFits ? lines : 1;
    params.dValue = length;
    params.srcNdMatrixStride = 0;
    params.srcDValue = pitchFits ? pitch : length;
    params.dstNzC0Stride = height;
    params.dstNzNStride = 1;
    params.dstNzMatrixStride = 0;
    for (uint32_t line = 0; line < lines; line += params.nValue)
      AscendC::DataCopy(panel_[line * kBlock], global_[offset + line * pitch], params);
  }

  /// A matrix in L1 as a feature map under a 1 x 1 filter, of which `lines` are loaded.
  __aicore__ inline static AscendC::LoadData3DParamsV2<T> Window(uint32_t height, uint32_t length, uint32_t lines) {
    AscendC::LoadData3DParamsV2<T> params;
    params.l1H = 1;
    params.l1W = height;
    params.channelSize = length;
    params.kExtension = length;
    params.mExtension = lines;
    return params;
  }

  AscendC::GlobalTensor<T> global_;
  AscendC::TQue<kIsLeft ? AscendC::TPosition::A1 : AscendC::TPosition::B1, 1> panels_;
  AscendC::TQue<kIsLeft ? AscendC::TPosition::A2 : AscendC::TPosition::B2, 1> slices_;
  AscendC::LocalTensor<T> panel_;
  int64_t widthStride_, depthStride_;
  uint32_t width_ = 0, depth_ = 0; ///< Of the panel, in whole fractals.
};

} // namespace detail

template <typename T> class CubeProduct {
public:
  __aicore__ inline CubeProduct(AscendC::TPipe &pipe, const ProductTiling &tiling, GM_ADDR a, GM_ADDR b)
      : tiling_(tiling), a_(pipe, a, tiling.a.row, tiling.a.column), b_(pipe, b, tiling.b.column, tiling.b.row) {
    pipe.InitBuffer(sums_, 1, ProductTiling::kMaxTileRows * ProductTiling::kMaxTileColumns * sizeof(float));
  }

  /// Leaves the tile's sums in L0C.
  __aicore__ inline void Multiply(const ProductPart &tile) {
    const AscendC::LocalTensor<float> sums = sums_.template AllocTensor<float>();
    for (int64_t start = 0; start < tiling_.shape.depth; start += Left::kPanelDepth) {
      const uint32_t depth = detail::AtMost(tiling_.shape.depth - start, Left::kPanelDepth);
      a_.FetchPanel(ProductPart{tile.batch, tile.row, start}.OffsetIn(tiling_.a), tile.rows, depth);
      b_.FetchPanel(ProductPart{tile.batch, start, tile.column}.OffsetIn(tiling_.b), tile.columns, depth);
      for (uint32_t slice = 0; slice < depth; slice += Left::kSliceDepth)
        AddSlice(sums, tile, slice, detail::AtMost(depth - slice, Left::kSliceDepth), start == 0 && slice == 0);
      a_.FreePanel();
      b_.FreePanel();
    }
    sums_.EnQue(sums);
  }

  /// Writes those sums, rounded to `Result`, in rows that start `pitch` elements apart.
  template <typename Result> __aicore__ inline void Store(const ProductPart &tile, __gm__ Result *to, int64_t pitch) {
    AscendC::LocalTensor<float> sums = sums_.template DeQue<float>();
    AscendC::GlobalTensor<Result> result;
    result.SetGlobalBuffer(to);
    AscendC::FixpipeParamsV220 params;
    params.nSize = tile.columns;
    params.mSize = tile.rows;
    params.srcStride = detail::InFractals(tile.rows);
    params.dstStride = pitch;
    if constexpr (AscendC::IsSameType<Result, half>::value) params.quantPre = QuantMode_t::F322F16;
    if constexpr (AscendC::IsSameType<Result, bfloat16_t>::value) params.quantPre = QuantMode_t::F322BF16;
    AscendC::Fixpipe(result, sums, params);
    sums_.FreeTensor(sums);
  }

private:
  using Left = detail::Factor<T, true>;

  __aicore__ inline void AddSlice(const AscendC::LocalTensor<float> &sums, const ProductPart &tile, uint32_t start,
                                  uint32_t depth, bool isFirst) {
    AscendC::LocalTensor<T> a = a_.LoadSlice(start, depth);
    AscendC::LocalTensor<T> b = b_.LoadSlice(start, depth);
    AscendC::MmadParams params;
    params.m = tile.rows == 1 ? 2 : tile.rows; // With one row, the unit would read a in another layout.
    params.n = tile.columns;
    params.k = depth;
    params.cmatrixInitVal = isFirst;
    params.kDirectionAlign = sizeof(T) == 4 && !a_.RunsAlongDepth();
    AscendC::Mmad(sums, a, b, params);
    // The hardware orders only large products that add to the same sums.
    if ((params.m / detail::kFractalSide) * (params.n / detail::kFractalSide) < 10) AscendC::PipeBarrier<PIPE_M>();
    a_.FreeSlice(a);
    b_.FreeSlice(b);
  }

  const ProductTiling &tiling_;
  Left a_;
  detail::Factor<T, false> b_;
  AscendC::TQue<AscendC::TPosition::CO1, 1> sums_;
};

/// The body of a `__cube__` kernel: c = a * b.
template <typename T, typename Result> __aicore__ inline void
MultiplyMatrices(AscendC::TPipe &pipe, const ProductTiling &tiling, GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  CubeProduct<T> product(pipe, tiling, a, b);
  for (ProductTile tile(tiling, AscendC::GetBlockIdx()); tile.Next();) {
    product.Multiply(tile);
    product.Store(tile, reinterpret_cast<__gm__ Result *>(c) + tile.OffsetIn(tiling.c), tiling.c.row);
  }
}

} // namespace cu2asc
