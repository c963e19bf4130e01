/// Runs translated code under torch_npu, which owns the device and its streams.
#pragma once

#include "cu2asc/properties.h"

#include "torch_npu/csrc/core/npu/NPUFunctions.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace cu2asc {
namespace detail {

/// torch_npu queues its own operators on the host, so a direct launch would overtake them. `stream()` drains the queue.
inline constexpr Framework kTorch{[] { c10_npu::getCurrentNPUStream().stream(); },
                                  [] { return c10_npu::getDefaultNPUStream().stream(); },
                                  [](const char *why) { TORCH_CHECK(false, why); }};

inline const bool kRunsUnderTorch = (framework = &kTorch) != nullptr;

} // namespace detail

inline void throwOnError(aclError result) {
  if (result != ACL_SUCCESS) takeLastError();
  TORCH_CHECK(result == ACL_SUCCESS, "NPU error: ", errorText(result));
}

inline void checkLastLaunch() { throwOnError(takeLastError()); }

inline DeviceProperties *deviceProperties(int device = currentDevice()) {
  thread_local std::map<int, DeviceProperties> known;
  const auto [entry, isNew] = known.try_emplace(device);
  if (isNew) throwOnError(getDeviceProperties(&entry->second, device));
  return &entry->second;
}

inline int threadsInWarp() { return deviceProperties()->warpSize; }

} // namespace cu2asc

namespace at {

/// PyTorch declares this only for a CUDA compiler, and launch sites name it.
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

} // namespace at
