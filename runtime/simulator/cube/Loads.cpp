/// Moves into L1, and from there into L0A, L0B and the two tables.
#include "cube/CubeUnit.h"

namespace cu2asc::sim {
namespace {

using enum DataType;

/// Checks the operands of a move from L1 to L0A or L0B, and charges for so many fractals.
void startLoad(Instruction &instruction, const Local &to, const Local &from, uint64_t fractals) {
  const bool isRight = GetPhyType(to.position) == Hardware::L0B;
  instruction.require(from, Hardware::L1);
  instruction.require(to, isRight ? Hardware::L0B : Hardware::L0A, kFractal);
  requireOneOf(instruction.name, to.type, {Int4, Int8, UInt8, Int16, UInt16, Int32, UInt32, Half, BFloat16, Float});
  const CubeCosts &costs = target().cube;
  instruction.take(costs.loadStart +
                   static_cast<double>(fractals * kFractal) / (isRight ? costs.rightRate : costs.leftRate));
}

/// Transposes `lines` runs of 32 bytes. `placeOf` gives the index in `to` for an element's line and place in the line.
template <class PlaceOf>
void scatterElements(const Span &to, const Span &from, uint32_t lines, DataType type, PlaceOf placeOf) {
  const auto move = [&]<class T>(T *out, const T *in) {
    constexpr uint32_t kLength = kBlock / sizeof(T);
    for (uint32_t line = 0; line < lines; ++line)
      for (uint32_t i = 0; i < kLength; ++i) out[placeOf(line, i, kLength)] = in[line * kLength + i];
  };
  const auto movePlane = [&](void *out, const void *in) {
    if (bitsIn(type) == 32) return move(static_cast<uint32_t *>(out), static_cast<const uint32_t *>(in));
    if (bitsIn(type) == 16) return move(static_cast<uint16_t *>(out), static_cast<const uint16_t *>(in));
    auto *bytes = static_cast<uint8_t *>(out);
    if (bitsIn(type) == 8) return move(bytes, static_cast<const uint8_t *>(in));
    for (uint32_t i = 0; i < lines * 2 * kBlock; ++i) {
      const uint32_t place = placeOf(i / (2 * kBlock), i % (2 * kBlock), 2 * kBlock), shift = place % 2 * 4;
      const uint32_t nibble = static_cast<const uint8_t *>(in)[i / 2] >> i % 2 * 4 & 15;
      bytes[place / 2] = (bytes[place / 2] & ~(15U << shift)) | nibble << shift;
    }
  };
  movePlane(to.data(), from.data());
  if (from.isDefined()) return; // The caller has marked all of `to` as defined.
  movePlane(to.undefined(), from.undefined());
  to.setOrigin(from.origin());
}

uint64_t sourceIndex(uint64_t start, uint64_t stride, uint64_t repeat, uint8_t descends) {
  return descends != 0 ? start - stride * repeat : start + stride * repeat;
}

/// The rows of `LoadData3DParamsV2`'s matrix are the places of a filter on a feature map, and its columns run through
/// blocks of channels, then the filter's rows, its columns, and the channels of a block.
class Windows {
public:
  explicit Windows(const AscendC::FeatureWindow &params)
      : p_(params), width_(p_.filterW + (p_.filterSizeW ? 256 : 0)), height_(p_.filterH + (p_.filterSizeH ? 256 : 0)) {}

  bool isEmpty() const {
    return std::min<int64_t>({p_.l1H, p_.l1W, p_.channelSize, p_.kExtension, p_.mExtension, width_, height_}) == 0;
  }
  bool isPlain() const { return width_ * height_ * p_.strideW * p_.strideH == 1 && std::ranges::max(p_.padList) == 0; }
  int64_t rows() const {
    return across() * places(p_.l1H + p_.padList[2] + p_.padList[3], height_, p_.dilationFilterH, p_.strideH);
  }
  int64_t blocksPerChannelBlock() const { return width_ * height_; }

  /// The block of the feature map at a row and a block of columns; negative in the padding.
  int64_t blockAt(int64_t row, int64_t block) const {
    const int64_t x = row % across() * p_.strideW + block % width_ * p_.dilationFilterW - p_.padList[0];
    const int64_t y = row / across() * p_.strideH + block / width_ % height_ * p_.dilationFilterH - p_.padList[2];
    return x < 0 || x >= p_.l1W || y < 0 || y >= p_.l1H ? -1 : (block / (width_ * height_) * p_.l1H + y) * p_.l1W + x;
  }

private:
  static int64_t places(int64_t size, int64_t filter, int64_t dilation, int64_t stride) {
    return std::max<int64_t>((size - (filter - 1) * dilation - 1 + stride) / std::max<int64_t>(stride, 1), 0);
  }
  int64_t across() const {
    return places(p_.l1W + p_.padList[0] + p_.padList[1], width_, p_.dilationFilterW, p_.strideW);
  }

  const AscendC::FeatureWindow &p_;
  const int64_t width_, height_;
};

/// Memory of no core's, in which an instruction gathers its data.
Span staging(uint64_t bytes) {
  static auto &memory = *new LocalMemory(Hardware::L1);
  return {&memory, 0, static_cast<uint32_t>(bytes)};
}

void fillWith(const Span &span, uint64_t value, DataType type) {
  for (uint32_t at = 0; at < span.bytes; at += bytesIn(type)) std::memcpy(span.data() + at, &value, bytesIn(type));
  span.define();
}

} // namespace

void copyToFractals(const Local &to, Global from, const AscendC::Nd2NzParams &p) noexcept {
  const char *name = "DataCopy";
  const bool isUnified = GetPhyType(to.position) == Hardware::UB;
  if (!runsOn(isUnified ? AscendC::AIV : AscendC::AIC, name) || p.ndNum == 0 || p.nValue == 0 || p.dValue == 0) return;
  requireAtMost(name, "ndNum", p.ndNum, 4095);
  requireAtMost(name, "nValue", p.nValue, 16384);
  requireAtMost(name, "dstNzC0Stride", p.dstNzC0Stride, 16384);
  requireAtMost(name, "dstNzNStride", p.dstNzNStride, 16384);
  requireAtMost(name, "a value's size in bytes", bytesIn(to.type), 4);
  if (p.srcDValue == 0 || p.dstNzC0Stride == 0 || p.dstNzNStride == 0)
    fail("bad-parameter", "srcDValue, dstNzC0Stride and dstNzNStride of DataCopy cannot be 0");
  Instruction instruction(kPipeMte2, name);
  instruction.require(to, isUnified ? Hardware::UB : Hardware::L1);
  const uint64_t size = bytesIn(to.type), rowBytes = p.dValue * size, blocks = divideUp(rowBytes, kBlock);
  const uint32_t rowsAtOnce = p.dstNzNStride == 1 ? p.nValue : 1;
  if (blocks > 1 && p.dstNzNStride == 1 && p.dstNzC0Stride < p.nValue)
    fail("operand-overlap",
         text("DataCopy puts ", p.nValue, " rows where dstNzC0Stride leaves room for ", p.dstNzC0Stride));
  std::vector<Span> columns(blocks);
  for (uint64_t matrix = 0; matrix < p.ndNum; ++matrix) {
    for (uint64_t first = 0; first < p.nValue; first += rowsAtOnce) {
      const uint64_t start = matrix * p.dstNzMatrixStride * size + first * p.dstNzNStride * kBlock;
      for (uint64_t block = 0; block < blocks; ++block) {
        columns[block] = instruction.write(to, start + block * p.dstNzC0Stride * kBlock, uint64_t{rowsAtOnce} * kBlock);
        columns[block].define();
      }
      const uint64_t together = p.srcDValue == p.dValue ? rowsAtOnce : 1;
      const Span rows = staging(together * rowBytes);
      for (uint64_t row = 0; row < rowsAtOnce; ++row) {
        const uint64_t element = matrix * p.srcNdMatrixStride + (first + row) * p.srcDValue;
        if (row % together == 0) instruction.load(rows, {from.address + element * size, from.bypassesL2});
        const Span line = rows.part(row % together * rowBytes, rowBytes);
        const bool isDefined = line.isDefined();
        for (uint64_t block = 0; block < blocks; ++block) {
          const Span part = line.part(block * kBlock, std::min<uint64_t>(kBlock, rowBytes - block * kBlock));
          const Span cell = columns[block].part(row * kBlock, kBlock);
          if (part.bytes < kBlock) std::memset(cell.data(), 0, kBlock);
          if (isDefined && part.bytes == kBlock)
            std::memcpy(cell.data(), part.data(), kBlock);
          else
            cell.assign(part);
        }
      }
    }
  }
}

void loadFractals(const Local &to, const Local &from, const AscendC::LoadData2DParams &p) noexcept {
  if (!runsOn(AscendC::AIC, "LoadData") || p.repeatTimes == 0) return;
  if (p.ifTranspose) requireOneOf("a transposing LoadData", to.type, {Int16, UInt16, Half, BFloat16});
  Instruction instruction(kPipeMte1, "LoadData");
  startLoad(instruction, to, from, p.repeatTimes);
  for (uint64_t i = 0; i < p.repeatTimes; ++i) {
    const Span source =
        instruction.read(from, sourceIndex(p.startIndex, p.srcStride, i, p.addrMode) * kFractal, kFractal);
    const uint64_t offset = i * (1 + p.dstGap) * kFractal;
    // Two loads that put the same data in one place may finish in either order.
    LocalMemory &memory = core().memory(GetPhyType(to.position));
    if (!p.ifTranspose && to.address + offset + kFractal <= memory.size &&
        std::memcmp(&memory.data[to.address + offset], source.data(), kFractal) == 0)
      memory.stamp(kPipeMte1, true, to.address + offset, kFractal, 0, 0);
    const Span result = instruction.write(to, offset, kFractal);
    if (!p.ifTranspose) {
      result.assign(source);
      continue;
    }
    result.define();
    scatterElements(result, source, kFractalRows, to.type,
                    [](uint32_t line, uint32_t at, uint32_t length) { return at * length + line; });
  }
}

void loadFractals(const Local &to, Global from, const AscendC::LoadData2DParams &p) noexcept {
  if (!runsOn(AscendC::AIC, "LoadData") || p.repeatTimes == 0) return;
  if (p.ifTranspose) fail("bad-parameter", "LoadData cannot transpose what it reads from global memory");
  Instruction instruction(kPipeMte2, "LoadData");
  const Hardware memory = GetPhyType(to.position);
  const bool isLevel0 = memory == Hardware::L0A || memory == Hardware::L0B;
  instruction.require(to, isLevel0 ? memory : Hardware::L1, isLevel0 ? kFractal : kBlock);
  for (uint64_t i = 0; i < p.repeatTimes; ++i)
    instruction.load(
        instruction.write(to, i * (1 + p.dstGap) * kFractal, kFractal),
        {from.address + sourceIndex(p.startIndex, p.srcStride, i, p.addrMode) * kFractal, from.bypassesL2});
}

void loadRectangle(const Local &to, const Local &from, const AscendC::LoadData2DParamsV2 &p) noexcept {
  if (!runsOn(AscendC::AIC, "LoadData") || p.mStep == 0 || p.kStep == 0) return;
  requireAtMost("LoadData", "each of mStep and kStep", std::max(p.mStep, p.kStep), 255);
  if (p.srcStride < 0) fail("simulator-limit", "LoadData is simulated only for a srcStride that is not negative");
  // What is transposed at once is a square: several fractals down for narrow values, and two along for 32-bit ones.
  const uint32_t bits = bitsIn(to.type), length = kBlock * 8 / bits;
  const uint32_t down = p.ifTranspose ? std::max(16 / bits, 1U) : 1, along = p.ifTranspose && bits == 32 ? 2 : 1;
  if (p.mStep % down != 0 || p.kStep % along != 0)
    fail("bad-parameter",
         text("to transpose ", nameOf(to.type), ", mStep must be a multiple of ", down, " and kStep of ", along));
  Instruction instruction(kPipeMte1, "LoadData");
  startLoad(instruction, to, from, uint64_t{p.mStep} * p.kStep);
  const auto source = [&](uint64_t m, uint64_t k, uint64_t fractals) {
    return instruction.read(from, ((p.kStartPosition + k) * p.srcStride + p.mStartPosition + m) * kFractal,
                            fractals * kFractal);
  };
  const Span square = staging(uint64_t{down} * along * kFractal);
  for (uint64_t k = 0; k < p.kStep; k += along) {
    if (!p.ifTranspose) {
      instruction.write(to, k * p.dstStride * kFractal, uint64_t{p.mStep} * kFractal).assign(source(0, k, p.mStep));
      continue;
    }
    for (uint64_t m = 0; m < p.mStep; m += down) {
      square.define();
      for (uint32_t part = 0; part < along; ++part)
        scatterElements(square, source(m, k + part, down), down * kFractalRows, to.type,
                        [&](uint32_t line, uint32_t at, uint32_t) {
                          return (line / length * kFractalRows + part * length + at) * length + line % length;
                        });
      for (uint64_t part = 0; part < along; ++part)
        instruction
            .write(to, ((m / down * along + part) * p.dstStride + k / along * down) * kFractal,
                   uint64_t{down} * kFractal)
            .assign(square.part(part * kFractal, uint64_t{down} * kFractal));
    }
  }
}

void loadTransposed(const Local &to, const Local &from, const AscendC::LoadData2dTransposeParams &p) noexcept {
  if (!runsOn(AscendC::AIC, "LoadDataWithTranspose") || p.repeatTimes == 0) return;
  // A square takes several fractals: side by side for 32-bit values, and one above another for narrow ones.
  const uint32_t bits = bitsIn(to.type), fractals = bits == 32 ? 2 : std::max(16 / bits, 1U);
  Instruction instruction(kPipeMte1, "LoadDataWithTranspose");
  startLoad(instruction, to, from, uint64_t{p.repeatTimes} * fractals);
  const Span square = staging(uint64_t{fractals} * kFractal);
  for (uint64_t i = 0; i < p.repeatTimes; ++i) {
    const Span source =
        instruction.read(from, sourceIndex(p.startIndex, p.srcStride, i, p.addrMode) * square.bytes, square.bytes);
    square.define();
    scatterElements(square, source, fractals * kFractalRows, to.type, [&](uint32_t line, uint32_t at, uint32_t length) {
      if (bits != 32) return at * length + line;
      const uint32_t row = line % kFractalRows, column = line / kFractalRows * length + at;
      return (row / length * kFractalRows + column) * length + row % length;
    });
    for (uint64_t part = 0; part < fractals; ++part)
      instruction.write(to, (i * (1 + p.dstGap) + part * (1 + p.dstFracGap)) * kFractal, kFractal)
          .assign(square.part(part * kFractal, kFractal));
  }
}

void loadWindows(const Local &to, const Local &from, const AscendC::FeatureWindow &p, uint64_t padding) noexcept {
  const Windows windows(p);
  if (!runsOn(AscendC::AIC, "LoadData") || windows.isEmpty()) return;
  if (target().cube.leftByColumns)
    fail("simulator-limit", "on this chip LoadData is simulated only with 2-D parameters");
  const uint32_t length = kBlock * 8 / bitsIn(to.type), blocks = divideUp(p.kExtension, length);
  const bool isRight = GetPhyType(to.position) == Hardware::L0B, transposes = isRight || p.enTranspose;
  if (transposes) requireOneOf("a transposing LoadData", to.type, {Half, BFloat16, Int32, UInt32, Float});
  if (p.channelSize % length != 0)
    fail("simulator-limit", "LoadData is simulated only for channels that fill whole blocks");
  if (p.kStartPt % length != 0) fail("bad-parameter", text("kStartPt of LoadData must be a multiple of ", length));
  requireAtMost("LoadData", "kStartPt plus kExtension", p.kStartPt + p.kExtension,
                p.channelSize * windows.blocksPerChannelBlock());
  requireAtMost("LoadData", "mStartPt plus mExtension", p.mStartPt + p.mExtension,
                roundUp(windows.rows(), kFractalRows));

  // The matrix that L0 gets has `down` fractals of 16 rows, each `along` blocks long.
  const uint32_t down = divideUp(transposes ? p.kExtension : p.mExtension, kFractalRows);
  const uint32_t along = !transposes ? blocks
                         : isRight   ? divideUp(p.mExtension, length)
                                     : roundUp(p.mExtension, kFractalRows) / length;
  Instruction instruction(kPipeMte1, "LoadData");
  startLoad(instruction, to, from, uint64_t{down} * along * std::min<uint32_t>(std::max<uint32_t>(p.strideW, 1), 8));
  const Span result = instruction.write(to, 0, uint64_t{down} * along * kFractal);
  result.define();

  const auto rows = static_cast<uint32_t>(std::clamp<int64_t>(windows.rows() - p.mStartPt, 0, p.mExtension));
  for (uint32_t block = 0; block < blocks && rows != 0; ++block) {
    const auto sourceOf = [&](uint32_t row) { return windows.blockAt(p.mStartPt + row, p.kStartPt / length + block); };
    const Span column = windows.isPlain() ? instruction.read(from, sourceOf(0) * kBlock, uint64_t{rows} * kBlock)
                                          : staging(uint64_t{rows} * kBlock);
    for (uint32_t row = 0; row < rows && !windows.isPlain(); ++row) {
      const Span cell = column.part(row * kBlock, kBlock);
      if (sourceOf(row) < 0)
        fillWith(cell, padding, to.type);
      else
        cell.assign(instruction.read(from, sourceOf(row) * kBlock, kBlock));
    }
    if (!transposes) {
      for (uint32_t row = 0; row < rows; row += kFractalRows)
        result.part((row / kFractalRows * along + block) * kFractal, kFractal)
            .assign(column.part(row * kBlock, std::min(rows - row, kFractalRows) * kBlock));
      continue;
    }
    const uint32_t acrossStep = isRight ? down : 1, top = block * length;
    const uint32_t first = top / kFractalRows * (isRight ? 1 : along) * kFractalRows + top % kFractalRows;
    scatterElements(result, column, rows, to.type, [&](uint32_t line, uint32_t at, uint32_t each) {
      return (first + line / each * acrossStep * kFractalRows + at) * each + line % each;
    });
  }
}

void loadSparse(const Local &to, const Local &from, const Local &indices, const AscendC::LoadData2DParams &p) noexcept {
  constexpr uint64_t kIndexBytes = kFractal / 4;
  if (!runsOn(AscendC::AIC, "LoadDataWithSparse") || p.repeatTimes == 0) return;
  Instruction instruction(kPipeMte1, "LoadDataWithSparse");
  instruction.require(to, Hardware::L0B);
  instruction.require(indices, Hardware::L1);
  startLoad(instruction, to, from, p.repeatTimes);
  const uint64_t bytes = uint64_t{p.repeatTimes} * kFractal;
  instruction.write(to, 0, bytes).assign(instruction.read(from, uint64_t{p.startIndex} * kFractal, bytes));
  const Span places = instruction.read(indices, p.startIndex * kIndexBytes, p.repeatTimes * kIndexBytes);
  if (!places.isDefined()) places.failUndefined("LoadDataWithSparse reads");
  std::vector<uint8_t> &table = core().registers.cube.sparseIndices;
  table.resize(core().memory(Hardware::L0B).size / 4);
  std::memcpy(&table[to.address / 4], places.data(), places.bytes);
}

void copyToTable(const Local &to, const Local &from, const Bursts &bursts) noexcept {
  if (!runsOn(AscendC::AIC, "DataCopy") || bursts.count == 0 || bursts.bytes == 0) return;
  const bool isBias = to.position != TPosition::C2PIPE2GM;
  // A length in blocks counts the table's own, which are larger.
  const uint64_t unit = isBias ? 64 : 128, scale = unit / kBlock;
  const uint64_t bytes = bursts.isInBlocks ? bursts.bytes * scale : bursts.bytes;
  if (bytes % unit != 0)
    fail("truncated-size", text("DataCopy is given ", bytes, " bytes, and drops the last ", bytes % unit));
  const uint64_t growth = bytesIn(to.type) / bytesIn(from.type);
  Instruction instruction(isBias ? kPipeMte1 : kPipeFix, "DataCopy");
  instruction.require(to, isBias ? Hardware::BIAS : Hardware::FIXBUF, unit);
  instruction.require(from, Hardware::L1);
  for (uint64_t i = 0; i < bursts.count; ++i) {
    const Span source = instruction.read(from, i * (bytes + bursts.sourceGap), bytes);
    const Span result = instruction.write(to, i * (bytes * growth + bursts.destinationGap * scale), bytes * growth);
    instruction.take(target().cube.loadStart + static_cast<double>(bytes) / target().cube.tableRate);
    if (growth == 1) result.assign(source);
    for (uint64_t at = 0; growth != 1 && at < bytes / sizeof(half); ++at) {
      result.as<float>()[at] = static_cast<float>(source.as<half>()[at]);
      std::memset(result.undefined() + at * sizeof(float), source.undefined()[at * sizeof(half)], sizeof(float));
    }
  }
}

void fillCubeMemory(const Local &to, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value) noexcept {
  if (!runsOn(AscendC::AIC, "Fill") || repeats == 0 || blocks == 0) return;
  requireOneOf("Fill", to.type, {Int16, UInt16, Int32, UInt32, Half, BFloat16, Float});
  const Hardware memory = GetPhyType(to.position);
  const bool isLevel0 = memory == Hardware::L0A || memory == Hardware::L0B;
  const uint64_t unit = isLevel0 ? kFractal : kBlock;
  Instruction instruction(isLevel0 ? kPipeMte1 : kPipeMte2, "Fill");
  instruction.require(to, isLevel0 ? memory : Hardware::L1, unit);
  for (uint64_t i = 0; i < repeats; ++i)
    fillWith(instruction.write(to, i * (blocks + gap) * unit, blocks * unit), value, to.type);
  instruction.take(target().cube.loadStart + static_cast<double>(unit * repeats * blocks) / target().cube.leftRate);
}

} // namespace cu2asc::sim
