#include "gemm.cuh"

#include <stdio.h>

template <bool kScales, class Factor, class Result>
__global__ void cublas_gemm_ex(cublas::Layout layout, const Factor *a, const Factor *b, Result *c) {
  cublas::computeElement<kScales>(layout, a, b, c);
}

namespace {

template <class Factor, class Result, class Scalar = float>
cublasStatus_t multiplyAs(cublasHandle_t handle, const cublas::Problem &problem, const void *alpha, const void *beta) {
  return cublas::multiply<Scalar, Factor, Result>(
      handle, problem, alpha, beta, [&](bool scales, dim3 grid, dim3 block, auto... arguments) {
        if (scales)
          cublas_gemm_ex<true><<<grid, block, 0, handle->stream>>>(arguments...);
        else
          cublas_gemm_ex<false><<<grid, block, 0, handle->stream>>>(arguments...);
      });
}

} // namespace

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                          int n, int k, const void *alpha, const void *a, cudaDataType typeA, int lda,
                                          long long strideA, const void *b, cudaDataType typeB, int ldb,
                                          long long strideB, const void *beta, void *c, cudaDataType typeC, int ldc,
                                          long long strideC, int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t) {
  const cublas::Problem problem{m, n, k, {a, lda, strideA, opA}, {b, ldb, strideB, opB}, {c, ldc, strideC}, batches};
  const auto are = [&](cudaDataType factors, cudaDataType result) {
    return typeA == factors && typeB == factors && typeC == result;
  };
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) {
    if (are(CUDA_R_16F, CUDA_R_16F)) return multiplyAs<__half, __half, __half>(handle, problem, alpha, beta);
  } else if (compute != CUBLAS_COMPUTE_64F && compute != CUBLAS_COMPUTE_32I) {
    if (are(CUDA_R_32F, CUDA_R_32F)) return multiplyAs<float, float>(handle, problem, alpha, beta);
    if (are(CUDA_R_16F, CUDA_R_16F)) return multiplyAs<__half, __half>(handle, problem, alpha, beta);
    if (are(CUDA_R_16F, CUDA_R_32F)) return multiplyAs<__half, float>(handle, problem, alpha, beta);
    if (are(CUDA_R_16BF, CUDA_R_16BF)) return multiplyAs<__nv_bfloat16, __nv_bfloat16>(handle, problem, alpha, beta);
    if (are(CUDA_R_16BF, CUDA_R_32F)) return multiplyAs<__nv_bfloat16, float>(handle, problem, alpha, beta);
  }
  if (typeA == CUDA_R_32F || typeA == CUDA_R_16F || typeA == CUDA_R_16BF) return CUBLAS_STATUS_NOT_SUPPORTED;
  // cuBLAS itself would compute this, and a status might go unread.
  fprintf(
      stderr,
      "cu2asc: cublasGemmEx is translated only for float, half and bfloat16; the nearest CANN operator is aclnnGemm\n");
  abort();
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType typeA, int lda, const void *b,
                            cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, 0, b, typeB, ldb, 0, beta, c,
                                    typeC, ldc, 0, 1, compute, algorithm);
}
