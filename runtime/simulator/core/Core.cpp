#include "core/Core.h"

#include "core/Numbers.h"

namespace cu2asc::sim {
namespace {

struct PendingAccess {
  Span span;
  bool writes;
  SiteId rival;
};

/// Those of the instruction that is running.
std::vector<PendingAccess> &pending = *new std::vector<PendingAccess>;

const Buffer *findBuffer(const Buffers &buffers, Hardware kind, uint32_t address) {
  for (auto buffer = buffers.all.rbegin(); buffer != buffers.all.rend(); ++buffer)
    if (GetPhyType(buffer->local.position) == kind && address - buffer->local.address < buffer->local.bytes)
      return &*buffer;
  return nullptr;
}

Note madeNote(const Local &tensor) {
  return {tensor.buffer ? static_cast<const Buffer *>(tensor.buffer)->made : 0, "the buffer was made here"};
}

void requireUsable(const Local &tensor, const char *user) {
  if (tensor.position == TPosition::MAX)
    fail("queue-misuse", text(user, " uses a tensor that has no memory: InitBuffer or AllocTensor is missing"));
  if (tensor.buffer != nullptr && !tensor.buffer->held)
    fail("queue-misuse",
         text(user, " uses ", core().describe(GetPhyType(tensor.position), tensor.address), " after it was freed"),
         {{static_cast<const Buffer *>(tensor.buffer)->taken, "it was freed here"}});
}

[[noreturn]] void failBounds(const Local &tensor, const char *user, uint64_t offset, uint64_t bytes) {
  fail("local-out-of-bounds",
       text(user, " needs ", offset + bytes, " bytes of a ", nameOf(tensor.position), " tensor that has ", tensor.bytes,
            ", at ", nameOf(GetPhyType(tensor.position)), " address ", tensor.address),
       {madeNote(tensor)});
}

/// The memory system moves aligned pieces of 128 bytes, or on some chips 256 or 512.
uint64_t bytesMoved(uintptr_t address, uint64_t bytes) {
  const uint64_t piece = std::clamp<uint64_t>(std::bit_floor(bytes), 128, target().largestPiece);
  return roundUp(address % piece + bytes, piece);
}

template <class T> void update(AtomicMode mode, std::byte *to, const std::byte *from, uint64_t bytes) {
  for (uint64_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
    const auto old = widen(loadAs<T>(to + at)), given = widen(loadAs<T>(from + at));
    const T result = static_cast<T>(mode == AtomicMode::Add   ? old + given
                                    : mode == AtomicMode::Max ? maximum(old, given)
                                                              : minimum(old, given));
    std::memcpy(to + at, &result, sizeof result);
  }
}

} // namespace

Core *running = nullptr;
CoreIdentity identity{};

void failOnHost() { fail("device-language", "host code uses something that exists only in a kernel"); }

const char *nameOf(TPosition position) {
  return std::array{
      "GM",  "A1",    "A2",     "B1",      "B2",  "C1",   "C2",        "CO1",
      "CO2", "VECIN", "VECOUT", "VECCALC", "SPM", "TSCM", "C2PIPE2GM", "unset"}[static_cast<size_t>(position)];
}

std::string missingOrder(Pipe first, Pipe second) {
  if (first == second) return text("there is no PipeBarrier<PIPE_", nameOf(first), "> between them");
  return text("there is no ", nameOf(first), '_', nameOf(second), " flag between them");
}

void Core::startBlock() {
  const bool ticksRestart = pipes.reset();
  unified.reset(ticksRestart);
  for (const std::unique_ptr<LocalMemory> &other : others_)
    if (other) other->reset(ticksRestart);
  scalarLimit = unified.size;
  cache.reset();
  cache.barrierTick = 0;
  buffers = {};
  registers = {};
  threadCache = {};
  seen.clear();
}

void Core::reserveLocalVariables(uint32_t staticBytes, uint32_t dynamicBytes) {
  buffers.used[static_cast<size_t>(Hardware::UB)] = buffers.staticBytes = staticBytes;
  buffers.placedEnd = scalarLimit = staticBytes + dynamicBytes;
}

void Core::endBlock() {
  if (buffers.pipe != nullptr) closePipe(buffers.pipe);
  pipes.requireNoFlags();
  for (const Mutex &mutex : buffers.mutexes)
    if (mutex.holder != kPipes) failAt(mutex.site, "flag-misuse", "a mutex is still locked when the kernel ends");
  if (registers.atomicMode != AtomicMode::None)
    failAt(registers.atomicSite, "mode-left-on", "atomic mode is still on when the kernel ends");
  if (registers.countsLanes)
    failAt(registers.maskSite, "mode-left-on", "the mask is still in counter mode when the kernel ends");
  pipes.drain();
}

LocalMemory &Core::memory(Hardware kind) {
  if (kind == Hardware::UB) return unified;
  std::unique_ptr<LocalMemory> &other = others_[static_cast<size_t>(kind)];
  if (!other) other = std::make_unique<LocalMemory>(kind);
  return *other;
}

std::string Core::name() const {
  return text(isCube() ? "cube core " : "vector core ", identity.block * identity.subBlocks + identity.subBlock);
}

std::string Core::describe(Hardware kind, uint32_t address) const {
  const Buffer *buffer = findBuffer(buffers, kind, address);
  if (buffer == nullptr) return text(nameOf(kind), " address ", address);
  return text("byte ", address - buffer->local.address, " of the ", nameOf(buffer->local.position), " buffer at ",
              nameOf(kind), " address ", buffer->local.address);
}

Note Core::bufferNote(Hardware kind, uint32_t address) const {
  const Buffer *buffer = findBuffer(buffers, kind, address);
  return madeNote(buffer ? buffer->local : Local{});
}

bool runsOn(int32_t coreType, const char *name) {
  if (core().identity.coreType == coreType) return true;
  if (core().isMixed) return false;
  fail("bad-parameter", text(name, " needs a ",
                             coreType == AscendC::AIC ? "cube core: declare the kernel __cube__"
                                                      : "vector core: declare the kernel __vector__"));
}

Instruction::Instruction(Pipe pipe, const char *name)
    : pipe(pipe), name(name), tick([pipe] {
        if (pipe == kPipeV && core().autoSync) core().pipes.order(kPipeV, kPipeV);
        return core().pipes.issue(pipe);
      }()) {}

Instruction::~Instruction() {
  const SiteId site = currentSite();
  for (const auto &[span, writes, rival] : pending) {
    span.memory->stamp(pipe, writes, span.address, span.bytes, tick, site);
    if (rival != 0) span.undefine({Origin::Raced, false, site, rival});
  }
  pending.clear();
  const uint64_t least = pipe == kPipeMte2 || pipe == kPipeMte3 ? target().dmaIssue : 1;
  const uint64_t start = pipe == kPipeV ? target().vectorStart : 0;
  core().pipes.occupy(pipe, name, std::max(least, start + static_cast<uint64_t>(std::ceil(cycles_))), latency_);
}

void Instruction::require(const Local &tensor, Hardware memory, uint32_t alignment) const {
  requireUsable(tensor, name);
  if (GetPhyType(tensor.position) != memory)
    fail("bad-parameter", text(name, " needs a tensor in ", nameOf(memory), ", not one at ", nameOf(tensor.position)),
         {madeNote(tensor)});
  if (tensor.address % alignment != 0)
    fail("misaligned",
         text("an operand of ", name, " starts at ", core().describe(memory, tensor.address), ", which is not on a ",
              alignment, "-byte boundary"),
         {madeNote(tensor)});
}

Span Instruction::access(const Local &tensor, uint64_t offset, uint64_t bytes, bool writes) {
  LocalMemory &memory = core().memory(GetPhyType(tensor.position));
  if (bytes == 0) return {&memory, 0, 0};
  // A tensor owns the rest of its last block. The vendor's examples let whole fractals of padding run past a tensor
  // that they placed in L0 by address, so only the memory bounds such a tensor.
  const bool isUnbounded =
      tensor.buffer == nullptr && memory.kind >= Hardware::L0A && memory.kind <= Hardware::L0C && !options().pedantic;
  const uint64_t ownEnd = roundUp(uint64_t{tensor.address} + tensor.bytes, kBlock);
  const uint64_t end = isUnbounded ? memory.size : std::min<uint64_t>(ownEnd, memory.size);
  if (offset > end || bytes > end || tensor.address + offset + bytes > end) failBounds(tensor, name, offset, bytes);
  const Span span{&memory, static_cast<uint32_t>(tensor.address + offset), static_cast<uint32_t>(bytes)};
  if (auto *buffer = static_cast<Buffer *>(tensor.buffer); buffer != nullptr && writes)
    buffer->filledEnd = std::max(buffer->filledEnd, span.address + span.bytes);
  pending.push_back({span, writes, memory.check(pipe, writes, span.address, span.bytes)});
  return span;
}

void Instruction::load(const Span &to, Global from) {
  if (to.bytes == 0) return;
  const auto [valid, fresh, written] = readGlobal(*this, from.address, to.bytes);
  std::memcpy(to.data(), reinterpret_cast<const std::byte *>(from.address), valid);
  to.part(0, written).define();
  if (written < valid) to.part(written, valid - written).undefine({Origin::Blank, false, currentSite()});
  to.part(valid, to.bytes - valid).undefine({Origin::Overrun, false, currentSite()});

  const auto moved = static_cast<double>(bytesMoved(from.address, to.bytes));
  const double cold = from.bypassesL2 ? moved : moved * fresh, warm = moved - cold;
  (from.bypassesL2 ? traffic.bypassing : traffic.firstReads) += cold;
  traffic.laterReads += warm;
  if (core().isCube()) {
    // Cube cores read the same panels at about the same time, so they share the misses whichever runs first here.
    cycles_ += moved / target().cube.fillRate;
    traffic.cubeMissCycles += cold / target().hbmRate - cold / target().cube.fillRate;
  } else {
    cycles_ += cold / target().hbmRate + warm / target().l2ReadRate;
  }
  latency_ = target().readLatency;
}

void Instruction::store(Global to, const std::byte *from, uint64_t bytes) {
  if (bytes == 0) return;
  const Registers &registers = core().registers;
  auto *destination = reinterpret_cast<std::byte *>(to.address);
  const double fresh = writeGlobal(*this, to.address, from, bytes, registers.atomicMode != AtomicMode::None);
  if (registers.atomicMode == AtomicMode::None) {
    std::memcpy(destination, from, bytes);
  } else {
    if (to.address % bytesIn(registers.atomicType) != 0 || bytes % bytesIn(registers.atomicType) != 0)
      fail("misaligned", text("an atomic copy must move whole, aligned values of type ", nameOf(registers.atomicType)));
    withType(registers.atomicType, [&]<class T>(T) { update<T>(registers.atomicMode, destination, from, bytes); });
  }
  const auto moved = static_cast<double>(bytesMoved(to.address, bytes));
  (to.bypassesL2 ? traffic.bypassing : traffic.firstWrites) += moved * fresh;
  traffic.laterWrites += moved * (1 - fresh);
  cycles_ += moved / target().writeRate;
  latency_ = target().writeLatency;
}

void badElement(Local tensor, uint64_t offset, uint64_t bytes) noexcept {
  requireUsable(tensor, "scalar code");
  if (offset + bytes > tensor.bytes) failBounds(tensor, "scalar code", offset, bytes);
  fail("bad-parameter", text("scalar code can reach only GM and UB, not ", nameOf(GetPhyType(tensor.position))));
}

} // namespace cu2asc::sim
