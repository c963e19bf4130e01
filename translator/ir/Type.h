/// The types of IR values. Structs and arrays are not values: they live in memory until they are split into these.
#pragma once

#include <cstdint>
#include <string_view>

namespace cu2asc::ir {

enum class Type : std::uint8_t {
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  BF16,
  F32,
  F64,
  Pointer,      ///< To anything, until address spaces are assigned; from then on, to global memory.
  LocalPointer, ///< To the core's Unified Buffer.
};

constexpr bool isInteger(Type type) { return type >= Type::I8 && type <= Type::U64; }
constexpr bool isFloat(Type type) { return type >= Type::F16 && type <= Type::F64; }
constexpr bool isPointer(Type type) { return type >= Type::Pointer; }
constexpr bool isSigned(Type type) {
  return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

constexpr unsigned sizeOf(Type type) {
  switch (type) {
  case Type::Bool:
  case Type::I8:
  case Type::U8: return 1;
  case Type::I16:
  case Type::U16:
  case Type::F16:
  case Type::BF16: return 2;
  case Type::I32:
  case Type::U32:
  case Type::F32: return 4;
  default: return 8;
  }
}

constexpr unsigned bitsOf(Type type) { return sizeOf(type) * 8; }

constexpr Type integerType(unsigned bytes, bool withSign) {
  switch (bytes) {
  case 1: return withSign ? Type::I8 : Type::U8;
  case 2: return withSign ? Type::I16 : Type::U16;
  case 4: return withSign ? Type::I32 : Type::U32;
  default: return withSign ? Type::I64 : Type::U64;
  }
}

/// The unsigned integer type of the same size.
constexpr Type bitsType(Type type) { return integerType(sizeOf(type), false); }

/// The type that memory is accessed as. The target cannot copy a class, or a pointer of any size, between spaces.
constexpr Type storedType(Type type) {
  return type == Type::BF16 || type == Type::F64 || isPointer(type) ? bitsType(type) : type;
}

/// The short name that IR dumps and `rules/` use.
constexpr std::string_view nameOf(Type type) {
  constexpr std::string_view kNames[] = {"bool", "i8",  "u8",   "i16", "u16", "i32", "u32",  "i64",
                                         "u64",  "f16", "bf16", "f32", "f64", "ptr", "local"};
  return kNames[static_cast<int>(type)];
}

} // namespace cu2asc::ir
