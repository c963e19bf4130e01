/// Tells host code how much scratch the high-level functions can use.
#pragma once

#include "ascendc/math_library.h"
#include "ascendc/row_library.h"
#include "tiling/platform/platform_ascendc.h"

#include <algorithm>
#include <vector>

namespace ge {

enum DataType { DT_FLOAT, DT_FLOAT16 };

class Shape {
public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> extents) : extents_(std::move(extents)) {}

  const std::vector<int64_t> &GetDims() const { return extents_; }
  size_t GetDimNum() const { return extents_.size(); }
  int64_t GetDim(size_t axis) const { return extents_.at(axis); }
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
CU2ASC_OWN_SCRATCH_QUERY(GeGLU)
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

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t &most, uint32_t &least,
                                   bool reuses) {
  GetGeGLUMaxMinTmpSize(shape, size, reuses, most, least);
}

inline void GetSiluTmpSize(const ge::Shape &, uint32_t, bool, uint32_t &most, uint32_t &least) { most = least = 0; }
inline void GetSwishTmpSize(const ge::Shape &, uint32_t, bool, uint32_t &most, uint32_t &least) { most = least = 0; }
inline void GetArangeMaxMinTmpSize(uint32_t &most, uint32_t &least) { most = least = 0; }

inline uint32_t GetGeluMinTmpSize(const ge::Shape &, uint32_t) { return sim::libraryScratchBytes("Gelu", 1); }
inline uint32_t GetGeluMaxTmpSize(const ge::Shape &shape, uint32_t) {
  return sim::libraryScratchBytes("Gelu", shape.GetShapeSize());
}

inline void GetSumMaxMinTmpSize(uint32_t columns, uint32_t size, bool, uint32_t &most, uint32_t &least) {
  most = least = sim::sumScratch(columns, size);
}

inline void GetMeanMaxMinTmpSize(uint32_t columns, uint32_t size, uint32_t sumSize, bool, uint32_t &most,
                                 uint32_t &least) {
  most = least = sim::meanScratch(columns, size, sumSize);
}

enum class ReducePattern { AR, RA };

// As much as the data, which is enough for a tree of any shape.
#define CU2ASC_REDUCTION_QUERY(Name)                                                                                   \
  inline void Get##Name##MaxMinTmpSize(const ge::Shape &shape, ge::DataType type, ReducePattern, bool, bool reuses,    \
                                       uint32_t &most, uint32_t &least) {                                              \
    const uint32_t rowBytes = sim::wholeUnits(shape.GetDim(1) * (type == ge::DT_FLOAT ? 4 : 2), ONE_BLK_SIZE);         \
    most = least = reuses ? 0 : shape.GetDim(0) * rowBytes;                                                            \
  }
CU2ASC_REDUCTION_QUERY(ReduceSum)
CU2ASC_REDUCTION_QUERY(ReduceMean)
CU2ASC_REDUCTION_QUERY(ReduceMax)
CU2ASC_REDUCTION_QUERY(ReduceMin)
#undef CU2ASC_REDUCTION_QUERY

/// A block for each value that is repeated along a row.
inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC &, const ge::Shape &from,
                                      const ge::Shape &, uint32_t, bool, uint32_t &most, uint32_t &least) {
  least = ONE_REPEAT_BYTE_SIZE;
  most = std::max<uint32_t>(least, from.GetDims().back() == 1 ? from.GetShapeSize() * ONE_BLK_SIZE : 0);
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t, uint32_t) { return 0; }
inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t count, uint32_t) {
  return count * 8;
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool) {
  return sim::softMaxRowScratch(shape.GetDims().back(), size);
}
inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape &shape, uint32_t size, bool reuses) {
  return shape.GetShapeSize() / shape.GetDims().back() * GetSoftMaxMinTmpSize(shape, size, reuses);
}

/// Each pass takes as many rows as the scratch has room for.
inline void SoftMaxTilingFunc(const ge::Shape &shape, uint32_t size, uint32_t scratchBytes, SoftMaxTiling &tiling) {
  const uint32_t columns = shape.GetDims().back(), rows = shape.GetShapeSize() / columns, block = ONE_BLK_SIZE / size;
  const uint32_t each = std::clamp(scratchBytes / sim::softMaxRowScratch(columns, size), 1U, rows), tail = rows % each;
  tiling = {rows, columns, rows * columns, rows,        block, rows * block,   each,        columns, each * columns,
            each, block,   each * block,   rows / each, tail,  tail * columns, tail * block};
}

} // namespace AscendC
