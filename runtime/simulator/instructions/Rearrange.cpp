/// The vector instructions that move data between lanes: gathers, transposes and sorts.
#include "instructions/VectorUnit.h"

#include <numeric>

namespace cu2asc::sim {
namespace {

constexpr uint32_t kBlocksPerRepeat = 8, kSortGroup = 32, kSortedPairBytes = 8;

void requireOperands(const Instruction &instruction, std::initializer_list<const Local *> tensors) {
  for (const Local *tensor : tensors)
    if (tensor != nullptr) instruction.require(*tensor, Hardware::UB);
}

void requireRepeats(const char *name, int64_t repeats) {
  if (repeats < 0 || repeats > kMostRepeats)
    fail("bad-parameter", text(name, " takes 0 to 255 repeats, not ", repeats));
}

/// A copy of a span that later writes leave alone.
struct Snapshot {
  explicit Snapshot(const Span &span)
      : data(span.data(), span.data() + span.bytes), undefined(span.undefined(), span.undefined() + span.bytes),
        origin(span.isDefined() ? Origin{} : span.origin()) {}

  void copyTo(const Span &to, size_t offset) const {
    std::memcpy(to.data(), &data[offset], to.bytes);
    std::memcpy(to.undefined(), &undefined[offset], to.bytes);
    if (origin.kind != Origin::NeverWritten) to.setOrigin(origin);
  }

  std::vector<std::byte> data;
  std::vector<uint8_t> undefined;
  Origin origin;
};

template <class Word> void gatherWords(const Span &to, const Span &window, const uint32_t *offsets, uint32_t lowest) {
  Word anyLost = 0;
  for (size_t i = 0; i < to.bytes / sizeof(Word); ++i) {
    const uint32_t at = offsets[i] - lowest; // Read first: the offsets may be the destination.
    to.as<Word>()[i] = loadAs<Word>(window.data() + at);
    anyLost |= reinterpret_cast<Word *>(to.undefined())[i] = loadAs<Word>(window.undefined() + at);
  }
  if (anyLost != 0) to.setOrigin(window.origin());
}

/// The patterns that `GatherMask` has built in, numbered from 1.
bool isInPattern(int pattern, uint32_t lane) {
  return pattern == 7 || (pattern <= 2 ? lane % 2 == pattern - 1U : lane % 4 == pattern - 3U);
}

float scoreAt(const std::byte *pair, DataType type) {
  return type == DataType::Half ? widen(loadAs<half>(pair)) : loadAs<float>(pair);
}

} // namespace

void gather(const Lanes &lanes, const Operand &to, const Local &from, const Local &offsets, uint32_t base) noexcept {
  if (!runsOn(AscendC::AIV, "Gather")) return;
  VectorInstruction instruction(Operation::Gather, to.tensor.type);
  const uint32_t size = bytesIn(to.tensor.type);
  instruction.activate(lanes, size * 8);
  requireRepeats("Gather", instruction.isDense ? instruction.count / instruction.perRepeat : instruction.repeats);
  requireOperands(instruction, {&to.tensor, &from, &offsets});
  instruction.forEachRun({&to}, [&](const Run &run) {
    const Span where = instruction.read(offsets, (uint64_t{run.repeat} * instruction.perRepeat + run.lane) * 4,
                                        uint64_t{run.count} * 4);
    if (!where.isDefined()) where.failUndefined("Gather takes an address from");
    uint32_t lowest = UINT32_MAX, highest = 0, anyBits = base;
    for (uint32_t i = 0; i < run.count; ++i) {
      const uint32_t offset = where.as<uint32_t>()[i];
      lowest = std::min(lowest, offset), highest = std::max(highest, offset), anyBits |= offset;
    }
    if (anyBits % size != 0) fail("misaligned", text("an offset of Gather is not a multiple of ", size, " bytes"));
    const Span window = instruction.read(from, uint64_t{base} + lowest, uint64_t{highest} - lowest + size);
    const Span result = instruction.write(to, run);
    requireDisjoint(instruction, result, window);
    (size == 2 ? gatherWords<uint16_t> : gatherWords<uint32_t>)(result, window, where.as<uint32_t>(), lowest);
  });
}

void gatherBlocks(const Operand &to, const Local &from, const Local &offsets, int repeats) noexcept {
  if (!runsOn(AscendC::AIV, "Gatherb")) return;
  VectorInstruction instruction(Operation::Gatherb, to.tensor.type);
  requireOperands(instruction, {&to.tensor, &from, &offsets});
  instruction.takeRepeats(repeats, bitsIn(to.tensor.type));
  const Span where = instruction.read(offsets, 0, uint64_t{kBlock} * repeats);
  if (!where.isDefined()) where.failUndefined("Gatherb takes an address from");
  for (uint64_t i = 0; i < uint64_t{kBlocksPerRepeat} * repeats; ++i) {
    const uint32_t offset = where.as<uint32_t>()[i];
    if (offset % kBlock != 0) fail("misaligned", "an offset of Gatherb is not a multiple of 32 bytes");
    const uint64_t block = i / kBlocksPerRepeat * to.repeatStride + i % kBlocksPerRepeat * to.blockStride;
    instruction.write(to.tensor, block * kBlock, kBlock).assign(instruction.read(from, offset, kBlock));
  }
}

uint64_t gatherMask(const Local &to, const Local &from, const Local *pattern, int builtIn, bool counted, uint32_t count,
                    const AscendC::GatherMaskParams &params) noexcept {
  if (!runsOn(AscendC::AIV, "GatherMask")) return 0;
  uint64_t kept = 0;
  {
    VectorInstruction instruction(Operation::GatherMask, to.type);
    requireOperands(instruction, {&to, &from, pattern});
    if (pattern == nullptr && (builtIn < 1 || builtIn > 7))
      fail("bad-parameter", text("GatherMask has patterns 1 to 7, not ", builtIn));
    const uint32_t size = bytesIn(to.type), perRepeat = counted ? count : kRepeatBytes / size;
    const uint32_t step = params.src0BlockStride == 1 ? perRepeat : kBlock / size;
    instruction.takeRepeats(params.repeatTimes * divideUp(uint64_t{perRepeat} * size, kRepeatBytes), size * 8);
    for (uint64_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
      const Span bits =
          pattern ? instruction.read(*pattern, repeat * params.src1RepeatStride * kBlock, divideUp(perRepeat, 8))
                  : Span{};
      const auto keeps = [&](uint32_t lane) {
        if (pattern == nullptr) return isInPattern(builtIn, lane);
        if ((bits.undefined()[lane / 8] >> lane % 8 & 1) != 0)
          bits.part(lane / 8, 1).failUndefined("GatherMask takes its pattern from");
        return (bits.as<uint8_t>()[lane / 8] >> lane % 8 & 1) != 0;
      };
      for (uint32_t start = 0; start < perRepeat; start += step) {
        const uint32_t lanes = std::min(step, perRepeat - start);
        const uint64_t block = repeat * params.src0RepeatStride + uint64_t{start} / step * params.src0BlockStride;
        const Snapshot source(instruction.read(from, block * kBlock, uint64_t{lanes} * size));
        uint64_t keptHere = 0;
        for (uint32_t lane = 0; lane < lanes; ++lane) keptHere += keeps(start + lane);
        const Span result = instruction.write(to, kept * size, keptHere * size);
        for (uint32_t lane = 0, next = 0; lane < lanes; ++lane)
          if (keeps(start + lane)) source.copyTo(result.part(next++ * size, size), size_t{lane} * size);
        kept += keptHere;
      }
    }
  }
  core().registers.countsLanes = false;
  return kept;
}

void broadcastBlocks(const Operand &to, const Local &from, int repeats) noexcept {
  if (!runsOn(AscendC::AIV, "Brcb")) return;
  VectorInstruction instruction(Operation::Brcb, from.type);
  requireOperands(instruction, {&to.tensor, &from});
  const uint32_t size = bytesIn(from.type), values = kBlocksPerRepeat * repeats;
  instruction.takeRepeats(repeats, size * 8);
  const Span source = instruction.read(from, 0, uint64_t{values} * size);
  const bool isDefined = source.isDefined();
  for (uint32_t i = 0; i < values; ++i) {
    const uint64_t block = i / kBlocksPerRepeat * to.repeatStride + i % kBlocksPerRepeat * to.blockStride;
    const Span result = instruction.write(to.tensor, block * kBlock, kBlock), value = source.part(i * size, size);
    requireDisjoint(instruction, result, source);
    if (size == 2)
      std::fill_n(result.as<uint16_t>(), kBlock / 2, *value.as<uint16_t>());
    else
      std::fill_n(result.as<uint32_t>(), kBlock / 4, *value.as<uint32_t>());
    if (isDefined || value.isDefined())
      result.define();
    else
      result.undefine(value.origin());
  }
}

void transposeMatrices(const Local &to, const Local &from, uint32_t matrices, uint32_t rows,
                       uint32_t columns) noexcept {
  if (!runsOn(AscendC::AIV, "Transpose")) return;
  VectorInstruction instruction(Operation::Transpose, from.type);
  requireOperands(instruction, {&to, &from});
  const uint64_t size = bytesIn(from.type), each = uint64_t{rows} * columns, bytes = matrices * each * size;
  instruction.takeRepeats(divideUp(bytes, kRepeatBytes), size * 8);
  const Snapshot source(instruction.read(from, 0, bytes));
  const Span result = instruction.write(to, 0, bytes);
  for (uint64_t i = 0; i < matrices * each; ++i)
    source.copyTo(result.part(i * size, size), (i / each * each + i % rows * columns + i % each / rows) * size);
}

void transposeBlocks(const Local *to, const Local *from, const AscendC::TransDataTo5HDParams &params) noexcept {
  if (!runsOn(AscendC::AIV, "TransDataTo5HD")) return;
  constexpr uint32_t kRows = 16;
  VectorInstruction instruction(Operation::TransDataTo5HD, from->type);
  const uint32_t size = bytesIn(from->type), columns = std::min(kRows, kBlock / size);
  instruction.takeRepeats(uint64_t{2} * params.repeatTimes, size * 8);
  // A single repeat is moved by the strides too.
  for (uint64_t repeat = params.repeatTimes == 1, end = repeat + params.repeatTimes; repeat < end; ++repeat) {
    std::vector<Snapshot> rows;
    for (uint32_t row = 0; row < kRows; ++row) {
      requireOperands(instruction, {&to[row], &from[row]});
      const uint32_t half = size == 1 && params.srcHighHalf ? kRows : 0;
      rows.emplace_back(
          instruction.read(from[row], repeat * params.srcRepStride * kBlock + half, uint64_t{columns} * size));
    }
    for (uint32_t block = 0; block < kRows; ++block) {
      const uint32_t half = size == 1 && params.dstHighHalf ? kRows : 0;
      const Span result =
          instruction.write(to[block], repeat * params.dstRepStride * kBlock + half, uint64_t{columns} * size);
      for (uint32_t lane = 0; lane < columns; ++lane) {
        const uint32_t index = block * columns + lane;
        rows[index % kRows].copyTo(result.part(lane * size, size), size_t{index} / kRows * size);
      }
    }
  }
}

void sortGroups(const Local &to, const Local &scores, const Local &indices, int repeats,
                const Local *scratch) noexcept {
  if (!runsOn(AscendC::AIV, "Sort32")) return;
  VectorInstruction instruction(Operation::Sort32, scores.type);
  requireOperands(instruction, {&to, &scores, &indices, scratch});
  requireRepeats("Sort32", repeats);
  const uint32_t size = bytesIn(scores.type), count = kSortGroup * repeats;
  instruction.takeRepeats(divideUp(uint64_t{count} * size, kRepeatBytes), size * 8);
  const Span keys = instruction.read(scores, 0, uint64_t{count} * size);
  if (!keys.isDefined()) keys.failUndefined("Sort32 orders by");
  const Snapshot keyCopy(keys), values(instruction.read(indices, 0, uint64_t{count} * 4));
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const uint32_t each = scratch != nullptr ? count : kSortGroup;
  for (uint32_t merged = kSortGroup; merged < each; merged *= 4) instruction.takeRepeats(divideUp(count, 64), 32);
  for (auto group = order.begin(); group != order.end(); group += each)
    std::sort(group, group + each, [&](size_t a, size_t b) {
      const float first = scoreAt(keys.data() + a * size, scores.type),
                  second = scoreAt(keys.data() + b * size, scores.type);
      return std::is_gt(std::weak_order(first, second)) || (std::is_eq(std::weak_order(first, second)) && a < b);
    });
  const Span result = instruction.write(to, 0, uint64_t{count} * kSortedPairBytes);
  if (scratch != nullptr) {
    const Span used = instruction.write(*scratch, 0, result.bytes);
    requireDisjoint(instruction, used, result);
    used.undefine({Origin::Computed, false, currentSite()});
  }
  std::memset(result.data(), 0, result.bytes);
  result.define();
  for (uint32_t i = 0; i < count; ++i) {
    keyCopy.copyTo(result.part(i * kSortedPairBytes, size), size_t{order[i]} * size);
    values.copyTo(result.part(i * kSortedPairBytes + 4, 4), size_t{order[i]} * 4);
  }
}

uint16_t mergedCount(int list) noexcept {
  core().pipes.order(kPipeV, kPipeS);
  return core().registers.merged[list];
}

void mergeSorted(const Local &to, const Local *lists, const AscendC::MrgSort4Info &params) noexcept {
  if (!runsOn(AscendC::AIV, "MrgSort")) return;
  VectorInstruction instruction(Operation::MrgSort, to.type);
  instruction.require(to, Hardware::UB);
  if (params.validBit != 3 && params.validBit != 7 && params.validBit != 15)
    fail("bad-parameter", "the validBit of MrgSort is 3, 7 or 15");
  const int count = std::popcount(params.validBit);
  const uint64_t total =
      uint64_t{kSortedPairBytes} * std::accumulate(params.elementLengths, params.elementLengths + count, 0U);
  instruction.takeRepeats(divideUp(total / kSortedPairBytes * params.repeatTimes, 64), 32);
  for (uint64_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    const Span result = instruction.write(to, repeat * total, total);
    std::vector<std::pair<Span, uint16_t *>> rest; // Each list with its count of elements taken.
    std::ranges::fill(core().registers.merged, 0);
    for (int i = 0; i < count; ++i) {
      if (params.elementLengths[i] > 4095) fail("bad-parameter", "a list of MrgSort has at most 4095 elements");
      instruction.require(lists[i], Hardware::UB, kSortedPairBytes);
      const Span list =
          instruction.read(lists[i], repeat * total, uint64_t{params.elementLengths[i]} * kSortedPairBytes);
      requireDisjoint(instruction, result, list);
      if (list.bytes != 0) rest.emplace_back(list, &core().registers.merged[i]);
    }
    for (uint32_t at = 0; !rest.empty(); at += kSortedPairBytes) {
      const auto best =
          std::ranges::max_element(rest, {}, [&](const auto &list) { return scoreAt(list.first.data(), to.type); });
      auto &[list, taken] = *best;
      result.part(at, kSortedPairBytes).assign(list.part(0, kSortedPairBytes));
      list = list.part(kSortedPairBytes, list.bytes - kSortedPairBytes);
      ++*taken;
      if (list.bytes != 0) continue;
      if (params.ifExhaustedSuspension) break;
      rest.erase(best);
    }
  }
}

} // namespace cu2asc::sim
