/// The macros with which host code declares a tiling struct. Its bytes are those of a plain struct of the same fields.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#define BEGIN_TILING_DATA_DEF(Name)                                                                                    \
  struct alignas(8) Name {                                                                                             \
    size_t GetDataSize() const { return sizeof *this; }                                                                \
    void SaveToBuffer(void *buffer, size_t capacity) const {                                                           \
      std::memcpy(buffer, this, std::min(capacity, sizeof *this));                                                     \
    }

#define TILING_DATA_FIELD_DEF(Type, name)                                                                              \
  Type name##_{};                                                                                                      \
  void set_##name(Type value) { name##_ = value; }                                                                     \
  Type get_##name() const { return name##_; }

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                                                   \
  Type name##_[count]{};                                                                                               \
  void set_##name(const Type *values) { std::copy_n(values, count, name##_); }                                         \
  Type *get_##name() { return name##_; }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name;

#define END_TILING_DATA_DEF }

/// Only the vendor's operator framework looks a class up by its operator.
#define REGISTER_TILING_DATA_CLASS(operation, Name)
