/// Stands in for PyTorch's header, which a CPU build cannot compile.
#pragma once

#include <ATen/cuda/CUDAContext.h>
