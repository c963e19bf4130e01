/// The little of Ascend C that the scalar support headers use, so that tests can call them natively, millions of times.
#pragma once

#include <bit>
#include <cstdint>
#include <math.h>

#define __aicore__

using half = _Float16;

namespace AscendC {

inline int64_t ScalarCountLeadingZero(uint64_t bits) { return std::countl_zero(bits); }
template <int kBit> int64_t ScalarGetCountOfValue(uint64_t bits) { return std::popcount(kBit == 1 ? bits : ~bits); }

} // namespace AscendC
