/// DMA between global memory and a core's own memories.
#pragma once

#include "ascendc/tensor.h"

namespace cu2asc::sim {

constexpr uint64_t kBlockBytes = 32;

CU2ASC_API Bursts wholeBlocks(const AscendC::DataCopyParams &p) {
  return {p.blockCount, p.blockLen * kBlockBytes, p.srcStride * kBlockBytes, p.dstStride * kBlockBytes, false, true};
}

template <class T> CU2ASC_API Bursts wholeBlocks(uint32_t count) {
  return {1, AscendC::LocalTensor<T>::bytesOf(count), 0, 0, false};
}

/// Walks the elements that a list of `SliceInfo` picks, a burst of dimension 0 at a time.
class SliceCursor {
public:
  CU2ASC_API SliceCursor(const AscendC::SliceInfo *slices, uint32_t rank, const AscendC::ShapeInfo &shape,
                         uint32_t perBlock)
      : slices_(slices), rank_(rank), burst_(slices[0].burstLen * perBlock) {
    for (uint32_t d = 0; d < rank; ++d) {
      index_[d] = slices[d].startIndex;
      extent_[d] = slices[d].shapeValue != 0 ? slices[d].shapeValue : shape.shape[d];
    }
  }

  CU2ASC_API uint32_t burst() const { return burst_; }

  CU2ASC_API uint32_t offset() const {
    uint32_t offset = 0;
    for (uint32_t d = rank_; d-- > 0;) offset = offset * extent_[d] + index_[d];
    return offset;
  }

  /// False after the last burst.
  CU2ASC_API bool advance() {
    for (uint32_t d = 0; d < rank_; ++d) {
      index_[d] += slices_[d].stride + (d == 0 ? burst_ : 1);
      if (index_[d] <= slices_[d].endIndex) return true;
      index_[d] = slices_[d].startIndex;
    }
    return false;
  }

private:
  const AscendC::SliceInfo *slices_;
  uint32_t rank_, burst_, index_[AscendC::K_MAX_DIM], extent_[AscendC::K_MAX_DIM];
};

} // namespace cu2asc::sim

namespace AscendC {

#define CU2ASC_DATA_COPY(To, From, to, from)                                                                           \
  template <class T> CU2ASC_API void DataCopy(const To<T> &dst, const From<T> &src, uint32_t count) {                  \
    sim::copy(dst.to, src.from, sim::wholeBlocks<T>(count));                                                           \
  }                                                                                                                    \
  template <class T> CU2ASC_API void DataCopy(const To<T> &dst, const From<T> &src, const DataCopyParams &params) {    \
    sim::copy(dst.to, src.from, sim::wholeBlocks(params));                                                             \
  }                                                                                                                    \
  template <class T> CU2ASC_API void DataCopy(const To<T> &dst, const From<T> &src, const SliceInfo dstSlices[],       \
                                              const SliceInfo srcSlices[], uint32_t rank = 1) {                        \
    sim::SliceCursor out(dstSlices, rank, dst.GetShapeInfo(), ONE_BLK_SIZE / sizeof(PrimT<T>));                        \
    sim::SliceCursor in(srcSlices, rank, src.GetShapeInfo(), ONE_BLK_SIZE / sizeof(PrimT<T>));                         \
    do DataCopy(dst[out.offset()], src[in.offset()], in.burst());                                                      \
    while (in.advance() && out.advance());                                                                             \
  }
CU2ASC_DATA_COPY(LocalTensor, GlobalTensor, local, global())
CU2ASC_DATA_COPY(GlobalTensor, LocalTensor, global(), local)
CU2ASC_DATA_COPY(LocalTensor, LocalTensor, local, local)
#undef CU2ASC_DATA_COPY

/// A bias is widened on its way to the table.
CU2ASC_API void DataCopy(const LocalTensor<float> &dst, const LocalTensor<half> &src, const DataCopyParams &params) {
  sim::copyToTable(dst.local, src.local, sim::wholeBlocks(params));
}

#define CU2ASC_DATA_COPY_PAD(Params, PadParams)                                                                        \
  template <class T> CU2ASC_API void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,                \
                                                 const Params &p, const PadParams &pad) {                              \
    sim::copy(dst.local, src.global(), {p.blockCount, p.blockLen, p.srcStride, p.dstStride * sim::kBlockBytes, true},  \
              {pad.isPad, pad.leftPadding, pad.rightPadding, sim::bitsOf(pad.paddingValue)});                          \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  CU2ASC_API void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const Params &p) {                \
    sim::copy(dst.global(), src.local, {p.blockCount, p.blockLen, p.srcStride * sim::kBlockBytes, p.dstStride, true}); \
  }
CU2ASC_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<PrimT<T>>)
CU2ASC_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
#undef CU2ASC_DATA_COPY_PAD

template <class T, TPosition = TPosition::MAX> CU2ASC_API void SetPadValue(T value) {
  sim::setPadValue(sim::bitsOf(value));
}

template <class T> CU2ASC_API void SetAtomicAdd() { sim::setAtomicMode(sim::AtomicMode::Add, sim::dataTypeOf<T>()); }
template <class T> CU2ASC_API void SetAtomicMax() { sim::setAtomicMode(sim::AtomicMode::Max, sim::dataTypeOf<T>()); }
template <class T> CU2ASC_API void SetAtomicMin() { sim::setAtomicMode(sim::AtomicMode::Min, sim::dataTypeOf<T>()); }
template <class T> CU2ASC_API void SetAtomicType() { sim::setAtomicType(sim::dataTypeOf<T>()); }
CU2ASC_API void SetAtomicNone() { sim::setAtomicMode(sim::AtomicMode::None, sim::DataType::Other); }
CU2ASC_API void DisableDmaAtomic() { SetAtomicNone(); }

template <class T> CU2ASC_API void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = 0) {
  sim::fillGlobal(dst.global(), sim::dataTypeOf<T>(), count, sim::bitsOf(value));
}
template <class T> CU2ASC_API void InitGlobalMemory(GlobalTensor<T> &dst, uint64_t count, T value) {
  sim::fillGlobal(dst.global(), sim::dataTypeOf<T>(), count, sim::bitsOf(value));
}
template <class T> CU2ASC_API void Fill(GlobalTensor<T> &dst, uint64_t count, T value) {
  InitGlobalMemory(dst, count, value);
}

} // namespace AscendC
