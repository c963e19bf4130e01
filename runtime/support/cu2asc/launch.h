/// What stood between a launch's chevrons. A kernel's launcher takes it as its first argument.
#pragma once

#include "cu2asc/symbols.h"

namespace cu2asc {

struct Dim3 {
  unsigned x, y, z;

  constexpr Dim3(unsigned sizeX = 1, unsigned sizeY = 1, unsigned sizeZ = 1) : x(sizeX), y(sizeY), z(sizeZ) {}
  /// From and to `uint3`, which a program declares only if it uses vector types.
  template <class UInt3, class = typename UInt3::ConvertsToDim3> constexpr Dim3(UInt3 v) : x(v.x), y(v.y), z(v.z) {}
  template <class UInt3, class = typename UInt3::ConvertsToDim3> constexpr operator UInt3() const { return {x, y, z}; }
};

class Launch {
public:
  Dim3 grid, block;
  size_t sharedBytes;
  aclrtStream stream;

  Launch(Dim3 gridSize, Dim3 blockSize, size_t dynamicSharedBytes = 0, aclrtStream onStream = nullptr)
      : grid(gridSize), block(blockSize), sharedBytes(dynamicSharedBytes), stream(detail::actualStream(onStream)) {}

  /// Readies the device and the stream. False, with the last error set, for a shape that CUDA would reject.
  bool begin() const {
    if (!fits(grid, {0x7fffffff, 65535, 65535}) || !fits(block, {1024, 1024, 64}) || block.x * block.y * block.z > 1024)
      return track(kErrorInvalidConfiguration) == ACL_SUCCESS;
    if (sharedBytes > kMaxSharedBytes) return track(kErrorInvalidValue) == ACL_SUCCESS;
    if (detail::recordingOf(stream)) fatal("a kernel that was translated without stream capture is being captured");
    workspacesTaken_ = 0;
    return orderStream(stream) == ACL_SUCCESS;
  }

  /// For a launch that CUDA would run and the generated code cannot.
  [[noreturn]] void refuse(const char *why) const {
    if (detail::framework != nullptr) detail::framework->throwError(why);
    fatal(why);
  }

  /// Device scratch with undefined contents, valid until the next launch on the stream. Each call gives another.
  uint8_t *workspace(size_t bytes) const {
    // Launches on one stream run in order, so they can share their buffers.
    using Key = std::tuple<int, unsigned, aclrtStream, unsigned>;
    thread_local auto &buffers = *new std::map<Key, std::pair<void *, size_t>>();
    const unsigned resets = detail::programState<detail::Session>().resets;
    auto &[buffer, capacity] = buffers[{currentDevice(), resets, stream, workspacesTaken_++}];
    if (buffer == nullptr || capacity < bytes) {
      if (buffer != nullptr && track(aclrtSynchronizeStream(stream)) == ACL_SUCCESS) aclrtFree(buffer);
      buffer = detail::allocateOwn(bytes);
      capacity = bytes;
    }
    return static_cast<uint8_t *>(buffer);
  }

  /// Runs a launcher's body now, or records it with its arguments if the stream is being captured.
  template <class Body> void runOrRecord(Body body) const {
    const auto recording = detail::recordingOf(stream);
    if (!recording) return body(*this);
    recording->push_back([body, shape = *this](aclrtStream on) mutable {
      body(Launch(shape.grid, shape.block, shape.sharedBytes, on));
      return ACL_SUCCESS;
    });
  }

  /// Launches through a pointer that `kernelPointer` gave: `launch.through(pointer)(arguments...)`.
  template <class... Parameters> auto through(void (*kernel)(Parameters...)) const {
    return [kernel, this](Parameters... arguments) {
      throughPointer = this;
      kernel(arguments...);
    };
  }

  static inline thread_local const Launch *throughPointer = nullptr;

private:
  static constexpr size_t kMaxSharedBytes = 166912;

  static bool fits(Dim3 size, Dim3 limit) {
    return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
  }

  mutable unsigned workspacesTaken_ = 0;
};

} // namespace cu2asc

/// Ends a launch whose chevrons were in a macro that left the arguments to its user.
#define CU2ASC_ARGUMENTS(...) , ##__VA_ARGS__)
