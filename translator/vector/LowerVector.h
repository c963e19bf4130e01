/// The vector rung: threads become the lanes of tensors.
///
/// Where threads do not cooperate, they are numbered along axes, and a core takes one *tile* of the innermost axis at
/// a time. Where they do, a core takes one block at a time and runs its threads in lock-step.
#pragma once

#include "translator/ir/Kernel.h"
#include "translator/target/Target.h"
#include "translator/vector/Lanes.h"

#include <set>

namespace cu2asc::vector {

/// The first four say which function of the generated class a statement is for. One with none goes where it is needed.
enum Mark : unsigned {
  kPlan = 1 << 0,
  kCopyIn = 1 << 1,
  kCompute = 1 << 2,
  kCopyOut = 1 << 3,
  kPhases = kPlan | kCopyIn | kCompute | kCopyOut,
  kDefines = 1 << 4,   ///< It only writes the tensor that is its first operand.
  kUnordered = 1 << 5, ///< A plain vector instruction, which nothing orders before the next.
  kInPlace = 1 << 6,   ///< Its first operand may share memory with another.
  kCopy = 1 << 7,
  kLate = 1 << 8,    ///< A load that an earlier store of the kernel may have changed the result of.
  kWide = 1 << 9,    ///< A loop that makes many trips of a thread-strided loop at once. Its second operand is the step.
  kSlices = 1 << 10, ///< The part of a wide loop that must go trip by trip. Its operand is the trip's number.
  kEarly = 1 << 11,  ///< A load of a block whose memory no store changes first, so that it may be fetched early.
  kForeseen = 1 << 12, ///< And whose first address can be worked out before the block runs.
  kTall = 1 << 13, ///< A loop that copies many rows of a tile at once. Its other operands are their lanes and width.
  kAllLanes = 1 << 14, ///< A copy after which no lane past the count matters.
  kPackSum = 1 << 24,  ///< The unit of the bits that `packSumFields` reads. No mark is higher.
};

/// What CUDA allows a launch unless the program asks for more.
inline constexpr std::uint64_t kDynamicSharedBytes = 48 * 1024;

inline constexpr unsigned kMaxBlockThreads = 1024;

/// Thrown where the vector rung cannot go on.
struct Unsupported {
  SourcePlace place;
  std::string why;
};

/// A tile's worth of memory that travels through a queue.
struct Window {
  const ir::Variable *tensor = nullptr; ///< Of the type in memory.
  unsigned elementsPerLane = 1;
  bool isInput = false;
  std::string stem;

  unsigned bytesPerLane() const { return elementsPerLane * ir::sizeOf(tensor->type); }
};

/// The queue of one load or store of a block.
struct Mailbox {
  const ir::Variable *queue = nullptr;
  const ir::Variable *tensor = nullptr; ///< Of the type in memory.
  bool isInput = false;
  bool isWide = false; ///< It holds a tile's lanes and not just a block's.
  unsigned buffers = 1;
};

/// What helpers need of a `cu2asc::Scratch`.
struct ScratchNeeds {
  bool isUsed = false;
  bool laneNumbers = false;
  unsigned tensors = 0;

  unsigned allTensors() const { return tensors + (laneNumbers ? 1 : 0); }
};

/// Where a tensor lives in the work area, whose slots have 4 bytes a lane.
struct Placement {
  const ir::Variable *tensor = nullptr;
  unsigned slot = 0;
  unsigned slots = 1;
  unsigned part = 0; ///< Which of a slot's 32 masks.
};

/// What the generated class must set up.
struct Resources {
  std::vector<Window> windows;
  std::vector<Placement> tensors;
  std::vector<const ir::Variable *> panels; ///< Each has the type in memory.
  unsigned workSlots = 0;
  std::vector<Mailbox> mailboxes;
  ScratchNeeds scratch;
  ScratchNeeds wideScratch; ///< For wide loops. Where there are any, `scratch` holds only a block's lanes.
  bool hasWideLoops = false;
  bool usesMasks = false;
  bool usesGlobalMemory = false;
  bool usesShared = false;
  bool usesPatterns = false;
  bool usesRowQueues = false;
  bool usesDynamicShared = false;
  bool asserts = false;
  std::uint64_t sharedBytes = 0;
  std::uint64_t arrayBytesPerLane = 0;
  std::set<std::string> headers;
};

struct Extent {
  ir::ExprPtr points;
  ir::ExprPtr pitch; ///< Rows of this length may be joined along the axis. Null if none may.
};

/// The work on a tile, where hardware threads do it.
struct ThreadFunction {
  std::vector<const ir::Variable *> inputs;
  ir::Block body;
};

struct Program {
  ir::Kernel kernel;
  bool byBlocks = false;
  bool onOneCore = false;
  ir::ExprPtr groupThreads;         ///< Where a core takes part of a block at a time, the threads in a part.
  std::vector<Extent> extents;      ///< Of the axes, innermost first, as the launcher computes them.
  std::vector<ir::ExprPtr> guards;  ///< What the launcher must find true.
  ir::ExprPtr rowLanes;             ///< If set, a tile is a whole number of rows of this many lanes.
  std::vector<ir::ExprPtr> periods; ///< No tile crosses a multiple of these.
  Resources resources;
  unsigned tileLanes = 0;
  ir::Block laneWork; ///< What was vectorized: the program of one lane of `lanes`.
  LaneSpace lanes;
  bool hasLaneLoops = false;
  bool needsBuffersApart = false; ///< So it cannot work in place.
  /// If set, the kernel's last statement holds the arguments of a call of it, and no vector instruction is left.
  std::optional<ThreadFunction> threads;
};

/// Gives variants in the order in which the launcher should try them; none, and a remark that says why, if the kernel
/// has to stay scalar.
std::vector<Program> lowerVector(const ir::Kernel &kernel, const Target &target, Diagnostics &diagnostics);

/// Tiles that DMA moves and hardware threads compute. Nothing unless every store can go through a queue.
///
/// Needs:  a target with threads.
std::optional<Program> lowerStaged(const ir::Kernel &kernel, const Target &target);

/// The statements of one phase, with the scalar code that they need.
ir::Block phaseOf(const ir::Block &body, Mark phase);

} // namespace cu2asc::vector
