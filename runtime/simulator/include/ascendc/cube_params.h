/// The parameters of the Cube unit's instructions. A fractal is 512 bytes: 16 rows of 32.
#pragma once

#include "ascendc/types.h"

enum QuantMode_t {
  NoQuant = 0,
  F322F16 = 1,
  VREQ8 = 8,
  REQ8 = 9,
  VDEQF16 = 10,
  DEQF16 = 11,
  F322BF16 = 16,
  VQF322B8_PRE = 23,
  QF322B8_PRE = 24,
};

namespace AscendC {

struct Nd2NzParams {
  Nd2NzParams() = default;
  CU2ASC_API Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t matrixPitch, uint16_t rowPitch,
                         uint16_t columnBlockStride, uint16_t rowStride, uint16_t matrixStride)
      : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(matrixPitch), srcDValue(rowPitch),
        dstNzC0Stride(columnBlockStride), dstNzNStride(rowStride), dstNzMatrixStride(matrixStride) {}

  uint16_t ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;
};

struct LoadData2DParams {
  LoadData2DParams() = default;
  CU2ASC_API LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t stride, uint8_t stream, uint16_t gap,
                              bool transposes, uint8_t descends)
      : startIndex(start), dstGap(gap), srcStride(stride), ifTranspose(transposes), repeatTimes(repeats), sid(stream),
        addrMode(descends) {}

  uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

/// For a matrix in L1: `m` counts fractals down it, and `k` blocks along it. A stride is in fractals, from one block of
/// `k` to the next.
struct LoadData2DParamsV2 {
  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  CU2ASC_API LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t stride, uint16_t gap,
                                       uint16_t fractalGap, uint8_t descends = 0)
      : startIndex(start), srcStride(stride), dstGap(gap), dstFracGap(fractalGap), repeatTimes(repeats),
        addrMode(descends) {}

  uint16_t startIndex = 0, srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t repeatTimes = 0, addrMode = 0;
};

/// The fields of `LoadData3DParamsV2` that do not depend on the element type.
struct FeatureWindow {
  uint8_t padList[4] = {}; ///< Left, right, top and bottom.
  uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

template <class T> struct LoadData3DParamsV2 : FeatureWindow {
  LoadData3DParamsV2() = default;
  CU2ASC_API LoadData3DParamsV2(const uint8_t (&pads)[4], uint16_t height, uint16_t width, uint16_t channels,
                                uint16_t k, uint16_t m, uint16_t kStart, uint16_t mStart, uint8_t stepW, uint8_t stepH,
                                uint8_t sizeW, uint8_t sizeH, uint8_t dilationW, uint8_t dilationH, bool transposes,
                                bool smallK, T padding, bool isWider = false, bool isTaller = false,
                                bool ofRight = false)
      : FeatureWindow{{pads[0], pads[1], pads[2], pads[3]},
                      height,
                      width,
                      channels,
                      k,
                      m,
                      kStart,
                      mStart,
                      stepW,
                      stepH,
                      sizeW,
                      sizeH,
                      dilationW,
                      dilationH,
                      transposes,
                      smallK,
                      isWider,
                      isTaller,
                      ofRight},
        padValue(padding) {}

  T padValue{};
};

template <class T> struct InitConstValueParams {
  InitConstValueParams() = default;
  CU2ASC_API InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

struct MmadParams {
  MmadParams() = default;
  CU2ASC_API MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromBias, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBias), cmatrixInitVal(fromZero) {}
  /// The last four are for older chips.
  CU2ASC_API MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t, bool, bool, bool)
      : m(rows), n(columns), k(depth), isBias(accumulates) {}

  uint16_t m = 0, n = 0, k = 0;
  uint8_t unitFlag = 0;
  bool isBias = false, kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ}, CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  CU2ASC_API FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t fromStride, uint32_t toStride, bool relu,
                               QuantMode_t mode = NoQuant, int64_t scale = 0, uint16_t matrices = 1,
                               uint16_t fromMatrixStride = 0, uint16_t toMatrixStride = 0, uint8_t flag = 0,
                               bool splitsChannels = false)
      : nSize(columns), mSize(rows), srcStride(fromStride), dstStride(toStride), quantPre(mode), deqScalar(scale),
        ndNum(matrices), srcNdStride(fromMatrixStride), dstNdStride(toMatrixStride), reluEn(relu), unitFlag(flag),
        isChannelSplit(splitsChannels) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  CU2ASC_API DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t toStride, uint16_t fromStride,
                                   QuantMode_t mode, uint8_t relu, bool splitsChannels, bool rowMajor)
      : nSize(columns), mSize(rows), srcStride(fromStride), dstStride(toStride), quantPre(mode), reluPre(relu),
        channelSplit(splitsChannels), nz2ndEn(rowMajor) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t sid = 0, unitFlag = 0, reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
};

} // namespace AscendC
