/// Error codes, and each host thread's last error.
#pragma once

#include "acl/acl.h"

// An extension is built with torch_npu's copy of ACL's headers, which cannot be mixed with CANN's and lacks these.
#ifdef TORCH_EXTENSION_NAME
extern "C" {
aclError aclrtResetDeviceForce(int32_t device);
aclError aclrtHostUnregister(void *host);
aclError aclrtHostGetDevicePointer(void *host, void **device, uint32_t flags);
aclError aclrtMemAllocManaged(void **memory, uint64_t bytes, uint32_t flags);
}
#ifndef ACL_RT_MEM_ATTACH_GLOBAL
#define ACL_RT_MEM_ATTACH_GLOBAL 1U
#endif
#endif

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace cu2asc {

/// Calls X(name, code, text) for each error that CUDA programs test for. One that ACL has too takes ACL's code.
#define CU2ASC_ERRORS(X)                                                                                               \
  X(InvalidValue, ACL_ERROR_INVALID_PARAM, "invalid argument")                                                         \
  X(MemoryAllocation, ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory")                                                 \
  X(InitializationError, ACL_ERROR_UNINITIALIZE, "initialization error")                                               \
  X(CudartUnloading, 4, "driver shutting down")                                                                        \
  X(InvalidConfiguration, 9, "invalid configuration argument")                                                         \
  X(InvalidPitchValue, 12, "invalid pitch argument")                                                                   \
  X(InvalidSymbol, 13, "invalid device symbol")                                                                        \
  X(InvalidHostPointer, 16, "invalid host pointer")                                                                    \
  X(InvalidDevicePointer, 17, "invalid device pointer")                                                                \
  X(InvalidTexture, 18, "invalid texture reference")                                                                   \
  X(InvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                                                   \
  X(InsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version")                            \
  X(DevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")                                       \
  X(MissingConfiguration, 52, "__global__ function call is not configured")                                            \
  X(InvalidDeviceFunction, 98, "invalid device function")                                                              \
  X(NoDevice, ACL_ERROR_RT_NO_DEVICE, "no CUDA-capable device is detected")                                            \
  X(InvalidDevice, ACL_ERROR_RT_INVALID_DEVICEID, "invalid device ordinal")                                            \
  X(NoKernelImageForDevice, 209, "no kernel image is available for execution on the device")                           \
  X(UnsupportedLimit, 215, "limit is not supported on this architecture")                                              \
  X(PeerAccessUnsupported, 217, "peer access is not supported between these two devices")                              \
  X(InvalidResourceHandle, 400, "invalid resource handle")                                                             \
  X(IllegalState, 401, "the operation cannot be performed in the present state")                                       \
  X(SymbolNotFound, 500, "named symbol not found")                                                                     \
  X(NotReady, 600, "device not ready")                                                                                 \
  X(IllegalAddress, 700, "an illegal memory access was encountered")                                                   \
  X(LaunchOutOfResources, 701, "too many resources requested for launch")                                              \
  X(LaunchTimeout, 702, "the launch timed out and was terminated")                                                     \
  X(PeerAccessAlreadyEnabled, 704, "peer access is already enabled")                                                   \
  X(PeerAccessNotEnabled, 705, "peer access has not been enabled")                                                     \
  X(SetOnActiveProcess, 708, "cannot set while device is active in this process")                                      \
  X(Assert, ACL_ERROR_RT_VECTOR_CORE_TRAP_EXCEPTION, "device-side assert triggered")                                   \
  X(HostMemoryAlreadyRegistered, 712, "part or all of the requested memory range is already mapped")                   \
  X(HostMemoryNotRegistered, 713, "pointer does not correspond to a registered memory region")                         \
  X(MisalignedAddress, 716, "misaligned address")                                                                      \
  X(LaunchFailure, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "unspecified launch failure")                                   \
  X(CooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")                                           \
  X(NotPermitted, 800, "operation not permitted")                                                                      \
  X(NotSupported, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "operation not supported")                                         \
  X(StreamCaptureUnsupported, 900, "operation not permitted when stream is capturing")                                 \
  X(StreamCaptureInvalidated, 901, "operation failed due to a previous error during capture")                          \
  X(GraphExecUpdateFailure, 910, "the graph update was not performed")                                                 \
  X(Unknown, 999, "unknown error")

#define CU2ASC_DEFINE_ERROR(name, code, text) constexpr aclError kError##name = code;
CU2ASC_ERRORS(CU2ASC_DEFINE_ERROR)
#undef CU2ASC_DEFINE_ERROR

namespace detail {

struct ErrorText {
  aclError code;
  const char *name;
  const char *text;
};

/// Names and texts are CUDA's, so that a program prints what it did before.
inline ErrorText describeError(aclError code) {
#define CU2ASC_DESCRIBE_ERROR(name, code, text)                                                                        \
  {code,                                                                                                               \
   "cuda"                                                                                                              \
   "Error" #name,                                                                                                      \
   text},
  static constexpr ErrorText kTexts[] = {{ACL_SUCCESS,
                                          "cuda"
                                          "Success",
                                          "no error"},
                                         CU2ASC_ERRORS(CU2ASC_DESCRIBE_ERROR)};
#undef CU2ASC_DESCRIBE_ERROR
  for (const ErrorText &entry : kTexts)
    if (entry.code == code) return entry;
  return {code, "unrecognized error code", "unrecognized error code"};
}

inline thread_local aclError lastError = ACL_SUCCESS;
/// A kernel's failure, which CUDA reports from every later call until the device is reset.
inline std::atomic<aclError> stickyError{ACL_SUCCESS};

} // namespace detail

/// Passes a result on, and keeps a failure as this thread's last error. ACL's layers have codes of their own for one
/// condition, which become one here.
inline aclError track(aclError result) {
  if (result == ACL_ERROR_RT_PARAM_INVALID) result = kErrorInvalidValue;
  if (result == ACL_ERROR_BAD_ALLOC) result = kErrorMemoryAllocation;
  if (result != ACL_SUCCESS) detail::lastError = result;
  if (result == kErrorAssert || result == kErrorLaunchFailure) detail::stickyError = result;
  return result;
}

inline aclError peekLastError() {
  return detail::stickyError != ACL_SUCCESS ? detail::stickyError.load() : detail::lastError;
}

inline aclError takeLastError() {
  const aclError result = peekLastError();
  detail::lastError = ACL_SUCCESS;
  return result;
}

inline const char *errorText(aclError code) { return detail::describeError(code).text; }
inline const char *errorName(aclError code) { return detail::describeError(code).name; }

/// Stands in for a call that only tunes a GPU.
template <class... Arguments> aclError ignoreHint(const Arguments &...) { return ACL_SUCCESS; }

/// Stands in for a query whose answer is fixed.
template <class Result, class Value> aclError answer(Result *result, Value value) {
  if (result == nullptr) return track(kErrorInvalidValue);
  *result = static_cast<Result>(value);
  return ACL_SUCCESS;
}

/// Ends the program where going on would give wrong results.
[[noreturn]] inline void fatal(const char *why) {
  std::fflush(nullptr);
  std::fprintf(stderr, "cu2asc: %s\n", why);
  std::abort();
}

} // namespace cu2asc

/// Leaves the function with the step's error, if it has one.
#define CU2ASC_TRY(step)                                                                                               \
  do {                                                                                                                 \
    if (const aclError cu2ascFailure = cu2asc::track(step)) return cu2ascFailure;                                      \
  } while (false)
