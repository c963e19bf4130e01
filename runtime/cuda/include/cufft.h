/// Declares the common part of cuFFT, so that only code which reaches it is refused.
#pragma once
#define _CUFFT_H_

#include "cuda_runtime.h"

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef float2 cufftComplex;
typedef double2 cufftDoubleComplex;

typedef enum {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult,
    cufftResult_t;
typedef enum { CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z } cufftType;
enum { CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };

cufftResult cufftCreate(...);
cufftResult cufftDestroy(...);
cufftResult cufftSetStream(...);
cufftResult cufftPlan1d(...);
cufftResult cufftPlan2d(...);
cufftResult cufftPlan3d(...);
cufftResult cufftPlanMany(...);
cufftResult cufftExecC2C(...);
cufftResult cufftExecR2C(...);
cufftResult cufftExecC2R(...);
cufftResult cufftExecZ2Z(...);
cufftResult cufftExecD2Z(...);
cufftResult cufftExecZ2D(...);
