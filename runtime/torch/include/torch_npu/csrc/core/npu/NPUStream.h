/// Stands in for torch_npu's header on the simulator. As there, the default stream is a created one and not null.
#pragma once

#include "acl/acl.h"

#include <ATen/ATen.h>

namespace c10_npu {

class NPUStream {
public:
  operator aclrtStream() const { return stream(); }
  c10::DeviceIndex device_index() const { return 0; }
  void synchronize() const { TORCH_CHECK(aclrtSynchronizeStream(stream()) == ACL_SUCCESS, "a kernel has failed"); }

  aclrtStream stream(bool /*drainsQueue*/ = true) const {
    [[maybe_unused]] static const aclError started = aclInit(nullptr);
    [[maybe_unused]] thread_local const aclError bound = aclrtSetDevice(0);
    static const aclrtStream only = [] {
      aclrtStream made = nullptr;
      TORCH_CHECK(aclrtCreateStream(&made) == ACL_SUCCESS, "the simulator has no stream to give");
      return made;
    }();
    return only;
  }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex = -1) { return {}; }
inline NPUStream getDefaultNPUStream(c10::DeviceIndex = -1) { return {}; }

} // namespace c10_npu
