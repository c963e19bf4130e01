/// What host code can ask about the chip when it plans its tiles.
#pragma once

#include <cstdint>

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950 };

class PlatformAscendC {
public:
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  void GetCoreMemSize(const CoreMemType &memory, uint64_t &bytes) const;
  uint32_t GetLibApiWorkSpaceSize() const;
  SocVersion GetSocVersion() const;
};

class PlatformAscendCManager {
public:
  static PlatformAscendC *GetInstance(const char * /*soc*/ = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};

} // namespace platform_ascendc
