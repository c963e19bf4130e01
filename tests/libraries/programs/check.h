// Both sides run the same library headers, so each program also holds its results to plain host C++.
#pragma once

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>
#include <vector>

inline int failures = 0;

#define CHECK(...) ((__VA_ARGS__) ? 0 : (std::printf("FAIL at line %d\n", __LINE__), ++failures))

inline int finish() {
  std::puts(failures == 0 ? "PASS" : "FAIL");
  return failures != 0;
}

/// Whole numbers in [-range, range], with many repeats, whose sums are exact in float.
template <class T> std::vector<T> numbers(size_t count, int range = 50) {
  static unsigned state = 1;
  std::vector<T> values(count);
  for (T &value : values) {
    state = state * 1664525 + 1013904223;
    value = static_cast<T>(static_cast<int>((state >> 8) % (2 * range + 1)) - range);
  }
  return values;
}

template <class T> struct Buffer {
  T *data = nullptr;
  size_t count;

  explicit Buffer(const std::vector<T> &values) : count(values.size()) {
    cudaMalloc(&data, count * sizeof(T));
    cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  explicit Buffer(size_t size) : Buffer(std::vector<T>(size)) {}
  ~Buffer() { cudaFree(data); }

  std::vector<T> read() const {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }
};

/// The map x -> scale * x + shift. Composing maps is associative and not commutative.
struct Affine {
  unsigned scale, shift;

  bool operator==(const Affine &other) const { return scale == other.scale && shift == other.shift; }
};

struct Compose {
  __host__ __device__ Affine operator()(Affine a, Affine b) const {
    return {a.scale * b.scale, a.shift * b.scale + b.shift};
  }
};

inline std::vector<Affine> maps(size_t count) {
  std::vector<Affine> result;
  for (const int number : numbers<int>(count, 1000)) result.push_back({2u * number + 1, 7u * number + 3});
  return result;
}
