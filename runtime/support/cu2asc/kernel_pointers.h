/// Kernels as values: function pointers, launches from an array of arguments, and look-up by name.
#pragma once

#include "cu2asc/launch.h"

#include <string>
#include <tuple>

namespace cu2asc {
namespace detail {

using BoundKernel = std::function<void(const Launch &)>;
/// Copies a kernel's arguments out of an array of pointers to them.
using Binder = BoundKernel (*)(void **arguments);

struct Kernels {
  std::map<const void *, Binder> binders;
  std::map<std::string, const void *> byName;
};

template <auto Launcher> struct KernelEntry;

template <class... Parameters, void (*Launcher)(const Launch &, Parameters...)> struct KernelEntry<Launcher> {
  /// Has the type that the CUDA kernel had, so the program's own pointer types still fit.
  static void call(Parameters... arguments) {
    if (kRegistered)
      Launcher(*Launch::throughPointer, arguments...);
    else
      fatal("a kernel was launched through a pointer before main began");
  }

private:
  template <size_t... Index> static BoundKernel bind([[maybe_unused]] void **arguments, std::index_sequence<Index...>) {
    const std::tuple<Parameters...> values(*static_cast<Parameters *>(arguments[Index])...);
    return [values](const Launch &launch) { Launcher(launch, std::get<Index>(values)...); };
  }

  static bool registerBinder() {
    programState<Kernels>().binders[reinterpret_cast<const void *>(&call)] = [](void **arguments) {
      return bind(arguments, std::index_sequence_for<Parameters...>());
    };
    return true;
  }

  static inline const bool kRegistered = registerBinder();
};

/// Empty if the pointer is no kernel's.
inline BoundKernel bindKernel(const void *kernel, void **arguments) {
  const auto &binders = programState<Kernels>().binders;
  const auto found = binders.find(kernel);
  return found == binders.end() ? nullptr : found->second(arguments);
}

} // namespace detail

template <auto Launcher> constexpr auto kernelPointer = &detail::KernelEntry<Launcher>::call;

template <class Kernel> aclError launchKernel(Kernel *kernel, Dim3 grid, Dim3 block, void **arguments,
                                              size_t sharedBytes = 0, aclrtStream stream = nullptr) {
  const detail::BoundKernel bound = detail::bindKernel((const void *)kernel, arguments);
  if (!bound) return track(kErrorInvalidDeviceFunction);
  const aclError earlier = takeLastError();
  bound(Launch(grid, block, sharedBytes, stream));
  const aclError result = peekLastError();
  if (result == ACL_SUCCESS) track(earlier);
  return result;
}

enum LaunchAttributeId { kLaunchMayOverlap = 6, kLaunchPriority = 8 };

/// Those that are offered only tune a GPU's scheduling, so a launch ignores them.
struct LaunchAttribute {
  LaunchAttributeId id;
  union {
    int programmaticStreamSerializationAllowed, priority;
  } val;
};

struct LaunchConfig {
  Dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  aclrtStream stream;
  LaunchAttribute *attrs;
  unsigned numAttrs;
};

template <class... Parameters, class... Arguments>
aclError launchConfigured(const LaunchConfig *config, void (*kernel)(Parameters...), Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *pointers[] = {&converted..., nullptr};
    return launchKernel(kernel, config->gridDim, config->blockDim, pointers, config->dynamicSmemBytes, config->stream);
  }(std::forward<Arguments>(arguments)...);
}

} // namespace cu2asc

/// Lets the program find a kernel by the name that its module would export.
#define CU2ASC_EXPORT_KERNEL(symbol, ...)                                                                              \
  CU2ASC_AT_START(cu2asc::detail::programState<cu2asc::detail::Kernels>().byName[symbol] =                             \
                      reinterpret_cast<const void *>(cu2asc::kernelPointer<__VA_ARGS__>))
