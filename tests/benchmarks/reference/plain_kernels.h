// The work of one thread in each kernel that ReferenceBenchmark.cpp times, for CUDA and for plain C++ alike.
#pragma once

#include <cmath>

#ifndef __CUDACC__
#define __device__
#endif

constexpr int kElements = 1 << 23;
constexpr int kSide = 256;

struct Saxpy {
  static constexpr int kThreads = kElements;
  __device__ static void at(int i, const float *x, float *y) { y[i] = 1.5f * x[i] + y[i]; }
};

struct Stencil {
  static constexpr int kThreads = kElements;
  __device__ static void at(int i, const float *x, float *y) {
    if (i >= kSide && i < kElements - kSide) y[i] = x[i - kSide] + x[i - 1] + x[i + 1] + x[i + kSide] - 4 * x[i];
  }
};

struct Sigmoid {
  static constexpr int kThreads = kElements;
  __device__ static void at(int i, const float *x, float *y) { y[i] = 1 / (1 + expf(-x[i])); }
};

struct MatrixProduct {
  static constexpr int kThreads = kSide * kSide;
  __device__ static void at(int i, const float *x, float *y) {
    float sum = 0;
    for (int k = 0; k < kSide; ++k) sum += x[i / kSide * kSide + k] * x[k * kSide + i % kSide];
    y[i] = sum;
  }
};
