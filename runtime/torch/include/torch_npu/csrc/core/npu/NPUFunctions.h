/// Stands in for torch_npu's header on the simulator, where there is one device.
#pragma once

#include "acl/acl.h"

#include <c10/core/Device.h>

namespace c10_npu {

inline c10::DeviceIndex device_count() { return 1; }
inline c10::DeviceIndex current_device() { return 0; }
inline void set_device(c10::DeviceIndex) {}
inline aclError SetDevice(c10::DeviceIndex) { return ACL_SUCCESS; }
inline aclError MaybeSetDevice(c10::DeviceIndex) { return ACL_SUCCESS; }

} // namespace c10_npu
