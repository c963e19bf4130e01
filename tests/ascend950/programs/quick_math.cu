// Holds the float functions that threads compute in float to CUDA's ulp bounds, against the host's double.
#include "../../kernels/programs/expect.cuh"
#include <algorithm>
#include <cmath>

constexpr int kCount = 60000;

// Every pair of special values, then random bits, ordinary sizes and neighbours of 1.
float operand(int i, int position) {
  const float special[] = {0.0f, -0.0f, 1, -1, 2, -2, 3, -3, 0.5f, -0.5f, 1e-42f, 88.7f, -149, 3e38f, INFINITY, -INFINITY, NAN};
  if (i < 17 * 17) return special[position == 0 ? i % 17 : i / 17];
  unsigned long long random = (2 * i + position) * 0x9e3779b97f4a7c15ull;
  random = (random ^ random >> 31) * 0xbf58476d1ce4e5b9ull;
  const unsigned bits = random >> 32;
  float any;
  memcpy(&any, &bits, sizeof any);
  const float unit = static_cast<int>(bits) * 0x1p-31f;
  return (random >> 8) % 4 == 0 ? any : (random >> 8) % 4 == 1 ? 1 + unit / 64 : ldexpf(unit, (random >> 16) % 12 - 4);
}

bool isWithin(float got, double wanted, double ulps) {
  const float rounded = wanted;
  if (got != got || rounded != rounded) return got != got && rounded != rounded;
  if (std::signbit(got) != std::signbit(rounded)) return false;
  return got == rounded || fabs(got - static_cast<double>(rounded)) <= ulps * ldexp(1, std::max(ilogbf(rounded), -126) - 23);
}

#define CHECK_FUNCTION(name, ulps, onDevice, onHost)                                                                   \
  __global__ void name(const float *xs, const float *ys, float *out) {                                                 \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                               \
    const float x = xs[i], y = ys[i];                                                                                  \
    out[i] = onDevice;                                                                                                 \
  }                                                                                                                    \
  void check_##name(const float *xs, const float *ys, const Array<float> &out) {                                       \
    name<<<kCount / 200, 200>>>(xs, ys, out.data);                                                                     \
    out.check(#name, [](int i, float got) {                                                                            \
      const double x = operand(i, 0), y = operand(i, 1);                                                               \
      return isWithin(got, onHost, ulps);                                                                              \
    });                                                                                                                \
  }

CHECK_FUNCTION(root, 0, sqrtf(x), sqrt(x))
CHECK_FUNCTION(exponential, 2, expf(x), exp(x))
CHECK_FUNCTION(inverse_root, 2, rsqrtf(x), 1 / sqrt(x))
CHECK_FUNCTION(power_of_two, 2, exp2f(x), exp2(x))
CHECK_FUNCTION(exp_less_one, 1, expm1f(x), expm1(x))
CHECK_FUNCTION(binary_log, 1, log2f(x), log2(x))
CHECK_FUNCTION(decimal_log, 2, log10f(x), log10(x))
CHECK_FUNCTION(log_of_one_more, 1, log1pf(x), log1p(x))
CHECK_FUNCTION(power, 4, powf(x, y), pow(x, y))
CHECK_FUNCTION(hyperbolic_tangent, 2, tanhf(x), tanh(x))
CHECK_FUNCTION(error_function, 2, erff(x), erf(x))

int main() {
  const Array<float> xs(kCount, [](int i) { return operand(i, 0); }), ys(kCount, [](int i) { return operand(i, 1); });
  const Array<float> out(kCount);
  for (auto check : {check_root, check_exponential, check_inverse_root, check_power_of_two, check_exp_less_one, check_binary_log, check_decimal_log,
                     check_log_of_one_more, check_power, check_hyperbolic_tangent, check_error_function})
    check(xs.data, ys.data, out);
  return finish();
}
