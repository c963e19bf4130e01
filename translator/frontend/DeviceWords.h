/// How PyTorch code names the device that its tensors are on: `rules/torch/devices.json`.
///
///   x.is_cuda()  =>  x.is_privateuseone() for torch_npu, and x.is_cpu() where CPU tensors stand in for either.
#pragma once

#include "translator/frontend/Tokens.h"

namespace cu2asc {

enum class TorchDevice { Cuda, Npu, Cpu };

struct DeviceWord {
  ByteRange range;
  std::string replacement;
};

std::vector<DeviceWord> findDeviceWords(const Tokens &tokens, TorchDevice from, TorchDevice to);

/// Gives text of the same length, with the same lines.
std::string respellForCpuTensors(std::string text, TorchDevice from);

} // namespace cu2asc
