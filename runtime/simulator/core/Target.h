/// `rules/targets/`, which is built into the library so that a program can run anywhere.
#pragma once

#include "ascendc/runtime.h"

#include <array>
#include <map>
#include <string>
#include <string_view>

namespace cu2asc::sim {

using AscendC::Hardware;

inline constexpr size_t kDataTypes = static_cast<size_t>(DataType::Other) + 1;
inline constexpr size_t kMemories = static_cast<size_t>(Hardware::MAX);
inline constexpr size_t kOperations = static_cast<size_t>(Operation::MulCast) + 1;

const char *nameOf(DataType type);
const char *nameOf(Hardware memory);
const char *nameOf(Operation operation);
const char *nameOf(AscendC::RoundMode mode);

constexpr uint32_t bitsIn(DataType type) {
  constexpr uint32_t kBits[kDataTypes] = {4, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 64, 8};
  return kBits[static_cast<size_t>(type)];
}

/// 1 for `Int4`.
constexpr uint32_t bytesIn(DataType type) { return (bitsIn(type) + 7) / 8; }

struct VectorRule {
  uint32_t types = 0; ///< A bit for each `DataType`.
  double wideLanesPerCycle = 0, narrowLanesPerCycle = 0;
};

/// In cycles, or bytes a cycle.
struct CubeCosts {
  double multiplyStart, fractal, floatFractal, loadStart;
  double fillRate, leftRate, rightRate, tableRate;
  bool leftByColumns; ///< L0A holds its fractals column by column, not row by row.
};

/// A function of the high-level math library.
struct LibraryRule {
  uint32_t types;
  uint32_t instructions; ///< Roughly how many vector instructions it takes.
  uint32_t scratch;      ///< In multiples of its data as floats.
  bool worksInPlace;     ///< The destination may be the source.
};

/// Times are in cycles. All is 0 on a chip without threads.
struct ThreadRules {
  uint32_t most, usableUnifiedBytes;
  double start, barrier, globalLine, coldLine;
  double slotsPerCycle; ///< Compiled code counts issue slots, and one warp can take only one in a cycle.
};

/// In cycles.
struct RegisterCosts {
  double start, operation, floatDivide, integerDivide;
};

struct Target {
  std::string soc;
  uint32_t architecture;
  double megahertz;
  uint32_t vectorCores, cubeCores, usableUnifiedBytes;
  std::array<uint32_t, kMemories> memoryBytes;
  uint64_t globalBytes, l2Bytes;
  double launchBaseMicroseconds, launchPerCoreMicroseconds;
  double hbmBytesPerMicrosecond, l2BytesPerMicrosecond;

  // In cycles, or bytes a cycle, of one core.
  uint32_t dmaIssue, readLatency, writeLatency, hbmRate, l2ReadRate, writeRate;
  uint32_t issue, cacheMiss, cacheClean, coreSignal, vectorStart;

  uint32_t blockCycles, largestPiece;
  uint32_t subnormalCost; ///< How many times longer `Div` and the like take to keep subnormals; 0 if they always do.
  bool emptyCountIsHarmless, hasManagedMemory;
  double returningAtomicNanoseconds, plainAtomicNanoseconds; ///< Between two that meet in global memory.

  ThreadRules threads;
  RegisterCosts registers;
  CubeCosts cube;
  std::array<VectorRule, kOperations> vector;
  std::map<std::string, LibraryRule> library;
  uint8_t castModes[kDataTypes][kDataTypes]; ///< By source and result, a bit for each `RoundMode`.
};

/// Null until the program or its first call has chosen.
extern const Target *chosenTarget;

/// A program that was built for another chip than the first says so as it starts.
extern "C" void cu2asc_choose_target(uint32_t architecture);

inline const Target &target() {
  if (chosenTarget == nullptr) [[unlikely]]
    cu2asc_choose_target(__NPU_ARCH__);
  return *chosenTarget;
}

/// From `rules/diagnostics/simulator.json`.
std::string fixFor(std::string_view id);

} // namespace cu2asc::sim
