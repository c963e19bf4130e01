/// CUDA's copies, comparisons, selections and logic on lanes, where no single instruction has their meaning.
///
/// An operand whose type is a template parameter may be a tensor or a scalar.
#pragma once

#include "cu2asc/lanes_base.h"

namespace cu2asc {

enum class Relation { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };

/// Copies the bits. `From` may differ from `To` if it has the same size.
template <typename To, typename From>
__aicore__ inline void CopyLanes(const Lanes<To> &dst, const Lanes<From> &a, uint32_t count) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
  if constexpr (sizeof(To) == 1) {
    detail::Steps(count).Or(dst, a, a);
  } else {
    detail::Steps(count).Set(dst, a);
  }
}

__aicore__ inline void FillMask(const Mask &dst, bool value, uint32_t count) {
  detail::Steps((count + 15) / 16).Set(detail::As<uint16_t>(dst), value ? 0xFFFF : 0);
}

/// dst[l] = first + step * l, wrapping round.
__aicore__ inline void Ramp(const Lanes<int32_t> &dst, int32_t first, int32_t step, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  if (step != 1) v.Mul(dst, scratch.LaneNumbers(), step);
  if (step == 1 || first != 0) v.Add(dst, step != 1 ? dst : scratch.LaneNumbers(), first);
}

template <typename T>
__aicore__ inline void AndLanes(const Lanes<T> &dst, const Lanes<T> &a, const Lanes<T> &b, uint32_t count) {
  detail::Steps(count).And(dst, a, b);
}

template <typename T>
__aicore__ inline void OrLanes(const Lanes<T> &dst, const Lanes<T> &a, const Lanes<T> &b, uint32_t count) {
  detail::Steps(count).Or(dst, a, b);
}

template <typename T> __aicore__ inline void NotLanes(const Lanes<T> &dst, const Lanes<T> &a, uint32_t count) {
  detail::Steps(count).Not(dst, a);
}

/// For masks; the bitwise forms for integers are in "cu2asc/lanes_integer.h".
__aicore__ inline void XorLanes(const Mask &dst, const Mask &a, const Mask &b, Scratch &scratch, uint32_t count) {
  const detail::Steps v(count);
  const Mask notBoth = scratch.GetMask(0);
  v.And(notBoth, a, b);
  v.Not(notBoth, notBoth);
  v.Or(dst, a, b);
  v.And(dst, dst, notBoth);
}

__aicore__ inline void EqualMasks(const Mask &dst, const Mask &a, const Mask &b, Scratch &scratch, uint32_t count) {
  XorLanes(dst, a, b, scratch, count);
  NotLanes(dst, dst, count);
}

/// For half and float, and for the equality of integers. `NotEqual` holds for NaN, unlike the instruction's.
template <Relation kRelation, typename T, typename B>
__aicore__ inline void CompareLanes(const Mask &dst, const Lanes<T> &a, const B &b, uint32_t count) {
  using detail::CMPMODE;
  constexpr CMPMODE kMode = kRelation == Relation::Less           ? CMPMODE::LT
                            : kRelation == Relation::LessEqual    ? CMPMODE::LE
                            : kRelation == Relation::Greater      ? CMPMODE::GT
                            : kRelation == Relation::GreaterEqual ? CMPMODE::GE
                                                                  : CMPMODE::EQ;
  const detail::Steps v(count);
  v.Compare(dst, a, kMode, b);
  if (kRelation == Relation::NotEqual) v.Not(dst, dst);
}

/// dst = mask ? a : b.
template <typename T, typename A, typename B>
__aicore__ inline void SelectLanes(const Lanes<T> &dst, const Mask &mask, const A &a, const B &b, uint32_t count) {
  const detail::Steps v(count);
  if constexpr (detail::kIsTensor<A>) {
    v.Select(dst, mask, a, b);
  } else { // Here `dst` must not be `b`.
    v.Set(dst, a);
    v.Select(dst, mask, dst, b);
  }
}

__aicore__ inline void SelectMasks(const Mask &dst, const Mask &mask, const Mask &a, const Mask &b, Scratch &scratch,
                                   uint32_t count) {
  const detail::Steps v(count);
  const Mask fromB = scratch.GetMask(0);
  v.Not(fromB, mask);
  v.And(fromB, fromB, b);
  v.And(dst, mask, a);
  v.Or(dst, dst, fromB);
}

/// dst = a - b for a scalar `a`.
template <typename T, typename A>
__aicore__ inline void SubtractFrom(const Lanes<T> &dst, A a, const Lanes<T> &b, uint32_t count) {
  const detail::Steps v(count);
  v.Mul(dst, b, -1);
  v.Add(dst, dst, a);
}

/// The scalar with its sign changed, so that `Adds` can subtract it.
__aicore__ inline half Opposite(half value) {
  return bitCast<half>(static_cast<uint16_t>(bitCast<uint16_t>(value) ^ 0x8000U));
}
__aicore__ inline int32_t Opposite(int32_t value) { return detail::Negated(value); }
__aicore__ inline int32_t Opposite(uint32_t value) { return static_cast<int32_t>(0U - value); }

namespace detail {

/// Lets the scalar unit read a mask that the vector unit wrote, until it goes out of scope.
class MaskReader {
public:
  __aicore__ inline MaskReader(const Mask &mask, uint32_t count)
      : words_((const __ubuf__ uint64_t *)mask.GetPhyAddr()), count_(count) {
    OrderPipes<AscendC::HardEvent::V_S>();
  }
  __aicore__ inline ~MaskReader() { OrderPipes<AscendC::HardEvent::S_V>(); }

  /// The first lane from `from` up to `to` whose bit is `kBit`; `to` if there is none.
  template <int kBit> __aicore__ inline uint32_t Find(uint32_t from, uint32_t to) const {
    for (; from < to; from = (from | 63) + 1) {
      if (from % 64 == 0) from = Skip<kBit>(from / 64, to / 64) * 64;
      if (from == to) break;
      const uint64_t bits = (kBit ? Word(from / 64) : ~Word(from / 64)) >> from % 64;
      if (bits != 0) return Smaller(from + static_cast<uint32_t>(AscendC::ScalarGetSFFValue<1>(bits)), to);
    }
    return to;
  }
  template <int kBit> __aicore__ inline uint32_t Find(uint32_t from) const { return Find<kBit>(from, count_); }

  /// One past the last lane before `to` that is set; 0 if none is.
  __aicore__ inline uint32_t End(uint32_t to) const {
    for (; to > 0; to = (to - 1) / 64 * 64) {
      const uint64_t bits = Word((to - 1) / 64) << (63 - (to - 1) % 64);
      if (bits != 0) return to - static_cast<uint32_t>(AscendC::ScalarCountLeadingZero(bits));
    }
    return 0;
  }
  __aicore__ inline uint32_t End() const { return End(count_); }

  __aicore__ inline uint32_t CountSet() const {
    uint32_t total = 0;
    for (uint32_t word = 0; word * 64 < count_; ++word)
      total += static_cast<uint32_t>(AscendC::ScalarGetCountOfValue<1>(Word(word)));
    return total;
  }

  /// The bits of 64 lanes, with 0 for those past the count.
  __aicore__ inline uint64_t Word(uint32_t number) const {
    if (number < count_ / 64) return words_[number];
    // Only whole 16-lane pieces up to the count are sure to have been written.
    const __ubuf__ uint16_t *pieces = reinterpret_cast<const __ubuf__ uint16_t *>(words_ + number);
    uint64_t bits = 0;
    for (uint32_t lane = 0; lane < count_ % 64; lane += 16) bits |= uint64_t{pieces[lane / 16]} << lane;
    return bits & ((uint64_t{1} << count_ % 64) - 1);
  }

private:
  /// The first of some whole words that has a `kBit`.
  template <int kBit> __aicore__ inline uint32_t Skip(uint32_t word, uint32_t end) const {
    while (word != end && words_[word] == (kBit ? 0 : ~uint64_t{0})) ++word;
    return word;
  }

  const __ubuf__ uint64_t *words_;
  uint32_t count_;
};

} // namespace detail

/// Whether any of the first `count` lanes is set. Waits for the vector unit.
__aicore__ inline bool AnyLane(const Mask &mask, uint32_t count) {
  return detail::MaskReader(mask, count).Find<1>(0) < count;
}

} // namespace cu2asc
