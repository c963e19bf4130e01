#pragma once

#include "kernel_operator.h"

namespace cu2asc::detail {

/// The value of another type that has the same bits.
template <typename To, typename From> __aicore__ inline To SameBits(From from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
  union Both {
    From from;
    To to;
    __aicore__ inline explicit Both(From value) : from(value) {}
  };
  return Both(from).to;
}

} // namespace cu2asc::detail
