/// The vector unit's element-wise instructions, each in its count form and its two repeat forms.
#pragma once

#include "ascendc/tensor.h"

namespace cu2asc::sim {

/// Either mask of a repeat form: a number of leading elements, or two words of bits.
struct Mask {
  template <class N, std::enable_if_t<std::is_convertible_v<N, uint64_t>, int> = 0> CU2ASC_API Mask(N leading)
      : form(Lanes::Form::Leading), low(leading) {}
  CU2ASC_API Mask(const uint64_t *bits) : form(Lanes::Form::Bits), low(bits[0]), high(bits[1]) {}

  CU2ASC_API Lanes times(int64_t repeats, bool setsMask = true) const {
    return {setsMask ? form : Lanes::Form::Register, repeats, {low, high}};
  }

  Lanes::Form form;
  uint64_t low, high = 0;
};

/// A `uint8_t` in the vendor's API, where a larger count silently wraps round.
struct Repeats {
  CU2ASC_API Repeats(int64_t given) : count(given) {
    if (given != static_cast<uint8_t>(given)) badRepeats(given);
  }
  CU2ASC_API operator int64_t() const { return count; }

  int64_t count;
};

CU2ASC_API Lanes counted(int64_t count) { return {Lanes::Form::Count, 0, {static_cast<uint64_t>(count), 0}}; }

/// Contiguous operands, whatever their width.
constexpr AscendC::BinaryRepeatParams kDenseBinary;
constexpr AscendC::UnaryRepeatParams kDenseUnary;

CU2ASC_API void binary(Operation operation, const Lanes &lanes, const Local &to, const Local &a, const Local &b,
                       const AscendC::BinaryRepeatParams &p = kDenseBinary) {
  const Operand first{a, p.src0BlkStride, p.src0RepStride}, second{b, p.src1BlkStride, p.src1RepStride};
  elementwise(operation, lanes, {to, p.dstBlkStride, p.dstRepStride}, &first, &second);
}

CU2ASC_API void unary(Operation operation, const Lanes &lanes, const Local &to, const Local &a,
                      const AscendC::UnaryRepeatParams &p = kDenseUnary, uint64_t scalar = 0, int mode = 0) {
  const Operand source{a, p.srcBlkStride, p.srcRepStride};
  elementwise(operation, lanes, {to, p.dstBlkStride, p.dstRepStride}, &source, nullptr, scalar, mode);
}

} // namespace cu2asc::sim

namespace AscendC {

CU2ASC_API void SetMaskCount() { sim::setMaskMode(MaskMode::COUNTER); }
CU2ASC_API void SetMaskNorm() { sim::setMaskMode(MaskMode::NORMAL); }
CU2ASC_API void ResetMask() { sim::setMask({sim::Lanes::Form::Bits, 0, {FULL_MASK, FULL_MASK}}); }
template <class T, MaskMode = MaskMode::NORMAL> CU2ASC_API void SetVectorMask(uint64_t high, uint64_t low) {
  sim::setMask({sim::Lanes::Form::Bits, 0, {low, high}});
}
template <class T, MaskMode = MaskMode::NORMAL> CU2ASC_API void SetVectorMask(int32_t count) {
  sim::setMask(sim::Mask(count).times(0));
}

// In these macros `T` is the destination's type, and `Source` names the sources': `T` again, or a `U` of its own.
#define CU2ASC_SAME class T
#define CU2ASC_MIXED class T, class U

#define CU2ASC_BINARY(Name, Op, Types, Source)                                                                         \
  template <Types> CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<Source> &a,                       \
                                        const LocalTensor<Source> &b, const int32_t &count) {                          \
    sim::binary(sim::Operation::Op, sim::counted(count), dst.local, a.local, b.local);                                 \
  }                                                                                                                    \
  template <Types, bool SetsMask = true>                                                                               \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<Source> &a, const LocalTensor<Source> &b,          \
                       sim::Mask mask, sim::Repeats repeats, const BinaryRepeatParams &params) {                       \
    sim::binary(sim::Operation::Op, mask.times(repeats, SetsMask), dst.local, a.local, b.local, params);               \
  }
CU2ASC_BINARY(Add, Add, CU2ASC_SAME, T)
CU2ASC_BINARY(Sub, Sub, CU2ASC_SAME, T)
CU2ASC_BINARY(Mul, Mul, CU2ASC_SAME, T)
CU2ASC_BINARY(Div, Div, CU2ASC_SAME, T)
CU2ASC_BINARY(Max, Max, CU2ASC_SAME, T)
CU2ASC_BINARY(Min, Min, CU2ASC_SAME, T)
CU2ASC_BINARY(And, And, CU2ASC_SAME, T)
CU2ASC_BINARY(Or, Or, CU2ASC_SAME, T)
CU2ASC_BINARY(AddRelu, AddRelu, CU2ASC_SAME, T)
CU2ASC_BINARY(SubRelu, SubRelu, CU2ASC_SAME, T)
CU2ASC_BINARY(FusedMulAdd, FusedMulAdd, CU2ASC_SAME, T)
CU2ASC_BINARY(FusedMulAddRelu, FusedMulAddRelu, CU2ASC_SAME, T)
CU2ASC_BINARY(MulAddRelu, FusedMulAddRelu, CU2ASC_SAME, T)
CU2ASC_BINARY(MulAddDst, MulAddDst, CU2ASC_MIXED, U)
CU2ASC_BINARY(AddReluCast, AddReluCast, CU2ASC_MIXED, U)
CU2ASC_BINARY(SubReluCast, SubReluCast, CU2ASC_MIXED, U)
CU2ASC_BINARY(MulCast, MulCast, CU2ASC_MIXED, U)
#undef CU2ASC_BINARY
#undef CU2ASC_SAME
#undef CU2ASC_MIXED

#define CU2ASC_UNARY(Name)                                                                                             \
  template <class T>                                                                                                   \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const int32_t &count) {                   \
    sim::unary(sim::Operation::Name, sim::counted(count), dst.local, src.local);                                       \
  }                                                                                                                    \
  template <class T, bool SetsMask = true> CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,  \
                                                                sim::Mask mask, sim::Repeats repeats,                  \
                                                                const UnaryRepeatParams &params) {                     \
    sim::unary(sim::Operation::Name, mask.times(repeats, SetsMask), dst.local, src.local, params);                     \
  }
CU2ASC_UNARY(Abs)
CU2ASC_UNARY(Exp)
CU2ASC_UNARY(Ln)
CU2ASC_UNARY(Sqrt)
CU2ASC_UNARY(Rsqrt)
CU2ASC_UNARY(Reciprocal)
CU2ASC_UNARY(Relu)
CU2ASC_UNARY(Not)
#undef CU2ASC_UNARY

#define CU2ASC_WITH_SCALAR(Name)                                                                                       \
  template <class T, bool = true> CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,           \
                                                       const PrimT<T> &scalar, const int32_t &count) {                 \
    sim::unary(sim::Operation::Name, sim::counted(count), dst.local, src.local, {}, sim::bitsOf(scalar));              \
  }                                                                                                                    \
  template <class T, bool SetsMask = true>                                                                             \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const PrimT<T> &scalar, sim::Mask mask,   \
                       sim::Repeats repeats, const UnaryRepeatParams &params, bool rounds = false) {                   \
    sim::unary(sim::Operation::Name, mask.times(repeats, SetsMask), dst.local, src.local, params, sim::bitsOf(scalar), \
               rounds);                                                                                                \
  }
CU2ASC_WITH_SCALAR(Adds)
CU2ASC_WITH_SCALAR(Muls)
CU2ASC_WITH_SCALAR(Maxs)
CU2ASC_WITH_SCALAR(Mins)
CU2ASC_WITH_SCALAR(ShiftLeft)
CU2ASC_WITH_SCALAR(ShiftRight)
CU2ASC_WITH_SCALAR(LeakyRelu)
#undef CU2ASC_WITH_SCALAR

#if __NPU_ARCH__ == 3510
// These four take subnormals for 0, unless a configuration says otherwise.
enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

struct DivConfig {
  DivAlgo algo = DivAlgo::INTRINSIC;
};
template <class T, const DivConfig &Config>
CU2ASC_API void Div(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, const int32_t &count) {
  const sim::Operand first{a.local, 1, 8}, second{b.local, 1, 8};
  sim::elementwise(sim::Operation::Div, sim::counted(count), {dst.local, 1, 8}, &first, &second, 0,
                   Config.algo >= DivAlgo::PRECISION_0ULP_FTZ_FALSE);
}

#define CU2ASC_CONFIGURED(Name, firstExact)                                                                            \
  struct Name##Config {                                                                                                \
    Name##Algo algo = Name##Algo::INTRINSIC;                                                                           \
  };                                                                                                                   \
  template <class T, const Name##Config &Config>                                                                       \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const int32_t &count) {                   \
    sim::unary(sim::Operation::Name, sim::counted(count), dst.local, src.local, {}, 0,                                 \
               Config.algo >= Name##Algo::firstExact);                                                                 \
  }
CU2ASC_CONFIGURED(Exp, PRECISION_1ULP_FTZ_FALSE)
CU2ASC_CONFIGURED(Ln, PRECISION_1ULP_FTZ_FALSE)
CU2ASC_CONFIGURED(Sqrt, PRECISION_0ULP_FTZ_FALSE)
#undef CU2ASC_CONFIGURED
#endif

template <class T, class U>
CU2ASC_API void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const U &scalar, const int32_t &count) {
  sim::unary(sim::Operation::Axpy, sim::counted(count), dst.local, src.local, {}, sim::bitsOf(scalar));
}
template <class T, class U, bool SetsMask = true>
CU2ASC_API void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const U &scalar, sim::Mask mask,
                     sim::Repeats repeats, const UnaryRepeatParams &params) {
  sim::unary(sim::Operation::Axpy, mask.times(repeats, SetsMask), dst.local, src.local, params, sim::bitsOf(scalar));
}

template <class T, class U>
CU2ASC_API void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, const RoundMode &mode, uint32_t count) {
  sim::unary(sim::Operation::Cast, sim::counted(count), dst.local, src.local, {}, 0, static_cast<int>(mode));
}
template <class T, class U, bool SetsMask = true>
CU2ASC_API void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, const RoundMode &mode, sim::Mask mask,
                     sim::Repeats repeats, const UnaryRepeatParams &params) {
  sim::unary(sim::Operation::Cast, mask.times(repeats, SetsMask), dst.local, src.local, params, 0,
             static_cast<int>(mode));
}
CU2ASC_API void SetDeqScale(half scale) { sim::setDequantScale(scale); }

template <class T, bool SetsMask = true> CU2ASC_API void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                                              sim::Mask mask, sim::Repeats repeats,
                                                              const CopyRepeatParams &p) {
  const sim::Operand source{src.local, p.srcStride, p.srcRepeatSize};
  sim::elementwise(sim::Operation::Copy, mask.times(repeats, SetsMask), {dst.local, p.dstStride, p.dstRepeatSize},
                   &source, nullptr);
}

#define CU2ASC_GENERATOR(Name)                                                                                         \
  template <class T> CU2ASC_API void Name(const LocalTensor<T> &dst, const PrimT<T> &scalar, const int32_t &count) {   \
    sim::elementwise(sim::Operation::Name, sim::counted(count), {dst.local}, nullptr, nullptr, sim::bitsOf(scalar));   \
  }                                                                                                                    \
  template <class T, bool SetsMask = true> CU2ASC_API void Name(const LocalTensor<T> &dst, const PrimT<T> &scalar,     \
                                                                sim::Mask mask, sim::Repeats repeats,                  \
                                                                uint16_t blockStride, uint8_t repeatStride) {          \
    sim::elementwise(sim::Operation::Name, mask.times(repeats, SetsMask), {dst.local, blockStride, repeatStride},      \
                     nullptr, nullptr, sim::bitsOf(scalar));                                                           \
  }
CU2ASC_GENERATOR(Duplicate)
CU2ASC_GENERATOR(CreateVecIndex)
#undef CU2ASC_GENERATOR

template <class T, class U> CU2ASC_API void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &a,
                                                    const LocalTensor<T> &b, CMPMODE mode, uint32_t count) {
  const sim::Operand second{b.local};
  sim::compare(sim::counted(count), &dst.local, {a.local}, &second, 0, mode);
}
template <class T, class U, bool SetsMask = true>
CU2ASC_API void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode,
                        sim::Mask mask, sim::Repeats repeats, const BinaryRepeatParams &p) {
  const sim::Operand second{b.local, p.src1BlkStride, p.src1RepStride};
  sim::compare(mask.times(repeats, SetsMask), &dst.local, {a.local, p.src0BlkStride, p.src0RepStride}, &second, 0,
               mode);
}
template <class T, bool SetsMask = true> CU2ASC_API void
Compare(const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode, sim::Mask mask, const BinaryRepeatParams &p) {
  const sim::Operand second{b.local, p.src1BlkStride, p.src1RepStride};
  sim::compare(mask.times(1, SetsMask), nullptr, {a.local, p.src0BlkStride, p.src0RepStride}, &second, 0, mode);
}
template <class T> CU2ASC_API void GetCmpMask(const LocalTensor<T> &dst) { sim::moveCompareRegister(dst.local, true); }
template <class T> CU2ASC_API void SetCmpMask(const LocalTensor<T> &src) { sim::moveCompareRegister(src.local, false); }

#define CU2ASC_COMPARE_SCALAR(Name)                                                                                    \
  template <class T, class U>                                                                                          \
  CU2ASC_API void Name(const LocalTensor<U> &dst, const LocalTensor<T> &a, T scalar, CMPMODE mode, uint32_t count) {   \
    sim::compare(sim::counted(count), &dst.local, {a.local}, nullptr, sim::bitsOf(scalar), mode);                      \
  }                                                                                                                    \
  template <class T, class U, bool SetsMask = true>                                                                    \
  CU2ASC_API void Name(const LocalTensor<U> &dst, const LocalTensor<T> &a, T scalar, CMPMODE mode, sim::Mask mask,     \
                       sim::Repeats repeats, const UnaryRepeatParams &p) {                                             \
    sim::compare(mask.times(repeats, SetsMask), &dst.local, {a.local, p.srcBlkStride, p.srcRepStride}, nullptr,        \
                 sim::bitsOf(scalar), mode);                                                                           \
  }
CU2ASC_COMPARE_SCALAR(Compares)
CU2ASC_COMPARE_SCALAR(CompareScalar)
#undef CU2ASC_COMPARE_SCALAR

template <class T, class U> CU2ASC_API void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits,
                                                   const LocalTensor<T> &a, const LocalTensor<T> &b, SELMODE mode,
                                                   uint32_t count) {
  const sim::Operand second{b.local};
  sim::select(sim::counted(count), {dst.local}, &bits.local, {a.local}, &second, 0, mode);
}
template <class T, class U> CU2ASC_API void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits,
                                                   const LocalTensor<T> &a, T scalar, SELMODE mode, uint32_t count) {
  sim::select(sim::counted(count), {dst.local}, &bits.local, {a.local}, nullptr, sim::bitsOf(scalar), mode);
}
template <class T, class U, bool SetsMask = true>
CU2ASC_API void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
                       const LocalTensor<T> &b, SELMODE mode, sim::Mask mask, sim::Repeats repeats,
                       const BinaryRepeatParams &p) {
  const sim::Operand second{b.local, p.src1BlkStride, p.src1RepStride};
  sim::select(mask.times(repeats, SetsMask), {dst.local, p.dstBlkStride, p.dstRepStride}, &bits.local,
              {a.local, p.src0BlkStride, p.src0RepStride}, &second, 0, mode);
}
template <class T, class U, bool SetsMask = true>
CU2ASC_API void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a, T scalar,
                       SELMODE mode, sim::Mask mask, sim::Repeats repeats, const BinaryRepeatParams &p) {
  sim::select(mask.times(repeats, SetsMask), {dst.local, p.dstBlkStride, p.dstRepStride}, &bits.local,
              {a.local, p.src0BlkStride, p.src0RepStride}, nullptr, sim::bitsOf(scalar), mode);
}
template <class T, SELMODE Mode> CU2ASC_API void Select(const LocalTensor<T> &dst, const LocalTensor<T> &a,
                                                        const LocalTensor<T> &b, sim::Repeats repeats,
                                                        const BinaryRepeatParams &p) {
  static_assert(Mode == SELMODE::VSEL_CMPMASK_SPR, "the simulator has this form only for VSEL_CMPMASK_SPR");
  const sim::Operand second{b.local, p.src1BlkStride, p.src1RepStride};
  sim::select(sim::Mask(0).times(repeats, false), {dst.local, p.dstBlkStride, p.dstRepStride}, nullptr,
              {a.local, p.src0BlkStride, p.src0RepStride}, &second, 0, Mode);
}

} // namespace AscendC
