/// Conversions and bit casts of a 16-bit floating type, and moves between the halves of a pair. Part of narrow_float.h.

#define __CU2ASC_NARROW(value) __CU2ASC_ONE((__CU2ASC_NATIVE)(value), nullptr)

__CU2ASC_BOTH unsigned short __CU2ASC_NAME(__, _as_ushort)(__CU2ASC_ONE a) {
  return __builtin_bit_cast(unsigned short, a.__x);
}
__CU2ASC_BOTH short __CU2ASC_NAME(__, _as_short)(__CU2ASC_ONE a) { return __builtin_bit_cast(short, a.__x); }
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__ushort_as_, )(unsigned short a) {
  return {__builtin_bit_cast(__CU2ASC_NATIVE, a), nullptr};
}
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__short_as_, )(short a) {
  return {__builtin_bit_cast(__CU2ASC_NATIVE, a), nullptr};
}

__CU2ASC_BOTH float __CU2ASC_NAME(__, 2float)(__CU2ASC_ONE a) { return (float)a.__x; }
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__float2, )(float a) { return __CU2ASC_NARROW(a); }
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__float2, _rn)(float a) { return __CU2ASC_NARROW(a); }
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__double2, )(double a) { return __CU2ASC_NARROW(a); }

// Rounds to nearest, then moves one step where that went the wrong way.
#define __CU2ASC_DIRECTED(mode, wrongWay, step)                                                                        \
  __CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__float2, mode)(float a) {                                                  \
    const __CU2ASC_NATIVE nearest = (__CU2ASC_NATIVE)a;                                                                \
    const float got = (float)nearest;                                                                                  \
    return __CU2ASC_NAME(__ushort_as_, )(__builtin_bit_cast(unsigned short, nearest) + (wrongWay ? step : 0));         \
  }
__CU2ASC_DIRECTED(_rz, (a < 0 ? got < a : got > a), -1)
__CU2ASC_DIRECTED(_ru, got < a, (a < 0 ? -1 : 1))
__CU2ASC_DIRECTED(_rd, got > a, (a < 0 ? 1 : -1))
#undef __CU2ASC_DIRECTED

// `limit` narrows a wider integer to the result's range.
#define __CU2ASC_TO_INTEGER(Integer, name, Wide, limit, mode, whole)                                                   \
  __CU2ASC_BOTH Integer __CU2ASC_NAME(__, 2##name##mode)(__CU2ASC_ONE a) {                                             \
    const Wide wide = (Wide)whole((float)a.__x);                                                                       \
    return (Integer)(limit);                                                                                           \
  }
#define __CU2ASC_INTEGER(Integer, name, Wide, limit)                                                                   \
  __CU2ASC_TO_INTEGER(Integer, name, Wide, limit, _rz, )                                                               \
  __CU2ASC_TO_INTEGER(Integer, name, Wide, limit, _rn, rintf)                                                          \
  __CU2ASC_TO_INTEGER(Integer, name, Wide, limit, _ru, ceilf)                                                          \
  __CU2ASC_TO_INTEGER(Integer, name, Wide, limit, _rd, floorf)                                                         \
  __CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__##name##2, _rn)(Integer a) { return {__CU2ASC_ROUND(a), nullptr}; }
// clang-format off
__CU2ASC_INTEGER(short, short, int, wide < -32768 ? -32768 : wide > 32767 ? 32767 : wide)
__CU2ASC_INTEGER(unsigned short, ushort, unsigned, wide > 65535 ? 65535 : wide)
__CU2ASC_INTEGER(int, int, int, wide)
__CU2ASC_INTEGER(unsigned, uint, unsigned, wide)
__CU2ASC_INTEGER(long long, ll, long long, wide)
__CU2ASC_INTEGER(unsigned long long, ull, unsigned long long, wide)
__CU2ASC_TO_INTEGER(signed char, char, int, wide < -128 ? -128 : wide > 127 ? 127 : wide, _rz, )
__CU2ASC_TO_INTEGER(unsigned char, uchar, unsigned, wide > 255 ? 255 : wide, _rz, )
#undef __CU2ASC_INTEGER
#undef __CU2ASC_TO_INTEGER

__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__floats2, 2_rn)(float low, float high) {
  return {__CU2ASC_NARROW(low), __CU2ASC_NARROW(high)};
}
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__float2, 2_rn)(float a) { return __CU2ASC_NAME(__floats2, 2_rn)(a, a); }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__float22, 2_rn)(float2 a) { return __CU2ASC_NAME(__floats2, 2_rn)(a.x, a.y); }
__CU2ASC_BOTH float2 __CU2ASC_NAME(__, 22float2)(__CU2ASC_PAIR a) { return {(float)a.x.__x, (float)a.y.__x}; }
__CU2ASC_BOTH float __low2float(__CU2ASC_PAIR a) { return (float)a.x.__x; }
__CU2ASC_BOTH float __high2float(__CU2ASC_PAIR a) { return (float)a.y.__x; }
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__low2, )(__CU2ASC_PAIR a) { return a.x; }
__CU2ASC_BOTH __CU2ASC_ONE __CU2ASC_NAME(__high2, )(__CU2ASC_PAIR a) { return a.y; }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__low2, 2)(__CU2ASC_PAIR a) { return {a.x, a.x}; }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__high2, 2)(__CU2ASC_PAIR a) { return {a.y, a.y}; }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__lows2, 2)(__CU2ASC_PAIR a, __CU2ASC_PAIR b) { return {a.x, b.x}; }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__highs2, 2)(__CU2ASC_PAIR a, __CU2ASC_PAIR b) { return {a.y, b.y}; }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(__halves2, 2)(__CU2ASC_ONE low, __CU2ASC_ONE high) { return {low, high}; }
__CU2ASC_BOTH __CU2ASC_PAIR __CU2ASC_NAME(make_, 2)(__CU2ASC_ONE low, __CU2ASC_ONE high) { return {low, high}; }
__CU2ASC_BOTH __CU2ASC_PAIR __lowhigh2highlow(__CU2ASC_PAIR a) { return {a.y, a.x}; }
// clang-format on

#undef __CU2ASC_NARROW
