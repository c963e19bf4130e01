/// The one GPU that programs see, on the reference and after translation: compute capability 8.0.
#pragma once

#define __CU2ASC_RUNTIME_VERSION 12000
#define __CU2ASC_DEVICE_NAME "cu2asc sm_80"
#define __CU2ASC_GLOBAL_MEMORY 42949672960
#define __CU2ASC_MAX_BLOCK_DIM {1024, 1024, 64}
#define __CU2ASC_MAX_GRID_DIM {2147483647, 65535, 65535}
/// What cudaMallocPitch rounds a row up to.
#define __CU2ASC_PITCH_ALIGNMENT 512
/// What cudaFuncGetAttributes says of every kernel; occupancy is never limited by registers.
#define __CU2ASC_REGISTERS_PER_THREAD 32

/// Calls X(type, field of cudaDeviceProp, value, cudaDevAttr name, its number) for each scalar property.
#define __CU2ASC_DEVICE_PROPERTIES(X)                                                                                  \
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
  X(int, memoryPoolsSupported, 1, MemoryPoolsSupported, 115)
