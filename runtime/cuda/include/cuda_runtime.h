/// cu2asc's own CUDA runtime header, so that no toolkit is needed. Every CUDA file includes it first, as under nvcc.
///
/// A device function here is either a primitive, declared without a body, or plain inline C++ over primitives.
#pragma once
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

#ifdef __CUDA__
// Device overloads have to be declared before the standard library's headers are read.
#include "cu2asc_device_library.h"
#if __has_include("cu2asc_math.h")
#include "cu2asc_math.h"
#endif
#include "device_atomic_functions.h"
#include "device_functions.h"
#include "device_launch_parameters.h"

// nvcc's headers bring these in, and programs rely on it.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "cu2asc_typed_api.h"
#endif
