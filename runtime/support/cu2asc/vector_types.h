/// `float4` and its relatives for host code, with CUDA's names, sizes and alignments.
///
/// They are in the global namespace, so that argument-dependent look-up finds the program's own operators.
#pragma once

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

CU2ASC_VECTORS(char, signed char, )
CU2ASC_VECTORS(uchar, unsigned char, )
CU2ASC_VECTORS(short, short, )
CU2ASC_VECTORS(ushort, unsigned short, )
CU2ASC_VECTORS(int, int, )
CU2ASC_VECTORS(uint, unsigned, using ConvertsToDim3 = void;)
CU2ASC_VECTORS(long, long, )
CU2ASC_VECTORS(ulong, unsigned long, )
CU2ASC_VECTORS(longlong, long long, )
CU2ASC_VECTORS(ulonglong, unsigned long long, )
CU2ASC_VECTORS(float, float, )
CU2ASC_VECTORS(double, double, )

#undef CU2ASC_VECTORS
