// y = x / rms(x) * sigmoid(gate), over the last dimension: a forward and a backward kernel, one block for each row.
#include <ATen/ATen.h>
#include <ATen/OpMathType.h>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

constexpr int kThreads = 256;

template <class T> using Rows = at::PackedTensorAccessor32<T, 2, at::RestrictPtrTraits>;

template <class T> __device__ T warp_sum(T value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(0xffffffff, value, distance);
  return value;
}

template <class T> __device__ T block_sum(T value) {
  __shared__ T totals[kThreads / 32];
  const int lane = threadIdx.x % 32;
  value = warp_sum(value);
  if (lane == 0) totals[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_sum(lane < kThreads / 32 ? totals[lane] : T(0));
}

template <class T> __device__ T sigmoid(T x) { return 1 / (1 + exp(-x)); }

template <class scalar_t, class T = at::opmath_type<scalar_t>>
__global__ void gated_norm_forward(const scalar_t *__restrict__ x, const scalar_t *__restrict__ gate,
                                   scalar_t *__restrict__ y, T *__restrict__ scales, int64_t width, T epsilon) {
  const int64_t start = blockIdx.x * width;
  T squares = 0;
  for (int64_t i = threadIdx.x; i < width; i += kThreads) {
    const T value = x[start + i];
    squares += value * value;
  }
  const T scale = rsqrt(block_sum(squares) / width + epsilon);
  if (threadIdx.x == 0) scales[blockIdx.x] = scale;
  for (int64_t i = threadIdx.x; i < width; i += kThreads)
    y[start + i] = T(x[start + i]) * scale * sigmoid<T>(gate[start + i]);
}

template <class scalar_t, class T = at::opmath_type<scalar_t>>
__global__ void gated_norm_backward(Rows<scalar_t> dy, Rows<scalar_t> x, Rows<scalar_t> gate,
                                    const T *__restrict__ scales, Rows<scalar_t> dx, Rows<scalar_t> dgate) {
  const int row = blockIdx.x, width = x.size(1);
  const T scale = scales[row];
  T dot = 0;
  for (int i = threadIdx.x; i < width; i += kThreads) dot += T(dy[row][i]) * sigmoid<T>(gate[row][i]) * T(x[row][i]);
  const T mean = block_sum(dot) * scale / width;
  for (int i = threadIdx.x; i < width; i += kThreads) {
    const T open = sigmoid<T>(gate[row][i]), normed = T(x[row][i]) * scale, passed = T(dy[row][i]) * open;
    dx[row][i] = (passed - normed * mean) * scale;
    dgate[row][i] = passed * normed * (1 - open);
  }
}

static void check_rows(const at::Tensor &tensor, const at::Tensor &x) {
  TORCH_CHECK(tensor.is_cuda() && tensor.is_contiguous() && tensor.dim() == 2, "expected a contiguous device matrix");
  TORCH_CHECK(tensor.sizes() == x.sizes(), "the shapes differ");
}

template <class T> static Rows<T> rows_of(const at::Tensor &tensor) {
  return tensor.packed_accessor32<T, 2, at::RestrictPtrTraits>();
}

std::vector<at::Tensor> forward(const at::Tensor &x, const at::Tensor &gate, double epsilon) {
  for (const at::Tensor &tensor : {x, gate}) check_rows(tensor, x);
  const c10::cuda::CUDAGuard guard(x.device());
  at::Tensor y = at::empty_like(x);
  at::Tensor scales = at::empty({x.size(0)}, x.options().dtype(at::toOpMathType(x.scalar_type())));
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "gated_norm_forward", [&] {
    using T = at::opmath_type<scalar_t>;
    gated_norm_forward<scalar_t, T><<<x.size(0), kThreads, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), gate.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), scales.data_ptr<T>(), x.size(1),
        epsilon);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return {y, scales};
}

std::vector<at::Tensor> backward(const at::Tensor &dy, const at::Tensor &x, const at::Tensor &gate,
                                 const at::Tensor &scales) {
  for (const at::Tensor &tensor : {dy, x, gate}) check_rows(tensor, x);
  const c10::cuda::CUDAGuard guard(x.device());
  at::Tensor dx = at::empty_like(x), dgate = at::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "gated_norm_backward", [&] {
    gated_norm_backward<scalar_t><<<x.size(0), kThreads>>>(
        rows_of<scalar_t>(dy), rows_of<scalar_t>(x), rows_of<scalar_t>(gate),
        scales.data_ptr<at::opmath_type<scalar_t>>(), rows_of<scalar_t>(dx), rows_of<scalar_t>(dgate));
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return {dx, dgate};
}
