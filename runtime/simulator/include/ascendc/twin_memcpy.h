/// The vendor's twin debugging has one address space, so code under its macros gives `GM_ADDR`s to `memcpy`.
/// The compiler driver includes this only then.
#pragma once

#include <string.h>

// Spelled out, so that a host file does not get the rest of the compiler's names.
inline __attribute__((always_inline)) void *memcpy(void *to, const __attribute__((address_space(1))) void *from,
                                                   size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    static_cast<char *>(to)[i] = static_cast<const __attribute__((address_space(1))) char *>(from)[i];
  return to;
}
