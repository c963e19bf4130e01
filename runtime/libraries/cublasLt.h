/// Of cuBLASLt, cu2asc has only the handle, which programs often make and never use.
#pragma once

#include <cublas_v2.h>

#include <cu2asc_blas_lt_refused.h>

typedef struct cublasLtContext {
} *cublasLtHandle_t;

inline cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
  *handle = new cublasLtContext;
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}
