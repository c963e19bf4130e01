// Sizes from the command line, and device arrays with repeatable contents.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

inline int sizeArgument(int argc, char **argv, int number) {
  if (number < argc && atoi(argv[number]) > 0) return atoi(argv[number]);
  fprintf(stderr, "%s needs a positive size as argument %d\n", argv[0], number);
  exit(2);
}

inline int ceilDiv(int a, int b) { return (a + b - 1) / b; }

template <typename T> T *deviceArray(size_t count) {
  T *data;
  cudaMalloc(&data, count * sizeof(T));
  return data;
}

template <typename T> T *upload(const std::vector<T> &values) {
  T *data = deviceArray<T>(values.size());
  cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

// Values from `low` up to `high`. They repeat with a prime period, so that large arrays are quick to make.
template <typename T> T *randomArray(size_t count, float low, float high) {
  const size_t period = 65521;
  static unsigned state = 1;
  std::vector<T> values(count);
  for (size_t i = 0; i < std::min(period, count); i++) {
    state = state * 1664525u + 1013904223u;
    values[i] = static_cast<T>(low + (high - low) * (state >> 12) / 1048576.0f);
  }
  for (size_t i = period; i < count; i += period) std::copy_n(values.begin(), std::min(period, count - i), &values[i]);
  return upload(values);
}

// Copies a result back, which is what `cu2asc verify` compares.
template <typename T> std::vector<T> download(const T *data, size_t count) {
  std::vector<T> values(count);
  if (cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost) != cudaSuccess) exit(1);
  return values;
}
