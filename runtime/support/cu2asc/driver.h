/// The CUDA driver API, as far as programs use it to find a kernel by name and launch it.
///
/// Kernels are linked into the program, so a module is only a token: its file or image is not read.
#pragma once

#include "cu2asc/kernel_pointers.h"
#include "cu2asc/properties.h"

namespace cu2asc::driver {

/// A type apart from `aclError`, since programs overload on the two.
enum Result : aclError {
  kSuccess = ACL_SUCCESS,
  kInvalidValue = kErrorInvalidValue,
  kOutOfMemory = kErrorMemoryAllocation,
  kNotInitialized = kErrorInitializationError,
  kNoDevice = kErrorNoDevice,
  kInvalidDevice = kErrorInvalidDevice,
  kFileNotFound = 301,
  kInvalidHandle = kErrorInvalidResourceHandle,
  kNotFound = kErrorSymbolNotFound,
  kNotReady = kErrorNotReady,
  kNotSupported = kErrorNotSupported,
  kUnknown = kErrorUnknown
};

using Address = unsigned long long;
using Context = struct ContextToken *;
using Module = struct ModuleToken *;
using Function = const struct FunctionToken *;

struct ContextParameters {};

inline void *pointerTo(Address address) { return reinterpret_cast<void *>(address); }

inline Result init(unsigned /*flags*/) { return Result(useDevice()); }
inline Result getVersion(int *version) { return Result(cu2asc::getVersion(version)); }
inline Result getErrorText(Result error, const char **text) { return Result(answer(text, errorText(error))); }
inline Result getErrorName(Result error, const char **name) { return Result(answer(name, errorName(error))); }
inline Result getDeviceCount(int *count) { return Result(cu2asc::getDeviceCount(count)); }
inline Result getTotalMemory(size_t *bytes, int) { return Result(answer(bytes, kDeviceProperties.totalGlobalMem)); }

inline Result getDevice(int *device, int ordinal) {
  return checkDevice(ordinal) == ACL_SUCCESS ? Result(answer(device, ordinal)) : kInvalidDevice;
}

inline Result getDeviceName(char *name, int length, int device) {
  std::snprintf(name, length, "%s", kDeviceProperties.name);
  return Result(checkDevice(device));
}

inline Result getDeviceAttribute(int *value, Attribute attribute, int device) {
  return Result(cu2asc::getDeviceAttribute(value, attribute, device));
}

inline Result canAccessPeer(int *canAccess, int device, int peer) {
  return Result(cu2asc::canAccessPeer(canAccess, device, peer));
}

/// A context stands for its device.
inline Result createContext(Context *context, unsigned /*flags*/, int device) {
  *context = reinterpret_cast<Context>(static_cast<uintptr_t>(device) + 1);
  return Result(setDevice(device));
}

inline Result createContext(Context *context, const ContextParameters *, unsigned flags, int device) {
  return createContext(context, flags, device);
}

inline Result setContext(Context context) {
  return context == nullptr ? kSuccess : Result(setDevice(static_cast<int>(reinterpret_cast<uintptr_t>(context) - 1)));
}

inline Result getContextDevice(int *device) { return Result(cu2asc::getDevice(device)); }
inline Result synchronize() { return Result(waitForDevice()); }
inline Result destroyContext(Context) { return synchronize(); }

inline Result loadModule(Module *module, const void * /*pathOrImage*/) {
  static char theModule;
  return Result(answer(module, reinterpret_cast<Module>(&theModule)));
}

inline Result unloadModule(Module) { return kSuccess; }

inline Result getFunction(Function *function, Module, const char *name) {
  const auto &kernels = detail::programState<detail::Kernels>().byName;
  const auto found = kernels.find(name);
  return found == kernels.end() ? kNotFound : Result(answer(function, found->second));
}

inline Result allocate(Address *address, size_t bytes) {
  void *pointer = nullptr;
  const aclError result = bytes == 0 ? kErrorInvalidValue : cu2asc::allocate(&pointer, bytes);
  *address = reinterpret_cast<Address>(pointer);
  return Result(result);
}

inline Result release(Address address) { return Result(cu2asc::release(pointerTo(address))); }

inline Result copyToDevice(Address dst, const void *src, size_t bytes) {
  return Result(copy(pointerTo(dst), src, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
}

inline Result copyToHost(void *dst, Address src, size_t bytes) {
  return Result(copy(dst, pointerTo(src), bytes, ACL_MEMCPY_DEVICE_TO_HOST));
}

inline Result copyOnDevice(Address dst, Address src, size_t bytes) {
  return Result(copy(pointerTo(dst), pointerTo(src), bytes, ACL_MEMCPY_DEVICE_TO_DEVICE));
}

inline Result fillBytes(Address dst, unsigned char value, size_t count) {
  return Result(fill(pointerTo(dst), value, count));
}

inline Result createStream(aclrtStream *stream, unsigned flags) { return Result(cu2asc::createStream(stream, flags)); }
inline Result destroyStream(aclrtStream stream) { return Result(cu2asc::destroyStream(stream)); }
inline Result synchronizeStream(aclrtStream stream) { return Result(cu2asc::synchronizeStream(stream)); }

inline Result launch(Function function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                     unsigned blockY, unsigned blockZ, unsigned sharedBytes, aclrtStream stream, void **arguments,
                     void **extra) {
  if (extra != nullptr) fatal("kernel arguments in a packed buffer are not supported");
  return Result(
      launchKernel(function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, arguments, sharedBytes, stream));
}

} // namespace cu2asc::driver
