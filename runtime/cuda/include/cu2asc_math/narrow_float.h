/// A 16-bit floating type and its pair. cuda_fp16.h and cuda_bf16.h each include this once, after defining:
///
///   __CU2ASC_NATIVE                the compiler's type
///   __CU2ASC_ROUND(value)          any number as that type, rounded once
///   __CU2ASC_ONE, __CU2ASC_PAIR    the two structs; __CU2ASC_ONE_RAW and __CU2ASC_PAIR_RAW, their bits
///   __CU2ASC_NAME(before, after)   a function name with the type's word in the middle
///   __CU2ASC_FMA                   the primitive that multiplies and adds with one rounding
///   __CU2ASC_CONVERSIONS, __CU2ASC_OPERATORS, __CU2ASC_PAIR_OPERATORS   unless the program turns them off
///
/// Each function holds one native operation, since the compiler would carry a longer expression in float.

#ifdef __CUDA__
#define __CU2ASC_BOTH inline __attribute__((host, device))
#else
#define __CU2ASC_BOTH inline
#endif

#include "narrow_types.h"

#include "narrow_conversions.h"

#include "narrow_arithmetic.h"

#ifdef __CUDA__
#include "narrow_device.h"
#endif

#undef __CU2ASC_BOTH
#undef __CU2ASC_NATIVE
#undef __CU2ASC_ROUND
#undef __CU2ASC_ONE
#undef __CU2ASC_ONE_RAW
#undef __CU2ASC_PAIR
#undef __CU2ASC_PAIR_RAW
#undef __CU2ASC_NAME
#undef __CU2ASC_FMA
#undef __CU2ASC_CONVERSIONS
#undef __CU2ASC_OPERATORS
#undef __CU2ASC_PAIR_OPERATORS
