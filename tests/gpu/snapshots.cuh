// Included before a program, this appends each device buffer to the file $SNAPSHOTS as the program frees it.
// An entry is a line with the elements' format, as Python's struct module names it, and the size; then the bytes.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <map>
#include <type_traits>
#include <vector>

struct __half;

namespace snapshots {

inline std::map<const void *, size_t> &sizes() {
  static auto *table = new std::map<const void *, size_t>; // Outlives the program's own static objects.
  return *table;
}

template <class T> constexpr char formatOf() {
  if (std::is_same_v<T, float> || std::is_same_v<T, float2> || std::is_same_v<T, float3> || std::is_same_v<T, float4>)
    return 'f';
  if (std::is_same_v<T, double>) return 'd';
  return std::is_same_v<T, __half> ? 'e' : 'B';
}

// Zeroes the buffer, so that bytes which nothing writes agree too.
inline cudaError_t track(cudaError_t status, void *address, size_t bytes) {
  if (status != cudaSuccess || bytes == 0) return status;
  sizes()[address] = bytes;
  cudaMemset(address, 0, bytes);
  return cudaDeviceSynchronize();
}

template <class T> cudaError_t allocate(T **address, size_t bytes) {
  const cudaError_t status = cudaMalloc(address, bytes);
  return track(status, (void *)*address, bytes);
}

template <class T> cudaError_t allocateManaged(T **address, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  const cudaError_t status = cudaMallocManaged(address, bytes, flags);
  return track(status, (void *)*address, bytes);
}

template <class T> cudaError_t allocatePitched(T **address, size_t *pitch, size_t width, size_t height) {
  const cudaError_t status = cudaMallocPitch(address, pitch, width, height);
  return track(status, (void *)*address, *pitch * height);
}

template <class Pointer> cudaError_t release(Pointer pointer) {
  void *address = (void *)pointer;
  if (const auto entry = sizes().extract(address)) {
    std::vector<char> bytes(entry.mapped());
    cudaDeviceSynchronize();
    cudaMemcpy(bytes.data(), address, bytes.size(), cudaMemcpyDefault);
    FILE *file = fopen(getenv("SNAPSHOTS"), "ab");
    fprintf(file, "%c %zu\n", formatOf<std::remove_cv_t<std::remove_pointer_t<Pointer>>>(), bytes.size());
    fwrite(bytes.data(), 1, bytes.size(), file);
    fclose(file);
  }
  return cudaFree(address);
}

} // namespace snapshots

#define cudaMalloc snapshots::allocate
#define cudaMallocManaged snapshots::allocateManaged
#define cudaMallocPitch snapshots::allocatePitched
#define cudaFree snapshots::release
