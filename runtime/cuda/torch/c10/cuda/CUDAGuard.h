/// Stands in for PyTorch's header, which a CPU build cannot compile. There is one device, so guards do nothing.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <optional>

namespace c10::cuda {

struct CUDAGuard {
  explicit CUDAGuard(DeviceIndex) {}
  explicit CUDAGuard(Device) {}
  CUDAGuard(const CUDAGuard &) = delete;

  void set_device(Device) {}
  void set_index(DeviceIndex) {}
};

struct OptionalCUDAGuard {
  explicit OptionalCUDAGuard() = default;
  explicit OptionalCUDAGuard(std::optional<DeviceIndex>) {}
  explicit OptionalCUDAGuard(std::optional<Device>) {}
  OptionalCUDAGuard(const OptionalCUDAGuard &) = delete;

  void set_device(Device) {}
  void set_index(DeviceIndex) {}
};

} // namespace c10::cuda
