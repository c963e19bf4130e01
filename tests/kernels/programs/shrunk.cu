// Kernels that the generator once found wrong, cut down.
#include "expect.cuh"

// The value lives in the output's buffer, and a choice must not overwrite it before reading it.
__global__ void uniform_replaces_output(const float *in, float *out, float fallback) {
  float value = ceilf(in[threadIdx.x]);
  if (value < 0) value = fallback;
  out[threadIdx.x] = value;
}

// Subtracting a scalar is a plain vector instruction, which needs a barrier before its result is read.
__global__ void decrement_then_choose(const unsigned *in, unsigned *out) {
  unsigned value = in[threadIdx.x];
  if ((value & 4) == 0) --value;
  out[threadIdx.x] = value;
}

int main() {
  const Array<float> reals(100, scrambled), replaced(100);
  uniform_replaces_output<<<1, 100>>>(reals.data, replaced.data, 0.5f);
  replaced.expect("uniform_replaces_output", [](int t) { return scrambled(t) < 0 ? 0.5f : scrambled(t); });
  const Array<unsigned> words(100, scrambled), lowered(100);
  decrement_then_choose<<<1, 100>>>(words.data, lowered.data);
  lowered.expect("decrement_then_choose", [](int t) { return scrambled(t) - ((scrambled(t) & 4) == 0); });
  return finish();
}
