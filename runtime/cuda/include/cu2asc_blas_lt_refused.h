/// Declares the common part of cuBLASLt, so that only code which reaches it is refused.
#pragma once

#include "cuda_runtime.h"

typedef struct __cu2asc_cublasLtMatmulDesc_t *cublasLtMatmulDesc_t;
typedef struct __cu2asc_cublasLtMatrixLayout_t *cublasLtMatrixLayout_t;
typedef struct __cu2asc_cublasLtMatmulPreference_t *cublasLtMatmulPreference_t;
typedef struct {
  unsigned long long data[8];
} cublasLtMatmulAlgo_t;
typedef struct {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
} cublasLtMatmulHeuristicResult_t;

typedef enum {
  CUBLASLT_EPILOGUE_DEFAULT,
  CUBLASLT_EPILOGUE_RELU,
  CUBLASLT_EPILOGUE_BIAS,
  CUBLASLT_EPILOGUE_RELU_BIAS,
  CUBLASLT_EPILOGUE_GELU,
  CUBLASLT_EPILOGUE_GELU_BIAS,
  CUBLASLT_EPILOGUE_GELU_AUX,
  CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
  CUBLASLT_EPILOGUE_DGELU,
  CUBLASLT_EPILOGUE_BGRADB
} cublasLtEpilogue_t;
typedef enum {
  CUBLASLT_MATMUL_DESC_SCALE_TYPE,
  CUBLASLT_MATMUL_DESC_TRANSA,
  CUBLASLT_MATMUL_DESC_TRANSB,
  CUBLASLT_MATMUL_DESC_EPILOGUE,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD
} cublasLtMatmulDescAttributes_t;
typedef enum {
  CUBLASLT_MATRIX_LAYOUT_ORDER,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
} cublasLtMatrixLayoutAttribute_t;
typedef enum { CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES } cublasLtMatmulPreferenceAttributes_t;

cublasStatus_t cublasLtMatmul(...);
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(...);
cublasStatus_t cublasLtMatmulDescCreate(...);
cublasStatus_t cublasLtMatmulDescDestroy(...);
cublasStatus_t cublasLtMatmulDescSetAttribute(...);
cublasStatus_t cublasLtMatrixLayoutCreate(...);
cublasStatus_t cublasLtMatrixLayoutDestroy(...);
cublasStatus_t cublasLtMatrixLayoutSetAttribute(...);
cublasStatus_t cublasLtMatmulPreferenceCreate(...);
cublasStatus_t cublasLtMatmulPreferenceDestroy(...);
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(...);
