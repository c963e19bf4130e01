/// Stands in for torch_npu's header on the simulator. There is one device, so guards do nothing.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <optional>

namespace c10_npu {

struct NPUGuard {
  explicit NPUGuard(c10::DeviceIndex) {}
  explicit NPUGuard(c10::Device) {}
  NPUGuard(const NPUGuard &) = delete;

  void set_device(c10::Device) {}
  void set_index(c10::DeviceIndex) {}
};

struct OptionalNPUGuard {
  explicit OptionalNPUGuard() = default;
  explicit OptionalNPUGuard(std::optional<c10::DeviceIndex>) {}
  explicit OptionalNPUGuard(std::optional<c10::Device>) {}
  OptionalNPUGuard(const OptionalNPUGuard &) = delete;

  void set_device(c10::Device) {}
  void set_index(c10::DeviceIndex) {}
};

} // namespace c10_npu
