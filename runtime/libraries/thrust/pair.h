/// A pair that kernels can assign, which `std::pair` is only from C++20.
#pragma once

namespace thrust {

template <class First, class Second> struct pair {
  using first_type = First;
  using second_type = Second;

  __host__ __device__ pair() : first(), second() {}
  __host__ __device__ pair(const First &a, const Second &b) : first(a), second(b) {}
  template <class A, class B> __host__ __device__ pair(const pair<A, B> &other)
      : first(other.first), second(other.second) {}

  __host__ __device__ bool operator==(const pair &other) const {
    return first == other.first && second == other.second;
  }
  __host__ __device__ bool operator!=(const pair &other) const { return !(*this == other); }
  __host__ __device__ bool operator<(const pair &other) const {
    return first < other.first || (!(other.first < first) && second < other.second);
  }

  First first;
  Second second;
};

template <class First, class Second> __host__ __device__ pair<First, Second> make_pair(First a, Second b) {
  return {a, b};
}

} // namespace thrust
