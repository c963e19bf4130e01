/// Declares cuSOLVER's handle, so that only code which reaches it is refused.
#pragma once

#include "cuda_runtime.h"

typedef struct __cu2asc_cusolverDnHandle_t *cusolverDnHandle_t;
typedef enum { CUSOLVER_STATUS_SUCCESS } cusolverStatus_t;

cusolverStatus_t cusolverDnCreate(...);
cusolverStatus_t cusolverDnDestroy(...);
cusolverStatus_t cusolverDnSetStream(...);
