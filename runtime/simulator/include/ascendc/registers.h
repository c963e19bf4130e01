/// The vector registers that a `__simd_vf__` function computes in.
#pragma once

#include "ascendc/runtime.h"

namespace cu2asc::sim {

inline constexpr uint32_t kRegisterBytes = 256;

struct Register {
  uint8_t bytes[kRegisterBytes];
  uint8_t undefined[kRegisterBytes]; ///< Not 0 for a byte that came from memory without a value.
};

/// A lane is active if the entry of its first byte is set.
struct Predicate {
  bool isSet[kRegisterBytes];
};

template <class T> struct TypedRegister : Register {};

void loadRegister(Register &to, uintptr_t pointer, bool isAligned) noexcept;
/// A null mask stores every lane.
void storeRegister(uintptr_t pointer, const Register &from, DataType type, const Predicate *mask,
                   bool isAligned) noexcept;
void fillRegister(Register &to, DataType type, uint64_t value) noexcept;
/// Inactive lanes become 0. `b` is null for an operation with one source.
void computeRegister(Operation operation, DataType type, Register &to, const Register &a, const Register *b,
                     const Predicate &mask) noexcept;
void compareRegisters(AscendC::CMPMODE mode, DataType type, Predicate &to, const Register &a, const Register &b,
                      const Predicate &mask) noexcept;
void selectRegisters(DataType type, Register &to, const Register &a, const Register &b, const Predicate &mask) noexcept;
void combinePredicates(Operation operation, Predicate &to, const Predicate &a, const Predicate &b,
                       const Predicate &mask) noexcept;
/// Activates the first `remaining` lanes, and takes a register's worth off that.
void takeLanes(Predicate &to, uint32_t laneBytes, uint32_t &remaining) noexcept;

/// A scalar operand, which costs no instruction of its own.
template <class T> CU2ASC_API TypedRegister<T> everyLane(T value) {
  TypedRegister<T> result{};
  for (uint32_t at = 0; at < kRegisterBytes; at += sizeof(T)) __builtin_memcpy(result.bytes + at, &value, sizeof(T));
  return result;
}

CU2ASC_API Predicate firstLanes(uint32_t laneBytes, uint32_t &remaining) {
  Predicate mask;
  takeLanes(mask, laneBytes, remaining);
  return mask;
}

} // namespace cu2asc::sim

/// `Dummy` keeps a call that starts threads from coming here.
template <auto Function, class... Arguments, class Dummy = decltype(Function(std::declval<Arguments>()...))>
CU2ASC_API void asc_vf_call(Arguments... arguments) {
  Function(arguments...);
}
