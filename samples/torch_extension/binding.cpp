#include <ATen/core/Tensor.h>
#include <torch/csrc/utils/pybind.h>
#include <torch/library.h>

std::vector<at::Tensor> forward(const at::Tensor &x, const at::Tensor &gate, double epsilon);
std::vector<at::Tensor> backward(const at::Tensor &dy, const at::Tensor &x, const at::Tensor &gate,
                                 const at::Tensor &scales);

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("forward", &forward);
  m.def("backward", &backward);
}

// The forward pass is also torch.ops.NAME.forward. The extra macros expand the name.
#define LIBRARY(name, m) TORCH_LIBRARY(name, m)
#define LIBRARY_IMPL(name, key, m) TORCH_LIBRARY_IMPL(name, key, m)

LIBRARY(TORCH_EXTENSION_NAME, m) { m.def("forward(Tensor x, Tensor gate, float epsilon) -> Tensor[]"); }
LIBRARY_IMPL(TORCH_EXTENSION_NAME, CUDA, m) { m.impl("forward", &forward); }
