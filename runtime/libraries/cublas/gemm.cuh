/// What every GEMM shares: its checks, its launches, and the work of one thread.
#pragma once

#include <algorithm>
#include <cublas_v2.h>

namespace cublas {

/// A column-major argument as its caller gave it.
struct Operand {
  const void *data;
  int lead;
  long long batchStride = 0;
  cublasOperation_t operation = CUBLAS_OP_N;

  bool isTransposed() const { return operation != CUBLAS_OP_N; }
};

struct Problem {
  int m, n, k;
  Operand a, b, c;
  int batches = 1;
};

/// In elements.
struct Steps {
  long long batch, row, column;
};

struct Layout {
  int m, n, k;
  Steps a, b;
  long long ldc, batchStrideC;
  float alpha, beta;
};

/// The old result is read only if `kScales` and beta is not 0, so it may hold anything.
template <bool kScales, class Factor, class Result>
__device__ void computeElement(const Layout &p, const Factor *a, const Factor *b, Result *c) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= p.m || column >= p.n) return;
  float sum = 0;
  for (int i = 0; i < p.k; ++i)
    sum += static_cast<float>(a[blockIdx.z * p.a.batch + row * p.a.row + i * p.a.column]) *
           static_cast<float>(b[blockIdx.z * p.b.batch + i * p.b.row + column * p.b.column]);
  Result &result = c[blockIdx.z * p.batchStrideC + column * p.ldc + row];
  if constexpr (kScales) {
    sum *= p.alpha;
    if (p.beta != 0) sum += p.beta * static_cast<float>(result);
  }
  result = static_cast<Result>(sum);
}

template <class Scalar> float readScalar(cublasHandle_t handle, const void *address) {
  if (handle->pointerMode == CUBLAS_POINTER_MODE_HOST) return *static_cast<const Scalar *>(address);
  Scalar value;
  cudaMemcpyAsync(&value, address, sizeof value, cudaMemcpyDeviceToHost, handle->stream);
  cudaStreamSynchronize(handle->stream);
  return value;
}

inline Steps stepsOf(const Operand &matrix) {
  return {matrix.batchStride, matrix.isTransposed() ? matrix.lead : 1, matrix.isTransposed() ? 1 : matrix.lead};
}

inline bool isValid(const Problem &p) {
  const auto holds = [](const Operand &matrix, int rows, int columns) {
    return matrix.lead >= std::max(1, matrix.isTransposed() ? columns : rows);
  };
  return std::min({p.m, p.n, p.k, p.batches}) >= 0 && holds(p.a, p.m, p.k) && holds(p.b, p.k, p.n) &&
         holds(p.c, p.m, p.n);
}

/// Calls `start(scales, grid, block, layout, a, b, c)` for each part of the problem that one grid can cover.
template <class Scalar, class Factor, class Result, class Start>
cublasStatus_t multiply(cublasHandle_t handle, const Problem &p, const void *alpha, const void *beta, Start start) {
  constexpr int kSide = 16, kMostBlocks = 65535;
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!isValid(p) || alpha == nullptr || beta == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  Layout layout{p.m,
                0,
                p.k,
                stepsOf(p.a),
                stepsOf(p.b),
                p.c.lead,
                p.c.batchStride,
                readScalar<Scalar>(handle, alpha),
                readScalar<Scalar>(handle, beta)};
  if (layout.alpha == 0) layout.k = 0;
  for (long long batch = 0; batch < p.batches && p.m > 0; batch += kMostBlocks) {
    for (long long column = 0; column < p.n; column += kMostBlocks * kSide) {
      layout.n = std::min<long long>(p.n - column, kMostBlocks * kSide);
      const dim3 grid((p.m - 1) / kSide + 1, (layout.n - 1) / kSide + 1,
                      std::min<long long>(p.batches - batch, kMostBlocks));
      start(layout.alpha != 1 || layout.beta != 0, grid, dim3(kSide, kSide), layout,
            static_cast<const Factor *>(p.a.data) + batch * layout.a.batch,
            static_cast<const Factor *>(p.b.data) + batch * layout.b.batch + column * layout.b.column,
            static_cast<Result *>(const_cast<void *>(p.c.data)) + batch * layout.batchStrideC + column * layout.ldc);
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}

} // namespace cublas
