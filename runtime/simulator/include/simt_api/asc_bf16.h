/// Conversions of threads between `float` and `bfloat16_t`.
#pragma once

#include "simt_api/asc_fp16.h"

CU2ASC_API float __bfloat162float(bfloat16_t x) { return x; }
CU2ASC_API bfloat16_t __float2bfloat16(float x) { return static_cast<bfloat16_t>(x); }
CU2ASC_API bfloat16_t __float2bfloat16_rn(float x) { return static_cast<bfloat16_t>(x); }
CU2ASC_API bfloat16_t __ushort_as_bfloat16(unsigned short x) { return __builtin_bit_cast(bfloat16_t, x); }
