/// Stands in for PyTorch's header, which a CPU build cannot compile. There is one device.
#pragma once

#include <c10/core/Device.h>
#include <c10/cuda/CUDAException.h>

namespace c10::cuda {

inline DeviceIndex device_count() { return 1; }
inline DeviceIndex current_device() { return 0; }
inline void set_device(DeviceIndex) {}
inline cudaError_t SetDevice(DeviceIndex) { return cudaSuccess; }
inline cudaError_t MaybeSetDevice(DeviceIndex) { return cudaSuccess; }

} // namespace c10::cuda

namespace at::cuda {
using namespace c10::cuda;
} // namespace at::cuda
