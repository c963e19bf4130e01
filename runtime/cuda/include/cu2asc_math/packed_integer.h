/// Intrinsics on 32-bit words that hold four bytes or two half-words: dot products and the `__v` family.
#pragma once

template <class Part> __CU2ASC_DEVICE int __cu2asc_part(unsigned word, int index) {
  return (Part)(word >> (8 * (int)sizeof(Part) * index));
}

template <class Left, class Right> __CU2ASC_DEVICE unsigned __cu2asc_dot2(unsigned a, unsigned b) {
  return (unsigned)(__cu2asc_part<Left>(a, 0) * __cu2asc_part<Right>(b, 0) +
                    __cu2asc_part<Left>(a, 1) * __cu2asc_part<Right>(b, 1));
}

#define __CU2ASC_DOT(sign)                                                                                             \
  __CU2ASC_DEVICE sign __dp4a(sign a, sign b, sign sum) {                                                              \
    return sum + __cu2asc_dot2<sign char, sign char>(a, b) + __cu2asc_dot2<sign char, sign char>(a >> 16, b >> 16);    \
  }                                                                                                                    \
  __CU2ASC_DEVICE sign __dp2a_lo(sign a, sign b, sign sum) {                                                           \
    return sum + __cu2asc_dot2<sign short, sign char>(a, b);                                                           \
  }                                                                                                                    \
  __CU2ASC_DEVICE sign __dp2a_hi(sign a, sign b, sign sum) { return __dp2a_lo(a, b >> 16, sum); }
__CU2ASC_DOT(signed)
__CU2ASC_DOT(unsigned)
#undef __CU2ASC_DOT

/// Applies `operation` to each pair of parts and packs the results. The templates cost nothing until they are used.
template <class Part, class Operation>
__CU2ASC_DEVICE unsigned __cu2asc_each_part(unsigned a, unsigned b, Operation operation) {
  constexpr int bits = 8 * sizeof(Part);
  unsigned packed = 0;
  for (int i = 0; i < 32 / bits; ++i) {
    const unsigned part = operation(__cu2asc_part<Part>(a, i), __cu2asc_part<Part>(b, i));
    packed |= (part & ((1u << bits) - 1)) << (bits * i);
  }
  return packed;
}

template <class Part> __CU2ASC_DEVICE int __cu2asc_saturate(int value) {
  constexpr int count = 1 << 8 * sizeof(Part), lowest = Part(-1) < 0 ? -count / 2 : 0;
  return max(lowest, min(value, lowest + count - 1));
}

#define __CU2ASC_PACKED_AS(name, Type, result)                                                                         \
  template <class Part = Type> __CU2ASC_DEVICE unsigned name(unsigned x, unsigned y = 0) {                             \
    return __cu2asc_each_part<Part>(x, y, [](int a, int b) { return result; });                                        \
  }
#define __CU2ASC_PACKED(name, sign, result)                                                                            \
  __CU2ASC_PACKED_AS(name##2, sign short, result) __CU2ASC_PACKED_AS(name##4, sign char, result)
#define __CU2ASC_PACKED_BOTH(name, result)                                                                             \
  __CU2ASC_PACKED(name##s, signed, result) __CU2ASC_PACKED(name##u, unsigned, result)
#define __CU2ASC_PACKED_ORDER(name, test)                                                                              \
  __CU2ASC_PACKED_BOTH(__vcmp##name, a test b ? -1 : 0) __CU2ASC_PACKED_BOTH(__vset##name, a test b ? 1 : 0)
// clang-format off
__CU2ASC_PACKED(__vadd, unsigned, a + b)
__CU2ASC_PACKED(__vsub, unsigned, a - b)
__CU2ASC_PACKED(__vneg, signed, -a)
__CU2ASC_PACKED(__vabs, signed, abs(a))
__CU2ASC_PACKED(__vaddss, signed, __cu2asc_saturate<Part>(a + b))
__CU2ASC_PACKED(__vaddus, unsigned, __cu2asc_saturate<Part>(a + b))
__CU2ASC_PACKED(__vsubss, signed, __cu2asc_saturate<Part>(a - b))
__CU2ASC_PACKED(__vsubus, unsigned, __cu2asc_saturate<Part>(a - b))
__CU2ASC_PACKED(__vnegss, signed, __cu2asc_saturate<Part>(-a))
__CU2ASC_PACKED(__vabsss, signed, __cu2asc_saturate<Part>(abs(a)))
__CU2ASC_PACKED(__vhaddu, unsigned, (a + b) >> 1)
__CU2ASC_PACKED_BOTH(__vavg, (a + b + (a + b >= 0)) >> 1)
__CU2ASC_PACKED_BOTH(__vabsdiff, abs(a - b))
__CU2ASC_PACKED_BOTH(__vmax, max(a, b))
__CU2ASC_PACKED_BOTH(__vmin, min(a, b))
__CU2ASC_PACKED(__vcmpeq, unsigned, a == b ? -1 : 0)
__CU2ASC_PACKED(__vcmpne, unsigned, a != b ? -1 : 0)
__CU2ASC_PACKED(__vseteq, unsigned, a == b ? 1 : 0)
__CU2ASC_PACKED(__vsetne, unsigned, a != b ? 1 : 0)
__CU2ASC_PACKED_ORDER(lt, <)
__CU2ASC_PACKED_ORDER(le, <=)
__CU2ASC_PACKED_ORDER(gt, >)
__CU2ASC_PACKED_ORDER(ge, >=)
#undef __CU2ASC_PACKED_ORDER
#undef __CU2ASC_PACKED_BOTH
#undef __CU2ASC_PACKED
#undef __CU2ASC_PACKED_AS

__CU2ASC_DEVICE unsigned __vsads2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffs2(a, b), 0x0101u, 0u); }
// clang-format on
__CU2ASC_DEVICE unsigned __vsadu2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffu2(a, b), 0x0101u, 0u); }
__CU2ASC_DEVICE unsigned __vsads4(unsigned a, unsigned b) { return __dp4a(__vabsdiffs4(a, b), 0x01010101u, 0u); }
__CU2ASC_DEVICE unsigned __vsadu4(unsigned a, unsigned b) { return __dp4a(__vabsdiffu4(a, b), 0x01010101u, 0u); }
