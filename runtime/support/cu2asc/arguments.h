/// How a launcher hands its arguments to a kernel.
#pragma once

#include "cu2asc/launch.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

namespace cu2asc {

/// Any device pointer as a GM_ADDR.
inline uint8_t *address(const volatile void *pointer) { return static_cast<uint8_t *>(const_cast<void *>(pointer)); }

/// The bytes at an offset into a value: a private field, or the bits of a type that a kernel cannot take.
template <class Field, class Value> Field fieldAt(const Value &value, size_t offset) {
  Field field;
  std::memcpy(&field, reinterpret_cast<const unsigned char *>(&value) + offset, sizeof field);
  return field;
}

/// A copy in device memory of an argument that is too large for a launch.
template <class Value> void *upload(const Launch &launch, const Value &value) {
  void *copy = launch.workspace(sizeof value);
  // An earlier launch may still be reading the workspace.
  if (aclrtSynchronizeStream(launch.stream) != ACL_SUCCESS ||
      aclrtMemcpy(copy, sizeof value, &value, sizeof value, ACL_MEMCPY_HOST_TO_DEVICE) != ACL_SUCCESS)
    launch.refuse("a kernel argument could not be copied to the device");
  return copy;
}

} // namespace cu2asc
