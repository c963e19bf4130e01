/// CUDA's complex numbers, for host and device code.
#pragma once

#include "vector_types.h"

#include <math.h>

#define __CU2ASC_FOR_CUDA
#define __CU2ASC_PORTABLE __host__ __device__
#include "cu2asc_math/complex.h"
