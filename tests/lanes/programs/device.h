/// Host-side helpers for the test programs, which also build for a real device.
#pragma once

#include "acl/acl.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

inline void require(aclError error) {
  if (error == ACL_SUCCESS) return;
  std::printf("FAIL: ACL error %d\n", static_cast<int>(error));
  std::exit(1);
}

/// Starts ACL, and counts what was checked and what was wrong.
class Session {
public:
  Session() {
    require(aclInit(nullptr));
    require(aclrtSetDevice(0));
    require(aclrtCreateStream(&stream));
  }

  void wait() const { require(aclrtSynchronizeStream(stream)); }

  /// True if a failure should be described; only the first few are.
  bool fails(bool isRight) {
    ++checks_;
    return !isRight && ++failures_ <= 40;
  }

  int finish() const {
    require(aclrtDestroyStream(stream));
    require(aclrtResetDevice(0));
    require(aclFinalize());
    const bool passed = failures_ == 0 && checks_ > 0;
    std::printf("%s: %ld of %ld values wrong\n", passed ? "PASS" : "FAIL", failures_, checks_);
    return passed ? 0 : 1;
  }

  aclrtStream stream = nullptr;

private:
  long checks_ = 0;
  long failures_ = 0;
};

/// A device copy of a vector.
template <typename T> class DeviceArray {
public:
  explicit DeviceArray(const std::vector<T> &values) : size_(values.size()) {
    require(aclrtMalloc(&data_, bytes(), ACL_MEM_MALLOC_HUGE_FIRST));
    require(aclrtMemcpy(data_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { require(aclrtFree(data_)); }

  uint8_t *address() const { return static_cast<uint8_t *>(data_); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    require(aclrtMemcpy(values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

private:
  size_t bytes() const { return size_ * sizeof(T); }

  void *data_ = nullptr;
  size_t size_;
};
