/// The chip's sizes, as the vendor's tiling library gives them.
#include "core/Target.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using AscendC::Hardware;
using cu2asc::sim::target;

uint32_t PlatformAscendC::GetCoreNumAic() const { return target().cubeCores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return target().vectorCores; }
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return AscendC::RESERVED_WORKSPACE; }

SocVersion PlatformAscendC::GetSocVersion() const {
  return target().soc.starts_with("Ascend950") ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType &memory, uint64_t &bytes) const {
  const auto sizeOf = [](Hardware kind) { return target().memoryBytes[static_cast<size_t>(kind)]; };
  switch (memory) {
  case CoreMemType::L0_A: bytes = sizeOf(Hardware::L0A); break;
  case CoreMemType::L0_B: bytes = sizeOf(Hardware::L0B); break;
  case CoreMemType::L0_C: bytes = sizeOf(Hardware::L0C); break;
  case CoreMemType::L1: bytes = sizeOf(Hardware::L1); break;
  case CoreMemType::L2: bytes = target().l2Bytes; break;
  case CoreMemType::UB: bytes = target().usableUnifiedBytes; break; // More would be refused by `InitBuffer`.
  case CoreMemType::HBM: bytes = target().globalBytes; break;
  }
}

} // namespace platform_ascendc
