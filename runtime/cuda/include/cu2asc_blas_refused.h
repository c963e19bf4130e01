/// Declares the common part of cuBLAS that is not translated, so that only code which reaches it is refused.
#pragma once

#include "cuda_runtime.h"

#define __CU2ASC_BLAS(name)                                                                                            \
  cublasStatus_t cublasS##name(...), cublasD##name(...), cublasC##name(...), cublasZ##name(...)
__CU2ASC_BLAS(axpy);
__CU2ASC_BLAS(scal);
__CU2ASC_BLAS(copy);
__CU2ASC_BLAS(swap);
__CU2ASC_BLAS(dot);
__CU2ASC_BLAS(nrm2);
__CU2ASC_BLAS(asum);
__CU2ASC_BLAS(rot);
__CU2ASC_BLAS(gemv);
__CU2ASC_BLAS(symv);
__CU2ASC_BLAS(ger);
__CU2ASC_BLAS(trsv);
__CU2ASC_BLAS(geam);
__CU2ASC_BLAS(dgmm);
__CU2ASC_BLAS(symm);
__CU2ASC_BLAS(syrk);
__CU2ASC_BLAS(trmm);
__CU2ASC_BLAS(trsm);
__CU2ASC_BLAS(trsmBatched);
__CU2ASC_BLAS(gemmBatched);
__CU2ASC_BLAS(getrfBatched);
__CU2ASC_BLAS(getrsBatched);
__CU2ASC_BLAS(getriBatched);
__CU2ASC_BLAS(matinvBatched);
#undef __CU2ASC_BLAS

cublasStatus_t cublasIsamax(...);
cublasStatus_t cublasIdamax(...);
cublasStatus_t cublasIsamin(...);
cublasStatus_t cublasIdamin(...);
cublasStatus_t cublasDgemm(...);
cublasStatus_t cublasCgemm(...);
cublasStatus_t cublasZgemm(...);
cublasStatus_t cublasDgemmStridedBatched(...);
cublasStatus_t cublasSgemmEx(...);
cublasStatus_t cublasHgemmBatched(...);
cublasStatus_t cublasGemmBatchedEx(...);
