/// `DataCopy`, `DataCopyPad` and their modes.
#include "core/Core.h"

namespace cu2asc::sim {
namespace {

constexpr uint32_t kMostBursts = 4095;
constexpr uint64_t kMostExactBytes = 2097151, kMostBlocks = 65535;

const char *nameOf(const Bursts &bursts) { return bursts.exact ? "DataCopyPad" : "DataCopy"; }

/// False if there is nothing to do.
bool checkBursts(const Bursts &bursts, const Local &tensor, Global global = {}) {
  const char *name = nameOf(bursts);
  const Hardware memory = GetPhyType(tensor.position);
  if (tensor.position != TPosition::MAX && !runsOn(memory == Hardware::UB ? AscendC::AIV : AscendC::AIC, name))
    return false;
  if (bursts.count > kMostBursts)
    fail("bad-parameter", text(name, " takes at most ", kMostBursts, " bursts, not ", bursts.count));
  if (const uint64_t most = bursts.exact ? kMostExactBytes : kMostBlocks * kBlock; bursts.bytes > most)
    fail("bad-parameter", text("a burst of ", name, " has at most ", most, " bytes, not ", bursts.bytes));
  if (!bursts.exact && bursts.bytes % kBlock != 0)
    fail("truncated-size",
         text("DataCopy is given ", bursts.bytes, " bytes, and drops the last ", bursts.bytes % kBlock));
  if (bursts.bytes % bytesIn(tensor.type) != 0)
    fail("bad-parameter",
         text("a burst of ", bursts.bytes, " bytes is not a whole number of ", sim::nameOf(tensor.type), " values"));
  if (!bursts.exact && global.address % bytesIn(tensor.type) != 0)
    fail("misaligned", text("the global address of DataCopy is not a multiple of ", bytesIn(tensor.type)));
  return bursts.count != 0 && bursts.bytes != 0;
}

/// A device ignores the size in `SetGlobalBuffer`, and working programs often give a wrong one.
void checkDeclaredSize(Global tensor, const Bursts &bursts, uint64_t gap) {
  const uint64_t extent = bursts.count * (bursts.bytes + gap) - gap;
  if (extent > tensor.declaredBytes && tensor.declaredBytes != UINT32_MAX && options().pedantic)
    fail("suspicious", text(nameOf(bursts), " needs ", extent, " bytes of a GlobalTensor that SetGlobalBuffer gave ",
                            tensor.declaredBytes));
}

/// The memory of a copy to or from GM: UB, or L1 on a cube core.
Hardware reachableMemory() { return core().isCube() ? Hardware::L1 : Hardware::UB; }

void repeatValue(const Span &span, const void *value, uint32_t size) {
  for (uint32_t at = 0; at + size <= span.bytes; at += size) std::memcpy(span.data() + at, value, size);
}

/// `DataCopy` moves whole blocks, so the end of one may be padding. That reaches global memory as poison.
void acceptOnlyPadding(const Span &row, const Bursts &bursts) {
  for (uint32_t at = 0; at < row.bytes; at += kBlock) {
    const Span block = row.part(at, std::min(kBlock, row.bytes - at));
    if (block.isDefined()) continue;
    if (bursts.exact || options().pedantic || block.undefined()[0] == 0xFF ||
        !std::is_sorted(block.undefined(), block.undefined() + kBlock))
      block.failUndefined(text(nameOf(bursts), " sends to global memory"));
    for (uint32_t i = 0; i < kBlock; ++i) block.as<uint8_t>()[i] |= block.undefined()[i];
  }
}

} // namespace

void copy(const Local &to, Global from, const Bursts &bursts, const Padding &padding) noexcept {
  if (!checkBursts(bursts, to, from)) return;
  checkDeclaredSize(from, bursts, bursts.sourceGap);
  Instruction instruction(kPipeMte2, nameOf(bursts));
  instruction.require(to, reachableMemory());
  const uint32_t size = bytesIn(to.type), left = padding.left * size, right = padding.right * size;
  if (left > kBlock || right > kBlock) fail("bad-parameter", "DataCopyPad adds at most 32 bytes on each side");
  if (size == 8 && padding.useValue && padding.value != 0)
    fail("bad-parameter", "the padding of a 64-bit type must be 0");
  const Registers &registers = core().registers;
  const bool hasValue = left + right != 0 && (padding.useValue || registers.hasPadValue);
  const uint64_t value = padding.useValue ? padding.value : registers.padValue;
  const uint64_t filled = roundUp(left + bursts.bytes + right, kBlock);
  for (uint64_t i = 0; i < bursts.count; ++i, from.address += bursts.bytes + bursts.sourceGap) {
    const Span row = instruction.write(to, i * (filled + bursts.destinationGap), filled);
    const Span data = row.part(left, bursts.bytes);
    instruction.load(data, from);
    for (const Span &pad : {row.part(0, left), row.part(left + data.bytes, filled - left - data.bytes)}) {
      if (pad.bytes == 0) continue;
      repeatValue(pad, hasValue ? static_cast<const void *>(&value) : data.data(), size);
      if (hasValue)
        pad.define();
      else
        pad.undefine({Origin::Filler, false, currentSite()});
    }
  }
}

void copy(Global to, const Local &from, const Bursts &bursts) noexcept {
  if (!checkBursts(bursts, from, to)) return;
  checkDeclaredSize(to, bursts, bursts.destinationGap);
  Instruction instruction(kPipeMte3, nameOf(bursts));
  instruction.require(from, reachableMemory());
  for (uint64_t i = 0; i < bursts.count; ++i, to.address += bursts.bytes + bursts.destinationGap) {
    const Span row = instruction.read(from, i * (roundUp(bursts.bytes, kBlock) + bursts.sourceGap), bursts.bytes);
    if (!row.isDefined()) acceptOnlyPadding(row, bursts);
    instruction.store(to, row.data(), row.bytes);
  }
}

void copy(const Local &to, const Local &from, const Bursts &bursts) noexcept {
  if (to.position == TPosition::C2 || to.position == TPosition::C2PIPE2GM) return copyToTable(to, from, bursts);
  if (!checkBursts(bursts, from)) return;
  Instruction instruction(kPipeV, nameOf(bursts));
  instruction.require(to, Hardware::UB);
  instruction.require(from, Hardware::UB);
  for (uint64_t i = 0; i < bursts.count; ++i) {
    const Span source = instruction.read(from, i * (bursts.bytes + bursts.sourceGap), bursts.bytes);
    const Span result = instruction.write(to, i * (bursts.bytes + bursts.destinationGap), bursts.bytes);
    if (result.address > source.address && result.address < source.address + source.bytes)
      fail("operand-overlap",
           "DataCopy overwrites " + core().describe(Hardware::UB, result.address) + " before it reads it");
    result.assign(source);
    instruction.take(static_cast<double>(divideUp(bursts.bytes, AscendC::ONE_REPEAT_BYTE_SIZE)));
  }
}

void fillGlobal(Global to, DataType type, uint64_t count, uint64_t value) noexcept {
  if (!runsOn(AscendC::AIV, "Fill")) return;
  constexpr uint64_t kChunk = 8192;
  std::array<std::byte, kChunk> values;
  for (uint64_t at = 0; at < kChunk; at += bytesIn(type)) std::memcpy(&values[at], &value, bytesIn(type));
  {
    Instruction instruction(kPipeMte3, "Fill");
    for (uint64_t at = 0, bytes = count * bytesIn(type); at < bytes; at += kChunk)
      instruction.store({to.address + at, to.bypassesL2}, values.data(), std::min(kChunk, bytes - at));
  }
  core().pipes.order(kPipeMte3, kPipeMte3);
}

void setAtomicMode(AtomicMode mode, DataType type) noexcept {
  using enum DataType;
  constexpr std::array kTypes = {Int8, Int16, Int32, Half, BFloat16, Float};
  if (mode != AtomicMode::None && std::ranges::count(kTypes, type) == 0)
    fail("unsupported-type", text("DMA has no atomics on ", sim::nameOf(type)));
  Registers &registers = core().registers;
  registers.atomicMode = mode;
  registers.atomicType = type;
  registers.atomicSite = currentSite();
  ++cu2asc_scalar_cycles;
}

void setAtomicType(DataType type) noexcept { setAtomicMode(core().registers.atomicMode, type); }

void badStride(uint64_t stride, uint64_t bytes) noexcept {
  fail("bad-parameter", text("the simulator needs bursts that do not overlap, and these take ", bytes,
                             " bytes at a stride of ", stride));
}

void setPadValue(uint64_t value) noexcept {
  core().registers.padValue = value;
  core().registers.hasPadValue = true;
}

} // namespace cu2asc::sim
