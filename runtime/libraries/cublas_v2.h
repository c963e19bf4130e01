/// cu2asc's own cuBLAS: handles, copies, and matrix products in float, half and bfloat16.
#pragma once
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VERSION 120000

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <stdlib.h>
#include <type_traits>

enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };

// These three allow less precision, and never require it: every sum is in float.
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0 = 0,
  CUBLAS_GEMM_ALGO0_TENSOR_OP = 100
};
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
};
typedef cublasContext *cublasHandle_t;

#include <cu2asc_blas_refused.h>

extern "C" {
cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                           const float *alpha, const float *a, int lda, const float *b, int ldb, const float *beta,
                           float *c, int ldc);
cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const float *alpha, const float *a, int lda, long long strideA,
                                         const float *b, int ldb, long long strideB, const float *beta, float *c,
                                         int ldc, long long strideC, int batches);
cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                           const __half *alpha, const __half *a, int lda, const __half *b, int ldb, const __half *beta,
                           __half *c, int ldc);
cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                         int n, int k, const __half *alpha, const __half *a, int lda, long long strideA,
                                         const __half *b, int ldb, long long strideB, const __half *beta, __half *c,
                                         int ldc, long long strideC, int batches);
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType typeA, int lda, const void *b,
                            cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                          int n, int k, const void *alpha, const void *a, cudaDataType typeA, int lda,
                                          long long strideA, const void *b, cudaDataType typeB, int ldb,
                                          long long strideB, const void *beta, void *c, cudaDataType typeC, int ldc,
                                          long long strideC, int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm);
}

namespace cublas {

template <class Action> cublasStatus_t withHandle(cublasHandle_t handle, Action action) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  action();
  return CUBLAS_STATUS_SUCCESS;
}

template <class Type> using IfElementType = std::enable_if_t<std::is_same_v<Type, cudaDataType>>;

inline cublasComputeType_t computeTypeOf(cudaDataType type) {
  return type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32F ? CUBLAS_COMPUTE_32F
         : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                              : CUBLAS_COMPUTE_64F;
}

inline cublasStatus_t copyColumns(int rows, int columns, int elementBytes, const void *from, int fromLead, void *to,
                                  int toLead, cudaMemcpyKind kind) {
  if (rows < 0 || columns < 0 || elementBytes <= 0 || fromLead <= 0 || toLead <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  const size_t size = elementBytes;
  const cudaError_t result = fromLead == rows && toLead == rows
                                 ? cudaMemcpy(to, from, size * rows * columns, kind)
                                 : cudaMemcpy2D(to, size * toLead, from, size * fromLead, size * rows, columns, kind);
  return result == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

} // namespace cublas

// The older forms, which name the type of the sums as an element type. As templates, they call nothing until they are
// used.
template <class Type, class = cublas::IfElementType<Type>>
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType typeA, int lda, const void *b,
                            cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC, int ldc,
                            Type compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c, typeC, ldc,
                      cublas::computeTypeOf(compute), algorithm);
}
template <class Type, class = cublas::IfElementType<Type>>
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m,
                                          int n, int k, const void *alpha, const void *a, cudaDataType typeA, int lda,
                                          long long strideA, const void *b, cudaDataType typeB, int ldb,
                                          long long strideB, const void *beta, void *c, cudaDataType typeC, int ldc,
                                          long long strideC, int batches, Type compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, strideA, b, typeB, ldb, strideB,
                                    beta, c, typeC, ldc, strideC, batches, cublas::computeTypeOf(compute), algorithm);
}

inline cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}
inline cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return cublas::withHandle(handle, [&] {
    cudaDeviceSynchronize();
    delete handle;
  });
}
inline cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return cublas::withHandle(handle, [&] { handle->stream = stream; });
}
inline cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
  return cublas::withHandle(handle, [&] { *stream = handle->stream; });
}
inline cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return cublas::withHandle(handle, [&] { handle->pointerMode = mode; });
}
inline cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode) {
  return cublas::withHandle(handle, [&] { *mode = handle->pointerMode; });
}
inline cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return cublas::withHandle(handle, [&] { handle->mathMode = mode; });
}
inline cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
  return cublas::withHandle(handle, [&] { *mode = handle->mathMode; });
}
inline cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *, size_t) {
  return cublas::withHandle(handle, [] {});
}

inline cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void *from, int fromLead, void *to,
                                      int toLead) {
  return cublas::copyColumns(rows, columns, elementBytes, from, fromLead, to, toLead, cudaMemcpyHostToDevice);
}
inline cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void *from, int fromLead, void *to,
                                      int toLead) {
  return cublas::copyColumns(rows, columns, elementBytes, from, fromLead, to, toLead, cudaMemcpyDeviceToHost);
}
inline cublasStatus_t cublasSetVector(int count, int elementBytes, const void *from, int fromStep, void *to,
                                      int toStep) {
  return cublasSetMatrix(1, count, elementBytes, from, fromStep, to, toStep);
}
inline cublasStatus_t cublasGetVector(int count, int elementBytes, const void *from, int fromStep, void *to,
                                      int toStep) {
  return cublasGetMatrix(1, count, elementBytes, from, fromStep, to, toStep);
}

inline const char *cublasGetStatusName(cublasStatus_t status) {
  switch (status) {
  case CUBLAS_STATUS_SUCCESS: return "CUBLAS_STATUS_SUCCESS";
  case CUBLAS_STATUS_NOT_INITIALIZED: return "CUBLAS_STATUS_NOT_INITIALIZED";
  case CUBLAS_STATUS_ALLOC_FAILED: return "CUBLAS_STATUS_ALLOC_FAILED";
  case CUBLAS_STATUS_INVALID_VALUE: return "CUBLAS_STATUS_INVALID_VALUE";
  case CUBLAS_STATUS_ARCH_MISMATCH: return "CUBLAS_STATUS_ARCH_MISMATCH";
  case CUBLAS_STATUS_MAPPING_ERROR: return "CUBLAS_STATUS_MAPPING_ERROR";
  case CUBLAS_STATUS_EXECUTION_FAILED: return "CUBLAS_STATUS_EXECUTION_FAILED";
  case CUBLAS_STATUS_INTERNAL_ERROR: return "CUBLAS_STATUS_INTERNAL_ERROR";
  case CUBLAS_STATUS_NOT_SUPPORTED: return "CUBLAS_STATUS_NOT_SUPPORTED";
  case CUBLAS_STATUS_LICENSE_ERROR: return "CUBLAS_STATUS_LICENSE_ERROR";
  }
  return "an unknown status";
}
inline const char *cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }
