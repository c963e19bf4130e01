/// The vector instructions that move data between lanes: gathers, transposes, sorts and reductions.
#pragma once

#include "ascendc/scalar.h"
#include "ascendc/vector.h"

namespace AscendC {

template <class T> CU2ASC_API void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                          const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count) {
  sim::gather(sim::counted(count), {dst.local}, src.local, offsets.local, base);
}
template <class T> CU2ASC_API void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                          const LocalTensor<uint32_t> &offsets, uint32_t base, sim::Mask mask,
                                          sim::Repeats repeats, uint16_t dstRepeatStride) {
  sim::gather(mask.times(repeats), {dst.local, 1, dstRepeatStride}, src.local, offsets.local, base);
}
template <class T> CU2ASC_API void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                           const LocalTensor<uint32_t> &offsets, sim::Repeats repeats,
                                           const GatherRepeatParams &p) {
  sim::gatherBlocks({dst.local, p.dstBlkStride, p.dstRepStride}, src.local, offsets.local, repeats);
}

template <class T, class U> CU2ASC_API void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                                       const LocalTensor<U> &pattern, bool counted, uint32_t count,
                                                       const GatherMaskParams &params, uint64_t &kept) {
  kept = sim::gatherMask(dst.local, src.local, &pattern.local, 0, counted, count, params);
}
template <class T> CU2ASC_API void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t pattern,
                                              bool counted, uint32_t count, const GatherMaskParams &params,
                                              uint64_t &kept) {
  kept = sim::gatherMask(dst.local, src.local, nullptr, pattern, counted, count, params);
}

template <class T> CU2ASC_API void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, sim::Repeats repeats,
                                        const BrcbRepeatParams &p) {
  sim::broadcastBlocks({dst.local, p.dstBlkStride, p.dstRepStride}, src.local, repeats);
}

template <class T> CU2ASC_API void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src) {
  static_assert(sizeof(PrimT<T>) == 2, "this form of Transpose takes 16-bit types");
  sim::transposeMatrices(dst.local, src.local, 1, 16, 16);
}
template <class T> CU2ASC_API void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                             const LocalTensor<uint8_t> &, const TransposeParamsExt &p) {
  const uint32_t pixels = p.hSize * p.wSize;
  if (p.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC)
    sim::transposeMatrices(dst.local, src.local, p.nSize, p.cSize, pixels);
  else if (p.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW)
    sim::transposeMatrices(dst.local, src.local, p.nSize, pixels, p.cSize);
  else
    sim::transposeMatrices(dst.local, src.local, 1, 16, 16);
}

template <class T> CU2ASC_API void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16],
                                                  const TransDataTo5HDParams &params) {
  sim::Local to[16], from[16];
  for (int i = 0; i < 16; ++i) to[i] = dst[i].local, from[i] = src[i].local;
  sim::transposeBlocks(to, from, params);
}
template <class T>
CU2ASC_API void TransDataTo5HD(uint64_t dst[16], uint64_t src[16], const TransDataTo5HDParams &params) {
  sim::Local to[16], from[16];
  for (int i = 0; i < 16; ++i) {
    to[i] = sim::rawTensor(dst[i], sim::dataTypeOf<T>());
    from[i] = sim::rawTensor(src[i], sim::dataTypeOf<T>());
  }
  sim::transposeBlocks(to, from, params);
}

template <class T> struct MrgSortSrcList {
  MrgSortSrcList() = default;
  CU2ASC_API MrgSortSrcList(const LocalTensor<T> &a, const LocalTensor<T> &b, const LocalTensor<T> &c,
                            const LocalTensor<T> &d)
      : src1(a), src2(b), src3(c), src4(d) {}
  LocalTensor<T> src1, src2, src3, src4;
};

template <class T> CU2ASC_API void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
                                          const LocalTensor<uint32_t> &indices, int32_t repeats) {
  sim::sortGroups(dst.local, scores.local, indices.local, repeats);
}
template <class T>
CU2ASC_API void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params) {
  const sim::Local lists[] = {src.src1.local, src.src2.local, src.src3.local, src.src4.local};
  sim::mergeSorted(dst.local, lists, params);
}

CU2ASC_API void GetMrgSortResult(uint16_t &first, uint16_t &second, uint16_t &third, uint16_t &fourth) {
  first = sim::mergedCount(0), second = sim::mergedCount(1), third = sim::mergedCount(2), fourth = sim::mergedCount(3);
}

/// In elements: a sorted score and its index take 8 bytes.
template <class T> CU2ASC_API uint32_t GetSortLen(uint32_t count) { return count * (8 / sizeof(T)); }
template <class T> CU2ASC_API uint32_t GetSortOffset(uint32_t index) { return GetSortLen<T>(index); }

/// Only older chips need the scores repacked before a sort.
template <class T>
CU2ASC_API void Concat(LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &, int32_t) {
  dst = src;
}
template <class T, bool SortsAll> CU2ASC_API void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
                                                       const LocalTensor<uint32_t> &indices, LocalTensor<T> &scratch,
                                                       int32_t repeats) {
  sim::sortGroups(dst.local, scores.local, indices.local, repeats, SortsAll ? &scratch.local : nullptr);
}
template <class T> CU2ASC_API void Extract(const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
                                           const LocalTensor<T> &sorted, int32_t repeats) {
  constexpr int kFirstOfTwo = 1, kSecondOfTwo = 2, kFirstOfFour = 3;
  const GatherMaskParams params(1, repeats, DEFAULT_REPEAT_STRIDE, 0);
  sim::gatherMask(scores.local, sorted.local, nullptr, sizeof(T) == 2 ? kFirstOfFour : kFirstOfTwo, false, 0, params);
  PipeBarrier<PIPE_V>();
  sim::gatherMask(indices.local, sorted.template ReinterpretCast<uint32_t>().local, nullptr, kSecondOfTwo, false, 0,
                  params);
}

template <ReduceType Type, class T, class U, bool SetsMask = true>
CU2ASC_API void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, sim::Mask mask, int32_t repeats,
                             uint32_t dstStride, uint32_t blockStride, uint32_t repeatStride,
                             ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  sim::reduceGroups(sim::Operation::ReduceRepeat, Type, mask.times(repeats, SetsMask), dst.local, dstStride,
                    {src.local, blockStride, repeatStride}, order);
}

#define CU2ASC_REDUCE_GROUPS(Name)                                                                                     \
  template <ReduceType Type, class T, class U, bool SetsMask = true>                                                   \
  CU2ASC_API void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, sim::Mask mask, int32_t repeats,          \
                       uint32_t dstStride, uint32_t blockStride, uint32_t repeatStride) {                              \
    sim::reduceGroups(sim::Operation::Name, Type, mask.times(repeats, SetsMask), dst.local, dstStride,                 \
                      {src.local, blockStride, repeatStride}, ReduceOrder::ORDER_ONLY_VALUE);                          \
  }
CU2ASC_REDUCE_GROUPS(ReduceDataBlock)
CU2ASC_REDUCE_GROUPS(ReducePairElem)
#undef CU2ASC_REDUCE_GROUPS

// The `Whole` and `Block` names are CANN 8's. The latter take the repeats before the mask.
#define CU2ASC_REDUCTIONS(Suffix, TYPE)                                                                                \
  template <class T, bool = true> CU2ASC_API void Reduce##Suffix(const LocalTensor<T> &dst, const LocalTensor<T> &src, \
                                                                 const LocalTensor<T> &work, int32_t count,            \
                                                                 bool withIndex = false) {                             \
    sim::reduceAll(ReduceType::TYPE, sim::counted(count), dst.local, {src.local}, work.local, withIndex);              \
  }                                                                                                                    \
  template <class T> CU2ASC_API void Reduce##Suffix(const LocalTensor<T> &dst, const LocalTensor<T> &src,              \
                                                    const LocalTensor<T> &work, sim::Mask mask, int32_t repeats,       \
                                                    uint32_t repeatStride, bool withIndex = false) {                   \
    sim::reduceAll(ReduceType::TYPE, mask.times(repeats), dst.local, {src.local, 1, repeatStride}, work.local,         \
                   withIndex);                                                                                         \
  }                                                                                                                    \
  template <class T, bool SetsMask = true> CU2ASC_API void WholeReduce##Suffix(                                        \
      const LocalTensor<T> &dst, const LocalTensor<T> &src, sim::Mask mask, int32_t repeats, int32_t dstStride,        \
      int32_t blockStride, int32_t repeatStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                 \
    ReduceRepeat<ReduceType::TYPE, T, T, SetsMask>(dst, src, mask, repeats, dstStride, blockStride, repeatStride,      \
                                                   order);                                                             \
  }                                                                                                                    \
  template <class T, bool SetsMask = true>                                                                             \
  CU2ASC_API void BlockReduce##Suffix(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeats,           \
                                      sim::Mask mask, int32_t dstStride, int32_t blockStride, int32_t repeatStride) {  \
    ReduceDataBlock<ReduceType::TYPE, T, T, SetsMask>(dst, src, mask, repeats, dstStride, blockStride, repeatStride);  \
  }
CU2ASC_REDUCTIONS(Sum, SUM)
CU2ASC_REDUCTIONS(Max, MAX)
CU2ASC_REDUCTIONS(Min, MIN)
#undef CU2ASC_REDUCTIONS

template <class T, bool SetsMask = true>
CU2ASC_API void PairReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeats, sim::Mask mask,
                              int32_t dstStride, int32_t blockStride, int32_t repeatStride) {
  ReducePairElem<ReduceType::SUM, T, T, SetsMask>(dst, src, mask, repeats, dstStride, blockStride, repeatStride);
}

template <class T, bool SetsMask = true>
CU2ASC_API void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeats, int32_t lanes,
                                int32_t, int32_t blockStride, int32_t dstStride, int32_t repeatStride) {
  WholeReduceSum<T, SetsMask>(dst, src, lanes, repeats, dstStride, blockStride, repeatStride);
}

/// The index is an integer in the bits of a `T`.
template <class T> CU2ASC_API void GetReduceRepeatMaxMinSpr(T &value, T &index) {
  const uint64_t bits = sim::lastExtreme(), high = bits >> 32;
  __builtin_memcpy(&value, &bits, sizeof value);
  __builtin_memcpy(&index, &high, sizeof index);
}
template <class T> CU2ASC_API void GetReduceMaxMinCount(T &value, T &index) { GetReduceRepeatMaxMinSpr(value, index); }

template <class T> CU2ASC_API T GetReduceRepeatSumSpr() {
  const uint64_t bits = sim::accumulatedSum();
  T sum;
  __builtin_memcpy(&sum, &bits, sizeof sum);
  return sum;
}
template <class T> CU2ASC_API T GetAccVal() { return GetReduceRepeatSumSpr<T>(); }

} // namespace AscendC
