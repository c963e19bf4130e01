/// Kernels and device variables: how Clang's host code registers them, and the runtime and driver calls that use them.
#include "runtime/reference/library/Api.h"
#include "runtime/reference/library/Launch.h"
#include "runtime/reference/library/Memory.h"
#include "runtime/reference/library/SharedMemory.h"
#include "world/Recorder.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <tuple>

namespace cu2asc::reference {
namespace {

struct Kernel {
  const KernelDescription *description;
  size_t staticShared = 0;
  size_t mostDynamicShared = 0;
};

/// Kernels and variables, by the addresses that host code knows them by.
struct Registry {
  std::map<const void *, Kernel> kernels;
  std::map<const void *, Region *> variables;
};

std::map<Region *, std::vector<std::byte>> &firstValues() {
  static auto *const values = new std::map<Region *, std::vector<std::byte>>;
  return *values;
}

Region &openVariable(const VariableDescription &variable, void *address) {
  Region &region = addRegion(address, variable.bytes);
  firstValues()[&region].assign(region.base, region.base + region.size);
  region.views[0] = {0, variable.symbol.name, variable.layout};
  return region;
}

Registry &registry() {
  static Registry *const instance = [] {
    // Host code registers only some variables, but kernels may use all.
    for (const VariableDescription &variable : description().variables)
      if (variable.bytes != 0) openVariable(variable, cu2ascAddresses[variable.symbol.address]);
    return new Registry;
  }();
  return *instance;
}

cudaDeviceProp device() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  return properties;
}

template <class Described>
const Described *findSymbol(const std::vector<Described> &all, void **unit, const char *mangled) {
  const Described *found = nullptr;
  for (const Described &one : all)
    if (one.symbol.mangled == mangled && (!found || (unit && one.symbol.unit == static_cast<const char *>(*unit))))
      found = &one;
  return found;
}

void addKernel(const void *handle, const KernelDescription &kernel) {
  size_t shared = 0;
  for (const size_t index : kernel.sharedVariables) shared += description().sharedVariables[index].bytes;
  const size_t limit = device().sharedMemPerBlock;
  registry().kernels.try_emplace(handle, Kernel{&kernel, shared, limit - std::min(shared, limit)});
}

cudaError_t findKernel(const void *handle, Kernel *&kernel) {
  const auto lock = lockApi();
  const auto found = registry().kernels.find(handle);
  CU2ASC_TRY(require(found != registry().kernels.end(), cudaErrorInvalidDeviceFunction));
  kernel = &found->second;
  return cudaSuccess;
}

cudaError_t findVariable(const void *symbol, size_t offset, size_t bytes, std::byte *&address) {
  const auto found = registry().variables.find(symbol);
  CU2ASC_TRY(require(found != registry().variables.end(), cudaErrorInvalidSymbol));
  address = found->second->base + offset;
  return require(found->second->holds(address, bytes));
}

cudaError_t checkShape(const Kernel &kernel, const Launch &launch) {
  constexpr Triple kBlockLimit = __CU2ASC_MAX_BLOCK_DIM;
  constexpr Triple kGridLimit = __CU2ASC_MAX_GRID_DIM;
  for (size_t axis = 0; axis < 3; ++axis)
    CU2ASC_TRY(require(launch.block[axis] - 1 < kBlockLimit[axis] && launch.grid[axis] - 1 < kGridLimit[axis],
                       cudaErrorInvalidConfiguration));
  CU2ASC_TRY(require(launch.threads() <= kMostThreads, cudaErrorInvalidConfiguration));
  CU2ASC_TRY(require(launch.threads() <= kernel.description->maxThreads &&
                     launch.dynamicSharedBytes <= kernel.mostDynamicShared));
  const cudaDeviceProp limits = device();
  const std::uint64_t resident =
      std::min<int>(limits.maxBlocksPerMultiProcessor, limits.maxThreadsPerMultiProcessor / launch.threads());
  return require(!kernel.description->spansBlocks || launch.blocks() <= resident * limits.multiProcessorCount,
                 cudaErrorCooperativeLaunchTooLarge);
}

struct CallConfiguration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};

/// A launch's arguments may hold launches of their own.
std::vector<CallConfiguration> &pendingCalls() {
  thread_local auto *const stack = new std::vector<CallConfiguration>;
  return *stack;
}

/// The driver API has no last error, so it must not change the runtime's.
CUresult fromRuntime(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return static_cast<CUresult>(status);
}

void *toPointer(CUdeviceptr address) { return reinterpret_cast<void *>(address); }

} // namespace

void restoreVariables() {
  // Tables that nothing can write lie in read-only memory.
  for (const auto &[region, value] : firstValues())
    if (!std::equal(value.begin(), value.end(), region->base)) std::ranges::copy(value, region->base);
}

Work makeLaunch(const cudaKernelNodeParams &parameters, cudaError_t &status) {
  Kernel *kernel = nullptr;
  if ((status = findKernel(parameters.func, kernel)) != cudaSuccess) return {};
  const auto triple = [](dim3 size) { return Triple{size.x, size.y, size.z}; };
  Launch launch{kernel->description, triple(parameters.gridDim), triple(parameters.blockDim),
                parameters.sharedMemBytes};
  if ((status = checkShape(*kernel, launch)) != cudaSuccess) {
    world::record(world::Notice::LaunchFailed);
    return {};
  }

  struct alignas(128) Chunk {
    std::byte bytes[128];
  };
  std::vector<std::vector<Chunk>> values;
  for (const Parameter &parameter : launch.kernel->parameters) {
    void *argument = parameters.kernelParams[values.size()];
    std::memcpy(values.emplace_back(parameter.bytes / sizeof(Chunk) + 1).data(), argument, parameter.bytes);
  }
  return [launch, values = std::move(values)]() mutable {
    std::vector<void *> arguments;
    for (std::vector<Chunk> &value : values) arguments.push_back(value.data());
    launch.arguments = arguments.data();
    run(launch);
  };
}

} // namespace cu2asc::reference

using namespace cu2asc::reference;

extern "C" {

/// The "GPU binary" that the driver gave Clang is the number of the unit, as text.
void **__cudaRegisterFatBinary(void *wrapper) {
  struct Wrapper {
    int magic, version;
    void *binary;
  };
  return &static_cast<Wrapper *>(wrapper)->binary;
}

void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}

int __cudaRegisterFunction(void **unit, const void *stub, const char *mangled) {
  if (const KernelDescription *kernel = findSymbol(description().kernels, unit, mangled)) addKernel(stub, *kernel);
  return 0;
}

void __cudaRegisterVar(void **unit, void *shadow, const char *mangled) {
  const VariableDescription *variable = findSymbol(description().variables, unit, mangled);
  if (!variable) return;
  Region *&region = registry().variables[shadow];
  void *const *address = &cu2ascAddresses[variable->symbol.address];
  region = findRegion(address[0]);
  if (!variable->managed) return;
  // Both sides use the host's copy.
  std::memcpy(shadow, address[0], variable->bytes);
  *static_cast<void **>(address[1]) = shadow;
  region = &openVariable(*variable, shadow);
  region->isManagedVariable = true;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  pendingCalls().push_back({grid, block, sharedBytes, stream});
  return 0;
}

unsigned __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, cudaStream_t *stream) {
  const CallConfiguration call = pendingCalls().back();
  pendingCalls().pop_back();
  std::tie(*grid, *block, *sharedBytes, *stream) = std::tie(call.grid, call.block, call.sharedBytes, call.stream);
  return 0;
}

} // extern "C"

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  cudaError_t status = cudaSuccess;
  const auto shared = static_cast<unsigned>(std::min<size_t>(sharedBytes, UINT_MAX));
  const Work launch = makeLaunch({const_cast<void *>(kernel), grid, block, shared, arguments}, status);
  return launch ? enqueue(stream, launch) : status;
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                                        cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaFuncSetSharedMemConfig(const void *, cudaSharedMemConfig) { return cudaSuccess; }

cudaError_t cudaFuncSetAttribute(const void *handle, cudaFuncAttribute attribute, int value) {
  Kernel *kernel = nullptr;
  CU2ASC_TRY(findKernel(handle, kernel));
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  CU2ASC_TRY(require(value >= 0 && kernel->staticShared + value <= kMostSharedBytes));
  kernel->mostDynamicShared = value;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *handle) {
  Kernel *kernel = nullptr;
  CU2ASC_TRY(findKernel(handle, kernel));
  const int version = device().major * 10 + device().minor;
  return answer(attributes, cudaFuncAttributes{.sharedSizeBytes = kernel->staticShared,
                                               .maxThreadsPerBlock = static_cast<int>(kernel->description->maxThreads),
                                               .numRegs = __CU2ASC_REGISTERS_PER_THREAD,
                                               .ptxVersion = version,
                                               .binaryVersion = version,
                                               .maxDynamicSharedSizeBytes = static_cast<int>(kernel->mostDynamicShared),
                                               .preferredShmemCarveout = cudaSharedmemCarveoutDefault});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *, int blockSize,
                                                          size_t sharedBytes) {
  CU2ASC_TRY(require(blockSize > 0));
  const cudaDeviceProp limits = device();
  const int wholeWarps = (blockSize + limits.warpSize - 1) / limits.warpSize * limits.warpSize;
  const int byThreads = blockSize > limits.maxThreadsPerBlock ? 0 : limits.maxThreadsPerMultiProcessor / wholeWarps;
  const auto byMemory =
      static_cast<int>(limits.sharedMemPerMultiprocessor / (sharedBytes + limits.reservedSharedMemPerBlock));
  return answer(blocks, std::min({limits.maxBlocksPerMultiProcessor, byThreads, byMemory}));
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, const void *kernel, size_t sharedBytes,
                                               int blockSizeLimit) {
  const cudaDeviceProp limits = device();
  CU2ASC_TRY(answer(blockSize, blockSizeLimit > 0 ? std::min(blockSizeLimit, limits.maxThreadsPerBlock)
                                                  : limits.maxThreadsPerBlock));
  CU2ASC_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(minGridSize, kernel, *blockSize, sharedBytes));
  return answer(minGridSize, *minGridSize * limits.multiProcessorCount);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  std::byte *address = nullptr;
  CU2ASC_TRY(findVariable(symbol, offset, bytes, address));
  return cudaMemcpyAsync(address, src, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  std::byte *address = nullptr;
  CU2ASC_TRY(findVariable(symbol, offset, bytes, address));
  return cudaMemcpyAsync(dst, address, bytes, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  cudaDeviceSynchronize();
  return cudaMemcpyToSymbolAsync(symbol, src, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  cudaDeviceSynchronize();
  return cudaMemcpyFromSymbolAsync(dst, symbol, bytes, offset, kind);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  std::byte *address = nullptr;
  CU2ASC_TRY(findVariable(symbol, 0, 0, address));
  return answer(pointer, address);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  std::byte *address = nullptr;
  CU2ASC_TRY(findVariable(symbol, 0, 0, address));
  return answer(bytes, registry().variables.at(symbol)->size);
}

// The driver API. There is one context and one module, which holds every kernel among the program's sources.
struct CUctx_st {};
struct CUmod_st {};

CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { return fromRuntime(cudaDriverGetVersion(version)); }
CUresult cuGetErrorName(CUresult error, const char **name) {
  return fromRuntime(answer(name, cudaGetErrorName(static_cast<cudaError_t>(error))));
}
CUresult cuGetErrorString(CUresult error, const char **text) {
  return fromRuntime(answer(text, cudaGetErrorString(static_cast<cudaError_t>(error))));
}
CUresult cuDeviceGetCount(int *count) { return fromRuntime(cudaGetDeviceCount(count)); }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) { return fromRuntime(answer(bytes, device().totalGlobalMem)); }

CUresult cuDeviceGet(CUdevice *result, int ordinal) {
  return ordinal >= 0 && ordinal < cu2asc::world::deviceCount() ? fromRuntime(answer(result, ordinal))
                                                                : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice) {
  std::snprintf(name, length, "%s", device().name);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice ordinal) {
  if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED ||
      attribute == CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED)
    return fromRuntime(answer(value, 1));
  return fromRuntime(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), ordinal));
}

CUresult cuCtxCreate(CUcontext *context, unsigned, CUdevice ordinal) {
  static CUctx_st only;
  *context = &only;
  return fromRuntime(cudaSetDevice(ordinal));
}

CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *, unsigned flags, CUdevice ordinal) {
  return cuCtxCreate(context, flags, ordinal);
}

CUresult cuDeviceCanAccessPeer(int *canAccess, CUdevice ordinal, CUdevice peer) {
  return fromRuntime(cudaDeviceCanAccessPeer(canAccess, ordinal, peer));
}

CUresult cuCtxGetDevice(CUdevice *ordinal) { return fromRuntime(cudaGetDevice(ordinal)); }
CUresult cuCtxDestroy(CUcontext) { return cuCtxSynchronize(); }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { return fromRuntime(cudaDeviceSynchronize()); }

CUresult cuModuleLoadData(CUmodule *module, const void *) {
  static CUmod_st only;
  return fromRuntime(answer(module, &only));
}

CUresult cuModuleLoad(CUmodule *module, const char *) { return cuModuleLoadData(module, nullptr); }
CUresult cuModuleUnload(CUmodule) { return CUDA_SUCCESS; }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
  const auto lock = lockApi();
  const KernelDescription *kernel = findSymbol(description().kernels, nullptr, name);
  if (!kernel) return CUDA_ERROR_NOT_FOUND;
  addKernel(kernel, *kernel);
  return fromRuntime(answer(function, reinterpret_cast<CUfunction>(const_cast<KernelDescription *>(kernel))));
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return fromRuntime(cudaMalloc(reinterpret_cast<void **>(address), bytes));
}
CUresult cuMemFree(CUdeviceptr address) { return fromRuntime(cudaFree(toPointer(address))); }
CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t bytes) {
  return fromRuntime(cudaMemcpy(toPointer(dst), src, bytes, cudaMemcpyHostToDevice));
}
CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t bytes) {
  return fromRuntime(cudaMemcpy(dst, toPointer(src), bytes, cudaMemcpyDeviceToHost));
}
CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t bytes) {
  return fromRuntime(cudaMemcpy(toPointer(dst), toPointer(src), bytes, cudaMemcpyDeviceToDevice));
}
CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count) {
  return fromRuntime(cudaMemset(toPointer(dst), value, count));
}
CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return fromRuntime(cudaStreamCreateWithFlags(stream, flags));
}
CUresult cuStreamDestroy(CUstream stream) { return fromRuntime(cudaStreamDestroy(stream)); }
CUresult cuStreamSynchronize(CUstream stream) { return fromRuntime(cudaStreamSynchronize(stream)); }

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void **arguments,
                        void **extra) {
  if (extra) return CUDA_ERROR_NOT_SUPPORTED;
  return fromRuntime(
      cudaLaunchKernel(function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, arguments, sharedBytes, stream));
}

// Virtual memory. A reserved range is backed from the start, which is right unless an allocation is mapped twice.
namespace {

struct Allocation {
  CUmemAllocationProp properties;
  int mappings = 0;
};

Allocation &allocationOf(CUmemGenericAllocationHandle handle) { return *reinterpret_cast<Allocation *>(handle); }

} // namespace

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *, CUmemAllocationGranularity_flags) {
  return fromRuntime(answer(bytes, size_t{2} << 20));
}
CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t, CUdeviceptr, unsigned long long) {
  return cuMemAlloc(address, bytes);
}
CUresult cuMemAddressFree(CUdeviceptr address, size_t) { return cuMemFree(address); }
CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t, const CUmemAllocationProp *properties,
                     unsigned long long) {
  return fromRuntime(answer(handle, reinterpret_cast<CUmemGenericAllocationHandle>(new Allocation{*properties})));
}
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties, CUmemGenericAllocationHandle handle) {
  return fromRuntime(answer(properties, allocationOf(handle).properties));
}
CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  delete &allocationOf(handle);
  return CUDA_SUCCESS;
}
CUresult cuMemMap(CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle handle, unsigned long long) {
  return ++allocationOf(handle).mappings == 1 ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuMemUnmap(CUdeviceptr, size_t) { return cuCtxSynchronize(); }
CUresult cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc *, size_t) { return CUDA_SUCCESS; }
