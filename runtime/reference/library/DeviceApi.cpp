/// Errors, versions and devices. All devices are alike and share one memory.
#include "runtime/reference/library/Api.h"
#include "runtime/reference/library/Memory.h"

#include <cstdio>
#include <cstring>
#include <set>
#include <utility>

namespace cu2asc::reference {
namespace {

thread_local cudaError_t lastError = cudaSuccess;
thread_local int currentDevice = 0;

struct Settings {
  unsigned flags = 0;
  std::map<cudaLimit, size_t> limits = {
      {cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1 << 20}, {cudaLimitMallocHeapSize, 8 << 20}};
  std::set<std::pair<int, int>> peers;
};

Settings &settings() {
  static auto *const instance = new Settings;
  return *instance;
}

cudaError_t requireDevice(int device) {
  return require(device >= 0 && device < world::deviceCount(), cudaErrorInvalidDevice);
}

} // namespace

std::unique_lock<std::recursive_mutex> lockApi() {
  static auto *const mutex = new std::recursive_mutex;
  return std::unique_lock(*mutex);
}

cudaError_t track(cudaError_t status) {
  if (status != cudaSuccess) lastError = status;
  return status;
}

} // namespace cu2asc::reference

using namespace cu2asc::reference;

cudaError_t cudaGetLastError() { return std::exchange(lastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return lastError; }

const char *cudaGetErrorString(cudaError_t error) {
#define CU2ASC_TEXT(name, value, text)                                                                                 \
  if (error == (name)) return text;
  __CU2ASC_ERRORS(CU2ASC_TEXT)
  return "unrecognized error code";
}

const char *cudaGetErrorName(cudaError_t error) {
#define CU2ASC_NAME(name, value, text)                                                                                 \
  if (error == (name)) return #name;
  __CU2ASC_ERRORS(CU2ASC_NAME)
  return "unrecognized error code";
}

cudaError_t cudaDriverGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceSynchronize() {
  const auto lock = lockApi();
  observeWait();
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  const auto lock = lockApi();
  observeWait();
  if (cu2asc::world::deviceCount() > 1) return cudaSuccess; // The others go on using the one memory.
  releaseAllRegions();
  restoreVariables();
  return cudaSuccess;
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaGetDeviceCount(int *count) { return answer(count, cu2asc::world::deviceCount()); }
cudaError_t cudaGetDevice(int *device) { return answer(device, currentDevice); }
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *) { return answer(device, 0); }

cudaError_t cudaSetDevice(int device) {
  CU2ASC_TRY(requireDevice(device));
  currentDevice = device;
  return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  const auto lock = lockApi();
  settings().flags = flags;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) { return answer(flags, settings().flags); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  CU2ASC_TRY(requireDevice(device));
  cudaDeviceProp known = {.name = __CU2ASC_DEVICE_NAME,
                          .totalGlobalMem = __CU2ASC_GLOBAL_MEMORY,
                          .maxThreadsDim = __CU2ASC_MAX_BLOCK_DIM,
                          .maxGridSize = __CU2ASC_MAX_GRID_DIM};
#define CU2ASC_FIELD(type, field, value, attribute, number) known.field = value;
  __CU2ASC_DEVICE_PROPERTIES(CU2ASC_FIELD)
  return answer(properties, known);
}

cudaError_t cudaDeviceGetAttribute(int *result, cudaDeviceAttr wanted, int device) {
  cudaDeviceProp known;
  CU2ASC_TRY(cudaGetDeviceProperties(&known, device));
#define CU2ASC_ATTRIBUTE(type, field, value, attribute, number)                                                        \
  if (wanted == cudaDevAttr##attribute) return answer(result, known.field);
  __CU2ASC_DEVICE_PROPERTIES(CU2ASC_ATTRIBUTE)
  CU2ASC_TRY(require(wanted >= cudaDevAttrMaxBlockDimX && wanted <= cudaDevAttrMaxGridDimZ));
  return answer(result, wanted < cudaDevAttrMaxGridDimX ? known.maxThreadsDim[wanted - cudaDevAttrMaxBlockDimX]
                                                        : known.maxGridSize[wanted - cudaDevAttrMaxGridDimX]);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
  CU2ASC_TRY(requireDevice(device));
  std::snprintf(text, length, "0000:%02x:00.0", device);
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  const auto lock = lockApi();
  settings().limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  const auto lock = lockApi();
  return answer(value, settings().limits[limit]);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = -5;
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  CU2ASC_TRY(requireDevice(device));
  CU2ASC_TRY(requireDevice(peer));
  return answer(canAccess, device != peer);
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int source, int destination) {
  CU2ASC_TRY(cudaDeviceCanAccessPeer(value, source, destination));
  return answer(value, attribute == cudaDevP2PAttrAccessSupported ? *value : 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  const auto lock = lockApi();
  CU2ASC_TRY(requireDevice(peer == currentDevice ? -1 : peer));
  return require(settings().peers.emplace(currentDevice, peer).second, cudaErrorPeerAccessAlreadyEnabled);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  const auto lock = lockApi();
  CU2ASC_TRY(requireDevice(peer));
  return require(settings().peers.erase({currentDevice, peer}) != 0, cudaErrorPeerAccessNotEnabled);
}
