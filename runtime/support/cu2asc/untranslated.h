/// Stands in for CUDA types that have no counterpart, in declarations whose users the program never runs.
#pragma once

#include <cstddef>

namespace cu2asc {

/// The number keeps different types apart, for overloads. Size and alignment are the original's, for layouts.
template <int kNumber, size_t kBytes, size_t kAlignment> struct alignas(kAlignment) Untranslated {
  Untranslated() = default;
  constexpr Untranslated(std::nullptr_t) : bytes{} {}

  unsigned char bytes[kBytes];
};

} // namespace cu2asc

/// A macro, so that it can stand in another macro's argument.
#define CU2ASC_UNTRANSLATED(number, bytes, alignment) cu2asc::Untranslated<number, bytes, alignment>
