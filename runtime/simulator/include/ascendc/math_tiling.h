/// Tells host code how much scratch the high-level math functions can use.
#pragma once

#include "ascendc/math_library.h"

#include <vector>

namespace ge {

class Shape {
public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> extents) : extents_(std::move(extents)) {}

  const std::vector<int64_t> &GetDims() const { return extents_; }
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (const int64_t extent : extents_) size *= extent;
    return size;
  }

private:
  std::vector<int64_t> extents_;
};

} // namespace ge

namespace AscendC {

#define CU2ASC_SCRATCH_QUERY(Name, Function)                                                                           \
  inline bool Get##Name##MaxMinTmpSize(const ge::Shape &shape, uint32_t, bool, uint32_t &most, uint32_t &least) {      \
    most = sim::libraryScratchBytes(#Function, shape.GetShapeSize());                                                  \
    least = sim::libraryScratchBytes(#Function, 1);                                                                    \
    return true;                                                                                                       \
  }
#define CU2ASC_OWN_SCRATCH_QUERY(Name) CU2ASC_SCRATCH_QUERY(Name, Name)
CU2ASC_LIBRARY_FUNCTIONS(CU2ASC_OWN_SCRATCH_QUERY)
CU2ASC_OWN_SCRATCH_QUERY(Exp)
CU2ASC_OWN_SCRATCH_QUERY(Fmod)
CU2ASC_OWN_SCRATCH_QUERY(Xor)
CU2ASC_OWN_SCRATCH_QUERY(Power)
CU2ASC_SCRATCH_QUERY(Clamp, ClampMin)
CU2ASC_SCRATCH_QUERY(Axpy, Exp)
#undef CU2ASC_OWN_SCRATCH_QUERY
#undef CU2ASC_SCRATCH_QUERY

inline void GetPowerMaxMinTmpSize(const ge::Shape &base, const ge::Shape &exponent, bool, uint32_t size, bool reuses,
                                  uint32_t &most, uint32_t &least) {
  GetPowerMaxMinTmpSize(base.GetShapeSize() > exponent.GetShapeSize() ? base : exponent, size, reuses, most, least);
}

inline void GetCumSumMaxMinTmpSize(const ge::Shape &shape, uint32_t, bool, bool, uint32_t &most, uint32_t &least) {
  most = least = 2 * sizeof(float) * shape.GetShapeSize();
}

} // namespace AscendC
