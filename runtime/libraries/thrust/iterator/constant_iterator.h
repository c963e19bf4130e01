/// One value, again and again.
#pragma once

#include <thrust/detail/iterator.h>

namespace thrust {

template <class T> class constant_iterator : public detail::Iterator<constant_iterator<T>, T> {
public:
  static constexpr detail::Memory kMemory = detail::Memory::None;

  explicit constant_iterator(T value) : value_(value) {}

  T operator[](std::ptrdiff_t) const { return value_; }
  void advance(std::ptrdiff_t steps) { position_ += steps; }
  std::ptrdiff_t position() const { return position_; }
  detail::Repeated<T> view() const { return {value_}; }

private:
  T value_;
  std::ptrdiff_t position_ = 0;
};

template <class T> constant_iterator<T> make_constant_iterator(T value) { return constant_iterator<T>(value); }

} // namespace thrust
