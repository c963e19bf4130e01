// Prints a hash of each exact intrinsic's results on awkward and random operands. The reference and the translator read
// the same definitions of most of them, so `verify` cannot show one wrong.
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <vector>

typedef unsigned long long Word;
constexpr int kSpecials = 32, kCases = 2 * kSpecials * kSpecials, kMostProbes = 1024, kNameBytes = 80;

__constant__ double kReals[kSpecials] = {
    0.0,     -0.0,   1,      -1,       0.5,      -0.5,      1.5,    2.5,     -2.5,    3,         0.1,
    127.5,   -128.5, 255.75, 448,      465,      32767.5,   -32769, 65504,   65520,   0x1p31,    -0x1.000002p31,
    0x1p32,  0x1p63, 0x1p64, 0x1p-24,  0x1p-130, -0x1p-149, 3e38,   HUGE_VAL, -HUGE_VAL, NAN};
__constant__ long long kIntegers[kSpecials] = {
    0,          1,          -1,         2,          -2,         7,          31,          32,
    33,         64,         127,        128,        255,        2049,       0x7fff,      0x8000,
    0xffff,     65520,      0x800000,   0x1000001,  0x7f7f7f7f, 0x80808080, 0x7fff8000,  0x7fffffff,
    -0x7fffffff - 1, 0xffffffff, 0x1010001, 0x20000000000001, 0x100000100000001, 0x7fffffffffffffff, -0x7fffffffffffffff - 1, -300};

// One operand in every type. The first half of the cases pair all special values, and the second half are random.
struct Operand {
  double d;
  float f;
  long long l;
  Word q;
  int i;
  unsigned u;

  __device__ Operand(int index, int position) {
    Word random = (index * 3 + position + 1) * 0x9e3779b97f4a7c15ull;
    random = (random ^ random >> 31) * 0xbf58476d1ce4e5b9ull;
    random ^= random >> 29;
    const int special = (position == 0 ? index : position == 1 ? index / kSpecials : random >> 40) % kSpecials;
    const bool isSpecial = index < kCases / 2;
    d = isSpecial ? kReals[special] : (double)(long long)random * 0x1p-72 * (double)(1 << random % 29);
    l = isSpecial ? kIntegers[special] : (long long)random >> (index % 2 * (random % 64));
    f = (float)d, q = l, i = (int)l, u = (unsigned)l;
  }
};

// All NaNs count as one.
template <class Integer> __device__ Word wordOf(Integer value) { return value; }
__device__ Word wordOf(float value) { return value != value ? 0x7fffffff : __float_as_uint(value); }
__device__ Word wordOf(double value) { return value != value ? ~0ull : __double_as_longlong(value); }
__device__ Word wordOf(__half value) { return wordOf(__half2float(value)); }
__device__ Word wordOf(__nv_bfloat16 value) { return wordOf(__bfloat162float(value)); }
__device__ Word wordOf(__half2 value) { return wordOf(value.x) << 32 | wordOf(value.y); }
__device__ Word wordOf(__nv_bfloat162 value) { return wordOf(value.x) << 32 | wordOf(value.y); }

struct Recorder {
  Word *results;
  char *names;
  int index;

  __device__ __noinline__ void add(const char *group, const char *call, Word result) {
    results[index] = result;
    if (index == 0) {
      char *name = names;
      while (*group != 0) *name++ = *group++;
      while (*call != 0) *name++ = *call++;
    }
    results += kCases, names += kNameBytes;
  }
};

#define PROBE(...) out.add(group, #__VA_ARGS__, wordOf(__VA_ARGS__));
#define DIRECTED(name, ...) PROBE(name##_rz(__VA_ARGS__)) PROBE(name##_ru(__VA_ARGS__)) PROBE(name##_rd(__VA_ARGS__))
#define ROUNDED(name, ...) PROBE(name##_rn(__VA_ARGS__)) DIRECTED(name, __VA_ARGS__)
#define PACKED(name, ...) PROBE(name##2(__VA_ARGS__)) PROBE(name##4(__VA_ARGS__))
#define PACKED_BOTH(name) PACKED(name##s, a.u, b.u) PACKED(name##u, a.u, b.u)
#define PACKED_ORDER(name) PACKED_BOTH(__vcmp##name) PACKED_BOTH(__vset##name)
#define COMPARISON(name) PROBE(__h##name(x, y)) PROBE(__h##name##2(p, q)) PROBE(__hb##name##2(p, q)) PROBE(__h##name##2_mask(p, q))
#define ARITHMETIC(name) PROBE(name(x, y)) PROBE(name##_rn(x, y)) PROBE(name##_sat(x, y)) PROBE(name##2(p, q)) PROBE(name##2_sat(p, q))

__device__ void probeIntegers(Recorder &out, const Operand &a, const Operand &b, const Operand &c) {
  const char *group = "";
  PROBE(__popc(a.u)) PROBE(__popcll(a.q)) PROBE(__clz(a.i)) PROBE(__clzll(a.l)) PROBE(__ffs(a.i)) PROBE(__ffsll(a.l))
  PROBE(__brev(a.u)) PROBE(__brevll(a.q)) PROBE(__byte_perm(a.u, b.u, c.u)) PROBE(__fns(a.u, b.u % 32, c.i % 33))
  PROBE(__mulhi(a.i, b.i)) PROBE(__umulhi(a.u, b.u)) PROBE(__mul64hi(a.l, b.l)) PROBE(__umul64hi(a.q, b.q))
  PROBE(__mul24(a.i, b.i)) PROBE(__umul24(a.u, b.u)) PROBE(__sad(a.i, b.i, c.u)) PROBE(__usad(a.u, b.u, c.u))
  PROBE(__rhadd(a.i, b.i)) PROBE(__uhadd(a.u, b.u)) PROBE(__urhadd(a.u, b.u))
  PROBE(__funnelshift_l(a.u, c.u, b.u)) PROBE(__funnelshift_r(a.u, c.u, b.u))
  PROBE(__funnelshift_lc(a.u, c.u, b.u)) PROBE(__funnelshift_rc(a.u, c.u, b.u))
  PROBE((unsigned)abs(a.i)) PROBE(llabs(a.l)) PROBE(min(a.i, b.u)) PROBE(max(a.u, b.i)) PROBE(min(a.l, b.q))
  PROBE(a.u << b.u) PROBE(a.u >> b.u) PROBE(a.i >> b.u) PROBE(a.q << b.u) PROBE(a.l >> b.u)
  PROBE(__dp4a(a.i, b.i, c.i)) PROBE(__dp4a(a.u, b.u, c.u)) PROBE(__dp2a_lo(a.i, b.i, c.i))
  PROBE(__dp2a_lo(a.u, b.u, c.u)) PROBE(__dp2a_hi(a.i, b.i, c.i)) PROBE(__dp2a_hi(a.u, b.u, c.u))
  PACKED(__vneg, a.u) PACKED(__vabs, a.u) PACKED(__vnegss, a.u) PACKED(__vabsss, a.u)
  PACKED(__vadd, a.u, b.u) PACKED(__vsub, a.u, b.u) PACKED(__vhaddu, a.u, b.u)
  PACKED(__vaddss, a.u, b.u) PACKED(__vaddus, a.u, b.u) PACKED(__vsubss, a.u, b.u) PACKED(__vsubus, a.u, b.u)
  PACKED(__vcmpeq, a.u, b.u) PACKED(__vcmpne, a.u, b.u) PACKED(__vseteq, a.u, b.u) PACKED(__vsetne, a.u, b.u)
  PACKED_BOTH(__vavg) PACKED_BOTH(__vabsdiff) PACKED_BOTH(__vmax) PACKED_BOTH(__vmin) PACKED_BOTH(__vsad)
  PACKED_ORDER(lt) PACKED_ORDER(le) PACKED_ORDER(gt) PACKED_ORDER(ge)
}

template <class Real> __device__ void probeLibrary(Recorder &out, const char *group, Real x, Real y, Real z, int n) {
  int exponent = 0, quotient = 0;
  Real whole = 0;
  PROBE(x + y) PROBE(x * y) PROBE(x / y) PROBE(sqrt(x)) PROBE(fma(x, y, z)) PROBE(fabs(x)) PROBE(fdim(x, y))
  PROBE(fmax(x, y)) PROBE(fmin(x, y)) PROBE(max(x, y)) PROBE(min(x, y)) PROBE(copysign(x, y == y ? y : 1))
  PROBE(ceil(x)) PROBE(floor(x)) PROBE(trunc(x)) PROBE(rint(x)) PROBE(nearbyint(x)) PROBE(round(x))
  PROBE(lrint(x)) PROBE(lround(x)) PROBE(llrint(x)) PROBE(llround(x)) PROBE(logb(x)) PROBE(ilogb(x))
  PROBE(fmod(x, y)) PROBE(remainder(x, y)) PROBE(nextafter(x, y)) PROBE(ldexp(x, n)) PROBE(scalbn(x, n))
  PROBE(frexp(x, &exponent)) PROBE(exponent) PROBE(modf(x, &whole)) PROBE(whole)
  PROBE(remquo(x, y, &quotient)) PROBE(isnan(remainder(x, y)) ? 0 : quotient % 8)
  PROBE(isnan(x)) PROBE(isinf(x)) PROBE(isfinite(x)) PROBE(x == x && signbit(x))
  PROBE((int)x) PROBE((unsigned)x) PROBE((long long)x) PROBE((Word)x)
  PROBE((short)x) PROBE((unsigned short)x) PROBE((signed char)x) PROBE((unsigned char)x) PROBE((bool)x)
}

__device__ void probeRounding(Recorder &out, const Operand &a, const Operand &b, const Operand &c) {
  const char *group = "";
  ROUNDED(__fadd, a.f, b.f) ROUNDED(__fsub, a.f, b.f) ROUNDED(__fmul, a.f, b.f) ROUNDED(__fdiv, a.f, b.f)
  ROUNDED(__dadd, a.d, b.d) ROUNDED(__dsub, a.d, b.d) ROUNDED(__dmul, a.d, b.d) ROUNDED(__ddiv, a.d, b.d)
  ROUNDED(__frcp, a.f) ROUNDED(__fsqrt, a.f) ROUNDED(__fmaf, a.f, b.f, c.f) ROUNDED(__fmaf_ieee, a.f, b.f, c.f)
  ROUNDED(__drcp, a.d) ROUNDED(__dsqrt, a.d) ROUNDED(__fma, a.d, b.d, c.d) ROUNDED(__double2float, a.d)
  ROUNDED(__float2int, a.f) ROUNDED(__float2uint, a.f) ROUNDED(__float2ll, a.f) ROUNDED(__float2ull, a.f)
  ROUNDED(__double2int, a.d) ROUNDED(__double2uint, a.d) ROUNDED(__double2ll, a.d) ROUNDED(__double2ull, a.d)
  ROUNDED(__int2float, a.i) ROUNDED(__uint2float, a.u) ROUNDED(__ll2float, a.l) ROUNDED(__ull2float, a.q)
  ROUNDED(__ll2double, a.l) ROUNDED(__ull2double, a.q) PROBE(__saturatef(a.f)) PROBE(__frsqrt_rn(a.f))
}

template <class One, class Pair> __device__ void probeNarrow(Recorder &out, const char *group, One x, One y, One z) {
  const Pair p(x, z), q(y, x), r(z, y);
  ARITHMETIC(__hadd) ARITHMETIC(__hsub) ARITHMETIC(__hmul) PROBE(__hdiv(x, y)) PROBE(__h2div(p, q))
  PROBE(__hfma(x, y, z)) PROBE(__hfma_sat(x, y, z)) PROBE(__hfma_relu(x, y, z)) PROBE(__hfma2(p, q, r))
  PROBE(__hcmadd(p, q, r)) PROBE(__hneg(x)) PROBE(__habs(x)) PROBE(__hisnan(x)) PROBE(__hisinf(x)) PROBE(__hisnan2(p))
  PROBE(__hmax(x, y)) PROBE(__hmin(x, y)) PROBE(__hmax_nan(x, y)) PROBE(__hmin_nan(x, y)) PROBE(__hmax2(p, q))
  COMPARISON(eq) COMPARISON(ne) COMPARISON(lt) COMPARISON(le) COMPARISON(gt) COMPARISON(ge)
  COMPARISON(equ) COMPARISON(neu) COMPARISON(ltu) COMPARISON(leu) COMPARISON(gtu) COMPARISON(geu)
  PROBE(x == y) PROBE(x != y) PROBE(p == q) PROBE(p != q) PROBE(p < q) PROBE(p >= q) PROBE(-x)
  PROBE(hceil(x)) PROBE(hfloor(x)) PROBE(hrint(x)) PROBE(htrunc(x))
  PROBE((int)x) PROBE((unsigned)x) PROBE((long long)x) PROBE((Word)x) PROBE((bool)x)
  PROBE((short)x) PROBE((unsigned short)x) PROBE((signed char)x) PROBE((unsigned char)x) PROBE((char)x)
}

#define NARROW_CONVERSIONS(type, x)                                                                                    \
  ROUNDED(__float2##type, a.f) PROBE(__double2##type(a.d))                                                             \
  ROUNDED(__short2##type, (short)a.i) ROUNDED(__ushort2##type, (unsigned short)a.i) ROUNDED(__int2##type, a.i)         \
  ROUNDED(__uint2##type, a.u) ROUNDED(__ll2##type, a.l) ROUNDED(__ull2##type, a.q)                                     \
  ROUNDED(__##type##2short, x) ROUNDED(__##type##2ushort, x) ROUNDED(__##type##2int, x) ROUNDED(__##type##2uint, x)    \
  ROUNDED(__##type##2ll, x) ROUNDED(__##type##2ull, x) PROBE(__##type##2char_rz(x)) PROBE(__##type##2uchar_rz(x))

__device__ void probeNarrowConversions(Recorder &out, const Operand &a) {
  const char *group = "";
  const __half h = __float2half(a.f);
  const __nv_bfloat16 b = __float2bfloat16(a.f);
  NARROW_CONVERSIONS(half, h) NARROW_CONVERSIONS(bfloat16, b)
  PROBE(__half(a.d)) PROBE(__half(a.i)) PROBE(__half(a.q)) PROBE(__nv_bfloat16(a.d)) PROBE(__nv_bfloat16(a.i))
  PROBE(__nv_cvt_float_to_fp8(a.f, __NV_SATFINITE, __NV_E4M3)) PROBE(__nv_cvt_float_to_fp8(a.f, __NV_NOSAT, __NV_E4M3))
  PROBE(__nv_cvt_float_to_fp8(a.f, __NV_SATFINITE, __NV_E5M2)) PROBE(__nv_cvt_float_to_fp8(a.f, __NV_NOSAT, __NV_E5M2))
  PROBE((float)__nv_fp8_e4m3(a.f)) PROBE((float)__nv_fp8_e5m2(a.f))
}

__global__ void probeAll(Word *results, char *names) {
  Recorder out{results, names, (int)(blockIdx.x * blockDim.x + threadIdx.x)};
  const Operand a(out.index, 0), b(out.index, 1), c(out.index, 2);
  probeIntegers(out, a, b, c);
  probeLibrary(out, "float: ", a.f, b.f, c.f, b.i);
  probeLibrary(out, "double: ", a.d, b.d, c.d, b.i);
  probeRounding(out, a, b, c);
  probeNarrow<__half, __half2>(out, "half: ", __float2half(a.f), __float2half(b.f), __float2half(c.f));
  probeNarrow<__nv_bfloat16, __nv_bfloat162>(out, "bfloat16: ", __float2bfloat16(a.f), __float2bfloat16(b.f),
                                             __float2bfloat16(c.f));
  probeNarrowConversions(out, a);
}

int main() {
  std::vector<Word> results(kMostProbes * kCases);
  std::vector<char> names(kMostProbes * kNameBytes);
  Word *deviceResults;
  char *deviceNames;
  cudaMalloc(&deviceResults, results.size() * sizeof(Word));
  cudaMalloc(&deviceNames, names.size());
  cudaMemset(deviceResults, 0, results.size() * sizeof(Word));
  cudaMemset(deviceNames, 0, names.size());
  probeAll<<<kCases / 64, 64>>>(deviceResults, deviceNames);
  cudaMemcpy(results.data(), deviceResults, results.size() * sizeof(Word), cudaMemcpyDeviceToHost);
  cudaMemcpy(names.data(), deviceNames, names.size(), cudaMemcpyDeviceToHost);
  for (int probe = 0; names[probe * kNameBytes] != 0; ++probe) {
    Word hash = 0;
    for (int k = 0; k < kCases; ++k) hash = (hash ^ results[probe * kCases + k] ^ hash >> 31) * 0x9e3779b97f4a7c15ull;
    printf("%s x%016llx\n", &names[probe * kNameBytes], hash);
  }
  cudaFree(deviceResults);
  cudaFree(deviceNames);
}
