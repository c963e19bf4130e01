/// What the vector instructions share: masks, repeats, strides, types and cost.
#pragma once

#include "core/Core.h"
#include "core/Numbers.h"

namespace cu2asc::sim {

inline constexpr uint32_t kRepeatBytes = 256, kMostRepeats = 255;

/// Neighbouring active lanes of one repeat, or of the whole instruction when it is dense.
struct Run {
  uint32_t repeat, lane, count;
};

/// An instruction on pipe V. Construct one only if `runsOn` a vector core.
class VectorInstruction : public Instruction {
public:
  /// Reports a type that the operation lacks.
  VectorInstruction(Operation operation, DataType type, const char *name = nullptr);

  /// Reads or sets the mask register, and charges for the repeats. The widest operand has `laneBits`.
  void activate(const Lanes &lanes, uint32_t laneBits);
  /// Charges for whole repeats of lanes of this width.
  void takeRepeats(uint64_t count, uint32_t laneBits);

  /// Calls `visit` with each run of active lanes that is contiguous in all the operands.
  template <class Visit> void forEachRun(std::initializer_list<const Operand *> operands, Visit visit) const {
    const bool hasWholeRepeats = std::ranges::all_of(
        operands, [](const Operand *operand) { return operand == nullptr || operand->blockStride == 1; });
    const uint32_t step = hasWholeRepeats ? perRepeat : perBlock_;
    if (isDense || (isCounted && std::ranges::all_of(operands, [&](const Operand *operand) {
                      return operand == nullptr || isContiguous(*operand);
                    }))) {
      if (count != 0) visit(Run{0, 0, count});
      return;
    }
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t lane = 0; lane < perRepeat;) {
        uint32_t end = lane;
        while (end < perRepeat && isActive(repeat, end) && ++end % step != 0) continue;
        if (end != lane) visit(Run{repeat, lane, end - lane});
        lane = std::max(end, lane + 1);
      }
    }
  }

  bool isActive(uint32_t repeat, uint32_t lane) const {
    return isCounted ? repeat * perRepeat + lane < count : (mask_[lane / 64] >> lane % 64 & 1) != 0;
  }

  /// In bytes from the start of the operand.
  uint64_t offsetOf(const Operand &operand, const Run &run) const;
  Span read(const Operand &operand, const Run &run) {
    return read(operand.tensor, offsetOf(operand, run), bytesOf(operand, run));
  }
  Span write(const Operand &operand, const Run &run) {
    return write(operand.tensor, offsetOf(operand, run), bytesOf(operand, run));
  }
  using Instruction::read, Instruction::write;

  /// Reports a source that a repeat reads after it, or an earlier one, has partly overwritten it.
  void requireApart(const Operand &to, const Operand &from, bool mayAccumulate = false) const;

  uint32_t perRepeat = 0, repeats = 0;
  uint32_t count = 0;     ///< If `isCounted`.
  bool isCounted = false; ///< The active lanes are the first `count`.
  bool isDense = false;   ///< A count form, which has no strides.

private:
  static uint64_t bytesOf(const Operand &operand, const Run &run) {
    return divideUp(uint64_t{run.count} * bitsIn(operand.tensor.type), 8);
  }
  bool isContiguous(const Operand &operand) const {
    return operand.blockStride == 1 && operand.repeatStride * kBlock * 8 == perRepeat * bitsIn(operand.tensor.type);
  }

  const Operation operation_;
  const VectorRule &rule_;
  uint32_t perBlock_ = 0;
  uint64_t mask_[2] = {};
};

/// Reports a destination that shares bytes with a source which the instruction reads in no fixed order.
void requireDisjoint(const Instruction &instruction, const Span &to, const Span &from);

} // namespace cu2asc::sim
