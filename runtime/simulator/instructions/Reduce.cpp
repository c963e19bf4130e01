/// Sums, maxima and minima across lanes.
#include "instructions/VectorUnit.h"

namespace cu2asc::sim {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

struct Result {
  float value;
  uint32_t index = 0;
  bool isDefined = true;
};

/// Reduces one repeat at a time. Sums go as a tree, and round to the element type at each step.
class Reducer {
public:
  Reducer(VectorInstruction &instruction, ReduceType kind, const Operand &from)
      : instruction_(instruction), kind_(kind), from_(from), isHalf_(from.tensor.type == DataType::Half) {}

  /// Reads every repeat, with inactive lanes set to the value that changes nothing.
  void load() {
    const float neutral = kind_ == ReduceType::SUM ? 0 : kind_ == ReduceType::MAX ? -INFINITY : INFINITY;
    values_.assign(size_t{instruction_.repeats} * instruction_.perRepeat, neutral);
    instruction_.forEachRun({&from_}, [&](const Run &run) {
      const Span span = instruction_.read(from_, run);
      const size_t first = size_t{run.repeat} * instruction_.perRepeat + run.lane, size = bytesIn(from_.tensor.type);
      if (isHalf_)
        std::copy_n(span.as<half>(), run.count, &values_[first]);
      else
        std::copy_n(span.as<float>(), run.count, &values_[first]);
      if (span.isDefined()) return;
      origin_ = span.origin();
      isLost_.resize(values_.size());
      for (size_t i = 0; i < span.bytes; ++i) isLost_[first + i / size] |= span.undefined()[i];
    });
  }

  /// `count` is a power of two for a sum. The index counts from `first`.
  Result reduce(size_t first, size_t count) {
    float *values = &values_[first];
    Result result{values[0], 0,
                  isLost_.empty() || std::none_of(&isLost_[first], &isLost_[first] + count, std::identity())};
    if (kind_ == ReduceType::SUM) {
      for (; count > 1; count /= 2)
        for (size_t i = 0; i < count / 2; ++i) values[i] = rounded(values[2 * i] + values[2 * i + 1]);
      result.value = values[0];
      return result;
    }
    for (size_t i = 1; i < count && result.value == result.value; ++i) {
      const float best = kind_ == ReduceType::MAX ? maximum(result.value, values[i]) : minimum(result.value, values[i]);
      if (best != result.value) result.index = i;
      result.value = best;
    }
    return result;
  }

  float rounded(float value) const { return isHalf_ ? static_cast<float>(static_cast<half>(value)) : value; }
  uint32_t bitsOfValue(const Result &result) const {
    return isHalf_ ? bitsOf(static_cast<half>(result.value)) : bitsOf(result.value);
  }

  void store(const Local &to, uint64_t element, uint32_t bits, bool isDefined) const {
    const uint32_t size = bytesIn(to.type);
    const Span span = instruction_.write(to, element * size, size);
    std::memcpy(span.data(), &bits, size);
    if (isDefined)
      span.define();
    else
      span.undefine(origin_);
  }

private:
  VectorInstruction &instruction_;
  ReduceType kind_;
  const Operand &from_;
  bool isHalf_;
  std::vector<float> values_;
  std::vector<uint8_t> isLost_;
  Origin origin_;
};

/// Gives the bits of the value.
uint32_t reduceWhole(ReduceType kind, const Lanes &lanes, const Local &to, const Operand &from, const Local &work,
                     bool withIndex) {
  VectorInstruction instruction(Operation::Reduce, to.type,
                                std::array{"ReduceSum", "ReduceMax", "ReduceMin"}[static_cast<int>(kind)]);
  const uint32_t size = bytesIn(to.type);
  instruction.activate(lanes, size * 8);
  instruction.require(to, Hardware::UB, kind == ReduceType::SUM ? size : 2 * size);
  instruction.require(from.tensor, Hardware::UB);
  if (instruction.repeats == 0) return 0;
  Reducer reducer(instruction, kind, from);
  reducer.load();
  Result total{0};
  if (kind == ReduceType::SUM) {
    for (size_t repeat = 0; repeat < instruction.repeats; ++repeat) {
      const Result part = reducer.reduce(repeat * instruction.perRepeat, instruction.perRepeat);
      total = {reducer.rounded(total.value + part.value), 0, total.isDefined && part.isDefined};
    }
  } else {
    total = reducer.reduce(0, size_t{instruction.repeats} * instruction.perRepeat);
  }
  if (kind != ReduceType::SUM || !instruction.isDense) {
    // Each further pass over the partial results is an instruction of its own.
    instruction.require(work, Hardware::UB);
    const uint64_t partials = uint64_t{instruction.repeats} * (kind == ReduceType::SUM ? 1 : 2);
    instruction.write(work, 0, partials * size).undefine({Origin::Computed, false, currentSite()});
    for (uint64_t left = partials; left > 2; left = divideUp(left, instruction.perRepeat)) {
      instruction.take(target().vectorStart);
      instruction.takeRepeats(divideUp(left, instruction.perRepeat), size * 8);
    }
  }
  reducer.store(to, 0, reducer.bitsOfValue(total), total.isDefined);
  if (kind != ReduceType::SUM) {
    reducer.store(to, 1, total.index, total.isDefined && withIndex);
    core().registers.extreme = reducer.bitsOfValue(total); // The vendor says that the index is wrong here.
  }
  return reducer.bitsOfValue(total);
}

} // namespace

void reduceAll(ReduceType kind, const Lanes &lanes, const Local &to, const Operand &from, const Local &work,
               bool withIndex) noexcept {
  if (!runsOn(AscendC::AIV, "a reduction")) return;
  core().registers.sum = reduceWhole(kind, lanes, to, from, work, withIndex);
  if (!withIndex && (kind != ReduceType::SUM || lanes.form != Lanes::Form::Count)) return;
  // The scalar unit finishes these, so it waits for pipe V.
  core().pipes.order(kPipeV, kPipeS);
}

void reduceGroups(Operation operation, ReduceType kind, const Lanes &lanes, const Local &to, uint32_t toStride,
                  const Operand &from, ReduceOrder order) noexcept {
  if (!runsOn(AscendC::AIV, nameOf(operation))) return;
  VectorInstruction instruction(operation, from.tensor.type);
  if (to.type != from.tensor.type)
    fail("unsupported-type", text(instruction.name, " needs a result of the source's type"));
  if (lanes.repeats > kMostRepeats)
    fail("bad-parameter", text(instruction.name, " takes at most 255 repeats, not ", lanes.repeats));
  const uint32_t size = bytesIn(to.type);
  instruction.activate(lanes, size * 8);
  if (kind == ReduceType::SUM) order = ReduceOrder::ORDER_ONLY_VALUE;
  const uint32_t group = operation == Operation::ReduceRepeat      ? instruction.perRepeat
                         : operation == Operation::ReduceDataBlock ? kBlock / size
                                                                   : 2;
  const bool givesBoth = order == ReduceOrder::ORDER_VALUE_INDEX || order == ReduceOrder::ORDER_INDEX_VALUE;
  const uint32_t groups = instruction.perRepeat / group;
  const uint32_t elementsEach = givesBoth || (order == ReduceOrder::ORDER_ONLY_INDEX && size == 2) ? 2 : 1;
  instruction.require(to, Hardware::UB, std::min(kBlock, groups * elementsEach * size));
  instruction.require(from.tensor, Hardware::UB);

  Reducer reducer(instruction, kind, from);
  reducer.load();
  Result sum{0}, extreme{kind == ReduceType::MAX ? -INFINITY : INFINITY};
  for (uint32_t repeat = 0; repeat < instruction.repeats; ++repeat) {
    for (uint32_t i = 0; i < groups; ++i) {
      uint32_t lane = i * group;
      while (lane < (i + 1) * group && !instruction.isActive(repeat, lane)) ++lane;
      if (lane == (i + 1) * group) continue;
      const Result result = reducer.reduce(size_t{repeat} * instruction.perRepeat + size_t{i} * group, group);
      const uint64_t at = (uint64_t{repeat} * toStride * groups + i) * elementsEach;
      const bool indexFirst = order == ReduceOrder::ORDER_INDEX_VALUE || order == ReduceOrder::ORDER_ONLY_INDEX;
      reducer.store(to, at, indexFirst ? result.index : reducer.bitsOfValue(result), result.isDefined);
      if (elementsEach == 2)
        reducer.store(to, at + 1,
                      !givesBoth   ? 0
                      : indexFirst ? reducer.bitsOfValue(result)
                                   : result.index,
                      result.isDefined);
      sum.value = reducer.rounded(sum.value + result.value);
      if (kind == ReduceType::MAX ? result.value > extreme.value : result.value < extreme.value)
        extreme = {result.value, repeat * instruction.perRepeat + result.index};
    }
  }
  if (kind == ReduceType::SUM)
    core().registers.sum = reducer.bitsOfValue(sum);
  else if (operation == Operation::ReduceRepeat)
    core().registers.extreme = uint64_t{extreme.index} << 32 | reducer.bitsOfValue(extreme);
}

uint64_t lastExtreme() noexcept {
  core().pipes.order(kPipeV, kPipeS);
  return core().registers.extreme;
}

uint64_t accumulatedSum() noexcept {
  core().pipes.order(kPipeV, kPipeS);
  return core().registers.sum;
}

} // namespace cu2asc::sim
