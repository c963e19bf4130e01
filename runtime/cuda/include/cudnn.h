/// Declares cuDNN's handles and commonest calls, so that only code which reaches it is refused.
#pragma once

#include "cuda_runtime.h"

typedef struct __cu2asc_cudnnHandle_t *cudnnHandle_t;
typedef struct __cu2asc_cudnnTensorDescriptor_t *cudnnTensorDescriptor_t;
typedef struct __cu2asc_cudnnFilterDescriptor_t *cudnnFilterDescriptor_t;
typedef struct __cu2asc_cudnnConvolutionDescriptor_t *cudnnConvolutionDescriptor_t;
typedef enum { CUDNN_STATUS_SUCCESS } cudnnStatus_t;

const char *cudnnGetErrorString(cudnnStatus_t);
cudnnStatus_t cudnnCreate(...);
cudnnStatus_t cudnnDestroy(...);
cudnnStatus_t cudnnSetStream(...);
cudnnStatus_t cudnnConvolutionForward(...);
cudnnStatus_t cudnnSoftmaxForward(...);
cudnnStatus_t cudnnPoolingForward(...);
