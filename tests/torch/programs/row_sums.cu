// Sums the rows of a strided matrix with the helpers in PyTorch's own CUDA headers.
#include <ATen/ATen.h>
#include <ATen/cuda/DeviceUtils.cuh>
#include <ATen/cuda/NumericLimits.cuh>
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <ATen/cuda/detail/KernelUtils.h>
#include <ATen/native/cuda/block_reduce.cuh>
#include <ATen/native/cuda/MemoryAccess.cuh>
#include <torch/cuda.h>
#include <torch/library.h>

using Strided = at::cuda::detail::TensorInfo<float, int>;

__global__ void sum_rows(Strided matrix, float *sums, int columns) {
  __shared__ float totals[32];
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    sum += matrix.data[at::cuda::detail::IndexToOffset<float, int, -1>::get(blockIdx.x * columns + column, matrix)];
  sum = at::native::cuda_utils::BlockReduceSum(sum, totals);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

at::Tensor row_sums(const at::Tensor &matrix) {
  TORCH_CHECK(torch::cuda::is_available());
  const at::Device gpu("cuda");
  at::Tensor sums = at::empty({matrix.size(0)}, matrix.options().device(gpu));
  sum_rows<<<matrix.size(0), 64>>>(at::cuda::detail::getTensorInfo<float, int>(matrix), sums.data_ptr<float>(),
                                   matrix.size(1));
  torch::cuda::synchronize();
  return sums;
}

TORCH_LIBRARY(helpers, m) { m.def("row_sums", &row_sums); }
