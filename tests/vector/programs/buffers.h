// Device buffers with repeatable contents, which are copied back so that `verify` compares them.
#pragma once

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>

template <class T> class Buffer {
public:
  // Element i starts as `low + step * r`, for a scrambled r below `values`.
  explicit Buffer(size_t count, float low = -8, float step = 0.125f, unsigned values = 127) : host_(count) {
    static unsigned seed = 1;
    for (T &element : host_)
      element = static_cast<T>(low + step * ((seed = seed * 1103515245 + 12345) / 65536 % values));
    cudaMalloc(&device_, count * sizeof(T));
    cudaMemcpy(device_, host_.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Buffer() {
    cudaMemcpy(host_.data(), device_, host_.size() * sizeof(T), cudaMemcpyDeviceToHost);
    cudaFree(device_);
  }
  operator T *() const { return device_; }
  template <class Other> Other *as() const { return reinterpret_cast<Other *>(device_); }

private:
  std::vector<T> host_;
  T *device_ = nullptr;
};

template <class T> struct Integers : Buffer<T> {
  Integers(size_t count, int low, unsigned values) : Buffer<T>(count, low, 1, values) {}
};

inline unsigned blocksFor(size_t threads, unsigned blockSize = 256) { return (threads + blockSize - 1) / blockSize; }
