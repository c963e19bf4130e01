/// The Cube path: global memory to L1, L1 to L0A and L0B, `Mmad` into L0C, and out again.
#pragma once

#include "ascendc/cube_params.h"
#include "ascendc/tensor.h"

namespace cu2asc::sim {

/// Where `Fixpipe` writes: to `local` if it is set.
struct ResultPlace {
  const Local *local;
  Global global;
  DataType type;
};

void copyToFractals(const Local &to, Global from, const AscendC::Nd2NzParams &params) noexcept;
void loadFractals(const Local &to, const Local &from, const AscendC::LoadData2DParams &params) noexcept;
void loadFractals(const Local &to, Global from, const AscendC::LoadData2DParams &params) noexcept;
void loadRectangle(const Local &to, const Local &from, const AscendC::LoadData2DParamsV2 &params) noexcept;
void loadTransposed(const Local &to, const Local &from, const AscendC::LoadData2dTransposeParams &params) noexcept;
void loadWindows(const Local &to, const Local &from, const AscendC::FeatureWindow &params, uint64_t padding) noexcept;
void loadSparse(const Local &to, const Local &from, const Local &indices,
                const AscendC::LoadData2DParams &params) noexcept;
void fillCubeMemory(const Local &to, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value) noexcept;
/// `bias` may be null.
void multiply(const Local &c, const Local &a, const Local &b, const Local *bias, const AscendC::MmadParams &params,
              bool isSparse) noexcept;
/// `scales` holds one for each column, or is null.
void moveResult(const ResultPlace &to, const Local &from, const Local *scales, const AscendC::FixpipeParamsV220 &params,
                AscendC::CO2Layout layout) noexcept;
/// With what the three calls below have set.
void moveResult(const ResultPlace &to, const Local &from, const AscendC::DataCopyCO12DstParams &params) noexcept;
void setResultScale(uint64_t scale) noexcept;
void setResultScales(const Local &scales, bool clearsUnitFlags) noexcept;
void setResultMatrices(uint16_t count, uint16_t fromStride, uint16_t toStride) noexcept;

template <class T> CU2ASC_API ResultPlace placeOf(const AscendC::GlobalTensor<T> &tensor) {
  return {nullptr, tensor.global(), dataTypeOf<T>()};
}
template <class T> CU2ASC_API ResultPlace placeOf(const AscendC::LocalTensor<T> &tensor) {
  return {&tensor.local, {}, dataTypeOf<T>()};
}

} // namespace cu2asc::sim

namespace AscendC {

template <class T>
CU2ASC_API void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Nd2NzParams &params) {
  sim::copyToFractals(dst.local, src.global(), params);
}

template <class T>
CU2ASC_API void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData2DParams &params) {
  sim::loadFractals(dst.local, src.local, params);
}
template <class T>
CU2ASC_API void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const LoadData2DParams &params) {
  sim::loadFractals(dst.local, src.global(), params);
}
#if __NPU_ARCH__ == 3510
template <class T>
CU2ASC_API void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData2DParamsV2 &params) {
  sim::loadRectangle(dst.local, src.local, params);
}
#endif
template <class T> CU2ASC_API void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                            const LoadData3DParamsV2<PrimT<T>> &params) {
  sim::loadWindows(dst.local, src.local, params, sim::bitsOf(params.padValue));
}
template <class T> CU2ASC_API void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                                         const LoadData2dTransposeParams &params) {
  sim::loadTransposed(dst.local, src.local, params);
}
CU2ASC_API void LoadDataWithSparse(const LocalTensor<int8_t> &dst, const LocalTensor<int8_t> &src,
                                   const LocalTensor<uint8_t> &indices, const LoadData2DParams &params) {
  sim::loadSparse(dst.local, src.local, indices.local, params);
}

template <class T>
CU2ASC_API void InitConstValue(const LocalTensor<T> &dst, const InitConstValueParams<PrimT<T>> &params) {
  sim::fillCubeMemory(dst.local, params.repeatTimes, params.blockNum, params.dstGap, sim::bitsOf(params.initValue));
}
template <class T> CU2ASC_API void Fill(const LocalTensor<T> &dst, const InitConstValueParams<PrimT<T>> &params) {
  InitConstValue(dst, params);
}

template <class C, class A, class B> CU2ASC_API void Mmad(const LocalTensor<C> &c, const LocalTensor<A> &a,
                                                          const LocalTensor<B> &b, const MmadParams &params) {
  sim::multiply(c.local, a.local, b.local, nullptr, params, false);
}
template <class C, class A, class B, class Bias>
CU2ASC_API void Mmad(const LocalTensor<C> &c, const LocalTensor<A> &a, const LocalTensor<B> &b,
                     const LocalTensor<Bias> &bias, const MmadParams &params) {
  sim::multiply(c.local, a.local, b.local, &bias.local, params, false);
}
CU2ASC_API void MmadWithSparse(const LocalTensor<int32_t> &c, const LocalTensor<int8_t> &a,
                               const LocalTensor<int8_t> &b, const MmadParams &params) {
  sim::multiply(c.local, a.local, b.local, nullptr, params, true);
}

/// The order in which fractals are computed changes no result.
CU2ASC_API void SetMMRowMajor() {}
CU2ASC_API void SetMMColumnMajor() {}

#define CU2ASC_RESULT_MOVES(Tensor)                                                                                    \
  template <class T, class U, const FixpipeConfig &Config = CFG_ROW_MAJOR>                                             \
  CU2ASC_API void Fixpipe(const Tensor<T> &dst, const LocalTensor<U> &src, const FixpipeParamsV220 &params) {          \
    sim::moveResult(sim::placeOf(dst), src.local, nullptr, params, Config.format);                                     \
  }                                                                                                                    \
  template <class T, class U, const FixpipeConfig &Config = CFG_ROW_MAJOR>                                             \
  CU2ASC_API void Fixpipe(const Tensor<T> &dst, const LocalTensor<U> &src, const LocalTensor<uint64_t> &scales,        \
                          const FixpipeParamsV220 &params) {                                                           \
    sim::moveResult(sim::placeOf(dst), src.local, &scales.local, params, Config.format);                               \
  }                                                                                                                    \
  template <class T, class U>                                                                                          \
  CU2ASC_API void DataCopy(const Tensor<T> &dst, const LocalTensor<U> &src, const DataCopyCO12DstParams &params) {     \
    sim::moveResult(sim::placeOf(dst), src.local, params);                                                             \
  }
CU2ASC_RESULT_MOVES(GlobalTensor)
CU2ASC_RESULT_MOVES(LocalTensor)
#undef CU2ASC_RESULT_MOVES

CU2ASC_API void SetFixpipePreQuantFlag(uint64_t scale) { sim::setResultScale(scale); }
template <class T> CU2ASC_API void SetFixPipeConfig(const LocalTensor<T> &scales, bool clearsUnitFlags = false) {
  sim::setResultScales(scales.local, clearsUnitFlags);
}
CU2ASC_API void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t fromStride, uint16_t toStride) {
  sim::setResultMatrices(matrices, fromStride, toStride);
}

} // namespace AscendC
