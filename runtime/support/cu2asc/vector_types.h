/// `float4` and its relatives for host code, with CUDA's names, sizes and alignments.
///
/// They are in the global namespace, so that argument-dependent look-up finds the program's own operators.
/// CANN has types of the same names in some builds, so ours have a prefix, and the plain names are macros.
#pragma once

#if __has_include("kernel_operator.h") &&                                                                              \
                  (defined(__NPU_ARCH__) || defined(__BISHENG_CCEC__) || defined(ASCENDC_CPU_DEBUG))
#include "kernel_operator.h" // Before the macros can reach it.
#endif

// clang-format off
#define CU2ASC_VECTORS(name, T, ...)                                                                  \
  struct name##1 { T x; };                                                                            \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                                  \
  struct name##3 { T x, y, z; __VA_ARGS__ };                                                          \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                       \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                               \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                       \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                               \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on

CU2ASC_VECTORS(cu2asc_char, signed char, )
CU2ASC_VECTORS(cu2asc_uchar, unsigned char, )
CU2ASC_VECTORS(cu2asc_short, short, )
CU2ASC_VECTORS(cu2asc_ushort, unsigned short, )
CU2ASC_VECTORS(cu2asc_int, int, )
CU2ASC_VECTORS(cu2asc_uint, unsigned, using ConvertsToDim3 = void;)
CU2ASC_VECTORS(cu2asc_long, long, )
CU2ASC_VECTORS(cu2asc_ulong, unsigned long, )
CU2ASC_VECTORS(cu2asc_longlong, long long, )
CU2ASC_VECTORS(cu2asc_ulonglong, unsigned long long, )
CU2ASC_VECTORS(cu2asc_float, float, )
CU2ASC_VECTORS(cu2asc_double, double, )

#undef CU2ASC_VECTORS

#define char1 cu2asc_char1
#define char2 cu2asc_char2
#define char3 cu2asc_char3
#define char4 cu2asc_char4
#define uchar1 cu2asc_uchar1
#define uchar2 cu2asc_uchar2
#define uchar3 cu2asc_uchar3
#define uchar4 cu2asc_uchar4
#define short1 cu2asc_short1
#define short2 cu2asc_short2
#define short3 cu2asc_short3
#define short4 cu2asc_short4
#define ushort1 cu2asc_ushort1
#define ushort2 cu2asc_ushort2
#define ushort3 cu2asc_ushort3
#define ushort4 cu2asc_ushort4
#define int1 cu2asc_int1
#define int2 cu2asc_int2
#define int3 cu2asc_int3
#define int4 cu2asc_int4
#define uint1 cu2asc_uint1
#define uint2 cu2asc_uint2
#define uint3 cu2asc_uint3
#define uint4 cu2asc_uint4
#define long1 cu2asc_long1
#define long2 cu2asc_long2
#define long3 cu2asc_long3
#define long4 cu2asc_long4
#define ulong1 cu2asc_ulong1
#define ulong2 cu2asc_ulong2
#define ulong3 cu2asc_ulong3
#define ulong4 cu2asc_ulong4
#define longlong1 cu2asc_longlong1
#define longlong2 cu2asc_longlong2
#define longlong3 cu2asc_longlong3
#define longlong4 cu2asc_longlong4
#define ulonglong1 cu2asc_ulonglong1
#define ulonglong2 cu2asc_ulonglong2
#define ulonglong3 cu2asc_ulonglong3
#define ulonglong4 cu2asc_ulonglong4
#define float1 cu2asc_float1
#define float2 cu2asc_float2
#define float3 cu2asc_float3
#define float4 cu2asc_float4
#define double1 cu2asc_double1
#define double2 cu2asc_double2
#define double3 cu2asc_double3
#define double4 cu2asc_double4
#define make_char1 make_cu2asc_char1
#define make_char2 make_cu2asc_char2
#define make_char3 make_cu2asc_char3
#define make_char4 make_cu2asc_char4
#define make_uchar1 make_cu2asc_uchar1
#define make_uchar2 make_cu2asc_uchar2
#define make_uchar3 make_cu2asc_uchar3
#define make_uchar4 make_cu2asc_uchar4
#define make_short1 make_cu2asc_short1
#define make_short2 make_cu2asc_short2
#define make_short3 make_cu2asc_short3
#define make_short4 make_cu2asc_short4
#define make_ushort1 make_cu2asc_ushort1
#define make_ushort2 make_cu2asc_ushort2
#define make_ushort3 make_cu2asc_ushort3
#define make_ushort4 make_cu2asc_ushort4
#define make_int1 make_cu2asc_int1
#define make_int2 make_cu2asc_int2
#define make_int3 make_cu2asc_int3
#define make_int4 make_cu2asc_int4
#define make_uint1 make_cu2asc_uint1
#define make_uint2 make_cu2asc_uint2
#define make_uint3 make_cu2asc_uint3
#define make_uint4 make_cu2asc_uint4
#define make_long1 make_cu2asc_long1
#define make_long2 make_cu2asc_long2
#define make_long3 make_cu2asc_long3
#define make_long4 make_cu2asc_long4
#define make_ulong1 make_cu2asc_ulong1
#define make_ulong2 make_cu2asc_ulong2
#define make_ulong3 make_cu2asc_ulong3
#define make_ulong4 make_cu2asc_ulong4
#define make_longlong1 make_cu2asc_longlong1
#define make_longlong2 make_cu2asc_longlong2
#define make_longlong3 make_cu2asc_longlong3
#define make_longlong4 make_cu2asc_longlong4
#define make_ulonglong1 make_cu2asc_ulonglong1
#define make_ulonglong2 make_cu2asc_ulonglong2
#define make_ulonglong3 make_cu2asc_ulonglong3
#define make_ulonglong4 make_cu2asc_ulonglong4
#define make_float1 make_cu2asc_float1
#define make_float2 make_cu2asc_float2
#define make_float3 make_cu2asc_float3
#define make_float4 make_cu2asc_float4
#define make_double1 make_cu2asc_double1
#define make_double2 make_cu2asc_double2
#define make_double3 make_cu2asc_double3
#define make_double4 make_cu2asc_double4
