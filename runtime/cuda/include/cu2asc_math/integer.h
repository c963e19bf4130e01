/// Integer `min`, `max` and `abs`, and the integer intrinsics.
#pragma once

// The translator has IR operations for these primitives, so they have no rule.
#define __CU2ASC_OVERLOAD(Result, name, symbol, ...)                                                                   \
  __attribute__((device, const)) Result name(__VA_ARGS__) noexcept __asm__("__cu2asc_math_" #name #symbol)
#define __CU2ASC_EXTREME(name, Type, bits)                                                                             \
  __CU2ASC_OVERLOAD(Type, name, _s##bits, Type, Type);                                                                 \
  __CU2ASC_OVERLOAD(unsigned Type, name, _u##bits, unsigned Type, unsigned Type);                                      \
  __CU2ASC_DEVICE unsigned Type name(Type a, unsigned Type b) { return name((unsigned Type)a, b); }                    \
  __CU2ASC_DEVICE unsigned Type name(unsigned Type a, Type b) { return name(a, (unsigned Type)b); }
#define __CU2ASC_INTEGER(Type, bits)                                                                                   \
  __CU2ASC_OVERLOAD(Type, abs, _s##bits, Type);                                                                        \
  __CU2ASC_EXTREME(min, Type, bits)                                                                                    \
  __CU2ASC_EXTREME(max, Type, bits)
__CU2ASC_INTEGER(int, 32)
__CU2ASC_INTEGER(long, 64)
__CU2ASC_INTEGER(long long, 64)
#undef __CU2ASC_INTEGER
#undef __CU2ASC_EXTREME
#undef __CU2ASC_OVERLOAD

__CU2ASC_DEVICE long labs(long a) { return abs(a); }
__CU2ASC_DEVICE long long llabs(long long a) { return abs(a); }
__CU2ASC_DEVICE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
__CU2ASC_DEVICE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
__CU2ASC_DEVICE long long llmin(long long a, long long b) { return min(a, b); }
__CU2ASC_DEVICE long long llmax(long long a, long long b) { return max(a, b); }
__CU2ASC_DEVICE unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
__CU2ASC_DEVICE unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

__CU2ASC_PRIMITIVE(int, __popc, unsigned);
__CU2ASC_PRIMITIVE(int, __popcll, unsigned long long);
__CU2ASC_PRIMITIVE(int, __clz, int);
__CU2ASC_PRIMITIVE(int, __clzll, long long);
__CU2ASC_PRIMITIVE(int, __ffs, int);
__CU2ASC_PRIMITIVE(int, __ffsll, long long);
__CU2ASC_PRIMITIVE(unsigned, __fns, unsigned, unsigned, int);
__CU2ASC_PRIMITIVE(unsigned, __brev, unsigned);
__CU2ASC_PRIMITIVE(unsigned long long, __brevll, unsigned long long);
__CU2ASC_PRIMITIVE(unsigned, __byte_perm, unsigned, unsigned, unsigned);
__CU2ASC_PRIMITIVE(int, __mulhi, int, int);
__CU2ASC_PRIMITIVE(unsigned, __umulhi, unsigned, unsigned);
__CU2ASC_PRIMITIVE(long long, __mul64hi, long long, long long);
__CU2ASC_PRIMITIVE(unsigned long long, __umul64hi, unsigned long long, unsigned long long);

// Programs use these two as a fast multiply of small indexes, but they do drop the top 8 bits of each factor.
__CU2ASC_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffffu) * (b & 0xffffffu); }
__CU2ASC_DEVICE int __mul24(int a, int b) {
  return (int)((unsigned)((int)((unsigned)a << 8) >> 8) * (unsigned)((int)((unsigned)b << 8) >> 8));
}

__CU2ASC_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + (unsigned)max(a, b) - (unsigned)min(a, b); }
__CU2ASC_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }
__CU2ASC_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__CU2ASC_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__CU2ASC_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__CU2ASC_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

// The complementary shift is made in two steps, so that neither reaches 32.
__CU2ASC_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return high << (shift & 31) | low >> 1 >> (31 - (shift & 31));
}
__CU2ASC_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return low >> (shift & 31) | high << 1 << (31 - (shift & 31));
}
__CU2ASC_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? low : __funnelshift_l(low, high, shift);
}
__CU2ASC_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? high : __funnelshift_r(low, high, shift);
}
