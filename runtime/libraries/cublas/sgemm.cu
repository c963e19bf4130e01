#include "gemm.cuh"

template <bool kScales> __global__ void cublas_sgemm(cublas::Layout layout, const float *a, const float *b, float *c) {
  cublas::computeElement<kScales>(layout, a, b, c);
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const float *alpha, const float *a, int lda, long long strideA,
                                         const float *b, int ldb, long long strideB, const float *beta, float *c,
                                         int ldc, long long strideC, int batches) {
  const cublas::Problem problem{m, n, k, {a, lda, strideA, opA}, {b, ldb, strideB, opB}, {c, ldc, strideC}, batches};
  return cublas::multiply<float, float, float>(
      handle, problem, alpha, beta, [&](bool scales, dim3 grid, dim3 block, auto... arguments) {
        if (scales)
          cublas_sgemm<true><<<grid, block, 0, handle->stream>>>(arguments...);
        else
          cublas_sgemm<false><<<grid, block, 0, handle->stream>>>(arguments...);
      });
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                           const float *alpha, const float *a, int lda, const float *b, int ldb, const float *beta,
                           float *c, int ldc) {
  return cublasSgemmStridedBatched(handle, opA, opB, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}
