/// Declares cuSPARSE's handles and products, so that only code which reaches it is refused.
#pragma once

#include "cuda_runtime.h"

typedef struct __cu2asc_cusparseHandle_t *cusparseHandle_t;
typedef struct __cu2asc_cusparseMatDescr_t *cusparseMatDescr_t;
typedef struct __cu2asc_cusparseSpMatDescr_t *cusparseSpMatDescr_t;
typedef struct __cu2asc_cusparseDnVecDescr_t *cusparseDnVecDescr_t;
typedef struct __cu2asc_cusparseDnMatDescr_t *cusparseDnMatDescr_t;
typedef enum { CUSPARSE_STATUS_SUCCESS } cusparseStatus_t;

cusparseStatus_t cusparseCreate(...);
cusparseStatus_t cusparseDestroy(...);
cusparseStatus_t cusparseSetStream(...);
cusparseStatus_t cusparseSpMV(...);
cusparseStatus_t cusparseSpMM(...);
