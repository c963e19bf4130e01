// double, half and bf16, the math library under its C and std:: names, printf and assert.
#include "cases.cuh"

#include <cassert>
#include <cmath>
#include <cstdint>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

BOTH long long bitsOf(double value) {
  long long bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

struct DoubleIsExact {
  static BOTH long long of(int x) {
    const double third = x / 3.0, tiny = third * 1e-310; // emulated
    return bitsOf(fma(third, 0.1, sqrt(fabs(third))) - tiny * 1e300) ^ bitsOf(tiny) ^ (long long)(third * 1e15) ^
           bitsOf((float)third) ^ (third < 0.1f) ^ bitsOf(fmod(third, 0.7) + floor(third));
  }
};

struct StandardNames {
  static BOTH long long of(int x) {
    const float real = x * 0.37f;
    int exponent;
    const float fraction = std::frexp(real, &exponent);
    return bitsOf(std::sqrt(std::abs(real)) + std::floor(real) + std::fmin(real, 2.0f) + fraction) + exponent +
           std::lround(real) + std::isnan(real) + std::signbit(real) + bitsOf(std::pow(x, 2));
  }
};

struct NarrowFloats {
  static BOTH long long of(int x) {
    const __half one = __float2half(x * 0.37f);
    const __nv_bfloat16 brain = __float2bfloat16(x * 0.37f);
    const __half2 pair = __hmul2(__halves2half2(one, one * one), __float2half2_rn(0.3f));
    return bitsOf(__half2float(one / __float2half(3.0f) - __high2half(pair) * __low2half(pair) > one ? one : -one)) ^
           bitsOf(__bfloat162float(brain * brain + brain)) >> 3;
  }
};

// Each finite value converts back to its own code, and a tie goes to the even neighbour.
template <class Float8> __global__ void eight_bits(float *values, int *codes) {
  Float8 low, high;
  low.__x = threadIdx.x;
  high.__x = threadIdx.x + 1;
  values[threadIdx.x] = float(low);
  codes[threadIdx.x] = Float8(-float(low)).__x << 16 | Float8((float(low) + float(high)) / 2).__x << 8 | Float8(1e9f).__x;
}

template <class Float8> void checkEightBits(int fractionBits, int bias, int largest) {
  const Array<float> values(largest);
  const Array<int> codes(largest);
  eight_bits<Float8><<<1, largest>>>(values.data, codes.data);
  values.expect("8-bit values", [&](int code) {
    const int exponent = code >> fractionBits, fraction = code % (1 << fractionBits);
    return ldexp(fraction + (exponent > 0 ? 1 << fractionBits : 0), max(exponent, 1) - bias - fractionBits);
  });
  codes.expect("8-bit codes", [&](int code) { return (code + 128) << 16 | (code + code % 2) << 8 | largest; });
}

__global__ void quotient(cuFloatComplex *z) {
  const cuFloatComplex divisor = make_cuFloatComplex(3e30f, 4e30f);
  z[1] = cuCdivf(cuCmulf(z[0], divisor), make_cuFloatComplex(0, cuCabsf(divisor)));
}

template <class Real> __global__ void library(Real *out) {
  const Real x = Real(threadIdx.x + 1) / 16;
  Real sine, cosine;
  sincos(x, &sine, &cosine);
  const Real results[] = {exp(x),  log(x),   sine,     cosine,    tan(x / 2), pow(x, Real(1.7)), erf(x),
                          tanh(x), rsqrt(x), cbrt(-x), atan2(x, Real(-2)),    lgamma(x + 2)};
  for (int k = 0; k < 12; ++k) out[threadIdx.x * 12 + k] = results[k];
}

template <class Real> void checkLibrary(const char *name, double tolerance) {
  const Array<Real> out(32 * 12);
  library<<<1, 32>>>(out.data);
  out.check(name, [&](int i, Real got) {
    const double x = (i / 12 + 1) / 16.0;
    const double wanted[] = {exp(x),  log(x),      sin(x),   cos(x),         tan(x / 2),   pow(x, (double)Real(1.7)), erf(x),
                             tanh(x), 1 / sqrt(x), cbrt(-x), atan2(x, -2.0), lgamma(x + 2)};
    return fabs(got - wanted[i % 12]) <= tolerance * fabs(wanted[i % 12]);
  });
}

__global__ void edges(const float *in, int zero, int *out) {
  const float huge = in[0], nan = in[1];
  out[0] = (int)huge == INT32_MAX && (unsigned)-huge == 0 && (int)nan == 0;
  out[1] = fmaxf(nan, 1.0f) == 1.0f && nan != nan && !(nan >= 0) && __saturatef(nan) == 0;
  out[2] = __float2int_rn(2.5f + zero) == 2 && __fadd_ru(1.0f + zero, 1e-10f) > 1.0f && __mul24(zero + 3, -5) == -15;
  out[3] = __hfma(__int2half_rn(zero + 3), __float2half(0.5f), __float2half(1.0f)) == __float2half(2.5f);
}

__device__ void report(const char *label, int value) { printf("%s=%+05d\n", label, value); }

__global__ void printing(const int *in) {
  assert(in[0] == -90 && "holds");
  printf("%d %u %lld %5.2f %e %c %#x %s|%-6s|%%\n", in[0], 7u, 1ll << 40, in[1] * 0.5f, 1e-20, 'q', 255, "text",
         in[0] < 0 ? "below" : "above");
  report("first", in[0]);
  char built[4] = "a?c";
  built[1] = 'A' + in[0] % 7;
  printf("%s\n", built);
}

int main() {
  CHECK_CASE(DoubleIsExact);
  CHECK_CASE(StandardNames);
  CHECK_CASE(NarrowFloats);
  checkLibrary<float>("float library", 3e-7);
  checkLibrary<double>("double library", 1e-15);
  checkEightBits<__nv_fp8_e4m3>(3, 7, 0x7e);
  checkEightBits<__nv_fp8_e5m2>(2, 15, 0x7b);
  const Array<cuFloatComplex> z(2, [](int) { return make_cuFloatComplex(2, 1); });
  quotient<<<1, 1>>>(z.data);
  z.check("quotient", [](int k, cuComplex got) { return k == 0 || cuCabsf(cuCsubf(got, {2.2f, -0.4f})) < 1e-6f; });
  const Array<float> awkward(2, [](int k) { return k == 0 ? 1e30f : NAN; });
  const Array<int> truths(4), in(2, scrambled);
  edges<<<1, 1>>>(awkward.data, 0, truths.data);
  truths.expect("edges", [](int) { return 1; });
  printing<<<1, 1>>>(in.data);
  cudaDeviceSynchronize();
  return finish();
}
