/// CUDA's 8-bit floats, for host and device code: conversions from and to float.
#pragma once

#include "cuda_bf16.h"

#define __CU2ASC_FOR_CUDA
#define __CU2ASC_PORTABLE __host__ __device__
#include "cu2asc_math/float8.h"
