/// Stands in for CUDA types that have no counterpart, in code that the program never runs.
#pragma once

namespace cu2asc {

/// The number keeps different types apart, for overloads.
template <int kNumber> struct Untranslated {
  template <class... Anything> constexpr Untranslated(const Anything &...) {}
};

} // namespace cu2asc
