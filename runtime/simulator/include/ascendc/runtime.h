/// The calls that the Ascend C headers make into the simulator's library. Programs do not use them directly.
#pragma once

#include "ascendc/types.h"

namespace cu2asc::sim {

using AscendC::HardEvent;
using AscendC::TPosition;

enum class DataType : uint8_t {
  Int4,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Half,
  BFloat16,
  Float,
  Double,
  Other
};

template <class Element> constexpr DataType dataTypeOf() {
  using T = std::remove_cv_t<AscendC::PrimT<Element>>;
  if constexpr (std::is_integral_v<T>) {
    return DataType(1 + 2 * __builtin_ctz(sizeof(T)) + std::is_unsigned_v<T>);
  } else {
    return std::is_same_v<T, float>              ? DataType::Float
           : std::is_same_v<T, half>             ? DataType::Half
           : std::is_same_v<T, bfloat16_t>       ? DataType::BFloat16
           : std::is_same_v<T, double>           ? DataType::Double
           : std::is_same_v<T, AscendC::int4b_t> ? DataType::Int4
                                                 : DataType::Other;
  }
}

template <class T> CU2ASC_API uint64_t bitsOf(T value) {
  static_assert(sizeof value <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

/// The part of a buffer's state that inline code reads.
struct BufferState {
  bool held = true; ///< False from `FreeTensor` until the next `AllocTensor`.
};

/// A stretch of one of a core's own memories.
struct Local {
  uint32_t address = 0;
  uint32_t bytes = 0;
  TPosition position = TPosition::MAX;
  DataType type = DataType::Other;
  BufferState *buffer = nullptr; ///< Null for a tensor that the program placed itself.
};

/// Set in a `__ubuf__` pointer that a tensor made, since the vendor's automatic synchronisation sees only those.
constexpr uint64_t kTensorPointerTag = uint64_t{1} << 32;

struct Global {
  uintptr_t address = 0;
  bool bypassesL2 = false;
  uint32_t declaredBytes = UINT32_MAX; ///< What `SetGlobalBuffer` left from here on, if it said and that is less.
};

// Buffers and queues. Pool 0 is the TPipe; queue 0 is one that `InitBuffer` has not seen.

void openPipe(void *pipe) noexcept;
void resetPipe() noexcept;
void closePipe(void *pipe) noexcept;
void *currentPipe() noexcept;
uint32_t createPool(uint32_t parent, TPosition position, uint32_t bytes, uint32_t sharedWith) noexcept;
void resetPool(uint32_t pool) noexcept;
Local createBuffer(uint32_t pool, TPosition position, uint32_t bytes) noexcept;
Local placeTensor(TPosition position, uint32_t address, uint64_t bytes) noexcept;
/// From a `__ubuf__` pointer to the end of what the kernel has declared.
Local pointedAt(uintptr_t pointer, DataType type) noexcept;
Local unusedMemory(TPosition position) noexcept;
uint32_t createQueue(uint32_t earlier, uint32_t pool, TPosition from, TPosition to, int depth, int buffers,
                     uint32_t bytes) noexcept;
/// For a pool that places buffers itself: the next free address, and a way to add a buffer, to a new queue if it is 0.
uint32_t &poolCursor(uint32_t pool) noexcept;
Local createBufferAt(uint32_t pool, TPosition position, uint32_t address, uint32_t bytes) noexcept;
uint32_t extendQueue(uint32_t queue, uint32_t pool, TPosition from, TPosition to, int depth, uint32_t address,
                     uint32_t bytes) noexcept;
Local allocateTensor(uint32_t queue) noexcept;
void freeTensor(uint32_t queue, BufferState *buffer) noexcept;
/// `from` and `to` are `MAX` to use the queue's own.
void enqueue(uint32_t queue, BufferState *buffer, TPosition from, TPosition to) noexcept;
Local dequeue(uint32_t queue, BufferState *expected = nullptr) noexcept;
void awaitFreedBuffers(uint32_t queue) noexcept;
int queuedTensors(uint32_t queue) noexcept;
int idleBuffers(uint32_t queue) noexcept;
int findEventId(HardEvent event, bool reserve) noexcept;
void releaseEventId(HardEvent event, int id) noexcept;
AscendC::TTagType &userTag(const Local &tensor) noexcept;
/// Reports why `bytes` at `offset` cannot be used.
[[noreturn]] void badElement(Local tensor, uint64_t offset, uint64_t bytes) noexcept;

// Synchronisation.

void setFlag(HardEvent event, int id) noexcept;
void waitFlag(HardEvent event, int id) noexcept;
void pipeBarrier(pipe_t pipe) noexcept;
void lockMutex(pipe_t pipe, uint32_t id, bool locks) noexcept;
void dataBarrier() noexcept;
void resetModes() noexcept;
void syncAll(bool vectorCoresOnly) noexcept;
void syncAllThroughMemory(Global workspace, int cores) noexcept;
void crossCoreSet(int mode, pipe_t pipe, int id) noexcept;
void crossCoreWait(int id) noexcept;
/// A counter in global memory that cores raise and wait for; `slot` tells apart those that share a workspace.
void raiseSignal(Global workspace, int64_t slot) noexcept;
/// Waits until the counter reaches `count`, and takes that much off it if `consume`.
void awaitSignal(Global workspace, int64_t slot, int64_t count, bool consume) noexcept;
void cleanAndInvalidate(Global line, bool wholeCache) noexcept;
uint64_t readPastCache(Global address, uint32_t bytes) noexcept;
void writePastCache(Global address, uint32_t bytes, uint64_t value) noexcept;
/// The first address that is set stays, unless `replaces`.
void setSystemWorkspace(uintptr_t address, bool replaces) noexcept;
uintptr_t systemWorkspace() noexcept;
uintptr_t userWorkspace(uintptr_t workspace) noexcept;
int64_t systemCycle() noexcept;
[[noreturn]] void trap(const char *why) noexcept;
void dumpTensor(Local tensor, uint32_t label, uint32_t count) noexcept;
void dumpTensor(Global tensor, DataType type, uint32_t label, uint32_t count) noexcept;

// DMA.

/// All in bytes. A gap runs from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint64_t bytes, sourceGap, destinationGap;
  bool exact;              ///< `DataCopyPad`, which takes any length.
  bool isInBlocks = false; ///< The program gave the length in blocks, and not in elements.
};

struct Padding {
  bool useValue = false;
  uint32_t left = 0, right = 0; ///< In elements.
  uint64_t value = 0;
};

enum class AtomicMode : uint8_t { None, Add, Max, Min };

void copy(const Local &to, Global from, const Bursts &bursts, const Padding &padding = {}) noexcept;
void copy(Global to, const Local &from, const Bursts &bursts) noexcept;
void copy(const Local &to, const Local &from, const Bursts &bursts) noexcept;
/// From L1 to the bias table or the Fixpipe buffer.
void copyToTable(const Local &to, const Local &from, const Bursts &bursts) noexcept;
void fillGlobal(Global to, DataType type, uint64_t count, uint64_t value) noexcept;
void setAtomicMode(AtomicMode mode, DataType type) noexcept;
void setAtomicType(DataType type) noexcept;
[[noreturn]] void badStride(uint64_t stride, uint64_t bytes) noexcept;
void setPadValue(uint64_t value) noexcept;

// The vector unit.

// clang-format off
#define CU2ASC_VECTOR_OPERATIONS(X) \
  X(Add) X(Sub) X(Mul) X(Div) X(Max) X(Min) X(And) X(Or) X(AddRelu) X(SubRelu) X(FusedMulAdd) X(FusedMulAddRelu) \
  X(MulAddDst) X(Adds) X(Muls) X(Maxs) X(Mins) X(ShiftLeft) X(ShiftRight) X(LeakyRelu) X(Axpy) X(Abs) X(Exp) X(Ln) \
  X(Sqrt) X(Rsqrt) X(Reciprocal) X(Relu) X(Not) X(Copy) X(Duplicate) X(CreateVecIndex) X(Cast) X(Compare) \
  X(Compares) X(Select) X(Gather) X(Gatherb) X(GatherMask) X(Brcb) X(Transpose) X(TransDataTo5HD) X(Reduce) \
  X(ReduceRepeat) X(ReduceDataBlock) X(ReducePairElem) X(Sort32) X(MrgSort) X(AddReluCast) X(SubReluCast) X(MulCast)
// clang-format on

enum class Operation : uint8_t {
#define CU2ASC_ENUMERATOR(name) name,
  CU2ASC_VECTOR_OPERATIONS(CU2ASC_ENUMERATOR)
#undef CU2ASC_ENUMERATOR
};

/// The elements that an instruction works on.
struct Lanes {
  enum class Form : uint8_t {
    Count,    ///< The first `mask[0]` elements.
    Leading,  ///< The first `mask[0]` of each repeat.
    Bits,     ///< Those of each repeat whose bit is set.
    Register, ///< As `SetVectorMask` last said.
  };
  Form form;
  int64_t repeats;
  uint64_t mask[2];
};

/// Strides are from start to start, in 32-byte blocks.
struct Operand {
  Local tensor;
  uint32_t blockStride = 1, repeatStride = 8;
};

[[noreturn]] void badRepeats(int64_t repeats) noexcept;
/// `Cast` and `ShiftRight` take their rounding in `mode`. A source that the operation lacks is null.
void elementwise(Operation operation, const Lanes &lanes, const Operand &to, const Operand *a, const Operand *b,
                 uint64_t scalar = 0, int mode = 0) noexcept;
/// A null `bits` is the compare register, and a null `b` the scalar.
void compare(const Lanes &lanes, const Local *bits, const Operand &a, const Operand *b, uint64_t scalar,
             AscendC::CMPMODE mode) noexcept;
void select(const Lanes &lanes, const Operand &to, const Local *bits, const Operand &a, const Operand *b,
            uint64_t scalar, AscendC::SELMODE mode) noexcept;
void moveCompareRegister(const Local &tensor, bool toTensor) noexcept;
void gather(const Lanes &lanes, const Operand &to, const Local &from, const Local &offsets, uint32_t base) noexcept;
void gatherBlocks(const Operand &to, const Local &from, const Local &offsets, int repeats) noexcept;
/// A null `pattern` means the built-in one. Gives the number of elements kept.
uint64_t gatherMask(const Local &to, const Local &from, const Local *pattern, int builtIn, bool counted, uint32_t count,
                    const AscendC::GatherMaskParams &params) noexcept;
void broadcastBlocks(const Operand &to, const Local &from, int repeats) noexcept;
void transposeMatrices(const Local &to, const Local &from, uint32_t matrices, uint32_t rows, uint32_t columns) noexcept;
void transposeBlocks(const Local *to, const Local *from, const AscendC::TransDataTo5HDParams &params) noexcept;
/// Sorts each group of 32, or everything if there is scratch to merge the groups in.
void sortGroups(const Local &to, const Local &scores, const Local &indices, int repeats,
                const Local *scratch = nullptr) noexcept;
void mergeSorted(const Local &to, const Local *lists, const AscendC::MrgSort4Info &params) noexcept;
/// How many elements the last merge took from this list.
uint16_t mergedCount(int list) noexcept;
void reduceAll(AscendC::ReduceType type, const Lanes &lanes, const Local &to, const Operand &from, const Local &work,
               bool withIndex) noexcept;
/// `operation` says whether each repeat, block or pair gives a result.
void reduceGroups(Operation operation, AscendC::ReduceType type, const Lanes &lanes, const Local &to, uint32_t toStride,
                  const Operand &from, AscendC::ReduceOrder order) noexcept;
uint64_t accumulatedSum() noexcept;
/// The bits of the last maximum or minimum, with its index in the high half.
uint64_t lastExtreme() noexcept;
/// A function of the high-level math library, by name. The scalar stands in for a null source.
void libraryFunction(const char *name, const Local &to, const Local *a, const Local *b, uint64_t scalar,
                     const Local *scratch, uint32_t count) noexcept;
uint32_t libraryScratchBytes(const char *name, uint64_t count) noexcept;
void runningSums(const Local &to, const Local *lastRow, const Local &from, uint32_t rows, uint32_t columns,
                 bool alongRows) noexcept;
void setMaskMode(AscendC::MaskMode mode) noexcept;
void setMask(const Lanes &lanes) noexcept;
void setDequantScale(float scale) noexcept;
uint64_t convertScalar(DataType to, float value, AscendC::RoundMode mode) noexcept;

} // namespace cu2asc::sim
