/// The tiling structs of the high-level functions that the simulator has.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct alignas(8) SoftMaxTiling {
  uint32_t srcM = 0, srcK = 0, srcSize = 0;
  uint32_t outMaxM = 0, outMaxK = 0, outMaxSize = 0;
  uint32_t splitM = 0, splitK = 0, splitSize = 0;
  uint32_t reduceM = 0, reduceK = 0, reduceSize = 0;
  uint32_t rangeM = 0, tailM = 0, tailSplitSize = 0, tailReduceSize = 0;
};

} // namespace AscendC::tiling

using AscendC::tiling::SoftMaxTiling;
