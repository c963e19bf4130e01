/// A function of another iterator's values.
#pragma once

#include <thrust/detail/iterator.h>

namespace thrust {

template <class Function, class Base,
          class Value = std::decay_t<decltype(std::declval<Function &>()(std::declval<detail::ValueOf<Base> &>()))>>
class transform_iterator : public detail::Iterator<transform_iterator<Function, Base, Value>, Value> {
public:
  static constexpr detail::Memory kMemory = detail::kMemoryOf<Base>;

  transform_iterator(Base base, Function function) : base_(base), function_(function) {}

  Value operator[](std::ptrdiff_t index) const { return Function(function_)(detail::ValueOf<Base>(base_[index])); }
  void advance(std::ptrdiff_t steps) { base_ += steps; }
  Base position() const { return base_; }
  auto view() const { return detail::mapped(base_, function_); }

private:
  Base base_;
  Function function_;
};

template <class Base, class Function>
transform_iterator<Function, Base> make_transform_iterator(Base base, Function function) {
  return {base, function};
}

} // namespace thrust
