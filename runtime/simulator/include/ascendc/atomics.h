/// The calls that the scalar unit and threads share by name: `asc_atomic_*` and `asc_dcci_single`.
#pragma once

#include "ascendc/runtime.h"

namespace cu2asc::sim {

enum class Space : uint8_t { Any, Global, Local };

template <class T> struct Pointee {
  using Type = T;
  static constexpr Space kSpace = Space::Any;
};
#ifndef __NPU_COMPILER_INTERNAL_PURE_SIMT__
template <class T> struct Pointee<__gm__ T> {
  using Type = T;
  static constexpr Space kSpace = Space::Global;
};
template <class T> struct Pointee<__ubuf__ T> {
  using Type = T;
  static constexpr Space kSpace = Space::Local;
};
#endif

/// The type without its address space.
template <class T> using Bare = typename Pointee<T>::Type;

template <class T> CU2ASC_API T fromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

/// What the lanes of a warp do once they have come together.
enum class Meeting : uint8_t { Step, Barrier, Ballot, Shuffle, Sum, Least, Greatest };

/// The compiler driver fills in the position, which says in what order a warp takes its paths. `operand` is the
/// source lane of a shuffle, or the `DataType` of a reduction.
extern "C" uint64_t cu2asc_device_meet(uint32_t position, Meeting meeting, uint64_t value, uint32_t operand) noexcept;

enum class AtomicOperation : uint8_t { Add, Sub, Exchange, Min, Max, And, Or, Xor, Increment, Decrement, Swap };

/// The compiler driver clears the first argument if the program ignores the result.
extern "C" uint64_t cu2asc_device_atomic(uint32_t givesResult, AtomicOperation operation, DataType type, Space space,
                                         uintptr_t address, uint64_t value, uint64_t expected) noexcept;

void invalidateLine(uintptr_t address, bool wholeCache) noexcept;

template <class T, class... Choices> constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

template <AtomicOperation Operation, class P> CU2ASC_API Bare<P> atomic(P *address, Bare<P> value, Bare<P> expected) {
  using T = Bare<P>;
  constexpr bool kCounts = Operation == AtomicOperation::Increment || Operation == AtomicOperation::Decrement;
  constexpr bool kIsBitwise = Operation >= AtomicOperation::And && Operation <= AtomicOperation::Xor;
  static_assert(kIsOneOf<T, uint32_t, uint64_t> || (!kCounts && kIsOneOf<T, int32_t, int64_t>) ||
                    (!kCounts && !kIsBitwise && std::is_same_v<T, float>) ||
                    (Operation == AtomicOperation::Add && kIsOneOf<T, half, bfloat16_t>),
                "this atomic does not take this type");
  cu2asc_device_meet(0, Meeting::Step, 0, 0);
  return fromBits<T>(cu2asc_device_atomic(1, Operation, dataTypeOf<T>(), Pointee<P>::kSpace,
                                          reinterpret_cast<uintptr_t>(address), bitsOf(value), bitsOf(expected)));
}

} // namespace cu2asc::sim

#if __NPU_ARCH__ == 3510
#define CU2ASC_ATOMIC CU2ASC_API
#else
#define CU2ASC_ATOMIC                                                                                                  \
  CU2ASC_API __attribute__((annotate("cu2asc.missing", "Atlas A2 has no scalar atomics: add with SetAtomicAdd and "    \
                                                       "DataCopyPad, or build for --npu-arch=dav-3510")))
#endif

#define CU2ASC_ATOMIC_CALL(name, Operation)                                                                            \
  template <class P> CU2ASC_ATOMIC cu2asc::sim::Bare<P> asc_atomic_##name(P *address, cu2asc::sim::Bare<P> value) {    \
    return cu2asc::sim::atomic<cu2asc::sim::AtomicOperation::Operation>(address, value, {});                           \
  }
CU2ASC_ATOMIC_CALL(add, Add)
CU2ASC_ATOMIC_CALL(sub, Sub)
CU2ASC_ATOMIC_CALL(exch, Exchange)
CU2ASC_ATOMIC_CALL(min, Min)
CU2ASC_ATOMIC_CALL(max, Max)
CU2ASC_ATOMIC_CALL(and, And)
CU2ASC_ATOMIC_CALL(or, Or)
CU2ASC_ATOMIC_CALL(xor, Xor)
CU2ASC_ATOMIC_CALL(inc, Increment)
CU2ASC_ATOMIC_CALL(dec, Decrement)
#undef CU2ASC_ATOMIC_CALL

template <class P> CU2ASC_ATOMIC cu2asc::sim::Bare<P> asc_atomic_cas(P *address, cu2asc::sim::Bare<P> expected,
                                                                     cu2asc::sim::Bare<P> value) {
  return cu2asc::sim::atomic<cu2asc::sim::AtomicOperation::Swap>(address, value, expected);
}
#undef CU2ASC_ATOMIC

CU2ASC_API void asc_dcci_single(__gm__ void *address) {
  cu2asc::sim::invalidateLine(reinterpret_cast<uintptr_t>(address), false);
}
