/// The host's side of the device: contexts, streams, and what each has waited for.
///
/// A task runs as soon as it is queued. Clocks with an entry for each stream then tell which tasks a device could
/// have run side by side, and those must not share memory that either writes.
#pragma once

#include "acl/acl.h"
#include "core/Regions.h"

#include <mutex>
#include <optional>

namespace cu2asc::sim {

/// By stream number, the last task that is sure to be complete.
using TaskClock = std::vector<uint64_t>;

struct Stream {
  uint32_t number;
  Context *context;
  TaskClock clock;
};

struct Context {
  Device *device;
  Stream *defaultStream = nullptr;
  bool live = true;
};

/// The calls of all host threads take turns. The end of the outermost one guards memory against the host.
class SessionLock {
public:
  SessionLock();
  SessionLock(const SessionLock &) = delete;
  ~SessionLock();
};

/// Keeps the code and message for `aclrtGetLastError` and `aclGetRecentErrMsg`, and gives the code.
aclError refuse(aclError code, std::string message);

/// A mistake that a device may not notice. It is a fault, unless a CUDA original made it too and expects an error.
aclError misuse(aclError code, const char *id, std::string message, const std::vector<Note> &notes = {});

/// Success if this thread has a device.
aclError requireContext();

/// This thread's, once `requireContext` has succeeded.
Device &currentDevice();

aclError findDevice(int64_t number, Device *&device);

/// Null means the current context's default stream.
aclError findStream(aclrtStream handle, Stream *&stream);

/// Says that the host now knows the stream's tasks to be complete.
void noteStreamComplete(const Stream &stream);

/// One piece of work on a stream, or by the host itself if the stream is null.
class Task {
public:
  Task(Stream *stream, std::string name);

  /// Reports an unfinished task that conflicts with this use.
  void use(Region &region, Use use, std::vector<Interval> intervals) const;

private:
  Stream *stream_;
  std::string name_;
};

} // namespace cu2asc::sim

#define CU2ASC_ACL_TRY(call)                                                                                           \
  if (const aclError error = (call); error != ACL_SUCCESS) return error

#define CU2ASC_ACL_REQUIRE(condition)                                                                                  \
  if (!(condition))                                                                                                    \
  return cu2asc::sim::refuse(ACL_ERROR_INVALID_PARAM, cu2asc::sim::text(__func__, " needs " #condition))
