/// Lets ACL launch a kernel by name or address, with arguments given as bytes. The compiler driver adds the calls.
#pragma once

#include "ascendc/builtins.h"

#include <utility>
#include <vector>

namespace cu2asc::sim {

struct ExportedKernel {
  struct Parameter {
    size_t bytes, alignment;
  };

  const char *name;
  void *address;
  std::vector<Parameter> parameters;
  /// Each argument points at a value.
  void (*call)(void *address, void *const *arguments);
};

bool addExportedKernel(ExportedKernel kernel);

template <class... Parameters, size_t... Indices>
void callWithValues(void *address, [[maybe_unused]] void *const *arguments, std::index_sequence<Indices...>) {
  reinterpret_cast<void (*)(Parameters...)>(address)(*static_cast<Parameters *>(arguments[Indices])...);
}

template <class... Parameters> bool exportKernel(const char *name, void (*kernel)(Parameters...)) {
  return addExportedKernel({name,
                            reinterpret_cast<void *>(kernel),
                            {{sizeof(Parameters), alignof(Parameters)}...},
                            [](void *address, void *const *arguments) {
                              callWithValues<Parameters...>(address, arguments,
                                                            std::index_sequence_for<Parameters...>());
                            }});
}

} // namespace cu2asc::sim
