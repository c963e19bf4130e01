// What the programs here share. Each checks its results against host code, so the reference is tested too.
#pragma once

#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>

static int failures = 0;

// Zeroed device memory.
template <class T> struct Array {
  T *data;
  int size;

  explicit Array(int count) : size(count) {
    cudaMalloc(&data, size * sizeof(T));
    cudaMemset(data, 0, size * sizeof(T));
  }
  template <class Fill> Array(int count, Fill fill) : Array(count) {
    T *host = new T[size]();
    for (int i = 0; i < size; ++i) host[i] = fill(i);
    cudaMemcpy(data, host, size * sizeof(T), cudaMemcpyHostToDevice);
    delete[] host;
  }
  Array(const Array &) = delete;
  ~Array() { cudaFree(data); }

  // `isRight` takes an index and the element there.
  template <class Test> void check(const char *name, Test isRight) const {
    T *host = new T[size];
    cudaMemcpy(host, data, size * sizeof(T), cudaMemcpyDeviceToHost);
    for (int i = 0; i < size; ++i) {
      if (isRight(i, host[i])) continue;
      printf("FAIL %s at %d\n", name, i);
      ++failures;
      break;
    }
    delete[] host;
  }

  template <class Wanted> void expect(const char *name, Wanted wanted) const {
    check(name, [&](int i, const T &got) { return got == static_cast<T>(wanted(i)); });
  }
};

template <class Term> auto sumOver(int first, int end, Term term) {
  decltype(term(0) + 0) sum = 0;
  for (int k = first; k < end; ++k) sum += term(k);
  return sum;
}

__host__ __device__ inline int scrambled(int i) { return i * 7919 % 211 - 90; }

static int finish() {
  if (failures == 0) printf("PASS\n");
  return failures;
}
