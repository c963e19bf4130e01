/// CPU twin debugging: host code owns global memory and runs a kernel directly, with no ACL.
#pragma once

#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace cu2asc::sim {

/// Runs a kernel to its end.
void runTwin(const std::function<void()> &body, uint32_t blocks);
void *allocateTwin(size_t bytes);
void freeTwin(void *pointer);
/// The `KernelMetaType` of kernels that state none.
void setDefaultKernelType(int type);

} // namespace cu2asc::sim

namespace AscendC {

using ::KernelMode;

CU2ASC_API void *GmAlloc(size_t bytes) { return sim::allocateTwin(bytes); }
CU2ASC_API void GmFree(void *pointer) { sim::freeTwin(pointer); }
CU2ASC_API void GmFree(__gm__ void *pointer) { sim::freeTwin((void *)pointer); }

CU2ASC_API void SetKernelMode(KernelMode mode) {
  constexpr KernelMetaType kTypes[] = {KERNEL_TYPE_MIX_AIC_1_2, KERNEL_TYPE_MIX_AIC_1_0, KERNEL_TYPE_MIX_AIV_1_0,
                                       KERNEL_TYPE_MIX_AIC_1_1};
  sim::setDefaultKernelType(kTypes[static_cast<int>(mode)]);
}

} // namespace AscendC

#define ICPU_SET_TILING_KEY(key) static_cast<void>(g_tilingKey = (key))

#define ICPU_RUN_KF(kernel, blocks, ...)                                                                               \
  [&](auto... cu2asc_a) {                                                                                              \
    cu2asc::sim::runTwin([&] { kernel(cu2asc::sim::kernelArgument(cu2asc_a)...); }, blocks);                           \
  }(__VA_ARGS__)
