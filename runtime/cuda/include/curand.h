/// Declares the common part of cuRAND, so that only code which reaches it is refused.
#pragma once
#define CURAND_H_

#include "cuda_runtime.h"

typedef struct __cu2asc_curandGenerator_t *curandGenerator_t;
typedef enum {
  CURAND_STATUS_SUCCESS,
  CURAND_STATUS_VERSION_MISMATCH,
  CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED,
  CURAND_STATUS_TYPE_ERROR,
  CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE,
  CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED,
  CURAND_STATUS_ARCH_MISMATCH,
  CURAND_STATUS_INTERNAL_ERROR
} curandStatus_t;
typedef enum {
  CURAND_RNG_PSEUDO_DEFAULT,
  CURAND_RNG_PSEUDO_XORWOW,
  CURAND_RNG_PSEUDO_MRG32K3A,
  CURAND_RNG_PSEUDO_MTGP32,
  CURAND_RNG_PSEUDO_PHILOX4_32_10,
  CURAND_RNG_QUASI_SOBOL32,
  CURAND_RNG_QUASI_SOBOL64
} curandRngType_t;

curandStatus_t curandCreateGenerator(...);
curandStatus_t curandCreateGeneratorHost(...);
curandStatus_t curandDestroyGenerator(...);
curandStatus_t curandSetStream(...);
curandStatus_t curandSetPseudoRandomGeneratorSeed(...);
curandStatus_t curandGenerate(...);
curandStatus_t curandGenerateUniform(...);
curandStatus_t curandGenerateUniformDouble(...);
curandStatus_t curandGenerateNormal(...);
curandStatus_t curandGenerateNormalDouble(...);
