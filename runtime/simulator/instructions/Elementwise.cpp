/// The vector instructions in which each lane stands alone: arithmetic, casts, Compare and Select.
#include "instructions/Arithmetic.h"
#include "instructions/VectorUnit.h"

namespace cu2asc::sim {
namespace {

using AscendC::RoundMode;
using AscendC::SELMODE;

bool readsResult(Operation operation) {
  using enum Operation;
  return operation == Axpy || operation == MulAddDst || operation == FusedMulAdd || operation == FusedMulAddRelu;
}

/// For these a mode of 1 asks for it.
bool emulatesSubnormals(Operation operation) {
  using enum Operation;
  return operation == Div || operation == Exp || operation == Ln || operation == Sqrt;
}

bool mayAccumulate(Operation operation) {
  using enum Operation;
  return operation == Add || operation == Sub || operation == Mul || operation == Max || operation == Min;
}

bool isUndefinedAt(const Span &span, uint32_t lane, uint32_t laneBits) {
  const uint8_t *bits = span.undefined() + uint64_t{lane} * laneBits / 8;
  return laneBits == 32 ? loadAs<uint32_t>(bits) != 0
                        : std::any_of(bits, bits + divideUp(laneBits, 8), std::identity());
}

/// The first span that has bits without a value, or null.
const Span *firstUndefined(std::initializer_list<const Span *> spans) {
  for (const Span *span : spans)
    if (span->memory != nullptr && !span->isDefined()) return span;
  return nullptr;
}

/// Two sources in one group of banks are read one after the other. Each 256 bytes use half of the groups.
void chargeBankConflict(VectorInstruction &instruction, const Operand &a, const Operand *b) {
  if (b == nullptr || a.tensor.address == b->tensor.address) return;
  if ((a.tensor.address - b->tensor.address) % (2 * kRepeatBytes) != kRepeatBytes)
    instruction.take(instruction.repeats);
}

void requireCast(DataType to, DataType from, RoundMode mode) {
  const uint8_t modes = target().castModes[static_cast<size_t>(from)][static_cast<size_t>(to)];
  if (modes == 0) fail("unsupported-type", text("there is no Cast from ", nameOf(from), " to ", nameOf(to)));
  if ((modes >> static_cast<int>(mode) & 1) == 0)
    fail("unsupported-type",
         text("the Cast from ", nameOf(from), " to ", nameOf(to), " has no mode CAST_", nameOf(mode)));
  if (from == DataType::Int32 && to == DataType::Half && !core().registers.hasScale)
    fail("bad-parameter", "the Cast from int32 to half needs SetDeqScale first");
}

class Elementwise {
public:
  Elementwise(Operation operation, DataType resultType, DataType sourceType)
      : operation_(operation), resultType_(resultType), sourceType_(sourceType) {}

  /// A source that the operation lacks has no memory.
  void run(const Span &result, const Span &a, const Span &b, uint32_t count, uint64_t scalar, int mode) const {
    const Span old = readsResult(operation_) ? result : Span{};
    if (const Span *spoilt = firstUndefined({&a, &b, &old}))
      propagate(result, a, b, *spoilt, count, scalar);
    else
      result.define();
    const void *first = a.memory ? a.data() : result.data();
    Arrays arrays{result.data(), first, b.memory ? b.data() : first, count, scalar, mode};
    std::vector<float> scaled;
    if (operation_ == Operation::Cast && sourceType_ == DataType::Int32 && resultType_ == DataType::Half) {
      for (uint32_t i = 0; i < count; ++i)
        scaled.push_back(static_cast<float>(a.as<int32_t>()[i]) * core().registers.scale);
      return convert(resultType_, DataType::Float, RoundMode::CAST_RINT, result.data(), scaled.data(), count);
    }
    if (result.bytes <= a.bytes || a.address >= result.address + result.bytes || a.address + a.bytes <= result.address)
      return compute(operation_, resultType_, sourceType_, arrays);
    const std::vector<std::byte> source(a.data(), a.data() + a.bytes); // A repeat reads before it writes.
    arrays.a = source.data();
    compute(operation_, resultType_, sourceType_, arrays);
  }

private:
  /// Call before the data changes.
  void propagate(const Span &result, const Span &a, const Span &b, const Span &spoilt, uint32_t count,
                 uint64_t scalar) const {
    const Origin origin = spoilt.origin();
    switch (operation_) {
    case Operation::And:
    case Operation::Or: propagateLogic(result, a, b); break;
    case Operation::Not:
    case Operation::Copy: std::memmove(result.undefined(), a.undefined(), a.bytes); break;
    case Operation::ShiftLeft:
    case Operation::ShiftRight:
      compute(operation_, resultType_, sourceType_,
              {result.undefined(), a.undefined(), a.undefined(), count, scalar, 0});
      break;
    default: propagateLanes(result, a, b, count);
    }
    result.setOrigin(origin);
  }

  /// A known 0 decides an And, and a known 1 an Or.
  void propagateLogic(const Span &result, const Span &a, const Span &b) const {
    const uint8_t flip = operation_ == Operation::Or ? 0xFF : 0;
    for (uint32_t i = 0; i < result.bytes; ++i) {
      const uint8_t lostA = a.undefined()[i], lostB = b.undefined()[i];
      result.undefined()[i] =
          (lostA | lostB) & (lostA | (a.as<uint8_t>()[i] ^ flip)) & (lostB | (b.as<uint8_t>()[i] ^ flip));
    }
  }

  void propagateLanes(const Span &result, const Span &a, const Span &b, uint32_t count) const {
    const uint32_t sourceBits = bitsIn(sourceType_), resultBits = bitsIn(resultType_);
    const bool keepsOld = readsResult(operation_);
    if (sourceBits == 32 && resultBits == 32) {
      auto *lost = reinterpret_cast<uint32_t *>(result.undefined());
      const auto *first = reinterpret_cast<uint32_t *>(a.undefined()),
                 *second = b.memory ? reinterpret_cast<uint32_t *>(b.undefined()) : first;
      for (size_t i = 0; i < count; ++i)
        lost[i] = (first[i] | second[i] | (keepsOld ? lost[i] : 0)) != 0 ? UINT32_MAX : 0;
      return;
    }
    std::vector<uint8_t> lost(result.bytes);
    for (uint32_t i = 0; i < count; ++i)
      if (isUndefinedAt(a, i, sourceBits) || (b.memory && isUndefinedAt(b, i, sourceBits)) ||
          (keepsOld && isUndefinedAt(result, i, resultBits)))
        std::fill_n(&lost[i * resultBits / 8], bytesIn(resultType_), 0xFF);
    std::ranges::copy(lost, result.undefined());
  }

  Operation operation_;
  DataType resultType_, sourceType_;
};

/// A bit for each lane, in a tensor or in the compare register.
struct Bits {
  uint8_t *values, *undefined;
  Span span;
};

Bits compareRegister() { return {core().registers.comparison, core().registers.comparisonUndefined, {}}; }
Bits bitsAt(const Span &span) { return {span.as<uint8_t>(), span.undefined(), span}; }
bool bitAt(const uint8_t *bits, size_t index) { return (bits[index / 8] >> index % 8 & 1) != 0; }

/// Lane i takes `a` if bit `firstBit + i` is set, and otherwise `b`, or the scalar if `b` is null.
template <class Word> void choose(void *result, const uint8_t *bits, size_t firstBit, const void *a, const void *b,
                                  Word scalar, size_t count) {
  auto *to = static_cast<Word *>(result);
  const auto *set = static_cast<const Word *>(a), *clear = static_cast<const Word *>(b);
  size_t i = 0;
  for (; firstBit % 8 == 0 && i + 8 <= count; i += 8) {
    using Eight [[gnu::vector_size(8 * sizeof(Word))]] = Word;
    const Eight picks = (Eight{1, 2, 4, 8, 16, 32, 64, 128} & Word{bits[(firstBit + i) / 8]}) != 0;
    Eight ifSet, ifClear = Eight{} + scalar;
    std::memcpy(&ifSet, set + i, sizeof ifSet);
    if (clear) std::memcpy(&ifClear, clear + i, sizeof ifClear);
    const Eight chosen = (ifSet & picks) | (ifClear & ~picks);
    std::memcpy(to + i, &chosen, sizeof chosen);
  }
  for (; i < count; ++i) to[i] = bitAt(bits, firstBit + i) ? set[i] : clear ? clear[i] : scalar;
}

template <class Word>
void selectRun(const Span &result, const Bits &bits, size_t firstBit, const Span &a, const Span &b, uint64_t scalar) {
  const size_t count = result.bytes / sizeof(Word);
  const Span *spoilt = firstUndefined({&a, &b, &bits.span});
  if (spoilt == nullptr && bits.span.memory != nullptr) {
    result.define();
  } else {
    Origin origin = spoilt ? spoilt->origin() : Origin{Origin::Computed, false, currentSite()};
    origin.isBitSet = false;
    choose<Word>(result.undefined(), bits.values, firstBit, a.undefined(), b.memory ? b.undefined() : nullptr, 0,
                 count);
    for (size_t i = 0; i < count; ++i)
      if (bitAt(bits.undefined, firstBit + i)) reinterpret_cast<Word *>(result.undefined())[i] = Word(-1);
    result.setOrigin(origin);
  }
  choose<Word>(result.data(), bits.values, firstBit, a.data(), b.memory ? b.data() : nullptr, scalar, count);
}

} // namespace

void elementwise(Operation operation, const Lanes &lanes, const Operand &to, const Operand *a, const Operand *b,
                 uint64_t scalar, int mode) noexcept {
  if (!runsOn(AscendC::AIV, nameOf(operation))) return;
  const DataType resultType = to.tensor.type, sourceType = a ? a->tensor.type : resultType;
  if (operation == Operation::Cast) requireCast(resultType, sourceType, RoundMode(mode));
  VectorInstruction instruction(operation, sourceType);
  instruction.activate(lanes, std::max(bitsIn(resultType), bitsIn(sourceType)));
  for (const Operand *operand : {&to, a, b})
    if (operand != nullptr) instruction.require(operand->tensor, Hardware::UB);
  if (a != nullptr) instruction.requireApart(to, *a);
  if (b != nullptr) instruction.requireApart(to, *b, mayAccumulate(operation));
  if (a != nullptr) chargeBankConflict(instruction, *a, b);
  if (mode != 0 && emulatesSubnormals(operation))
    instruction.takeRepeats(instruction.repeats * (target().subnormalCost - 1), bitsIn(sourceType));

  const Elementwise work(operation, resultType, sourceType);
  const bool isIndex = operation == Operation::CreateVecIndex;
  instruction.forEachRun({&to, a, b}, [&](Run run) {
    if (isIndex) mode = static_cast<int>(run.repeat * instruction.perRepeat + run.lane);
    if (isIndex && instruction.isDense) run.count = std::max(run.count, kBlock / bytesIn(resultType));
    const Span first = a ? instruction.read(*a, run) : Span{}, second = b ? instruction.read(*b, run) : Span{};
    work.run(instruction.write(to, run), first, second, run.count, scalar, mode);
  });
  // The vendor builds it from scalar stores and an addition for each block of the first repeat.
  if (isIndex)
    instruction.take(target().vectorStart *
                     std::min<uint64_t>(8, divideUp(instruction.count * bytesIn(resultType), kBlock)));
}

void compare(const Lanes &lanes, const Local *to, const Operand &a, const Operand *b, uint64_t scalar,
             AscendC::CMPMODE mode) noexcept {
  if (!runsOn(AscendC::AIV, "Compare")) return;
  const DataType type = a.tensor.type;
  VectorInstruction instruction(b ? Operation::Compare : Operation::Compares, type);
  if (type == DataType::Int32 && mode != AscendC::CMPMODE::EQ)
    fail("unsupported-type", "int32 can be compared only for equality");
  instruction.activate(lanes, bitsIn(type));
  if (instruction.isDense && instruction.count % instruction.perRepeat != 0)
    fail("truncated-size", text(instruction.name, " is given ", instruction.count, " elements, and skips the last ",
                                instruction.count % instruction.perRepeat));
  for (const Local *tensor : {to, &a.tensor, b ? &b->tensor : nullptr})
    if (tensor != nullptr) instruction.require(*tensor, Hardware::UB);
  chargeBankConflict(instruction, a, b);
  // On Atlas A2 the mask does not apply.
  instruction.isCounted = true;
  instruction.count = instruction.repeats * instruction.perRepeat;
  instruction.forEachRun({&a, b}, [&](const Run &run) {
    const Span first = instruction.read(a, run), second = b ? instruction.read(*b, run) : Span{};
    const uint32_t byte = (run.repeat * instruction.perRepeat + run.lane) / 8;
    Bits bits = to ? bitsAt(instruction.write(*to, byte, run.count / 8)) : compareRegister();
    if (to == nullptr) bits.values += byte, bits.undefined += byte;
    if (const Span *spoilt = firstUndefined({&first, &second})) {
      Origin origin = spoilt->origin();
      origin.isBitSet = true;
      for (uint32_t start = 0; start < run.count; start += 8) {
        unsigned lost = 0;
        for (uint32_t i = 0; i < 8; ++i)
          lost |= unsigned{isUndefinedAt(first, start + i, bitsIn(type)) ||
                           (b && isUndefinedAt(second, start + i, bitsIn(type)))}
                  << i;
        bits.undefined[start / 8] = lost;
      }
      if (to != nullptr) bits.span.setOrigin(origin);
    } else {
      std::memset(bits.undefined, 0, run.count / 8);
    }
    compareArrays(type, mode, {bits.values, first.data(), b ? second.data() : nullptr, run.count, scalar, 0});
  });
}

void select(const Lanes &lanes, const Operand &to, const Local *mask, const Operand &a, const Operand *b,
            uint64_t scalar, SELMODE mode) noexcept {
  if (!runsOn(AscendC::AIV, "Select")) return;
  VectorInstruction instruction(Operation::Select, to.tensor.type);
  if ((b == nullptr) != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE))
    fail("bad-parameter", "Select takes a scalar in VSEL_TENSOR_SCALAR_MODE, and a tensor in the other modes");
  instruction.activate(lanes, bitsIn(to.tensor.type));
  for (const Local *tensor : {&to.tensor, mask, &a.tensor, b ? &b->tensor : nullptr})
    if (tensor != nullptr) instruction.require(*tensor, Hardware::UB);
  instruction.requireApart(to, a);
  if (b != nullptr) instruction.requireApart(to, *b);
  chargeBankConflict(instruction, a, b);
  const bool reusesBits = mode == SELMODE::VSEL_CMPMASK_SPR;
  if (!reusesBits) core().unified.spoilFrom(target().usableUnifiedBytes);

  const auto selectIn = [&](const Run &run) {
    const uint32_t bit = (reusesBits ? 0 : run.repeat * instruction.perRepeat) + run.lane;
    const Bits bits =
        mask ? bitsAt(instruction.read(*mask, bit / 8, divideUp(bit % 8 + run.count, 8))) : compareRegister();
    const Span first = instruction.read(a, run), second = b ? instruction.read(*b, run) : Span{};
    const auto apply = bytesIn(to.tensor.type) == 2 ? selectRun<uint16_t> : selectRun<uint32_t>;
    apply(instruction.write(to, run), bits, mask ? bit % 8 : bit, first, second, scalar);
  };
  instruction.forEachRun({&to, &a, b}, [&](const Run &run) {
    const uint32_t step = reusesBits ? instruction.perRepeat : run.count;
    for (uint32_t done = 0; done < run.count; done += step)
      selectIn({run.repeat + done / step, run.lane, std::min(step, run.count - done)});
  });
}

void moveCompareRegister(const Local &tensor, bool toTensor) noexcept {
  const char *name = toTensor ? "GetCmpMask" : "SetCmpMask";
  if (!runsOn(AscendC::AIV, name)) return;
  Instruction instruction(kPipeV, name);
  instruction.require(tensor, Hardware::UB, 16);
  constexpr size_t kBytes = sizeof(Registers::comparison);
  const Bits to = toTensor ? bitsAt(instruction.write(tensor, 0, kBytes)) : compareRegister();
  const Bits from = toTensor ? compareRegister() : bitsAt(instruction.read(tensor, 0, kBytes));
  std::memcpy(to.values, from.values, kBytes);
  std::memcpy(to.undefined, from.undefined, kBytes);
  if (toTensor) to.span.setOrigin({Origin::Computed, true, currentSite()});
}

} // namespace cu2asc::sim
