/// `Fixpipe`: sums leave L0C for global memory or L1, and may be converted on the way.
#include "core/Numbers.h"
#include "cube/CubeUnit.h"

namespace cu2asc::sim {
namespace {

using enum DataType;
using AscendC::FixpipeParamsV220;

bool scalesEachColumn(QuantMode_t mode) { return mode == VDEQF16 || mode == VREQ8 || mode == VQF322B8_PRE; }

void checkTypes(QuantMode_t mode, DataType from, DataType to) {
  const bool takesIntegers = mode == DEQF16 || mode == VDEQF16 || mode == REQ8 || mode == VREQ8;
  const bool givesHalves = mode == F322F16 || mode == DEQF16 || mode == VDEQF16;
  const bool fits = mode == NoQuant
                        ? from == to && (from == Float || from == Int32)
                        : from == (takesIntegers ? Int32 : Float) && (givesHalves        ? to == Half
                                                                      : mode == F322BF16 ? to == BFloat16
                                                                                         : to == Int8 || to == UInt8);
  if (!fits)
    fail("unsupported-type", text("with this quantPre, Fixpipe does not turn ", nameOf(from), " into ", nameOf(to)));
}

/// The fields of a 64-bit quantisation parameter.
struct Scale {
  explicit Scale(uint64_t bits)
      : factor(std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000)),
        shift(bits >> 36 & 1 ? (bits >> 32 & 15) + 1 : 0),
        offset(static_cast<int32_t>(static_cast<int64_t>(bits << 18) >> 55)), isSigned(bits >> 46 & 1) {}

  float factor; ///< With ten bits of fraction.
  uint32_t shift;
  int32_t offset;
  bool isSigned;
};

void convertSum(std::byte *to, const std::byte *sum, DataType from, DataType type, const FixpipeParamsV220 &p,
                uint64_t scaleBits) {
  const auto put = [&](auto value) { std::memcpy(to, &value, sizeof value); };
  const int32_t integer = p.reluEn ? std::max(loadAs<int32_t>(sum), 0) : loadAs<int32_t>(sum);
  if (type == Int32) return put(integer);
  float value = from == Int32 ? static_cast<float>(integer)
                : p.reluEn    ? maximum(loadAs<float>(sum), 0.0f)
                              : loadAs<float>(sum);
  if (type == Float) return put(value);
  if (type == BFloat16) return put(BFloat(value));
  if (p.quantPre == F322F16) return put(static_cast<half>(value));
  const Scale scale(scaleBits);
  if (from == Int32 && scale.shift != 0)
    value = static_cast<float>(std::clamp(integer >> scale.shift, INT16_MIN, INT16_MAX));
  value *= scale.factor;
  if (type == Half) return put(static_cast<half>(value));
  const int32_t whole =
      (value == value ? static_cast<int32_t>(std::nearbyint(std::clamp(value, -256.0f, 255.0f))) : 0) + scale.offset;
  put(static_cast<uint8_t>(scale.isSigned ? std::clamp(whole, INT8_MIN, INT8_MAX) : std::clamp(whole, 0, UINT8_MAX)));
}

class ResultMove {
public:
  ResultMove(const ResultPlace &to, const Local &from, const Local *scales, const FixpipeParamsV220 &params)
      : to_(to), from_(from), p_(params), size_(bytesIn(to.type)) {
    instruction_.require(from, Hardware::L0C, kSumRow);
    if (to.local != nullptr) instruction_.require(*to.local, Hardware::L1);
    instruction_.take(target().cube.loadStart);
    if (!scalesEachColumn(p_.quantPre)) return;
    if (scales == nullptr) fail("bad-parameter", "this quantPre of Fixpipe needs a tensor of scales");
    instruction_.require(*scales, GetPhyType(scales->position) == Hardware::FIXBUF ? Hardware::FIXBUF : Hardware::L1);
    // They are loaded first, so the result may overwrite them.
    const Span given = instruction_.read(*scales, 0, p_.nSize * sizeof(uint64_t));
    if (!given.isDefined()) given.failUndefined("Fixpipe takes its scales from");
    scales_.assign(given.as<uint64_t>(), given.as<uint64_t>() + p_.nSize);
  }

  void toRows() {
    for (uint64_t matrix = 0; matrix < p_.ndNum; ++matrix) {
      readColumns(matrix * p_.srcNdStride * kSumFractal);
      for (uint64_t row = 0; row < p_.mSize; ++row)
        send((matrix * p_.dstNdStride + row * p_.dstStride) * size_, row, 1, 0, p_.nSize);
    }
  }

  /// A fractal's row is 32 bytes, except that floats stay 16 together unless they are split.
  void toFractals() {
    readColumns(0);
    const uint32_t width = size_ == 4 && !p_.isChannelSplit ? kFractalRows : kBlock / size_;
    for (uint32_t column = 0; column < p_.nSize; column += width)
      send(uint64_t{column} / width * p_.dstStride * kBlock, 0, p_.mSize, column, std::min(width, p_.nSize - column));
  }

private:
  void readColumns(uint64_t offset) {
    blocks_.clear();
    for (uint64_t block = 0; block * kFractalRows < p_.nSize; ++block)
      blocks_.push_back(
          instruction_.read(from_, offset + block * p_.srcStride * kSumRow, uint64_t{p_.mSize} * kSumRow));
  }

  /// Writes a rectangle of sums row after row, with no gaps.
  void send(uint64_t offset, uint32_t firstRow, uint32_t rows, uint32_t firstColumn, uint32_t columns) {
    const uint64_t bytes = uint64_t{rows} * columns * size_;
    const Span local = to_.local ? instruction_.write(*to_.local, offset, bytes) : Span{};
    if (to_.local) local.define();
    converted_.resize(bytes);
    uint32_t at = 0;
    for (uint32_t row = firstRow; row < firstRow + rows; ++row) {
      for (uint32_t column = firstColumn; column < firstColumn + columns; ++column, at += size_) {
        const Span sum = blocks_[column / kFractalRows].part(row * kSumRow + column % kFractalRows * 4, 4);
        if (loadAs<uint32_t>(sum.undefined()) != 0) {
          if (!to_.local) sum.failUndefined("Fixpipe sends to global memory");
          local.part(at, size_).undefine(sum.origin());
        }
        convertSum(&converted_[at], sum.data(), from_.type, to_.type, p_,
                   scales_.empty() ? p_.deqScalar : scales_[column]);
      }
    }
    if (!to_.local)
      return instruction_.store({to_.global.address + offset, to_.global.bypassesL2}, converted_.data(), bytes);
    std::memcpy(local.data(), converted_.data(), bytes);
    instruction_.take(static_cast<double>(bytes) / target().cube.rightRate);
  }

  Instruction instruction_{kPipeFix, "Fixpipe"};
  const ResultPlace &to_;
  const Local &from_;
  const FixpipeParamsV220 &p_;
  const uint32_t size_;
  std::vector<uint64_t> scales_;
  std::vector<Span> blocks_;
  std::vector<std::byte> converted_;
};

} // namespace

void moveResult(const ResultPlace &to, const Local &from, const Local *scales, const FixpipeParamsV220 &p,
                AscendC::CO2Layout layout) noexcept {
  const bool isRowMajor = layout == AscendC::CO2Layout::ROW_MAJOR;
  if (!runsOn(AscendC::AIC, "Fixpipe") || p.nSize == 0 || p.mSize == 0 || (isRowMajor && p.ndNum == 0)) return;
  checkTypes(p.quantPre, from.type, to.type);
  requireAtMost("Fixpipe", "nSize", p.nSize, 4095);
  if (isRowMajor) requireAtMost("Fixpipe", "mSize", p.mSize, 8192);
  if (p.dstStride == 0) fail("bad-parameter", "dstStride of Fixpipe cannot be 0");
  if (p.isChannelSplit && (isRowMajor || to.type != Float))
    fail("bad-parameter", "Fixpipe splits channels only of floats that stay in fractals");
  if (const uint32_t step = p.isChannelSplit ? 8 : kFractalRows; !isRowMajor && p.nSize % step != 0)
    fail("bad-parameter", text("nSize of a Fixpipe that keeps fractals must be a multiple of ", step));
  if (to.local != nullptr && bytesIn(to.type) == 4)
    fail("unsupported-type", "Fixpipe cannot write 32-bit values to L1");

  for (uint32_t block = 0; block * kFractalRows < p.nSize; ++block)
    for (uint32_t matrix = 0; matrix < (isRowMajor ? p.ndNum : 1); ++matrix)
      awaitUnitFlags(kPipeFix, p.unitFlag,
                     from.address + matrix * p.srcNdStride * kSumFractal + block * p.srcStride * kSumRow,
                     p.mSize * kSumRow);
  // The call orders the load of its scales before itself.
  if (scales != nullptr) core().pipes.order(kPipeFix, kPipeFix);
  ResultMove move(to, from, scales, p);
  isRowMajor ? move.toRows() : move.toFractals();
}

void moveResult(const ResultPlace &to, const Local &from, const AscendC::DataCopyCO12DstParams &p) noexcept {
  const CubeRegisters &registers = core().registers.cube;
  const FixpipeParamsV220 params(p.nSize, p.mSize, p.srcStride, p.dstStride, p.reluPre != 0, p.quantPre,
                                 static_cast<int64_t>(registers.scale), registers.matrices, registers.fromMatrixStride,
                                 registers.toMatrixStride, p.unitFlag, p.channelSplit);
  if (p.nz2ndEn && registers.matrices == 0 && core().isCube())
    fail("bad-parameter", "a DataCopy of sums into rows needs SetFixpipeNz2ndFlag first");
  moveResult(to, from, registers.scales.position == TPosition::MAX ? nullptr : &registers.scales, params,
             p.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ);
}

void setResultScale(uint64_t scale) noexcept { core().registers.cube.scale = scale; }

void setResultScales(const Local &scales, bool clearsUnitFlags) noexcept {
  core().registers.cube.scales = scales;
  if (clearsUnitFlags) core().registers.cube.isFull.reset();
}

void setResultMatrices(uint16_t count, uint16_t fromStride, uint16_t toStride) noexcept {
  CubeRegisters &registers = core().registers.cube;
  registers.matrices = count;
  registers.fromMatrixStride = fromStride;
  registers.toMatrixStride = toStride;
}

} // namespace cu2asc::sim
