/// Arithmetic, comparisons and operators of a 16-bit floating type and its pair. Part of narrow_float.h.

#define __CU2ASC_NARROW(value) __CU2ASC_ONE((__CU2ASC_NATIVE)(value), nullptr)
#define __CU2ASC_BINARY(name, pairName, result)                                                                        \
  __CU2ASC_BOTH __CU2ASC_ONE name(__CU2ASC_ONE a, __CU2ASC_ONE b) { return result; }                                   \
  __CU2ASC_BOTH __CU2ASC_PAIR pairName(__CU2ASC_PAIR a, __CU2ASC_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __CU2ASC_ARITHMETIC(name, op)                                                                                  \
  __CU2ASC_BINARY(name, name##2, __CU2ASC_NARROW(a.__x op b.__x))                                                      \
  __CU2ASC_BINARY(name##_rn, name##2_rn, name(a, b))                                                                   \
  __CU2ASC_BINARY(name##_sat, name##2_sat, __cu2asc_clamp_unit(name(a, b)))
#define __CU2ASC_COMPARISON(name, test)                                                                                \
  __CU2ASC_BOTH bool __h##name(__CU2ASC_ONE a, __CU2ASC_ONE b) { return test; }                                        \
  __CU2ASC_BOTH bool __hb##name##2(__CU2ASC_PAIR a, __CU2ASC_PAIR b) {                                                 \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                                                 \
  }                                                                                                                    \
  __CU2ASC_BOTH __CU2ASC_PAIR __h##name##2(__CU2ASC_PAIR a, __CU2ASC_PAIR b) {                                         \
    return __CU2ASC_NAME(__floats2, 2_rn)(__h##name(a.x, b.x) ? 1.0f : 0.0f, __h##name(a.y, b.y) ? 1.0f : 0.0f);       \
  }                                                                                                                    \
  __CU2ASC_BOTH unsigned __h##name##2_mask(__CU2ASC_PAIR a, __CU2ASC_PAIR b) {                                         \
    return (__h##name(a.x, b.x) ? 0xffffu : 0u) | (__h##name(a.y, b.y) ? 0xffff0000u : 0u);                            \
  }

__CU2ASC_BOTH bool __hisnan(__CU2ASC_ONE a) { return a.__x != a.__x; }
__CU2ASC_BOTH int __hisinf(__CU2ASC_ONE a) {
  return (float)a.__x > __FLT_MAX__ ? 1 : (float)a.__x < -__FLT_MAX__ ? -1 : 0;
}
__CU2ASC_BOTH __CU2ASC_PAIR __hisnan2(__CU2ASC_PAIR a) {
  return __CU2ASC_NAME(__floats2, 2_rn)(__hisnan(a.x) ? 1.0f : 0.0f, __hisnan(a.y) ? 1.0f : 0.0f);
}
__CU2ASC_BOTH __CU2ASC_ONE __hneg(__CU2ASC_ONE a) { return __CU2ASC_NARROW(-a.__x); }
__CU2ASC_BOTH __CU2ASC_ONE __habs(__CU2ASC_ONE a) { return __CU2ASC_NARROW(fabsf((float)a.__x)); }
__CU2ASC_BOTH __CU2ASC_PAIR __hneg2(__CU2ASC_PAIR a) { return {__hneg(a.x), __hneg(a.y)}; }
__CU2ASC_BOTH __CU2ASC_PAIR __habs2(__CU2ASC_PAIR a) { return {__habs(a.x), __habs(a.y)}; }
__CU2ASC_BOTH __CU2ASC_ONE __cu2asc_clamp_unit(__CU2ASC_ONE a) {
  const float value = (float)a.__x;
  return __CU2ASC_NARROW(value > 0.0f ? (value < 1.0f ? value : 1.0f) : 0.0f);
}

// clang-format off
__CU2ASC_ARITHMETIC(__hadd, +)
__CU2ASC_ARITHMETIC(__hsub, -)
__CU2ASC_ARITHMETIC(__hmul, *)
__CU2ASC_BINARY(__hdiv, __h2div, __CU2ASC_NARROW(a.__x / b.__x))
__CU2ASC_BINARY(__hmax, __hmax2, __CU2ASC_NARROW(fmaxf((float)a.__x, (float)b.__x)))
__CU2ASC_BINARY(__hmin, __hmin2, __CU2ASC_NARROW(fminf((float)a.__x, (float)b.__x)))
__CU2ASC_BINARY(__hmax_nan, __hmax2_nan, __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b))
__CU2ASC_BINARY(__hmin_nan, __hmin2_nan, __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b))

// The forms that end in `u` are also true when an operand is NaN.
__CU2ASC_COMPARISON(eq, a.__x == b.__x)
__CU2ASC_COMPARISON(lt, a.__x < b.__x)
__CU2ASC_COMPARISON(le, a.__x <= b.__x)
__CU2ASC_COMPARISON(gt, a.__x > b.__x)
__CU2ASC_COMPARISON(ge, a.__x >= b.__x)
__CU2ASC_COMPARISON(ne, __hlt(a, b) || __hgt(a, b))
__CU2ASC_COMPARISON(equ, !__hne(a, b))
__CU2ASC_COMPARISON(ltu, !__hge(a, b))
__CU2ASC_COMPARISON(leu, !__hgt(a, b))
__CU2ASC_COMPARISON(gtu, !__hle(a, b))
__CU2ASC_COMPARISON(geu, !__hlt(a, b))
__CU2ASC_COMPARISON(neu, a.__x != b.__x)
// clang-format on

#define __CU2ASC_OPERATOR(Type, op, function)                                                                          \
  __CU2ASC_BOTH Type operator op(const Type &a, const Type &b) { return function(a, b); }                              \
  __CU2ASC_BOTH Type &operator op##=(Type & a, const Type & b) { return a = function(a, b); }
#define __CU2ASC_STEP(Type, op, assign, one)                                                                           \
  __CU2ASC_BOTH Type &operator op(Type & a) { return a assign one; }                                                   \
  __CU2ASC_BOTH Type operator op(Type &a, int) {                                                                       \
    const Type old = a;                                                                                                \
    op a;                                                                                                              \
    return old;                                                                                                        \
  }
// `test` starts the names of the comparisons, and `two` ends the names of the pair's functions.
#define __CU2ASC_ALL_OPERATORS(Type, test, two, divide, one)                                                           \
  __CU2ASC_OPERATOR(Type, +, __hadd##two)                                                                              \
  __CU2ASC_OPERATOR(Type, -, __hsub##two)                                                                              \
  __CU2ASC_OPERATOR(Type, *, __hmul##two)                                                                              \
  __CU2ASC_OPERATOR(Type, /, divide)                                                                                   \
  __CU2ASC_STEP(Type, ++, +=, one)                                                                                     \
  __CU2ASC_STEP(Type, --, -=, one)                                                                                     \
  __CU2ASC_BOTH Type operator+(const Type &a) { return a; }                                                            \
  __CU2ASC_BOTH Type operator-(const Type &a) { return __hneg##two(a); }                                               \
  __CU2ASC_BOTH bool operator==(const Type &a, const Type &b) { return test##eq##two(a, b); }                          \
  __CU2ASC_BOTH bool operator!=(const Type &a, const Type &b) { return test##neu##two(a, b); }                         \
  __CU2ASC_BOTH bool operator<(const Type &a, const Type &b) { return test##lt##two(a, b); }                           \
  __CU2ASC_BOTH bool operator<=(const Type &a, const Type &b) { return test##le##two(a, b); }                          \
  __CU2ASC_BOTH bool operator>(const Type &a, const Type &b) { return test##gt##two(a, b); }                           \
  __CU2ASC_BOTH bool operator>=(const Type &a, const Type &b) { return test##ge##two(a, b); }
#if __CU2ASC_OPERATORS
__CU2ASC_ALL_OPERATORS(__CU2ASC_ONE, __h, , __hdiv, __CU2ASC_NARROW(1.0f))
#endif
#if __CU2ASC_PAIR_OPERATORS
__CU2ASC_ALL_OPERATORS(__CU2ASC_PAIR, __hb, 2, __h2div, __CU2ASC_NAME(__float2, 2_rn)(1.0f))
#endif

#undef __CU2ASC_ALL_OPERATORS
#undef __CU2ASC_STEP
#undef __CU2ASC_OPERATOR
#undef __CU2ASC_COMPARISON
#undef __CU2ASC_ARITHMETIC
#undef __CU2ASC_BINARY
#undef __CU2ASC_NARROW
