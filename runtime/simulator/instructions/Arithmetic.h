/// What the element-wise instructions compute, on plain arrays.
#pragma once

#include "core/Numbers.h"

namespace cu2asc::sim {

/// The result is either apart from each source, or starts where it does and has the same width.
struct Arrays {
  void *result;
  const void *a, *b;
  size_t count;
  uint64_t scalar;
  int mode;
};

void compute(Operation operation, DataType resultType, DataType sourceType, const Arrays &arrays);

/// Floats saturate to integers, and NaN becomes 0.
void convert(DataType resultType, DataType sourceType, AscendC::RoundMode mode, void *result, const void *source,
             size_t count);

/// Sets one bit for each pair; a null `b` means the scalar. `count` is a multiple of 8.
void compareArrays(DataType type, AscendC::CMPMODE mode, const Arrays &arrays);

} // namespace cu2asc::sim
