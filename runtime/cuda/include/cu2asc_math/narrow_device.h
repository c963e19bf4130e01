/// What only device code can do with a 16-bit floating type: fma, math, atomics and shuffles. Part of narrow_float.h.

__CU2ASC_DEVICE __CU2ASC_ONE __hfma(__CU2ASC_ONE a, __CU2ASC_ONE b, __CU2ASC_ONE c) {
  return {__CU2ASC_FMA(a.__x, b.__x, c.__x), nullptr};
}
__CU2ASC_DEVICE __CU2ASC_ONE __hfma_sat(__CU2ASC_ONE a, __CU2ASC_ONE b, __CU2ASC_ONE c) {
  return __cu2asc_clamp_unit(__hfma(a, b, c));
}
__CU2ASC_DEVICE __CU2ASC_ONE __hfma_relu(__CU2ASC_ONE a, __CU2ASC_ONE b, __CU2ASC_ONE c) {
  return __hmax_nan(__hfma(a, b, c), __CU2ASC_NAME(__float2, )(0.0f));
}
__CU2ASC_DEVICE __CU2ASC_PAIR __hcmadd(__CU2ASC_PAIR a, __CU2ASC_PAIR b, __CU2ASC_PAIR c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __CU2ASC_PAIR_FMA(kind)                                                                                        \
  __CU2ASC_DEVICE __CU2ASC_PAIR __hfma2##kind(__CU2ASC_PAIR a, __CU2ASC_PAIR b, __CU2ASC_PAIR c) {                     \
    return {__hfma##kind(a.x, b.x, c.x), __hfma##kind(a.y, b.y, c.y)};                                                 \
  }
#define __CU2ASC_MATH(name, function)                                                                                  \
  __CU2ASC_DEVICE __CU2ASC_ONE h##name(__CU2ASC_ONE a) { return __CU2ASC_NAME(__float2, )(function((float)a.__x)); }   \
  __CU2ASC_DEVICE __CU2ASC_PAIR h2##name(__CU2ASC_PAIR a) { return {h##name(a.x), h##name(a.y)}; }
// Two roundings in one direction equal one.
#define __CU2ASC_FROM_INTEGER(Integer, name, wide, mode)                                                               \
  __CU2ASC_DEVICE __CU2ASC_ONE __CU2ASC_NAME(__##name##2, mode)(Integer a) {                                           \
    return __CU2ASC_NAME(__float2, mode)(__##wide##2float##mode(a));                                                   \
  }
#define __CU2ASC_FROM_INTEGERS(mode)                                                                                   \
  __CU2ASC_FROM_INTEGER(short, short, ll, mode)                                                                        \
  __CU2ASC_FROM_INTEGER(unsigned short, ushort, ll, mode)                                                              \
  __CU2ASC_FROM_INTEGER(int, int, ll, mode)                                                                            \
  __CU2ASC_FROM_INTEGER(unsigned, uint, ll, mode)                                                                      \
  __CU2ASC_FROM_INTEGER(long long, ll, ll, mode)                                                                       \
  __CU2ASC_FROM_INTEGER(unsigned long long, ull, ull, mode)
#define __CU2ASC_SHUFFLE(name, Lane)                                                                                   \
  __CU2ASC_DEVICE __CU2ASC_ONE name(unsigned mask, __CU2ASC_ONE a, Lane lane, int width = 32) {                        \
    return __CU2ASC_NAME(__ushort_as_, )(name(mask, (unsigned)__CU2ASC_NAME(__, _as_ushort)(a), lane, width));         \
  }                                                                                                                    \
  __CU2ASC_DEVICE __CU2ASC_PAIR name(unsigned mask, __CU2ASC_PAIR a, Lane lane, int width = 32) {                      \
    return {name(mask, a.x, lane, width), name(mask, a.y, lane, width)};                                               \
  }

// clang-format off
__CU2ASC_PAIR_FMA() __CU2ASC_PAIR_FMA(_sat) __CU2ASC_PAIR_FMA(_relu)
__CU2ASC_MATH(ceil, ceilf) __CU2ASC_MATH(floor, floorf) __CU2ASC_MATH(rint, rintf) __CU2ASC_MATH(trunc, truncf)
__CU2ASC_MATH(sqrt, sqrtf) __CU2ASC_MATH(rsqrt, rsqrtf) __CU2ASC_MATH(rcp, __frcp_rn)
__CU2ASC_MATH(exp, expf) __CU2ASC_MATH(exp2, exp2f) __CU2ASC_MATH(exp10, exp10f)
__CU2ASC_MATH(log, logf) __CU2ASC_MATH(log2, log2f) __CU2ASC_MATH(log10, log10f)
__CU2ASC_MATH(sin, sinf) __CU2ASC_MATH(cos, cosf) __CU2ASC_MATH(tanh, tanhf) __CU2ASC_MATH(tanh_approx, tanhf)
__CU2ASC_FROM_INTEGERS(_rz) __CU2ASC_FROM_INTEGERS(_ru) __CU2ASC_FROM_INTEGERS(_rd)
__CU2ASC_SHUFFLE(__shfl_sync, int) __CU2ASC_SHUFFLE(__shfl_xor_sync, int)
__CU2ASC_SHUFFLE(__shfl_up_sync, unsigned) __CU2ASC_SHUFFLE(__shfl_down_sync, unsigned)
#undef __CU2ASC_SHUFFLE
#undef __CU2ASC_FROM_INTEGERS
#undef __CU2ASC_FROM_INTEGER
#undef __CU2ASC_MATH
#undef __CU2ASC_PAIR_FMA

__CU2ASC_DEVICE __CU2ASC_ONE atomicAdd(__CU2ASC_ONE *address, __CU2ASC_ONE value) {
  return {atomicAdd(&address->__x, value.__x), nullptr};
}
// clang-format on

/// CUDA promises atomicity for each element, not for the pair.
__CU2ASC_DEVICE __CU2ASC_PAIR atomicAdd(__CU2ASC_PAIR *address, __CU2ASC_PAIR value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
