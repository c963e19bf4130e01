/// Ordering between the pipes of a core and between cores.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

template <HardEvent Event> CU2ASC_API void SetFlag(int32_t id) { sim::setFlag(Event, id); }
template <HardEvent Event> CU2ASC_API void WaitFlag(int32_t id) { sim::waitFlag(Event, id); }
template <pipe_t Pipe> CU2ASC_API void PipeBarrier() { sim::pipeBarrier(Pipe); }

template <MemDsbT Memory> CU2ASC_API void DataSyncBarrier() {
  if (Memory != MemDsbT::UB) sim::dataBarrier();
}

template <pipe_t From, pipe_t To> class TQueSync {
public:
  CU2ASC_API void SetFlag(TEventID id) { sim::setFlag(HardEvent(From << 4 | To), id); }
  CU2ASC_API void WaitFlag(TEventID id) { sim::waitFlag(HardEvent(From << 4 | To), id); }
};

template <bool VectorCoresOnly = true> CU2ASC_API void SyncAll() { sim::syncAll(VectorCoresOnly); }

template <bool = true>
CU2ASC_API void SyncAll(const GlobalTensor<int32_t> &workspace, const LocalTensor<int32_t> &, int32_t cores = 0) {
  sim::syncAllThroughMemory(workspace.global(), cores);
}

template <uint8_t Mode, pipe_t Pipe> CU2ASC_API void CrossCoreSetFlag(uint16_t id) {
  sim::crossCoreSet(Mode, Pipe, id);
}
template <uint8_t = 0, pipe_t = PIPE_S> CU2ASC_API void CrossCoreWaitFlag(uint16_t id) { sim::crossCoreWait(id); }

template <bool = true>
CU2ASC_API void IBSet(const GlobalTensor<int32_t> &workspace, const LocalTensor<int32_t> &, int32_t block, int32_t id) {
  sim::raiseSignal(workspace.global(), int64_t{id} << 32 | block);
}

template <bool = true> CU2ASC_API void IBWait(const GlobalTensor<int32_t> &workspace, const LocalTensor<int32_t> &,
                                              int32_t block, int32_t id) {
  sim::awaitSignal(workspace.global(), int64_t{id} << 32 | block, 1, true);
}

CU2ASC_API int64_t GetBlockIdx() { return sim::identity.block * sim::identity.subBlocks + sim::identity.subBlock; }
CU2ASC_API int64_t GetBlockNum() { return sim::identity.blocks; }
CU2ASC_API int64_t GetSubBlockIdx() { return sim::identity.subBlock; }
CU2ASC_API int64_t GetSubBlockNum() { return sim::identity.subBlocks; }
CU2ASC_API int64_t GetTaskRatio() { return sim::identity.subBlocks; }
CU2ASC_API int64_t GetTaskRation() { return GetTaskRatio(); }

/// Blocks take turns in order of index, starting with block 0.
CU2ASC_API void InitDetermineComputeWorkspace(GlobalTensor<int32_t> &workspace, LocalTensor<int32_t> &) {
  if (GetBlockIdx() == 0) sim::raiseSignal(workspace.global(), 0);
}
CU2ASC_API void WaitPreBlock(GlobalTensor<int32_t> &workspace, LocalTensor<int32_t> &) {
  sim::awaitSignal(workspace.global(), GetBlockIdx(), 1, true);
}
CU2ASC_API void NotifyNextBlock(GlobalTensor<int32_t> &workspace, LocalTensor<int32_t> &) {
  sim::raiseSignal(workspace.global(), (GetBlockIdx() + 1) % (GetBlockNum() * GetTaskRatio()));
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

template <PipeMode> class GroupBarrier {
public:
  CU2ASC_API GroupBarrier(GM_ADDR workspace, uint32_t arriving, uint32_t)
      : workspace_{reinterpret_cast<uintptr_t>(workspace)}, arriving_(arriving) {}
  CU2ASC_API void Arrive(uint32_t) { sim::raiseSignal(workspace_, arrivals_++); }
  CU2ASC_API void Wait(uint32_t) { sim::awaitSignal(workspace_, waits_++, arriving_, false); }

private:
  sim::Global workspace_;
  uint32_t arriving_, arrivals_ = 0, waits_ = 0;
};

/// These act only inside a SuperKernel, which the simulator does not build.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX> CU2ASC_API void SetNextTaskStart() {}
CU2ASC_API void WaitPreTaskEnd() {}

template <class T, CacheLine Extent, DcciDst Target = DcciDst::CACHELINE_OUT>
CU2ASC_API void DataCacheCleanAndInvalid(const GlobalTensor<T> &tensor) {
  static_assert(Target != DcciDst::CACHELINE_ATOMIC, "Atlas A2 does not support CACHELINE_ATOMIC");
  if (Target != DcciDst::CACHELINE_UB) sim::cleanAndInvalidate(tensor.global(), Extent == CacheLine::ENTIRE_DATA_CACHE);
}

template <class T> CU2ASC_API T ReadGmByPassDCache(__gm__ T *address) {
  static_assert(std::is_integral_v<T>, "only integers can bypass the data cache");
  return static_cast<T>(sim::readPastCache({reinterpret_cast<uintptr_t>(address)}, sizeof(T)));
}

template <class T> CU2ASC_API void WriteGmByPassDCache(__gm__ T *address, T value) {
  static_assert(std::is_integral_v<T>, "only integers can bypass the data cache");
  sim::writePastCache({reinterpret_cast<uintptr_t>(address)}, sizeof(T), sim::bitsOf(value));
}

} // namespace AscendC

#define ASCEND_IS_AIV (g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC (g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV (g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC (g_coreType != AscendC::AIC)
