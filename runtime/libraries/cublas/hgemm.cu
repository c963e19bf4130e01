#include "gemm.cuh"

template <bool kScales>
__global__ void cublas_hgemm(cublas::Layout layout, const __half *a, const __half *b, __half *c) {
  cublas::computeElement<kScales>(layout, a, b, c);
}

cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const __half *alpha, const __half *a, int lda, long long strideA,
                                         const __half *b, int ldb, long long strideB, const __half *beta, __half *c,
                                         int ldc, long long strideC, int batches) {
  const cublas::Problem problem{m, n, k, {a, lda, strideA, opA}, {b, ldb, strideB, opB}, {c, ldc, strideC}, batches};
  return cublas::multiply<__half, __half, __half>(
      handle, problem, alpha, beta, [&](bool scales, dim3 grid, dim3 block, auto... arguments) {
        if (scales)
          cublas_hgemm<true><<<grid, block, 0, handle->stream>>>(arguments...);
        else
          cublas_hgemm<false><<<grid, block, 0, handle->stream>>>(arguments...);
      });
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                           const __half *alpha, const __half *a, int lda, const __half *b, int ldb, const __half *beta,
                           __half *c, int ldc) {
  return cublasHgemmStridedBatched(handle, opA, opB, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}
