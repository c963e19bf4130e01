/// What runs on the scalar unit: bit counts, conversions, debugging aids and the raw calls of older code.
#pragma once

#include "ascendc/data_copy.h"
#include "ascendc/sync.h"

#include <cassert>

namespace AscendC {

/// The compiler driver sends calls from device code to the simulator.
using ::printf;

CU2ASC_API void InitSocState() { sim::resetModes(); }
CU2ASC_API int64_t GetSystemCycle() { return sim::systemCycle(); }
[[noreturn]] CU2ASC_API void Trap() { sim::trap("the kernel called Trap"); }
// These two are hints, which change no result.
CU2ASC_API void ICachePreLoad(int64_t) {}
template <class T> CU2ASC_API void DataCachePreload(const GlobalTensor<uint64_t> &, T) {}
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

CU2ASC_API void SetSysWorkspace(GM_ADDR workspace) {
  sim::setSystemWorkspace(reinterpret_cast<uintptr_t>(workspace), false);
}
CU2ASC_API void SetSysWorkspaceForce(GM_ADDR workspace) {
  sim::setSystemWorkspace(reinterpret_cast<uintptr_t>(workspace), true);
}
CU2ASC_API GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  return reinterpret_cast<GM_ADDR>(sim::userWorkspace(reinterpret_cast<uintptr_t>(workspace)));
}

template <int Bit> CU2ASC_API int64_t GetBitCount(uint64_t x) { return __builtin_popcountll(Bit ? x : ~x); }
template <int Bit> CU2ASC_API int64_t GetSFFValue(uint64_t x) { return __builtin_ffsll(Bit ? x : ~x) - 1; }
CU2ASC_API int64_t CountLeadingZero(uint64_t x) { return x == 0 ? 64 : __builtin_clzll(x); }
CU2ASC_API int64_t CountBitsCntSameAsSignBit(int64_t x) { return x == 0 || x == -1 ? -1 : __builtin_clrsbll(x); }
template <int Bit> CU2ASC_API int64_t ScalarGetCountOfValue(uint64_t x) { return GetBitCount<Bit>(x); }
template <int Bit> CU2ASC_API int64_t ScalarGetSFFValue(uint64_t x) { return GetSFFValue<Bit>(x); }
CU2ASC_API int64_t ScalarCountLeadingZero(uint64_t x) { return CountLeadingZero(x); }

template <class From, class To, RoundMode Mode> CU2ASC_API To ScalarCast(From value) {
  static_assert(std::is_same_v<From, float> &&
                    (std::is_same_v<To, half> ? Mode == RoundMode::CAST_ODD
                                              : std::is_same_v<To, int32_t> && Mode >= RoundMode::CAST_RINT &&
                                                    Mode <= RoundMode::CAST_ROUND),
                "the scalar unit converts float to int32_t (RINT, FLOOR, CEIL, ROUND) or to half (ODD)");
  const uint64_t bits = sim::convertScalar(sim::dataTypeOf<To>(), value, Mode);
  To result;
  __builtin_memcpy(&result, &bits, sizeof result);
  return result;
}

CU2ASC_API float ToFloat(const bfloat16_t &value) {
  return __builtin_bit_cast(float, uint32_t{__builtin_bit_cast(uint16_t, value)} << 16);
}
CU2ASC_API bfloat16_t ToBfloat16(const float &value) {
  const uint64_t bits = sim::convertScalar(sim::DataType::BFloat16, value, RoundMode::CAST_RINT);
  return __builtin_bit_cast(bfloat16_t, static_cast<uint16_t>(bits));
}

template <class From, class To, RoundMode Mode> CU2ASC_API To Cast(From value) {
  return ScalarCast<From, To, Mode>(value);
}
CU2ASC_API float Cast(const bfloat16_t &value) { return ToFloat(value); }
CU2ASC_API bfloat16_t Cast(const float &value) { return ToBfloat16(value); }

template <class T> CU2ASC_API void DumpTensor(const LocalTensor<T> &tensor, uint32_t label, uint32_t count) {
  sim::dumpTensor(tensor.local, label, count);
}
template <class T> CU2ASC_API void DumpTensor(const GlobalTensor<T> &tensor, uint32_t label, uint32_t count) {
  sim::dumpTensor(tensor.global(), sim::dataTypeOf<T>(), label, count);
}

} // namespace AscendC

#define PRINTF printf
#define ascendc_assert(condition, ...) ((condition) ? void() : cu2asc::sim::trap("assertion failed: " #condition))
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#define ASSERT(condition) ascendc_assert(condition)

/// Set by `ICPU_SET_TILING_KEY`.
inline uint64_t g_tilingKey = 0;
#define TILING_KEY_IS(key) (g_tilingKey == (key))

CU2ASC_API GM_ADDR GetSysWorkSpacePtr() { return reinterpret_cast<GM_ADDR>(cu2asc::sim::systemWorkspace()); }

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
CU2ASC_API void dsb(mem_dsb_t memory) {
  if (memory != DSB_UB) cu2asc::sim::dataBarrier();
}
CU2ASC_API void dcci(const __gm__ void *address, uint64_t wholeCache, uint64_t target = 0) {
  if (target != static_cast<uint64_t>(AscendC::DcciDst::CACHELINE_UB))
    cu2asc::sim::cleanAndInvalidate({reinterpret_cast<uintptr_t>(address)}, wholeCache != 0);
}
CU2ASC_API void icache_preload(int64_t lines) { AscendC::ICachePreLoad(lines); }
CU2ASC_API void set_mask_norm() { cu2asc::sim::setMaskMode(AscendC::MaskMode::NORMAL); }
CU2ASC_API void set_mask_count() { cu2asc::sim::setMaskMode(AscendC::MaskMode::COUNTER); }
CU2ASC_API void set_vector_mask(uint64_t high, uint64_t low) {
  cu2asc::sim::setMask({cu2asc::sim::Lanes::Form::Bits, 0, {low, high}});
}
CU2ASC_API uint64_t get_imm(uint64_t value) { return value; }
CU2ASC_API int64_t get_block_idx() { return block_idx; }
CU2ASC_API int64_t get_block_num() { return block_num; }
CU2ASC_API int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
CU2ASC_API void pipe_barrier(pipe_t pipe) { cu2asc::sim::pipeBarrier(pipe); }
CU2ASC_API void set_flag(pipe_t from, pipe_t to, int id) {
  cu2asc::sim::setFlag(AscendC::HardEvent(from << 4 | to), id);
}
CU2ASC_API void wait_flag(pipe_t from, pipe_t to, int id) {
  cu2asc::sim::waitFlag(AscendC::HardEvent(from << 4 | to), id);
}

namespace cu2asc::sim {

/// Everything from the pointer to the end of the Unified Buffer.
CU2ASC_API Local rawTensor(uintptr_t address, DataType type = DataType::UInt8) {
  address &= ~kTensorPointerTag;
  const uint32_t left = address < AscendC::TOTAL_UB_SIZE ? AscendC::TOTAL_UB_SIZE - address : 0;
  return {static_cast<uint32_t>(address), left, TPosition::VECCALC, type};
}

} // namespace cu2asc::sim

CU2ASC_API void copy_gm_to_ubuf(__ubuf__ void *dst, const __gm__ void *src, uint8_t, uint16_t bursts, uint16_t blocks,
                                uint16_t srcGap, uint16_t dstGap) {
  using namespace cu2asc::sim;
  copy(rawTensor(reinterpret_cast<uintptr_t>(dst)), Global{reinterpret_cast<uintptr_t>(src)},
       wholeBlocks({bursts, blocks, srcGap, dstGap}));
}

CU2ASC_API void copy_ubuf_to_gm(__gm__ void *dst, const __ubuf__ void *src, uint8_t, uint16_t bursts, uint16_t blocks,
                                uint16_t srcGap, uint16_t dstGap) {
  using namespace cu2asc::sim;
  copy(Global{reinterpret_cast<uintptr_t>(dst)}, rawTensor(reinterpret_cast<uintptr_t>(src)),
       wholeBlocks({bursts, blocks, srcGap, dstGap}));
}
