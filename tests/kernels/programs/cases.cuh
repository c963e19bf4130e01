// A case is one function that runs on both the host and the device, and must give the same results.
#pragma once

#include "expect.cuh"

#define BOTH __host__ __device__

template <class Case> __global__ void apply(const int *in, long long *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = Case::of(in[i]);
}

template <class Case> void checkCase(const char *name) {
  const int n = 70;
  const Array<int> in(n, scrambled);
  const Array<long long> out(n);
  apply<Case><<<3, 32>>>(in.data, out.data, n);
  out.expect(name, [](int i) { return Case::of(scrambled(i)); });
}

#define CHECK_CASE(Case) checkCase<Case>(#Case)
