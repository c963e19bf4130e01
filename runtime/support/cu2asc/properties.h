/// The GPU that a translated program sees. Programs size their launches from these numbers and kernels keep CUDA's
/// grid, so they describe one fixed GPU, not the NPU; `vectorCores` and `getMemoryInfo` ask the real device.
#pragma once

#include "cu2asc/device.h"

#include <algorithm>

namespace cu2asc {

/// Calls X(type, field, value, attribute, its number) for each scalar property.
#define CU2ASC_PROPERTIES(X)                                                                                           \
  X(size_t, sharedMemPerBlock, 49152, MaxSharedMemoryPerBlock, 8)                                                      \
  X(int, regsPerBlock, 65536, MaxRegistersPerBlock, 12)                                                                \
  X(int, warpSize, 32, WarpSize, 10)                                                                                   \
  X(size_t, memPitch, 2147483647, MaxPitch, 11)                                                                        \
  X(int, maxThreadsPerBlock, 1024, MaxThreadsPerBlock, 1)                                                              \
  X(int, clockRate, 1410000, ClockRate, 13)                                                                            \
  X(size_t, totalConstMem, 65536, TotalConstantMemory, 9)                                                              \
  X(int, major, 8, ComputeCapabilityMajor, 75)                                                                         \
  X(int, minor, 0, ComputeCapabilityMinor, 76)                                                                         \
  X(size_t, textureAlignment, 512, TextureAlignment, 14)                                                               \
  X(size_t, texturePitchAlignment, 32, TexturePitchAlignment, 51)                                                      \
  X(int, deviceOverlap, 1, GpuOverlap, 15)                                                                             \
  X(int, multiProcessorCount, 108, MultiProcessorCount, 16)                                                            \
  X(int, kernelExecTimeoutEnabled, 0, KernelExecTimeout, 17)                                                           \
  X(int, integrated, 0, Integrated, 18)                                                                                \
  X(int, canMapHostMemory, 1, CanMapHostMemory, 19)                                                                    \
  X(int, computeMode, 0, ComputeMode, 20)                                                                              \
  X(int, concurrentKernels, 1, ConcurrentKernels, 31)                                                                  \
  X(int, ECCEnabled, 1, EccEnabled, 32)                                                                                \
  X(int, pciBusID, 0, PciBusId, 33)                                                                                    \
  X(int, pciDeviceID, 0, PciDeviceId, 34)                                                                              \
  X(int, pciDomainID, 0, PciDomainId, 50)                                                                              \
  X(int, tccDriver, 0, TccDriver, 35)                                                                                  \
  X(int, asyncEngineCount, 2, AsyncEngineCount, 40)                                                                    \
  X(int, unifiedAddressing, 1, UnifiedAddressing, 41)                                                                  \
  X(int, memoryClockRate, 1215000, MemoryClockRate, 36)                                                                \
  X(int, memoryBusWidth, 5120, GlobalMemoryBusWidth, 37)                                                               \
  X(int, l2CacheSize, 41943040, L2CacheSize, 38)                                                                       \
  X(int, persistingL2CacheMaxSize, 0, MaxPersistingL2CacheSize, 108)                                                   \
  X(int, maxThreadsPerMultiProcessor, 2048, MaxThreadsPerMultiProcessor, 39)                                           \
  X(int, streamPrioritiesSupported, 1, StreamPrioritiesSupported, 78)                                                  \
  X(int, globalL1CacheSupported, 1, GlobalL1CacheSupported, 79)                                                        \
  X(int, localL1CacheSupported, 1, LocalL1CacheSupported, 80)                                                          \
  X(size_t, sharedMemPerMultiprocessor, 167936, MaxSharedMemoryPerMultiprocessor, 81)                                  \
  X(int, regsPerMultiprocessor, 65536, MaxRegistersPerMultiprocessor, 82)                                              \
  X(int, managedMemory, 1, ManagedMemory, 83)                                                                          \
  X(int, isMultiGpuBoard, 0, IsMultiGpuBoard, 84)                                                                      \
  X(int, multiGpuBoardGroupID, 0, MultiGpuBoardGroupID, 85)                                                            \
  X(int, hostNativeAtomicSupported, 0, HostNativeAtomicSupported, 86)                                                  \
  X(int, singleToDoublePrecisionPerfRatio, 2, SingleToDoublePrecisionPerfRatio, 87)                                    \
  X(int, pageableMemoryAccess, 0, PageableMemoryAccess, 88)                                                            \
  X(int, concurrentManagedAccess, 1, ConcurrentManagedAccess, 89)                                                      \
  X(int, computePreemptionSupported, 1, ComputePreemptionSupported, 90)                                                \
  X(int, canUseHostPointerForRegisteredMem, 1, CanUseHostPointerForRegisteredMem, 91)                                  \
  X(int, cooperativeLaunch, 1, CooperativeLaunch, 95)                                                                  \
  X(int, cooperativeMultiDeviceLaunch, 0, CooperativeMultiDeviceLaunch, 96)                                            \
  X(size_t, sharedMemPerBlockOptin, 166912, MaxSharedMemoryPerBlockOptin, 97)                                          \
  X(int, hostRegisterSupported, 1, HostRegisterSupported, 99)                                                          \
  X(int, directManagedMemAccessFromHost, 0, DirectManagedMemAccessFromHost, 101)                                       \
  X(int, maxBlocksPerMultiProcessor, 32, MaxBlocksPerMultiprocessor, 106)                                              \
  X(int, accessPolicyMaxWindowSize, 0, MaxAccessPolicyWindowSize, 109)                                                 \
  X(size_t, reservedSharedMemPerBlock, 1024, ReservedSharedMemoryPerBlock, 111)                                        \
  X(int, virtualMemorySupported, 1, VirtualMemorySupported, 102)                                                       \
  X(int, compressionSupported, 1, CompressionSupported, 107)                                                           \
  X(int, memoryPoolsSupported, 1, MemoryPoolsSupported, 115)

constexpr int kRuntimeVersion = 12000;
constexpr unsigned kDeviceScheduleAuto = 0, kDeviceScheduleSpin = 1, kDeviceScheduleYield = 2,
                   kDeviceScheduleBlockingSync = 4, kDeviceMapHost = 8, kDeviceLmemResizeToMax = 16;

enum ComputeMode { kComputeModeDefault, kComputeModeExclusive, kComputeModeProhibited, kComputeModeExclusiveProcess };
enum CachePreference { kCachePreferNone, kCachePreferShared, kCachePreferL1, kCachePreferEqual };
enum BankSize { kBankSizeDefault, kBankSizeFourByte, kBankSizeEightByte };
enum Carveout { kCarveoutDefault = -1, kCarveoutMaxL1 = 0, kCarveoutMaxShared = 100 };
enum KernelSetting { kMaxDynamicSharedMemorySize = 8, kPreferredSharedMemoryCarveout = 9 };
enum Limit {
  kLimitStackSize,
  kLimitPrintfFifoSize,
  kLimitMallocHeapSize,
  kLimitDevRuntimeSyncDepth,
  kLimitDevRuntimePendingLaunchCount,
  kLimitMaxL2FetchGranularity,
  kLimitPersistingL2CacheSize
};

enum Attribute {
  kAttributeMaxBlockDimX = 2,
  kAttributeMaxBlockDimY,
  kAttributeMaxBlockDimZ,
  kAttributeMaxGridDimX,
  kAttributeMaxGridDimY,
  kAttributeMaxGridDimZ,
#define CU2ASC_ENUMERATE(type, field, value, attribute, number) kAttribute##attribute = number,
  CU2ASC_PROPERTIES(CU2ASC_ENUMERATE)
#undef CU2ASC_ENUMERATE
};

struct DeviceProperties {
  char name[256];
  struct {
    char bytes[16];
  } uuid;
  size_t totalGlobalMem;
  int maxThreadsDim[3];
  int maxGridSize[3];
  int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
  size_t surfaceAlignment;
#define CU2ASC_DECLARE(type, field, value, attribute, number) type field;
  CU2ASC_PROPERTIES(CU2ASC_DECLARE)
#undef CU2ASC_DECLARE
};

struct KernelAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

constexpr DeviceProperties kDeviceProperties = {"cu2asc sm_80",
                                                {},
                                                42949672960,
                                                {1024, 1024, 64},
                                                {2147483647, 65535, 65535},
                                                0,
                                                {},
                                                {},
                                                {},
                                                {},
                                                0,
#define CU2ASC_VALUE(type, field, value, attribute, number) value,
                                                CU2ASC_PROPERTIES(CU2ASC_VALUE)
#undef CU2ASC_VALUE
};

inline aclError getDeviceProperties(DeviceProperties *properties, int device) {
  CU2ASC_TRY(checkDevice(device));
  return answer(properties, kDeviceProperties);
}

inline aclError getDeviceAttribute(int *result, Attribute attribute, int device) {
  CU2ASC_TRY(checkDevice(device));
  switch (attribute) {
#define CU2ASC_CASE(type, field, value, attribute, number)                                                             \
  case kAttribute##attribute: return answer(result, value);
    CU2ASC_PROPERTIES(CU2ASC_CASE)
#undef CU2ASC_CASE
  case kAttributeMaxBlockDimX:
  case kAttributeMaxBlockDimY:
  case kAttributeMaxBlockDimZ:
    return answer(result, kDeviceProperties.maxThreadsDim[attribute - kAttributeMaxBlockDimX]);
  case kAttributeMaxGridDimX:
  case kAttributeMaxGridDimY:
  case kAttributeMaxGridDimZ: return answer(result, kDeviceProperties.maxGridSize[attribute - kAttributeMaxGridDimX]);
  }
  return track(kErrorInvalidValue);
}

inline aclError getVersion(int *version) { return answer(version, kRuntimeVersion); }
inline aclError chooseDevice(int *device, const DeviceProperties *) { return answer(device, 0); }

namespace detail {

/// Settings that a program can read back, and that change nothing else.
struct Settings {
  std::atomic<unsigned> deviceFlags{0};
  std::atomic<size_t> limits[kLimitPersistingL2CacheSize + 1] = {{1024}, {1 << 20}, {8 << 20}, {2}, {2048}, {64}, {0}};
};

} // namespace detail

inline aclError setDeviceFlags(unsigned flags) {
  detail::programState<detail::Settings>().deviceFlags = flags;
  return ACL_SUCCESS;
}

inline aclError getDeviceFlags(unsigned *flags) {
  return answer(flags, detail::programState<detail::Settings>().deviceFlags.load());
}

inline aclError setLimit(Limit limit, size_t value) {
  detail::programState<detail::Settings>().limits[limit] = value;
  return ACL_SUCCESS;
}

inline aclError getBusId(char *text, int length, int device) {
  CU2ASC_TRY(checkDevice(device));
  std::snprintf(text, static_cast<size_t>(length), "0000:%02x:00.0", static_cast<unsigned>(device));
  return ACL_SUCCESS;
}

inline aclError getLimit(size_t *value, Limit limit) {
  return answer(value, detail::programState<detail::Settings>().limits[limit].load());
}

/// Occupancy counts threads and dynamic shared memory; a kernel's registers and static shared memory play no part.
template <class Kernel> aclError maxActiveBlocks(int *blocks, Kernel *, int blockSize, size_t sharedBytes) {
  constexpr const DeviceProperties &gpu = kDeviceProperties;
  if (blockSize <= 0) return track(kErrorInvalidValue);
  if (blockSize > gpu.maxThreadsPerBlock) return answer(blocks, 0);
  const int byThreads =
      gpu.maxThreadsPerMultiProcessor / ((blockSize + gpu.warpSize - 1) / gpu.warpSize * gpu.warpSize);
  const int byMemory = static_cast<int>(gpu.sharedMemPerMultiprocessor / (sharedBytes + gpu.reservedSharedMemPerBlock));
  return answer(blocks, std::min({byThreads, byMemory, gpu.maxBlocksPerMultiProcessor}));
}

template <class Kernel> aclError bestBlockSize(int *minGridSize, int *blockSize, Kernel *kernel, size_t sharedBytes = 0,
                                               int blockSizeLimit = 0) {
  constexpr int kMost = kDeviceProperties.maxThreadsPerBlock;
  CU2ASC_TRY(answer(blockSize, blockSizeLimit > 0 && blockSizeLimit < kMost ? blockSizeLimit : kMost));
  CU2ASC_TRY(maxActiveBlocks(minGridSize, kernel, *blockSize, sharedBytes));
  *minGridSize *= kDeviceProperties.multiProcessorCount;
  return ACL_SUCCESS;
}

template <class Kernel> aclError getKernelAttributes(KernelAttributes *attributes, Kernel *) {
  return answer(attributes, KernelAttributes{0, 0, 0, 1024, 32, 80, 80, 0, 49152, kCarveoutDefault});
}

} // namespace cu2asc
