/// The parts of the C library that device code may call. All are primitives.
#pragma once

#include "host_defines.h"

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(__SIZE_TYPE__ bytes);
__device__ void free(void *pointer);
__device__ void *memcpy(void *dst, const void *src, __SIZE_TYPE__ bytes);
__device__ void *memset(void *dst, int value, __SIZE_TYPE__ bytes);
__device__ void __assert_fail(const char *condition, const char *file, unsigned line, const char *function)
    __attribute__((noreturn));
__device__ long clock();
__device__ long long clock64();
}

// Host code may call printf without including <stdio.h>, as under nvcc.
#include <stdio.h>
