/// Start-up and the choice of device. CUDA does both implicitly, and ACL neither.
///
/// A thread that its caller has already bound to a device is left as it is, so the code also works as a library.
#pragma once

#include "cu2asc/status.h"

#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>

namespace cu2asc {
namespace detail {

/// One object for the whole program. It is never destroyed, since the program's own static objects may still need it.
template <class State> State &programState() {
  static State *const state = new State();
  return *state;
}

struct Session {
  std::mutex mutex;
  bool started = false;
  bool ownsAcl = false;
  std::set<int32_t> devices;
  std::set<std::pair<int32_t, int32_t>> peers;
  std::atomic<bool> ended{false};
  std::atomic<unsigned> resets{0}; ///< What was made on a device before a reset is gone after it.
};

inline thread_local int32_t chosenDevice = 0;

/// A framework that the code runs under, such as PyTorch.
struct Framework {
  void (*flush)();                  ///< Hands the device the work that it has queued on the host.
  aclrtStream (*defaultStream)();   ///< What stands for CUDA's default stream there.
  void (*throwError)(const char *); ///< Reports a failed call without ending the process.
};

inline const Framework *framework = nullptr;

inline aclrtStream actualStream(aclrtStream stream) {
  return stream == nullptr && framework != nullptr ? framework->defaultStream() : stream;
}

inline void startAcl() {
  Session &session = programState<Session>();
  const std::lock_guard<std::mutex> lock(session.mutex);
  if (!std::exchange(session.started, true)) session.ownsAcl = aclInit(nullptr) == ACL_SUCCESS;
}

inline void endSession() {
  Session &session = programState<Session>();
  session.ended = true;
  for (const int32_t device : session.devices) {
    aclrtSetDevice(device);
    aclrtSynchronizeDevice();
    aclrtResetDeviceForce(device);
  }
  aclFinalize();
}

} // namespace detail

inline aclError setDevice(int device) {
  detail::Session &session = detail::programState<detail::Session>();
  if (session.ended) return track(kErrorCudartUnloading);
  detail::startAcl();
  if (aclrtSetDevice(device) != ACL_SUCCESS) return track(kErrorInvalidDevice);
  detail::chosenDevice = device;
  const std::lock_guard<std::mutex> lock(session.mutex);
  session.devices.insert(device);
  // Not before the first aclrtSetDevice: ACL's own exit handlers have to run after ours.
  if (std::exchange(session.ownsAcl, false)) std::atexit(detail::endSession);
  return ACL_SUCCESS;
}

/// Makes sure that this thread is bound to a device, and gives the error of a kernel that has failed on it.
inline aclError useDevice() {
  if (detail::programState<detail::Session>().ended) return track(kErrorCudartUnloading);
  if (detail::framework != nullptr) detail::framework->flush();
  if (int32_t bound = 0; aclrtGetDevice(&bound) == ACL_SUCCESS) {
    detail::chosenDevice = bound;
    return detail::stickyError;
  }
  return setDevice(detail::chosenDevice);
}

inline int currentDevice() {
  useDevice();
  return detail::chosenDevice;
}

/// Makes a device current while it lives. ACL takes a stream or an event only under its own device; CUDA under any.
class OnDevice {
public:
  explicit OnDevice(int device) : original_(currentDevice()) {
    if (device != original_) setDevice(device);
  }
  OnDevice(const OnDevice &) = delete;
  OnDevice &operator=(const OnDevice &) = delete;
  ~OnDevice() {
    if (detail::chosenDevice != original_) setDevice(original_);
  }

private:
  int original_;
};

inline aclError getDevice(int *device) { return answer(device, currentDevice()); }

inline aclError getDeviceCount(int *count) {
  useDevice();
  uint32_t found = 0;
  CU2ASC_TRY(aclrtGetDeviceCount(&found));
  return answer(count, found);
}

inline aclError checkDevice(int device) {
  int count = 0;
  CU2ASC_TRY(getDeviceCount(&count));
  return device >= 0 && device < count ? ACL_SUCCESS : track(kErrorInvalidDevice);
}

/// Waits for all work on the device. ACL's copies, fills and frees wait for none by themselves.
inline aclError waitForDevice() {
  CU2ASC_TRY(useDevice());
  return track(aclrtSynchronizeDevice());
}

inline aclError resetDevice() {
  waitForDevice();
  detail::Session &session = detail::programState<detail::Session>();
  const std::lock_guard<std::mutex> lock(session.mutex);
  session.devices.erase(detail::chosenDevice);
  ++session.resets;
  detail::stickyError = detail::lastError = ACL_SUCCESS;
  return track(aclrtResetDeviceForce(detail::chosenDevice));
}

inline uint32_t coreCount(aclrtDevAttr kind) {
  int64_t cores = 0;
  if (aclrtGetDeviceInfo(currentDevice(), kind, &cores) != ACL_SUCCESS || cores <= 0) fatal("no device answers");
  return static_cast<uint32_t>(cores);
}

inline uint32_t vectorCores() { return coreCount(ACL_DEV_ATTR_VECTOR_CORE_NUM); }

inline aclError canAccessPeer(int *canAccess, int device, int peer) {
  CU2ASC_TRY(checkDevice(device));
  CU2ASC_TRY(checkDevice(peer));
  return device == peer ? answer(canAccess, 0) : track(aclrtDeviceCanAccessPeer(canAccess, device, peer));
}

inline aclError enablePeerAccess(int peer, unsigned /*flags*/ = 0) {
  CU2ASC_TRY(peer == currentDevice() ? kErrorInvalidDevice : checkDevice(peer));
  detail::Session &session = detail::programState<detail::Session>();
  const std::lock_guard<std::mutex> lock(session.mutex);
  if (session.peers.count({detail::chosenDevice, peer}) != 0) return track(kErrorPeerAccessAlreadyEnabled);
  CU2ASC_TRY(aclrtDeviceEnablePeerAccess(peer, 0));
  session.peers.insert({detail::chosenDevice, peer});
  return ACL_SUCCESS;
}

inline aclError disablePeerAccess(int peer) {
  CU2ASC_TRY(checkDevice(peer));
  detail::Session &session = detail::programState<detail::Session>();
  const std::lock_guard<std::mutex> lock(session.mutex);
  if (session.peers.erase({detail::chosenDevice, peer}) == 0) return track(kErrorPeerAccessNotEnabled);
  return track(aclrtDeviceDisablePeerAccess(peer));
}

} // namespace cu2asc

/// Makes an ACL call once the device is idle. Gives the error of an earlier kernel, or else the call's own result.
#define CU2ASC_WHEN_IDLE(...)                                                                                          \
  (cu2asc::waitForDevice() != ACL_SUCCESS ? cu2asc::peekLastError() : cu2asc::track(__VA_ARGS__))
