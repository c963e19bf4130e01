/// The C API's spelling of the vector registers.
#pragma once

#include "kernel_operator.h"

using vector_bool = AscendC::Reg::MaskReg;
using vector_int8_t = AscendC::Reg::RegTensor<int8_t>;
using vector_uint8_t = AscendC::Reg::RegTensor<uint8_t>;
using vector_int16_t = AscendC::Reg::RegTensor<int16_t>;
using vector_uint16_t = AscendC::Reg::RegTensor<uint16_t>;
using vector_int32_t = AscendC::Reg::RegTensor<int32_t>;
using vector_uint32_t = AscendC::Reg::RegTensor<uint32_t>;
using vector_half = AscendC::Reg::RegTensor<half>;
using vector_bfloat16_t = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_float = AscendC::Reg::RegTensor<float>;

#define CU2ASC_REGISTER AscendC::Reg::RegTensor<T>

constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
CU2ASC_API vector_bool asc_update_mask_b8(uint32_t &remaining) { return cu2asc::sim::firstLanes(1, remaining); }
CU2ASC_API vector_bool asc_update_mask_b16(uint32_t &remaining) { return cu2asc::sim::firstLanes(2, remaining); }
CU2ASC_API vector_bool asc_update_mask_b32(uint32_t &remaining) { return cu2asc::sim::firstLanes(4, remaining); }

template <class T> CU2ASC_API void asc_loadalign(CU2ASC_REGISTER &dst, __ubuf__ T *src) {
  AscendC::Reg::LoadAlign(dst, src);
}
template <class T>
CU2ASC_API void asc_storealign(__ubuf__ T *dst, const CU2ASC_REGISTER &src, const vector_bool &mask) {
  AscendC::Reg::StoreAlign(dst, src, mask);
}
template <class T> CU2ASC_API void asc_load(CU2ASC_REGISTER &dst, __ubuf__ T *src) {
  cu2asc::sim::loadRegister(dst, reinterpret_cast<uintptr_t>(src), false);
}
template <class T> CU2ASC_API void asc_store(__ubuf__ T *dst, const CU2ASC_REGISTER &src) {
  cu2asc::sim::storeRegister(reinterpret_cast<uintptr_t>(dst), src, cu2asc::sim::dataTypeOf<T>(), nullptr, false);
}
template <class T> CU2ASC_API void asc_duplicate_scalar(CU2ASC_REGISTER &dst, std::common_type_t<T> value) {
  AscendC::Reg::Duplicate(dst, value);
}

#define CU2ASC_FORWARD(name, Name)                                                                                     \
  template <class T, class... Rest> CU2ASC_API void asc_##name(CU2ASC_REGISTER &dst, const Rest &...rest) {            \
    AscendC::Reg::Name(dst, rest...);                                                                                  \
  }
#define CU2ASC_FORWARD_COMPARISON(name, Mode)                                                                          \
  template <class T> CU2ASC_API void asc_##name(vector_bool &dst, const CU2ASC_REGISTER &a, const CU2ASC_REGISTER &b,  \
                                                const vector_bool &mask) {                                             \
    AscendC::Reg::Compare<T, AscendC::CMPMODE::Mode>(dst, a, b, mask);                                                 \
  }                                                                                                                    \
  template <class T> CU2ASC_API void asc_##name##_scalar(vector_bool &dst, const CU2ASC_REGISTER &a,                   \
                                                         std::common_type_t<T> b, const vector_bool &mask) {           \
    AscendC::Reg::Compares<T, AscendC::CMPMODE::Mode>(dst, a, b, mask);                                                \
  }
// clang-format off
CU2ASC_FORWARD(add, Add) CU2ASC_FORWARD(sub, Sub) CU2ASC_FORWARD(mul, Mul) CU2ASC_FORWARD(div, Div)
CU2ASC_FORWARD(max, Max) CU2ASC_FORWARD(min, Min) CU2ASC_FORWARD(and, And) CU2ASC_FORWARD(or, Or)
CU2ASC_FORWARD(add_scalar, Adds) CU2ASC_FORWARD(mul_scalar, Muls)
CU2ASC_FORWARD(max_scalar, Maxs) CU2ASC_FORWARD(min_scalar, Mins)
CU2ASC_FORWARD(abs, Abs) CU2ASC_FORWARD(relu, Relu) CU2ASC_FORWARD(select, Select)
CU2ASC_FORWARD(exp, Exp) CU2ASC_FORWARD(ln, Ln) CU2ASC_FORWARD(sqrt, Sqrt)
CU2ASC_FORWARD_COMPARISON(eq, EQ) CU2ASC_FORWARD_COMPARISON(ne, NE) CU2ASC_FORWARD_COMPARISON(lt, LT)
CU2ASC_FORWARD_COMPARISON(le, LE) CU2ASC_FORWARD_COMPARISON(gt, GT) CU2ASC_FORWARD_COMPARISON(ge, GE)
#undef CU2ASC_FORWARD_COMPARISON
#undef CU2ASC_FORWARD
#undef CU2ASC_REGISTER

CU2ASC_API void asc_and(vector_bool &dst, const vector_bool &a, const vector_bool &b, const vector_bool &mask) {
  cu2asc::sim::combinePredicates(cu2asc::sim::Operation::And, dst, a, b, mask);
}
// clang-format on
CU2ASC_API void asc_or(vector_bool &dst, const vector_bool &a, const vector_bool &b, const vector_bool &mask) {
  cu2asc::sim::combinePredicates(cu2asc::sim::Operation::Or, dst, a, b, mask);
}
