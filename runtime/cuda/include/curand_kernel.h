/// Declares the common part of cuRAND's device side, so that only code which reaches it is refused.
#pragma once

#include "curand.h"

typedef struct curandStateXORWOW {
  unsigned long long words[6];
} curandStateXORWOW_t, curandState, curandState_t;
typedef struct curandStatePhilox4_32_10 {
  uint4 words[4];
} curandStatePhilox4_32_10_t;

__device__ void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                            void *state);
__device__ unsigned curand(void *state);
__device__ float curand_uniform(void *state);
__device__ float4 curand_uniform4(void *state);
__device__ double curand_uniform_double(void *state);
__device__ float curand_normal(void *state);
__device__ double curand_normal_double(void *state);
