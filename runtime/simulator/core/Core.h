/// One cube or vector core while it runs a block, and the instruction that it is running.
#pragma once

#include "core/GlobalMemory.h"
#include "core/LocalMemory.h"

#include <bitset>
#include <deque>

namespace cu2asc::sim {

struct Buffer : BufferState {
  Local local;
  SiteId made = 0, taken = 0;
  uint32_t queue = 0;
  bool queued = false;
  /// Where the instructions' writes end: since `AllocTensor` at `takenTick`, and in the use before.
  uint32_t filledEnd = 0, earlierEnd = 0;
  Tick takenTick = 0;
  AscendC::TTagType userTag = 0;
  /// The flag that the next `DeQue` or `AllocTensor` waits for; none if the id is negative.
  HardEvent event = HardEvent::MAX;
  int eventId = -1;
  HardEvent releaseEvent = HardEvent::MAX;
};

struct Queue {
  TPosition from, to;
  uint32_t pool;
  size_t depth, next = 0;
  std::vector<Buffer *> buffers, waiting;
};

struct Pool {
  Hardware memory;
  uint32_t start, next, end;
};

/// What `asc_lock` and `asc_unlock` pass from pipe to pipe.
struct Mutex {
  Release release;
  Pipe holder = kPipes; ///< `kPipes` while it is free.
  SiteId site = 0;
};

/// What a core's threads have done about the memory that they share with other cores.
struct ThreadCache {
  Tick invalidatedAt = 0;
  bool hasAcquired = false; ///< A thread has seen another core's writes, by an atomic or past the cache.
  bool hasFenced = false;
};

/// What a `TPipe` has handed out.
struct Buffers {
  void *pipe = nullptr;
  std::array<uint32_t, kMemories> used{};
  std::deque<Buffer> all; ///< Tensors point into this, so nothing leaves it while the block runs.
  size_t live = 0;
  std::vector<Queue> queues;
  std::vector<Pool> pools;
  std::array<uint8_t, 256> reservedIds{}; ///< By event, a bit for each id.
  std::array<uint8_t, 256> offeredIds{};  ///< Those that the pipe has ever given out.
  uint32_t placedEnd = 0;                 ///< Of the UB that the kernel took by address.
  uint32_t staticBytes = 0;               ///< Of the UB that `__ubuf__` variables take before any buffer.
  uintptr_t systemWorkspace = 0;
  std::vector<Mutex> mutexes;
};

struct CubeRegisters {
  uint64_t scale = 0;
  Local scales;
  uint16_t matrices = 0, fromMatrixStride = 0, toMatrixStride = 0;
  std::bitset<128> isFull; ///< The unit flag of each fractal of L0C.
  std::vector<uint8_t> sparseIndices;
};

/// What one instruction leaves for later ones.
struct Registers {
  AtomicMode atomicMode = AtomicMode::None;
  DataType atomicType = DataType::Other;
  SiteId atomicSite = 0, maskSite = 0, scaleSite = 0;
  bool countsLanes = false;
  Lanes mask{Lanes::Form::Bits, 0, {UINT64_MAX, UINT64_MAX}};
  uint8_t comparison[16] = {}, comparisonUndefined[16] = {};
  uint64_t sum = 0, extreme = 0, padValue = 0;
  uint16_t merged[4] = {};
  bool hasPadValue = false, hasScale = false;
  float scale = 1;
  CubeRegisters cube;
};

struct Core {
  Core() : unified(Hardware::UB) {}

  uint32_t mostUnifiedBytes = 0; ///< That the running block has taken.

  void startBlock();
  void reserveLocalVariables(uint32_t staticBytes, uint32_t dynamicBytes);
  /// Reports what the kernel left unfinished.
  void endBlock();

  bool isCube() const { return identity.coreType == AscendC::AIC; }
  LocalMemory &memory(Hardware kind);

  std::string name() const;
  /// Such as "byte 64 of the VECIN buffer at UB address 1024".
  std::string describe(Hardware kind, uint32_t address) const;
  /// Where the buffer with this address was made; a note without a place if there is none.
  Note bufferNote(Hardware kind, uint32_t address) const;

  Pipes pipes;
  uint32_t scalarLimit = 0; ///< `__ubuf__` pointers are good below this.
  LocalMemory unified;
  ScalarCache cache;
  ThreadCache threadCache;
  Buffers buffers;
  Registers registers;

  const char *kernel = "";
  CoreIdentity identity{};
  uint32_t number = 0; ///< Unique within the launch.
  bool isMixed = false, autoSync = false;
  uint32_t slot = 0;       ///< The physical core: vector cores, then cube cores.
  uint64_t startCycle = 0; ///< When earlier blocks have left that core.
  std::vector<Clock> seen; ///< By core number, what this core has waited for.

private:
  std::array<std::unique_ptr<LocalMemory>, kMemories> others_;
};

/// Null in host code.
extern Core *running;

/// Whether this host thread is the one that runs the kernel.
inline thread_local bool isKernelThread = false;

/// Whether the kernel was started by `ICPU_RUN_KF`.
inline bool isTwinDebugging = false;

[[noreturn]] void failOnHost();

inline Core &core() {
  if (running == nullptr) [[unlikely]]
    failOnHost();
  return *running;
}

/// Whether this core runs the call. In a mixed kernel the other kind of core skips it; elsewhere that is a fault.
bool runsOn(int32_t coreType, const char *name);

const char *nameOf(TPosition position);

/// Such as "there is no MTE2_V flag between them".
std::string missingOrder(Pipe first, Pipe second);

/// Checks the accesses of one instruction as they are made, and records them when it ends.
class Instruction {
public:
  Instruction(Pipe pipe, const char *name);
  Instruction(const Instruction &) = delete;
  ~Instruction();

  /// Reports a tensor that is unusable, in another memory, or off the boundary.
  void require(const Local &tensor, Hardware memory, uint32_t alignment = kBlock) const;

  Span read(const Local &tensor, uint64_t offset, uint64_t bytes) { return access(tensor, offset, bytes, false); }
  /// The caller fills the data and says whether it is defined.
  Span write(const Local &tensor, uint64_t offset, uint64_t bytes) { return access(tensor, offset, bytes, true); }

  /// Copies one burst from global memory.
  void load(const Span &to, Global from);
  /// Copies one burst to global memory under the core's atomic mode.
  void store(Global to, const std::byte *from, uint64_t bytes);

  /// Adds to the time for which the instruction holds its pipe. `load` and `store` add their own.
  void take(double cycles) { cycles_ += cycles; }

  const Pipe pipe;
  const char *const name;
  const Tick tick;

private:
  Span access(const Local &tensor, uint64_t offset, uint64_t bytes, bool writes);

  double cycles_ = 0;
  uint32_t latency_ = 0;
};

} // namespace cu2asc::sim
