#include "instructions/VectorUnit.h"

namespace cu2asc::sim {
namespace {

constexpr Lanes kFullMask{Lanes::Form::Bits, 0, {UINT64_MAX, UINT64_MAX}};
constexpr uint64_t kMostLanes = 1 << 20;

uint64_t lowBits(uint64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

[[noreturn]] void failOverlap(const char *name, uint32_t address) {
  fail("operand-overlap",
       text("the destination of ", name, " overlaps a source at ", core().describe(Hardware::UB, address)));
}

} // namespace

void badRepeats(int64_t repeats) noexcept {
  fail("bad-parameter", text("an instruction takes 0 to ", kMostRepeats, " repeats, and a device reads ", repeats,
                             " as ", repeats & kMostRepeats));
}

VectorInstruction::VectorInstruction(Operation operation, DataType type, const char *name)
    : Instruction(kPipeV, name ? name : nameOf(operation)), operation_(operation),
      rule_(target().vector[static_cast<size_t>(operation)]) {
  if ((rule_.types >> static_cast<int>(type) & 1) == 0)
    fail("unsupported-type", text(this->name, " does not take ", nameOf(type)));
}

void VectorInstruction::takeRepeats(uint64_t number, uint32_t laneBits) {
  const double lanesPerCycle = laneBits > 16 ? rule_.wideLanesPerCycle * 32 / laneBits : rule_.narrowLanesPerCycle;
  take(static_cast<double>(number * kRepeatBytes * 8) / laneBits / lanesPerCycle);
}

void VectorInstruction::activate(const Lanes &lanes, uint32_t laneBits) {
  Registers &registers = core().registers;
  perRepeat = kRepeatBytes * 8 / std::max(laneBits, 16U);
  perBlock_ = perRepeat / 8;
  isDense = lanes.form == Lanes::Form::Count;
  if (isDense) {
    registers.countsLanes = false;
    registers.mask = kFullMask;
  } else if (lanes.form != Lanes::Form::Register) {
    registers.mask = lanes;
  }
  const Lanes &mask = isDense ? lanes : registers.mask;
  isCounted = isDense || registers.countsLanes;
  if (isCounted) {
    if (mask.mask[0] > kMostLanes || (isDense && mask.mask[0] == 0 && !target().emptyCountIsHarmless))
      fail("bad-parameter", text(name, " is given a count of ", static_cast<int64_t>(mask.mask[0])));
    count = mask.mask[0];
    repeats = divideUp(count, perRepeat);
    if (operation_ == Operation::Copy && !isDense) { // It alone counts the lanes of each repeat.
      takeRepeats(repeats * lanes.repeats, laneBits);
      perRepeat = count;
      repeats = count == 0 ? 0 : lanes.repeats;
      count *= repeats;
      return;
    }
  } else {
    if (lanes.repeats < 0 || static_cast<uint64_t>(lanes.repeats) > kMostLanes / perRepeat)
      fail("bad-parameter", text(name, " is given ", lanes.repeats, " repeats"));
    const bool isLeading = mask.form == Lanes::Form::Leading;
    if (isLeading && mask.mask[0] > perRepeat)
      fail("bad-parameter", text("a repeat of ", name, " has ", perRepeat, " lanes, and the mask asks for ",
                                 static_cast<int64_t>(mask.mask[0])));
    repeats = lanes.repeats;
    mask_[0] = (isLeading ? lowBits(mask.mask[0]) : mask.mask[0]) & lowBits(perRepeat);
    mask_[1] = perRepeat <= 64 ? 0 : isLeading ? lowBits(std::max<uint64_t>(mask.mask[0], 64) - 64) : mask.mask[1];
    isCounted = std::popcount(mask_[0]) + std::popcount(mask_[1]) == static_cast<int>(perRepeat);
    count = repeats * perRepeat;
  }
  takeRepeats(repeats, laneBits);
}

uint64_t VectorInstruction::offsetOf(const Operand &operand, const Run &run) const {
  const uint64_t byte = uint64_t{run.lane} * bitsIn(operand.tensor.type) / 8;
  if (isDense) return uint64_t{run.repeat} * perRepeat * bitsIn(operand.tensor.type) / 8 + byte;
  return (uint64_t{run.repeat} * operand.repeatStride + byte / kBlock * operand.blockStride) * kBlock + byte % kBlock;
}

void VectorInstruction::requireApart(const Operand &to, const Operand &from, bool mayAccumulate) const {
  if (repeats == 0) return;
  const auto startOf = [&](const Operand &operand, const Run &run) {
    return operand.tensor.address + offsetOf(operand, run);
  };
  const Run last = isDense ? Run{0, count - 1, 1} : Run{repeats - 1, perRepeat - 1, 1};
  if (startOf(to, last) < from.tensor.address || startOf(from, last) < to.tensor.address) return;
  const bool startsTogether = to.tensor.address == from.tensor.address;
  if (isDense) {
    const bool keepsBehind = bitsIn(to.tensor.type) <= bitsIn(from.tensor.type) || repeats == 1;
    if (!keepsBehind || !(startsTogether || to.tensor.address + kRepeatBytes <= from.tensor.address))
      failOverlap(name, std::max(to.tensor.address, from.tensor.address));
    return;
  }
  if (startsTogether && mayAccumulate && (to.repeatStride == 0 || from.repeatStride == 0)) return;
  std::vector<uint32_t> writtenBy(core().unified.size / kBlock); // The first repeat, counting from 1.
  for (const bool isSource : {false, true}) {
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t lane = 0; lane < perRepeat; ++lane) {
        const uint64_t block = startOf(isSource ? from : to, {repeat, lane, 1}) / kBlock;
        if (!isActive(repeat, lane) || block >= writtenBy.size()) continue;
        if (!isSource && writtenBy[block] == 0) writtenBy[block] = repeat + 1;
        if (!isSource || writtenBy[block] == 0 || writtenBy[block] > repeat + 1) continue;
        if (writtenBy[block] <= repeat || startOf(to, {repeat, 0, 1}) != startOf(from, {repeat, 0, 1}))
          failOverlap(name, block * kBlock);
      }
    }
  }
}

void requireDisjoint(const Instruction &instruction, const Span &to, const Span &from) {
  if (to.address < from.address + from.bytes && from.address < to.address + to.bytes)
    failOverlap(instruction.name, std::max(to.address, from.address));
}

void setMaskMode(AscendC::MaskMode mode) noexcept {
  core().registers.countsLanes = mode == AscendC::MaskMode::COUNTER;
  core().registers.maskSite = currentSite();
}

void setMask(const Lanes &lanes) noexcept { core().registers.mask = lanes; }

void setDequantScale(float scale) noexcept {
  core().registers.scale = scale;
  core().registers.hasScale = true;
}

} // namespace cu2asc::sim
