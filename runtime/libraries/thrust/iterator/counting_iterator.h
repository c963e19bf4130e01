/// The numbers from a first one on.
#pragma once

#include <thrust/detail/iterator.h>

namespace thrust {

template <class T> class counting_iterator : public detail::Iterator<counting_iterator<T>, T> {
public:
  static constexpr detail::Memory kMemory = detail::Memory::None;

  explicit counting_iterator(T first = T()) : first_(first) {}

  T operator[](std::ptrdiff_t index) const { return first_ + index; }
  void advance(std::ptrdiff_t steps) { first_ += steps; }
  std::ptrdiff_t position() const { return first_; }
  detail::Counted<T> view() const { return {first_}; }

private:
  T first_;
};

template <class T> counting_iterator<T> make_counting_iterator(T first) { return counting_iterator<T>(first); }

} // namespace thrust
