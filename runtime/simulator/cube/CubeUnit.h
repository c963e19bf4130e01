/// What the instructions of a cube core share.
#pragma once

#include "ascendc/cube.h"
#include "core/Core.h"

namespace cu2asc::sim {

inline constexpr uint32_t kFractalRows = 16, kFractal = kFractalRows * kBlock;

/// A fractal of L0C has 16 sums a row.
inline constexpr uint32_t kSumRow = 64, kSumFractal = kFractalRows * kSumRow;

inline void requireAtMost(const char *name, const char *field, uint64_t value, uint64_t most) {
  if (value > most) fail("bad-parameter", text(field, " of ", name, " is at most ", most, ", not ", value));
}

inline void requireOneOf(const char *name, DataType type, std::initializer_list<DataType> types) {
  if (std::ranges::count(types, type) == 0)
    fail("unsupported-type", text(name, " does not take ", nameOf(type), " here"));
}

/// Before an instruction of pipe M or FIX that uses unit flags: waits until the other pipe has handed over these sums.
void awaitUnitFlags(Pipe pipe, uint8_t mode, uint32_t address, uint32_t bytes);

} // namespace cu2asc::sim
