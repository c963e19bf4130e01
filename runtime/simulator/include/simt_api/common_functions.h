/// Starts threads from a vector kernel.
#pragma once

#include "ascendc/runtime.h"

#include <cassert>
#include <ctime>

#if __NPU_ARCH__ != 3510
#error "only the Ascend 950 has threads: build with --npu-arch=dav-3510, or run with --target 950"
#endif

#ifndef __NPU_COMPILER_INTERNAL_PURE_SIMT__
template <auto Function, class... Arguments> CU2ASC_API void asc_vf_call(dim3 threads, Arguments... arguments) {
  cu2asc::sim::runThreads([&] { Function(arguments...); }, threads, static_cast<uint32_t>(block_num));
}
#endif

[[noreturn]] CU2ASC_API void __trap() { cu2asc::sim::trap("a thread called __trap"); }
