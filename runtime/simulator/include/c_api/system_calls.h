/// The C API's start-up, ordering, cache control and bit counts.
#pragma once

#include "ascendc/atomics.h"
#include "kernel_operator.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

CU2ASC_API void asc_init() { cu2asc::sim::resetModes(); }
CU2ASC_API int64_t asc_get_block_idx() { return block_idx; }
CU2ASC_API int64_t asc_get_block_num() { return block_num; }
CU2ASC_API int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
CU2ASC_API int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }
CU2ASC_API int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }

CU2ASC_API void asc_sync() { pipe_barrier(PIPE_ALL); }
CU2ASC_API void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
CU2ASC_API void asc_sync_notify(pipe_t from, pipe_t to, int id) { set_flag(from, to, id); }
CU2ASC_API void asc_sync_wait(pipe_t from, pipe_t to, int id) { wait_flag(from, to, id); }
CU2ASC_API void asc_sync_data_barrier(mem_dsb_t memory) { dsb(memory); }
CU2ASC_API void asc_sync_inter_arrive(pipe_t pipe, int64_t id) { cu2asc::sim::crossCoreSet(0, pipe, id); }
CU2ASC_API void asc_sync_inter_wait(pipe_t, int64_t id) { cu2asc::sim::crossCoreWait(id); }

namespace cu2asc::sim {

/// The scalar unit issues everything, so once it has waited, every pipe has.
CU2ASC_API void waitForPipe(pipe_t pipe, int id) {
  set_flag(pipe, PIPE_S, id);
  wait_flag(pipe, PIPE_S, id);
}

} // namespace cu2asc::sim

CU2ASC_API void asc_sync_vec(int id = 0) { cu2asc::sim::waitForPipe(PIPE_V, id); }
CU2ASC_API void asc_sync_mte2(int id) { cu2asc::sim::waitForPipe(PIPE_MTE2, id); }
CU2ASC_API void asc_sync_mte3(int id) { cu2asc::sim::waitForPipe(PIPE_MTE3, id); }

#if __NPU_ARCH__ == 3510
CU2ASC_API void asc_lock(pipe_t pipe, uint8_t mutex) { cu2asc::sim::lockMutex(pipe, mutex, true); }
CU2ASC_API void asc_unlock(pipe_t pipe, uint8_t mutex) { cu2asc::sim::lockMutex(pipe, mutex, false); }
#endif

CU2ASC_API void asc_dcci_entire_out() { cu2asc::sim::cleanAndInvalidate({}, true); }
CU2ASC_API void asc_dcci_entire_all() { asc_dcci_entire_out(); }

CU2ASC_API int64_t clz(uint64_t bits) { return AscendC::CountLeadingZero(bits); }
CU2ASC_API int64_t bcnt1(uint64_t bits) { return AscendC::GetBitCount<1>(bits); }
