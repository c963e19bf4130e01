/// Device code is generated for the values that macros, constants and types had at translation. Pins stop a build in
/// which one has changed, since the host would then disagree with the kernels.
#pragma once

#include <cstddef>
#include <type_traits>

namespace cu2asc {

/// Compares two spellings, spaces aside.
constexpr bool sameTokens(const char *a, const char *b) {
  for (;; ++a, ++b) {
    while (*a == ' ') ++a;
    while (*b == ' ') ++b;
    if (*a != *b || *a == '\0') return *a == *b;
  }
}

} // namespace cu2asc

#define CU2ASC_SPELLING(...) #__VA_ARGS__

#define CU2ASC_PIN(...) static_assert(__VA_ARGS__, "the device code was generated for another value: translate again")
#define CU2ASC_PIN_MACRO(use, ...)                                                                                     \
  static_assert(cu2asc::sameTokens(CU2ASC_SPELLING(use), CU2ASC_SPELLING(__VA_ARGS__)),                                \
                "the device code was generated for " #use " = " #__VA_ARGS__ ": translate again")
