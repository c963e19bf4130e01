/// Device variables. The host object gives the first value and the name; kernels use a copy in device memory.
#pragma once

#include "cu2asc/memory.h"

#include <type_traits>

namespace cu2asc {
namespace detail {

/// Device memory for our own use, with room for a DMA tail.
inline void *allocateOwn(size_t bytes, bool managed = false) {
  const size_t padded = (bytes + 511) / 512 * 512 + 32;
  void *pointer = nullptr;
  const aclError result = managed ? allocateManaged(onDevice(&pointer), padded)
                                  : aclrtMalloc(onDevice(&pointer), padded, ACL_MEM_MALLOC_HUGE_FIRST);
  if (result != ACL_SUCCESS) fatal("cannot allocate device memory for a variable or a workspace");
  return pointer;
}

struct Symbol {
  const void *image = nullptr;
  size_t bytes = 0;
  bool managed = false;
  std::map<std::pair<int, unsigned>, void *> storage; ///< By device, and by the number of resets so far.
};

struct Symbols {
  std::mutex mutex;
  std::map<const void *, Symbol> byImage;
};

template <class T> const void *imageOf(const T &variable) {
  return const_cast<const void *>(static_cast<const volatile void *>(std::addressof(variable)));
}

template <class T> Symbol *declareSymbol(const T &variable, bool managed = false) {
  Symbols &symbols = programState<Symbols>();
  const std::lock_guard<std::mutex> lock(symbols.mutex);
  const void *image = imageOf(variable);
  return &symbols.byImage.emplace(image, Symbol{image, sizeof(T), managed, {}}).first->second;
}

/// Takes a variable, or its address as a `const void *`. Null if it is neither.
template <class T> Symbol *findSymbol(const T &symbol) {
  if constexpr (std::is_pointer_v<T>) {
    Symbols &symbols = programState<Symbols>();
    const std::lock_guard<std::mutex> lock(symbols.mutex);
    auto found = symbols.byImage.find(imageOf(symbol));
    if constexpr (std::is_same_v<T, const void *>)
      if (found == symbols.byImage.end()) found = symbols.byImage.find(symbol);
    return found == symbols.byImage.end() ? nullptr : &found->second;
  } else {
    return declareSymbol(symbol);
  }
}

inline uint8_t *storageOf(Symbol &symbol) {
  const int device = currentDevice();
  const std::lock_guard<std::mutex> lock(programState<Symbols>().mutex);
  void *&storage = symbol.storage[{symbol.managed ? 0 : device, programState<Session>().resets}];
  if (storage == nullptr) {
    storage = allocateOwn(symbol.bytes, symbol.managed);
    if (symbol.managed)
      std::memcpy(storage, symbol.image, symbol.bytes);
    else if (aclrtMemcpy(storage, symbol.bytes, symbol.image, symbol.bytes, ACL_MEMCPY_HOST_TO_DEVICE) != ACL_SUCCESS)
      fatal("cannot initialise a device variable");
  }
  return static_cast<uint8_t *>(storage);
}

/// Calls `use` with the device address of bytes [offset, offset + bytes) of the symbol.
template <class T, class Use> aclError withSymbol(const T &name, size_t offset, size_t bytes, Use use) {
  Symbol *symbol = findSymbol(name);
  if (symbol == nullptr) return track(kErrorInvalidSymbol);
  if (offset > symbol->bytes || bytes > symbol->bytes - offset) return track(kErrorInvalidValue);
  return use(storageOf(*symbol) + offset);
}

} // namespace detail

template <class T> uint8_t *deviceAddress(const T &variable) {
  return detail::storageOf(*detail::declareSymbol(variable));
}

/// A managed variable, as the host and kernels both see it.
template <class T> T &managed(T &variable) {
  return *reinterpret_cast<T *>(detail::storageOf(*detail::declareSymbol(variable, true)));
}

template <class T> aclError copyToSymbol(const T &symbol, const void *src, size_t bytes, size_t offset = 0,
                                         aclrtMemcpyKind kind = ACL_MEMCPY_HOST_TO_DEVICE) {
  return detail::withSymbol(symbol, offset, bytes, [&](void *dst) { return copy(dst, src, bytes, kind); });
}

template <class T> aclError copyFromSymbol(void *dst, const T &symbol, size_t bytes, size_t offset = 0,
                                           aclrtMemcpyKind kind = ACL_MEMCPY_DEVICE_TO_HOST) {
  return detail::withSymbol(symbol, offset, bytes, [&](void *src) { return copy(dst, src, bytes, kind); });
}

template <class T> aclError copyToSymbolAsync(const T &symbol, const void *src, size_t bytes, size_t offset = 0,
                                              aclrtMemcpyKind kind = ACL_MEMCPY_HOST_TO_DEVICE,
                                              aclrtStream stream = nullptr) {
  return detail::withSymbol(symbol, offset, bytes, [&](void *dst) { return copyAsync(dst, src, bytes, kind, stream); });
}

template <class T> aclError copyFromSymbolAsync(void *dst, const T &symbol, size_t bytes, size_t offset = 0,
                                                aclrtMemcpyKind kind = ACL_MEMCPY_DEVICE_TO_HOST,
                                                aclrtStream stream = nullptr) {
  return detail::withSymbol(symbol, offset, bytes, [&](void *src) { return copyAsync(dst, src, bytes, kind, stream); });
}

template <class T> aclError getSymbolAddress(void **pointer, const T &symbol) {
  return detail::withSymbol(symbol, 0, 0, [&](void *address) { return answer(pointer, address); });
}

template <class T> aclError getSymbolSize(size_t *bytes, const T &name) {
  const detail::Symbol *symbol = detail::findSymbol(name);
  return symbol ? answer(bytes, symbol->bytes) : track(kErrorInvalidSymbol);
}

} // namespace cu2asc

#define CU2ASC_JOIN_TOKENS(a, b) a##b
#define CU2ASC_JOIN(a, b) CU2ASC_JOIN_TOKENS(a, b)
#define CU2ASC_AT_START(...) [[maybe_unused]] static const auto CU2ASC_JOIN(cu2ascAtStart, __COUNTER__) = __VA_ARGS__

#define CU2ASC_DEVICE_VARIABLE(name) CU2ASC_AT_START(cu2asc::detail::declareSymbol(name))
#define CU2ASC_MANAGED_VARIABLE(name) CU2ASC_AT_START(cu2asc::detail::declareSymbol(name, true))
