/// What Thrust's iterators share. They live on the host, and give kernels a `view()` to index.
#pragma once

#include <thrust/execution_policy.h>

namespace thrust::detail {

/// `Self` supplies `operator[]`, `advance` and `position`.
template <class Self, class Value, class Reference = Value> struct Iterator {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Value;
  using reference = Reference;
  using pointer = void;
  using difference_type = std::ptrdiff_t;

  Reference operator*() const { return static_cast<const Self &>(*this)[0]; }
  Self &operator+=(difference_type steps) {
    static_cast<Self &>(*this).advance(steps);
    return static_cast<Self &>(*this);
  }
  Self &operator-=(difference_type steps) { return *this += -steps; }
  Self &operator++() { return *this += 1; }
  Self &operator--() { return *this -= 1; }
  Self operator++(int) { return ++*this - 1; }
  Self operator--(int) { return --*this + 1; }

  friend Self operator+(Self from, difference_type steps) { return from += steps; }
  friend Self operator-(Self from, difference_type steps) { return from -= steps; }
  friend difference_type operator-(const Self &a, const Self &b) { return a.position() - b.position(); }
  friend bool operator==(const Self &a, const Self &b) { return a - b == 0; }
  friend bool operator!=(const Self &a, const Self &b) { return a - b != 0; }
  friend bool operator<(const Self &a, const Self &b) { return a - b < 0; }
  friend bool operator<=(const Self &a, const Self &b) { return a - b <= 0; }
  friend bool operator>(const Self &a, const Self &b) { return a - b > 0; }
  friend bool operator>=(const Self &a, const Self &b) { return a - b >= 0; }
};

template <class T> struct Repeated {
  T value;

  __device__ T operator[](long long) { return value; }
};

template <class T> struct Counted {
  T first;

  __device__ T operator[](long long index) { return first + static_cast<T>(index); }
};

template <class In, class Function> struct Mapped {
  In in;
  Function function;

  __device__ auto operator[](long long index) { return function(in[index]); }
};

template <class Left, class Right, class Function> struct Combined {
  Left left;
  Right right;
  Function function;

  __device__ auto operator[](long long index) { return function(left[index], right[index]); }
};

template <class In, class Function> auto mapped(In in, Function function) {
  return Mapped<decltype(viewOf(in)), Function>{viewOf(in), function};
}

template <class Left, class Right, class Function> auto combined(Left left, Right right, Function function) {
  return Combined<decltype(viewOf(left)), decltype(viewOf(right)), Function>{viewOf(left), viewOf(right), function};
}

} // namespace thrust::detail
