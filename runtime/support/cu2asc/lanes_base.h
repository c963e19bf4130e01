/// What the helpers that compute on lanes have in common.
///
/// A lane is one CUDA thread's value in a tensor: float for float and bf16, half for half, int32_t for every integer
/// up to 32 bits (extended by its own sign), and one bit of a `Mask` for bool. Every tensor holds the `Scratch`
/// object's capacity. A helper may spoil its result's lanes past `count`, and leaves no instruction unordered.
#pragma once

#include "cu2asc/bits.h"
#include "cu2asc/pipes.h"
#include "cu2asc/subnormals.h"

namespace cu2asc {

template <typename T> using Lanes = AscendC::LocalTensor<T>;
using Mask = AscendC::LocalTensor<uint8_t>;

/// Two operands are read in the same cycle only if they start an odd number of these bytes apart.
constexpr uint32_t kBankOffset = 256;

/// Temporary tensors that all helpers share.
class Scratch {
public:
  __aicore__ inline Scratch() {}

  /// `capacity` is a multiple of 256 lanes, at most 8192. Each tensor takes 4 bytes a lane, and `kBankOffset`, which
  /// also lets a comparison of part of it run on to a whole repeat.
  __aicore__ inline void Init(AscendC::TPipe &pipe, uint32_t capacity, uint32_t tensors, bool laneNumbers = false) {
    capacity_ = capacity;
    tensors_ = tensors;
    if (tensors == 0 && !laneNumbers) return;
    pipe.InitBuffer(buffer_, (tensors + (laneNumbers ? 1 : 0)) * Pitch());
    if (!laneNumbers) return;
    Lanes<int32_t> numbers = LaneNumbers();
    AscendC::CreateVecIndex(numbers, int32_t{0}, capacity);
    VectorBarrier();
  }

  __aicore__ inline uint32_t Capacity() const { return capacity_; }

  template <typename T> __aicore__ inline Lanes<T> Get(uint32_t tensor, uint32_t tensors = 1) {
    return buffer_.GetWithOffset<T>(tensors * Pitch() / sizeof(T), tensor * Pitch());
  }

  __aicore__ inline void Clear() {
    AscendC::Duplicate(buffer_.Get<int32_t>(), int32_t{0}, static_cast<int32_t>(tensors_ * Pitch() / 4));
    VectorBarrier();
  }

  /// One of the 32 masks that fit in a tensor.
  __aicore__ inline Mask GetMask(uint32_t tensor, uint32_t which = 0) {
    return buffer_.GetWithOffset<uint8_t>(capacity_ / 8, tensor * Pitch() + which * (capacity_ / 8));
  }

  /// 0, 1, 2, ...
  __aicore__ inline Lanes<int32_t> LaneNumbers() { return Get<int32_t>(tensors_); }

private:
  __aicore__ inline uint32_t Pitch() const { return capacity_ * 4 + kBankOffset; }

  AscendC::TBuf<AscendC::TPosition::VECIN> buffer_; // DMA can both fill and empty this position.
  uint32_t capacity_ = 0;
  uint32_t tensors_ = 0;
};

namespace detail {

using AscendC::CMPMODE;
using AscendC::RoundMode;

template <typename A, typename B> constexpr bool kSame = AscendC::IsSameType<A, B>::value;
template <typename T> constexpr bool kIsTensor = false;
template <typename T> constexpr bool kIsTensor<Lanes<T>> = true;

constexpr int32_t kSignBit = -2147483647 - 1;
constexpr int32_t kLargestInt = 2147483647;

template <typename To, typename From> __aicore__ inline Lanes<To> As(const Lanes<From> &tensor) {
  return tensor.template ReinterpretCast<To>();
}

__aicore__ inline uint32_t RoundUp(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }
__aicore__ inline uint32_t Smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/// Widths are mostly powers of two, and a shift is many times quicker than a division.
__aicore__ inline uint32_t Quotient(uint32_t value, uint32_t divisor) {
  return (divisor & (divisor - 1)) == 0 ? value >> AscendC::ScalarGetSFFValue<1>(divisor) : value / divisor;
}

__aicore__ inline int32_t Negated(int32_t value) { return static_cast<int32_t>(0U - static_cast<uint32_t>(value)); }

/// Vector instructions on `count` lanes, each ordered before the next. An operand of type `B` is a tensor or a scalar.
class Steps {
public:
  __aicore__ inline explicit Steps(uint32_t count) : count_(static_cast<int32_t>(count)) {}

  /// Bit for bit.
  template <typename T, typename B> __aicore__ inline void Set(const Lanes<T> &dst, const B &b) const {
    if constexpr (!kIsTensor<B>) {
      AscendC::Duplicate(dst, static_cast<T>(b), count_);
    } else if constexpr (sizeof(T) == 4) {
      AscendC::Adds(As<int32_t>(dst), As<int32_t>(b), int32_t{0}, count_);
    } else {
      AscendC::Adds(As<int16_t>(dst), As<int16_t>(b), int16_t{0}, count_);
    }
    VectorBarrier();
  }

  template <typename T, typename B>
  __aicore__ inline void Add(const Lanes<T> &dst, const Lanes<T> &a, const B &b) const {
    if constexpr (kIsTensor<B>) {
      AscendC::Add(dst, a, b, count_);
    } else {
      AscendC::Adds(dst, a, static_cast<T>(b), count_);
    }
    VectorBarrier();
  }

  template <typename T, typename B>
  __aicore__ inline void Mul(const Lanes<T> &dst, const Lanes<T> &a, const B &b) const {
    if constexpr (kIsTensor<B>) {
      AscendC::Mul(dst, a, b, count_);
    } else {
      AscendC::Muls(dst, a, static_cast<T>(b), count_);
    }
    VectorBarrier();
  }

  template <typename T, typename B>
  __aicore__ inline void Min(const Lanes<T> &dst, const Lanes<T> &a, const B &b) const {
    if constexpr (kIsTensor<B>) {
      AscendC::Min(dst, a, b, count_);
    } else {
      AscendC::Mins(dst, a, static_cast<T>(b), count_);
    }
    VectorBarrier();
  }

  template <typename T, typename B>
  __aicore__ inline void Max(const Lanes<T> &dst, const Lanes<T> &a, const B &b) const {
    if constexpr (kIsTensor<B>) {
      AscendC::Max(dst, a, b, count_);
    } else {
      AscendC::Maxs(dst, a, static_cast<T>(b), count_);
    }
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Sub(const Lanes<T> &dst, const Lanes<T> &a, const Lanes<T> &b) const {
    AscendC::Sub(dst, a, b, count_);
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Div(const Lanes<T> &dst, const Lanes<T> &a, const Lanes<T> &b) const {
    subnormals::Div(dst, a, b, count_);
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Abs(const Lanes<T> &dst, const Lanes<T> &a) const {
    AscendC::Abs(dst, a, count_);
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Exp(const Lanes<T> &dst, const Lanes<T> &a) const {
    subnormals::Exp(dst, a, count_);
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Ln(const Lanes<T> &dst, const Lanes<T> &a) const {
    subnormals::Ln(dst, a, count_);
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Sqrt(const Lanes<T> &dst, const Lanes<T> &a) const {
    subnormals::Sqrt(dst, a, count_);
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void And(const Lanes<T> &dst, const Lanes<T> &a, const Lanes<T> &b) const {
    AscendC::And(As<uint16_t>(dst), As<uint16_t>(a), As<uint16_t>(b), Halfwords<T>());
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Or(const Lanes<T> &dst, const Lanes<T> &a, const Lanes<T> &b) const {
    AscendC::Or(As<uint16_t>(dst), As<uint16_t>(a), As<uint16_t>(b), Halfwords<T>());
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void Not(const Lanes<T> &dst, const Lanes<T> &a) const {
    AscendC::Not(As<uint16_t>(dst), As<uint16_t>(a), Halfwords<T>());
    VectorBarrier();
  }

  /// dst += a * b, rounded once.
  template <typename T, typename B>
  __aicore__ inline void AddProduct(const Lanes<T> &dst, const Lanes<T> &a, const B &b) const {
    if constexpr (kIsTensor<B>) {
      AscendC::MulAddDst(dst, a, b, count_);
    } else {
      AscendC::Axpy(dst, a, static_cast<T>(b), count_);
    }
    VectorBarrier();
  }

  template <typename T> __aicore__ inline void ShiftLeft(const Lanes<T> &dst, const Lanes<T> &a, uint32_t bits) const {
    AscendC::ShiftLeft(As<uint32_t>(dst), As<uint32_t>(a), bits, count_);
    VectorBarrier();
  }

  /// `Sign` is int32_t to fill with the sign bit, or uint32_t to fill with zeros.
  template <typename Sign, typename T>
  __aicore__ inline void ShiftRight(const Lanes<T> &dst, const Lanes<T> &a, uint32_t bits) const {
    AscendC::ShiftRight(As<Sign>(dst), As<Sign>(a), static_cast<Sign>(bits), count_);
    VectorBarrier();
  }

  template <typename To, typename From>
  __aicore__ inline void Cast(const Lanes<To> &dst, const Lanes<From> &a, RoundMode mode = RoundMode::CAST_NONE) const {
    AscendC::Cast(dst, a, mode, static_cast<uint32_t>(count_));
    VectorBarrier();
  }

  /// The instruction skips a last repeat that is not whole, so this compares a few lanes too many.
  template <typename T, typename B>
  __aicore__ inline void Compare(const Mask &dst, const Lanes<T> &a, CMPMODE mode, const B &b) const {
    const uint32_t whole = RoundUp(static_cast<uint32_t>(count_), 256 / sizeof(T));
    if constexpr (kIsTensor<B>) {
      AscendC::Compare(dst, a, b, mode, whole);
    } else {
      AscendC::CompareScalar(dst, a, static_cast<T>(b), mode, whole);
    }
    VectorBarrier();
  }

  /// dst = mask ? a : b. The instruction takes only floats, and moves an integer's bits unchanged.
  template <typename T, typename B>
  __aicore__ inline void Select(const Lanes<T> &dst, const Mask &mask, const Lanes<T> &a, const B &b) const {
    if constexpr (kSame<T, int32_t> && kIsTensor<B>) {
      Select(As<float>(dst), mask, As<float>(a), As<float>(b));
    } else if constexpr (kSame<T, int32_t>) {
      Select(As<float>(dst), mask, As<float>(a), bitCast<float>(static_cast<int32_t>(b)));
    } else if constexpr (kIsTensor<B>) {
      AscendC::Select(dst, mask, a, b, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, static_cast<uint32_t>(count_));
      VectorBarrier();
    } else {
      AscendC::Select(dst, mask, a, static_cast<T>(b), AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
                      static_cast<uint32_t>(count_));
      VectorBarrier();
    }
  }

  /// dst[l] = the element at `base + byteOffsets[l]` in `source`.
  template <typename T> __aicore__ inline void Gather(const Lanes<T> &dst, const Lanes<T> &source,
                                                      const Lanes<int32_t> &byteOffsets, uint32_t base = 0) const {
    AscendC::Gather(dst, source, As<uint32_t>(byteOffsets), base, static_cast<uint32_t>(count_));
    VectorBarrier();
  }

  /// dst = the low bits of `a` that fit in `To`, extended by its sign.
  template <typename To> __aicore__ inline void Wrap(const Lanes<int32_t> &dst, const Lanes<int32_t> &a) const {
    ShiftLeft(dst, a, 32 - 8 * sizeof(To));
    if constexpr (static_cast<To>(-1) < 0) {
      ShiftRight<int32_t>(dst, dst, 32 - 8 * sizeof(To));
    } else {
      ShiftRight<uint32_t>(dst, dst, 32 - 8 * sizeof(To));
    }
  }

private:
  /// The logical instructions count 16-bit lanes, whatever the type.
  template <typename T> __aicore__ inline int32_t Halfwords() const {
    return sizeof(T) == 1 ? (count_ + 15) / 16 : count_ * static_cast<int32_t>(sizeof(T) / 2);
  }

  int32_t count_;
};

} // namespace detail
} // namespace cu2asc
