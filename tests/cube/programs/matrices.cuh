// Test data for the matrix products.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <vector>

#define ROW (blockIdx.y * blockDim.y + threadIdx.y)
#define COLUMN (blockIdx.x * blockDim.x + threadIdx.x)

inline int blocksFor(int size, int each) { return (size + each - 1) / each; }

/// Device memory that starts with distinct values and is copied back at the end, margins included.
template <class T> class Buffer {
public:
  explicit Buffer(int count) : host_(count + 40) {
    static unsigned state = 1;
    for (T &value : host_) value = T(static_cast<float>((state = state * 1664525u + 1013904223u) >> 22) / 509 - 1);
    cudaMalloc(&data_, bytes());
    cudaMemcpy(data_, host_.data(), bytes(), cudaMemcpyHostToDevice);
  }
  ~Buffer() {
    cudaMemcpy(host_.data(), data_, bytes(), cudaMemcpyDeviceToHost);
    cudaFree(data_);
  }
  void set(int index, T value) { cudaMemcpy(data_ + index, &value, sizeof value, cudaMemcpyHostToDevice); }
  operator T *() const { return data_; }

private:
  size_t bytes() const { return host_.size() * sizeof(T); }

  std::vector<T> host_;
  T *data_ = nullptr;
};

using Floats = Buffer<float>;
