/// The high-level functions that work on the rows of a matrix.
#include "ascendc/row_library.h"
#include "instructions/VectorUnit.h"

#include <optional>

namespace cu2asc::sim {
namespace {

using AscendC::ReduceType;

/// Values as floats, with the origin of one that has no value, if any.
struct Line {
  std::vector<float> values;
  std::optional<Origin> lost;
};

struct VectorBarriers {
  VectorBarriers() { core().pipes.order(kPipeV, kPipeV); }
  VectorBarriers(const VectorBarriers &) = delete;
  ~VectorBarriers() { core().pipes.order(kPipeV, kPipeV); }
};

/// Many vector instructions, with barriers before and after.
class RowCall : private VectorBarriers, public Instruction {
public:
  RowCall(const char *name, std::initializer_list<const Local *> tensors, uint64_t elements)
      : Instruction(kPipeV, name) {
    const LibraryRule &rule = target().library.at(name);
    for (const Local *tensor : tensors) {
      if (tensor == nullptr) continue;
      require(*tensor, Hardware::UB);
      if ((rule.types >> static_cast<int>(tensor->type) & 1) == 0)
        fail("unsupported-type", text(name, " does not take ", nameOf(tensor->type)));
    }
    take(static_cast<double>(rule.instructions *
                             (target().vectorStart + divideUp(elements * sizeof(float), kRepeatBytes))));
  }

  /// Spoils up to `most` bytes of the scratch. Without a given one, a call that needs none takes none.
  void useScratch(const Local *given, uint64_t least, uint64_t most, std::initializer_list<Span> operands) {
    if (given == nullptr ? least == 0 : given->bytes == 0 && least == 0) return;
    const Local scratch = given ? *given : unusedMemory(TPosition::VECCALC);
    require(scratch, Hardware::UB);
    if (scratch.bytes < least)
      fail("local-capacity", text(name, " needs ", least, " bytes of scratch, and has ", scratch.bytes));
    const Span used = write(scratch, 0, std::min<uint64_t>(scratch.bytes, most));
    for (const Span &operand : operands) requireDisjoint(*this, used, operand);
    used.undefine({Origin::Computed, false, currentSite()});
  }

  void requireRows(RowShape shape, DataType type) const {
    if (shape.rows == 0 || shape.columns == 0 || shape.columns > shape.pitch ||
        uint64_t{shape.pitch} * bytesIn(type) % kBlock != 0)
      fail("bad-parameter", text(name, " needs rows that are padded to whole 32-byte blocks, not ", shape.rows, " of ",
                                 shape.columns, " values in ", uint64_t{shape.pitch} * bytesIn(type), " bytes"));
  }
};

Line readLine(const Span &span, DataType type, uint32_t first, uint32_t count, uint32_t step = 1) {
  Line line{std::vector<float>(count)};
  const uint32_t size = bytesIn(type);
  const bool isDefined = count == 0 || span.part(first * size, ((count - 1) * step + 1) * size).isDefined();
  for (uint32_t i = 0; i < count; ++i) {
    const Span element = span.part((first + i * step) * size, size);
    line.values[i] = type == DataType::Half ? widen(*element.as<half>()) : *element.as<float>();
    if (!isDefined && !line.lost && !element.isDefined()) line.lost = element.origin();
  }
  return line;
}

void writeLine(const Span &span, DataType type, uint32_t first, const Line &line) {
  const Span part = span.part(first * bytesIn(type), line.values.size() * bytesIn(type));
  if (type == DataType::Half)
    std::ranges::transform(line.values, part.as<half>(), [](float value) { return static_cast<half>(value); });
  else
    std::ranges::copy(line.values, part.as<float>());
  if (line.lost)
    part.undefine(*line.lost);
  else
    part.define();
}

float rounded(float value, bool toHalf) { return toHalf ? widen(static_cast<half>(value)) : value; }

/// Combines neighbours, then neighbouring results, as the vector unit does.
float fold(std::vector<float> values, ReduceType type, bool inHalf) {
  for (size_t count = values.size(); count > 1; count = divideUp(count, 2)) {
    for (size_t i = 0; i < count; i += 2) {
      const float a = values[i], b = values[std::min(i + 1, count - 1)];
      values[i / 2] = type == ReduceType::MAX   ? maximum(a, b)
                      : type == ReduceType::MIN ? minimum(a, b)
                      : i + 1 < count           ? rounded(a + b, inHalf)
                                                : a;
    }
  }
  return values[0];
}

uint64_t bytesOf(RowShape shape, DataType type) {
  // A larger count is past any tensor, and must not wrap round.
  return std::min<uint64_t>(uint64_t{shape.rows} * shape.pitch, UINT32_MAX) * bytesIn(type);
}

} // namespace

void softMax(const Local &to, const Local *sums, const Local *maxima, bool given, const Local &from,
             const Local *scratch, RowShape shape) noexcept {
  const char *name = given ? "SimpleSoftMax" : "SoftMax";
  if (!runsOn(AscendC::AIV, name)) return;
  RowCall call(name, {&to, sums, maxima, &from}, uint64_t{shape.rows} * shape.pitch);
  call.requireRows(shape, from.type);
  const Span source = call.read(from, 0, bytesOf(shape, from.type)), result = call.write(to, 0, source.bytes);
  if (result.address != source.address) requireDisjoint(call, result, source);
  const auto blocksOf = [&](const Local *tensor) {
    const uint64_t bytes = uint64_t{shape.rows} * kBlock;
    return tensor == nullptr ? Span{} : given ? call.read(*tensor, 0, bytes) : call.write(*tensor, 0, bytes);
  };
  const Span sumBlocks = blocksOf(sums), maximumBlocks = blocksOf(maxima);
  const DataType wide = sums ? sums->type : DataType::Float;
  const uint32_t perBlock = kBlock / bytesIn(wide), rowScratch = softMaxRowScratch(shape.pitch, bytesIn(wide));
  call.useScratch(scratch, rowScratch, uint64_t{rowScratch} * shape.rows, {source, result, sumBlocks, maximumBlocks});

  for (uint32_t row = 0; row < shape.rows; ++row) {
    const uint32_t first = row * shape.pitch;
    Line data = readLine(source, from.type, first, shape.columns);
    Line padding = readLine(source, from.type, first + shape.columns, shape.pitch - shape.columns);
    const Line top = given ? readLine(maximumBlocks, wide, row * perBlock, 1)
                           : Line{std::vector(perBlock, fold(data.values, ReduceType::MAX, false)), data.lost};
    for (Line *line : {&data, &padding})
      for (float &value : line->values) value = std::exp(value - top.values[0]);
    const Line sum = given ? readLine(sumBlocks, wide, row * perBlock, 1)
                           : Line{std::vector(perBlock, fold(data.values, ReduceType::SUM, false)), data.lost};
    for (Line *line : {&data, &padding}) {
      for (float &value : line->values) value /= sum.values[0];
      if (!line->lost) line->lost = top.lost ? top.lost : sum.lost;
    }
    writeLine(result, to.type, first, data);
    writeLine(result, to.type, first + shape.columns, padding);
    if (given || sums == nullptr) continue;
    writeLine(sumBlocks, wide, row * perBlock, sum);
    writeLine(maximumBlocks, wide, row * perBlock, top);
  }
}

void reduceRows(const RowReduction &reduction, const Local &to, const Local &from, const Local *scratch,
                RowShape shape) noexcept {
  if (!runsOn(AscendC::AIV, reduction.name)) return;
  RowCall call(reduction.name, {&to, &from}, uint64_t{shape.rows} * shape.pitch);
  call.requireRows(shape, from.type);
  const uint32_t results = reduction.downColumns ? shape.columns : shape.rows;
  const uint32_t length = reduction.downColumns ? shape.rows : shape.columns;
  const Span source = call.read(from, 0, bytesOf(shape, from.type));
  const Span result = call.write(to, 0, uint64_t{results} * bytesIn(to.type));
  requireDisjoint(call, result, source);
  if (!reduction.spoilsSource)
    call.useScratch(scratch, reduction.leastScratch, std::max(reduction.leastScratch, kBlock), {source, result});
  const bool inHalf = from.type == DataType::Half && !reduction.addsFloats;
  for (uint32_t i = 0; i < results; ++i) {
    const Line line = reduction.downColumns ? readLine(source, from.type, i, length, shape.pitch)
                                            : readLine(source, from.type, i * shape.pitch, length);
    const float scale = reduction.averages ? rounded(1 / static_cast<float>(length), inHalf) : 1;
    writeLine(result, to.type, i, {{fold(line.values, reduction.type, inHalf) * scale}, line.lost});
  }
  if (reduction.spoilsSource) call.write(from, 0, source.bytes).undefine({Origin::Computed, false, currentSite()});
}

void broadcast(const Local &to, RowShape toShape, const Local &from, RowShape fromShape, int axis,
               const Local *scratch) noexcept {
  if (!runsOn(AscendC::AIV, "Broadcast")) return;
  RowCall call("Broadcast", {&to, &from}, uint64_t{toShape.rows} * toShape.pitch);
  const bool repeatsRows = fromShape.rows != toShape.rows, repeatsColumns = fromShape.columns != toShape.columns;
  const bool isScalar = fromShape.rows == 1 && fromShape.columns == 1;
  if (!isScalar && ((repeatsRows && (fromShape.rows != 1 || axis != 0)) ||
                    (repeatsColumns && (fromShape.columns != 1 || axis != 1))))
    fail("bad-parameter", text("Broadcast cannot stretch ", fromShape.rows, " x ", fromShape.columns, " to ",
                               toShape.rows, " x ", toShape.columns, " along axis ", axis));
  if (repeatsRows && !isScalar) call.requireRows(fromShape, from.type);
  const Span source = call.read(from, 0, bytesOf(fromShape, from.type));
  const Span result = call.write(to, 0, bytesOf(toShape, to.type));
  requireDisjoint(call, result, source);
  call.useScratch(scratch, 0, kBlock, {source, result});
  const uint32_t fromBytes = fromShape.columns * bytesIn(from.type), toBytes = toShape.columns * bytesIn(to.type);
  for (uint32_t row = 0; row < toShape.rows; ++row)
    for (uint32_t at = 0; at < toBytes; at += fromBytes)
      result.part(row * toBytes + at, fromBytes).assign(source.part(repeatsRows ? 0 : row * fromBytes, fromBytes));
}

void progression(const Local &to, uint64_t firstBits, uint64_t stepBits, int32_t count) noexcept {
  if (!runsOn(AscendC::AIV, "Arange")) return;
  if (count <= 0) fail("bad-parameter", text("Arange is given a count of ", count));
  RowCall call("Arange", {&to}, count);
  const Span result = call.write(to, 0, uint64_t{bytesIn(to.type)} * count);
  withType(to.type, [&]<class T>(T) {
    const auto first = widen(loadAs<T>(&firstBits)), step = widen(loadAs<T>(&stepBits));
    if (step < 0) fail("bad-parameter", "the step of Arange cannot be negative");
    for (int32_t i = 0; i < count; ++i) result.as<T>()[i] = static_cast<T>(first + step * i);
  });
  result.define();
}

} // namespace cu2asc::sim
