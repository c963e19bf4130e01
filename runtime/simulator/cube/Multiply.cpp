/// `Mmad`. Each sum takes its products one at a time in order of k, and each step is rounded to float.
#include "core/Numbers.h"
#include "cube/CubeUnit.h"

namespace cu2asc::sim {
namespace {

using enum DataType;

constexpr uint32_t kMostSize = 4095;
/// From this many fractals of sums on, the hardware orders one product after another by itself.
constexpr uint32_t kSelfOrderingFractals = 10;

struct Shape {
  uint32_t m, n, k;
  uint32_t length; ///< The values in a fractal's row.
  uint32_t along;  ///< The fractals in a row of a.
  uint32_t bDepth; ///< `k`, or half of it if b is sparse.
  uint32_t columnBlocks() const { return divideUp(n, kFractalRows); }
  uint32_t paddedRows() const { return roundUp(m, kFractalRows); }

  /// The offset of a 32-byte line. A single row of a is not cut into fractals.
  uint32_t lineOfA(uint32_t row, uint32_t block) const {
    if (target().cube.leftByColumns && m != 1) return (block * paddedRows() + row) * kBlock;
    return m == 1 ? block * kBlock : (row / kFractalRows * along + block) * kFractal + row % kFractalRows * kBlock;
  }
  uint32_t lineOfB(uint32_t column, uint32_t block) const {
    return (block * columnBlocks() * kFractalRows + column) * kBlock;
  }
};

template <class Sum> void decodeLine(const std::byte *line, DataType type, Sum *values) {
  const auto decode = [&]<class T>(T) {
    for (uint32_t i = 0; i < kBlock / sizeof(T); ++i)
      values[i] = static_cast<Sum>(widen(loadAs<T>(line + i * sizeof(T))));
  };
  if (type != Int4) return withType(type, decode);
  for (uint32_t i = 0; i < 2 * kBlock; ++i)
    values[i] = static_cast<Sum>(static_cast<int8_t>(loadAs<int8_t>(line + i / 2) << (i % 2 == 0 ? 4 : 0)) >> 4);
}

/// Both factors in the type of the sums: a by rows, and b in strips of 16 columns.
template <class Sum> class Factors {
public:
  Factors(const Shape &shape, const Span &a, const Span &b, DataType type, const uint8_t *sparseIndices)
      : pitch(roundUp(shape.k, shape.length)) {
    left.resize(size_t{shape.paddedRows()} * pitch);
    right.assign(size_t{shape.columnBlocks()} * pitch * kFractalRows, 0);
    for (uint32_t row = 0; row < shape.m; ++row)
      for (uint32_t block = 0; block * shape.length < shape.k; ++block)
        decodeLine(a.data() + shape.lineOfA(row, block), type, &left[row * pitch + block * shape.length]);
    std::array<Sum, 2 * kBlock> line;
    for (uint32_t column = 0; column < shape.n; ++column) {
      Sum *strip = &right[column / kFractalRows * pitch * kFractalRows + column % kFractalRows];
      for (uint32_t block = 0, at = 0; at < shape.bDepth; ++block) {
        const uint32_t offset = shape.lineOfB(column, block);
        decodeLine(b.data() + offset, type, line.data());
        for (uint32_t i = 0; i < shape.length && at < shape.bDepth; ++i, ++at) {
          // Two values of every four are kept. The first is at its index, and the second one further on.
          const uint32_t k =
              sparseIndices ? at / 2 * 4 + at % 2 + (sparseIndices[(offset + i) / 4] >> i % 4 * 2 & 3) : at;
          if (k < pitch) strip[k * kFractalRows] += line[i];
        }
      }
    }
  }

  const uint32_t pitch;
  static inline auto &left = *new std::vector<Sum>;
  static inline auto &right = *new std::vector<Sum>;
};

/// Four rows at a time, which a fractal always has room for.
void addProducts(const Shape &shape, const Factors<float> &factors, float *sums) {
  using Row = float __attribute__((vector_size(kSumRow)));
  constexpr size_t kRows = 4;
  const size_t pitch = factors.pitch;
  for (size_t block = 0; block < shape.columnBlocks(); ++block) {
    const float *strip = &factors.right[block * pitch * kFractalRows];
    for (size_t row = 0; row < shape.m; row += kRows) {
      float *out = sums + (block * shape.paddedRows() + row) * kFractalRows;
      const float *a = &factors.left[row * pitch];
      Row totals[kRows], b;
      std::memcpy(totals, out, sizeof totals);
      for (size_t k = 0; k < shape.k; ++k) {
        std::memcpy(&b, strip + k * kFractalRows, sizeof b);
        for (size_t i = 0; i < kRows; ++i) totals[i] += a[i * pitch + k] * b;
      }
      std::memcpy(out, totals, sizeof totals);
    }
  }
}

void addProducts(const Shape &shape, const Factors<int32_t> &factors, int32_t *sums) {
  for (size_t block = 0; block < shape.columnBlocks(); ++block) {
    for (size_t row = 0; row < shape.m; ++row) {
      std::array<int32_t, kFractalRows> totals{};
      for (size_t k = 0; k < shape.k; ++k)
        for (size_t i = 0; i < kFractalRows; ++i)
          totals[i] +=
              factors.left[row * factors.pitch + k] * factors.right[(block * factors.pitch + k) * kFractalRows + i];
      int32_t *out = sums + (block * shape.paddedRows() + row) * kFractalRows;
      for (size_t i = 0; i < kFractalRows; ++i) out[i] = __builtin_elementwise_add_sat(out[i], totals[i]);
    }
  }
}

/// Calls `spoil` for each of `count` rows or columns that has no value somewhere in its first `depth` places.
template <class LineOf, class Spoil>
void findUndefined(const Span &factor, DataType type, uint32_t count, uint32_t depth, LineOf lineOf, Spoil spoil) {
  if (factor.isDefined()) return;
  const uint32_t bytes = divideUp(uint64_t{depth} * bitsIn(type), 8);
  for (uint32_t index = 0; index < count; ++index) {
    for (uint32_t at = 0; at < bytes; at += kBlock) {
      const Span line = factor.part(lineOf(index, at / kBlock), std::min(kBlock, bytes - at));
      if (!line.isDefined()) spoil(index, line.origin());
    }
  }
}

void spreadUndefined(const Shape &shape, const Span &c, const Span &a, const Span &b, DataType type) {
  const auto spoil = [&](uint32_t row, uint32_t column, const Origin &origin) {
    c.part((column / kFractalRows * shape.paddedRows() + row) * kSumRow + column % kFractalRows * 4, 4)
        .undefine(origin);
  };
  findUndefined(a, type, shape.m, shape.k, std::bind_front(&Shape::lineOfA, shape),
                [&](uint32_t row, const Origin &origin) {
                  for (uint32_t column = 0; column < shape.n; ++column) spoil(row, column, origin);
                });
  findUndefined(b, type, shape.n, shape.bDepth, std::bind_front(&Shape::lineOfB, shape),
                [&](uint32_t column, const Origin &origin) {
                  for (uint32_t row = 0; row < shape.m; ++row) spoil(row, column, origin);
                });
}

/// Sets every row of the sums to the bias, or to zero.
void initialise(const Shape &shape, const Span &c, const Span *bias) {
  std::memset(c.data(), 0, c.bytes);
  c.define();
  for (uint32_t block = 0; bias != nullptr && block < shape.columnBlocks(); ++block)
    for (uint32_t row = 0; row < shape.m; ++row)
      c.part((block * shape.paddedRows() + row) * kSumRow, kSumRow).assign(bias->part(block * kSumRow, kSumRow));
}

void checkTypes(const Local &c, const Local &a, const Local &b, const Local *bias) {
  requireOneOf("Mmad", a.type, {Int4, Int8, Half, BFloat16, Float});
  requireOneOf("Mmad", b.type, {a.type});
  requireOneOf("Mmad", c.type, {a.type == Int4 || a.type == Int8 ? Int32 : Float});
  if (bias != nullptr) requireOneOf("Mmad", bias->type, {c.type});
}

void execute(const Shape &shape, const Local &c, const Local &a, const Local &b, const Local *bias, bool startsAfresh,
             bool isSparse) {
  Instruction instruction(kPipeM, "Mmad");
  instruction.require(a, Hardware::L0A, kFractal);
  instruction.require(b, Hardware::L0B, kFractal);
  instruction.require(c, Hardware::L0C, kSumFractal);
  const uint32_t blocks = divideUp(shape.k, shape.length), bBlocks = divideUp(shape.bDepth, shape.length);
  const Span left = instruction.read(a, 0, shape.lineOfA(shape.m - 1, blocks - 1) + kBlock);
  const Span right = instruction.read(b, 0, shape.lineOfB(shape.n - 1, bBlocks - 1) + kBlock);
  const Span sums = instruction.write(c, 0, uint64_t{shape.columnBlocks()} * shape.paddedRows() * kSumRow);
  if (bias != nullptr) {
    instruction.require(*bias, Hardware::BIAS, kSumRow);
    const Span row = instruction.read(*bias, 0, uint64_t{shape.columnBlocks()} * kSumRow);
    initialise(shape, sums, &row);
  } else if (startsAfresh) {
    initialise(shape, sums, nullptr);
  }

  const std::vector<uint8_t> &table = core().registers.cube.sparseIndices;
  if (isSparse && table.empty()) fail("never-written", "MmadWithSparse has no indices: LoadDataWithSparse is missing");
  const uint8_t *indices = isSparse ? &table[b.address / 4] : nullptr;
  if (c.type == Float)
    addProducts(shape, Factors<float>(shape, left, right, a.type, indices), sums.as<float>());
  else
    addProducts(shape, Factors<int32_t>(shape, left, right, a.type, indices), sums.as<int32_t>());
  spreadUndefined(shape, sums, left, right, a.type);

  const CubeCosts &costs = target().cube;
  const uint32_t fractals = sums.bytes / kSumFractal * bBlocks;
  instruction.take(costs.multiplyStart + fractals * (a.type == Float ? costs.floatFractal : costs.fractal));
}

} // namespace

void awaitUnitFlags(Pipe pipe, uint8_t mode, uint32_t address, uint32_t bytes) {
  constexpr uint8_t kKeeps = 2, kHandsOver = 3;
  if (mode != 0 && mode != kKeeps && mode != kHandsOver)
    fail("bad-parameter", text("unitFlag is 0, 2 or 3, not ", int{mode}));
  if (mode == 0) return;
  auto &isFull = core().registers.cube.isFull;
  for (size_t at = address / kSumFractal; at * kSumFractal < address + bytes && at < isFull.size(); ++at) {
    if (isFull[at] != (pipe == kPipeFix))
      fail("hang",
           text("pipe ", nameOf(pipe), " waits for the unit flag of ", core().describe(Hardware::L0C, at * kSumFractal),
                pipe == kPipeFix ? ", which no Mmad has set" : ", which no Fixpipe has cleared"));
    if (mode == kHandsOver) isFull[at] = pipe == kPipeM;
  }
  core().pipes.order(pipe == kPipeM ? kPipeFix : kPipeM, pipe);
}

void multiply(const Local &c, const Local &a, const Local &b, const Local *bias, const AscendC::MmadParams &p,
              bool isSparse) noexcept {
  if (!runsOn(AscendC::AIC, "Mmad") || p.m == 0 || p.n == 0 || p.k == 0) return;
  requireAtMost("Mmad", "each of m, n and k", std::max({p.m, p.n, p.k}), kMostSize);
  checkTypes(c, a, b, bias);
  const uint32_t length = kBlock * 8 / bitsIn(a.type);
  const uint32_t alignedDepth = roundUp(p.k, a.type == Float && p.kDirectionAlign ? kFractalRows : length);
  const Shape shape{p.m, p.n, p.k, length, alignedDepth / length, isSparse ? p.k / 2U : p.k};
  const bool isZeroed = p.cmatrixInitVal && !p.isBias;
  const Local wholeTable{0, core().memory(Hardware::BIAS).size, TPosition::C2, c.type};
  if (bias == nullptr && p.cmatrixSource && !isZeroed) bias = &wholeTable;

  awaitUnitFlags(kPipeM, p.unitFlag, c.address, shape.columnBlocks() * shape.paddedRows() * kSumRow);
  execute(shape, c, a, b, isZeroed ? nullptr : bias, isZeroed, isSparse);
  if ((p.m / kFractalRows) * (p.n / kFractalRows) >= kSelfOrderingFractals) core().pipes.order(kPipeM, kPipeM);
}

} // namespace cu2asc::sim
