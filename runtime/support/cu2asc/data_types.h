/// The element types that a library call can be given, with CUDA's numbers.
#pragma once

namespace cu2asc {

enum DataType {
  kFloat32 = 0,
  kFloat64 = 1,
  kFloat16 = 2,
  kInt8 = 3,
  kComplex64 = 4,
  kComplex128 = 5,
  kUInt8 = 8,
  kInt32 = 10,
  kBFloat16 = 14
};

} // namespace cu2asc
