// Loads a translated library, finds a kernel's launcher by name, and runs it on a stream of its own.
#include "acl/acl.h"

#include <array>
#include <cstdio>
#include <dlfcn.h>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(aclError error, const char *call) {
  if (error != ACL_SUCCESS) throw std::runtime_error(std::string(call) + " failed with " + std::to_string(error));
}

template <auto Release> struct Releaser {
  void operator()(void *handle) const { Release(handle); }
};
using Library = std::unique_ptr<void, Releaser<dlclose>>;
using Stream = std::unique_ptr<void, Releaser<aclrtDestroyStream>>;
using DeviceBuffer = std::unique_ptr<void, Releaser<aclrtFree>>;

class Device {
public:
  Device() {
    check(aclInit(nullptr), "aclInit");
    check(aclrtSetDevice(0), "aclrtSetDevice");
  }
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  ~Device() {
    aclrtResetDevice(0);
    aclFinalize();
  }
};

Stream createStream() {
  aclrtStream stream = nullptr;
  check(aclrtCreateStream(&stream), "aclrtCreateStream");
  return Stream(stream);
}

DeviceBuffer upload(const std::vector<float> &values) {
  const size_t bytes = values.size() * sizeof(float);
  void *memory = nullptr;
  check(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
  DeviceBuffer buffer(memory);
  check(aclrtMemcpy(memory, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy");
  return buffer;
}

void run(const char *libraryPath) {
  using Launcher = aclError(aclrtStream, const unsigned *grid, const unsigned *block, size_t sharedBytes, int n,
                            float a, const void *x, void *y);
  const Library library(dlopen(libraryPath, RTLD_NOW));
  auto *const saxpy = reinterpret_cast<Launcher *>(library ? dlsym(library.get(), "saxpy_launch") : nullptr);
  if (saxpy == nullptr) throw std::runtime_error(dlerror());

  constexpr int kCount = 1000;
  std::vector<float> x(kCount);
  std::vector<float> y(kCount, 1);
  for (int i = 0; i < kCount; ++i) x[i] = static_cast<float>(i);

  const Device device;
  const Stream stream = createStream();
  const DeviceBuffer deviceX = upload(x);
  const DeviceBuffer deviceY = upload(y);
  const std::array<unsigned, 3> grid{(kCount + 255) / 256, 1, 1};
  const std::array<unsigned, 3> block{256, 1, 1};
  check(saxpy(stream.get(), grid.data(), block.data(), 0, kCount, 2, deviceX.get(), deviceY.get()), "saxpy_launch");
  check(aclrtSynchronizeStream(stream.get()), "aclrtSynchronizeStream");
  const size_t bytes = y.size() * sizeof(float);
  check(aclrtMemcpy(y.data(), bytes, deviceY.get(), bytes, ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
  std::printf("y[%d] = %g\n", kCount - 1, y.back());
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 2) throw std::runtime_error("usage: load_by_name LIBRARY");
  run(argv[1]);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
