/// `AscendC::Reg`: the C++ spelling of the vector registers.
#pragma once

#include "ascendc/registers.h"
#include "ascendc/tensor.h"

namespace AscendC {

constexpr uint32_t GetVecLen() { return sim::kRegisterBytes; }

namespace Reg {

template <class T> using RegTensor = sim::TypedRegister<T>;
using MaskReg = sim::Predicate;

enum class MaskPattern { ALL };

template <class T> CU2ASC_API MaskReg UpdateMask(uint32_t &remaining) { return sim::firstLanes(sizeof(T), remaining); }
template <class T, MaskPattern = MaskPattern::ALL> CU2ASC_API MaskReg CreateMask() {
  uint32_t all = sim::kRegisterBytes;
  return UpdateMask<T>(all);
}

template <class T> CU2ASC_API void LoadAlign(RegTensor<T> &dst, const __ubuf__ T *src) {
  sim::loadRegister(dst, reinterpret_cast<uintptr_t>(src), true);
}
template <class T> CU2ASC_API void StoreAlign(__ubuf__ T *dst, const RegTensor<T> &src, const MaskReg &mask) {
  sim::storeRegister(reinterpret_cast<uintptr_t>(dst), src, sim::dataTypeOf<T>(), &mask, true);
}
template <class T> CU2ASC_API void Duplicate(RegTensor<T> &dst, std::common_type_t<T> value) {
  sim::fillRegister(dst, sim::dataTypeOf<T>(), sim::bitsOf(value));
}

#define CU2ASC_REGISTER_BINARY(Name)                                                                                   \
  template <class T>                                                                                                   \
  CU2ASC_API void Name(RegTensor<T> &dst, const RegTensor<T> &a, const RegTensor<T> &b, const MaskReg &mask) {         \
    sim::computeRegister(sim::Operation::Name, sim::dataTypeOf<T>(), dst, a, &b, mask);                                \
  }
#define CU2ASC_REGISTER_WITH_SCALAR(Name)                                                                              \
  CU2ASC_REGISTER_BINARY(Name)                                                                                         \
  template <class T>                                                                                                   \
  CU2ASC_API void Name##s(RegTensor<T> &dst, const RegTensor<T> &a, std::common_type_t<T> b, const MaskReg &mask) {    \
    Name(dst, a, sim::everyLane<T>(b), mask);                                                                          \
  }
#define CU2ASC_REGISTER_UNARY(Name)                                                                                    \
  template <class T> CU2ASC_API void Name(RegTensor<T> &dst, const RegTensor<T> &a, const MaskReg &mask) {             \
    sim::computeRegister(sim::Operation::Name, sim::dataTypeOf<T>(), dst, a, nullptr, mask);                           \
  }
// clang-format off
CU2ASC_REGISTER_WITH_SCALAR(Add) CU2ASC_REGISTER_WITH_SCALAR(Mul)
CU2ASC_REGISTER_WITH_SCALAR(Max) CU2ASC_REGISTER_WITH_SCALAR(Min)
CU2ASC_REGISTER_BINARY(Sub) CU2ASC_REGISTER_BINARY(Div) CU2ASC_REGISTER_BINARY(And) CU2ASC_REGISTER_BINARY(Or)
CU2ASC_REGISTER_UNARY(Abs) CU2ASC_REGISTER_UNARY(Relu)
CU2ASC_REGISTER_UNARY(Exp) CU2ASC_REGISTER_UNARY(Ln) CU2ASC_REGISTER_UNARY(Sqrt)
#undef CU2ASC_REGISTER_UNARY
#undef CU2ASC_REGISTER_WITH_SCALAR
#undef CU2ASC_REGISTER_BINARY

template <class T, CMPMODE Mode = CMPMODE::EQ>
CU2ASC_API void Compare(MaskReg &dst, const RegTensor<T> &a, const RegTensor<T> &b, const MaskReg &mask) {
  sim::compareRegisters(Mode, sim::dataTypeOf<T>(), dst, a, b, mask);
}
// clang-format on
template <class T, CMPMODE Mode = CMPMODE::EQ>
CU2ASC_API void Compares(MaskReg &dst, const RegTensor<T> &a, std::common_type_t<T> b, const MaskReg &mask) {
  Compare<T, Mode>(dst, a, sim::everyLane<T>(b), mask);
}
template <class T>
CU2ASC_API void Select(RegTensor<T> &dst, const RegTensor<T> &a, const RegTensor<T> &b, const MaskReg &mask) {
  sim::selectRegisters(sim::dataTypeOf<T>(), dst, a, b, mask);
}

} // namespace Reg

namespace MicroAPI = Reg;

} // namespace AscendC
