/// The four vector instructions that take subnormal numbers for 0 on an Ascend 950, unless they are asked not to.
#pragma once

#include "kernel_operator.h"

namespace cu2asc::subnormals {

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
constexpr AscendC::DivConfig kExactDiv = {AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE}; // Only for float.
constexpr AscendC::DivConfig kDiv = {AscendC::DivAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr AscendC::ExpConfig kExp = {AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr AscendC::LnConfig kLn = {AscendC::LnAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr AscendC::SqrtConfig kSqrt = {AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_FALSE}; // The exact one stops at 2^126.
#define CU2ASC_CONFIGURED(Name, config) AscendC::Name<T, config>
#else
#define CU2ASC_CONFIGURED(Name, config) AscendC::Name
#endif

template <typename T> __aicore__ inline void Div(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a,
                                                 const AscendC::LocalTensor<T> &b, int32_t count) {
  if constexpr (sizeof(T) == 4)
    CU2ASC_CONFIGURED(Div, kExactDiv)(dst, a, b, count);
  else
    CU2ASC_CONFIGURED(Div, kDiv)(dst, a, b, count);
}

#define CU2ASC_UNARY(Name)                                                                                             \
  template <typename T>                                                                                                \
  __aicore__ inline void Name(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a, int32_t count) {   \
    CU2ASC_CONFIGURED(Name, k##Name)(dst, a, count);                                                                   \
  }
CU2ASC_UNARY(Exp)
CU2ASC_UNARY(Ln)
CU2ASC_UNARY(Sqrt)
#undef CU2ASC_UNARY
#undef CU2ASC_CONFIGURED

} // namespace cu2asc::subnormals
