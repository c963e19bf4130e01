/// Streams and events with CUDA's ordering.
///
/// In CUDA the default stream and every stream not made non-blocking wait for each other; in ACL none does. So work
/// goes through `submit`, which first adds the waits that CUDA implies.
#pragma once

#include "cu2asc/device.h"

#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace cu2asc {

constexpr unsigned kStreamDefault = 0, kStreamNonBlocking = 1;
constexpr unsigned kEventDefault = 0, kEventBlockingSync = 1, kEventDisableTiming = 2;
constexpr int kLeastStreamPriority = 0, kGreatestStreamPriority = -5;

using HostFunction = void (*)(void *userData);
using StreamCallback = void (*)(aclrtStream stream, aclError status, void *userData);

/// Something to do on a stream, now or each time that a graph is launched.
using Work = std::function<aclError(aclrtStream)>;

namespace detail {

/// Work that streams have been asked to record instead of doing, in the order given.
using Recording = std::vector<Work>;

struct Stream {
  unsigned flags = kStreamDefault;
  int priority = 0;
  int device = 0;
  aclrtEvent marker = nullptr; ///< Recorded on this stream when another has to wait for it.
  bool aheadOfDefault = false; ///< It has work that the default stream has not waited for.
  bool behindDefault = true;   ///< The default stream has work that it has not waited for.
  std::shared_ptr<Recording> recording;
};

struct Streams {
  std::recursive_mutex mutex;
  unsigned resets = 0;
  std::map<aclrtStream, Stream> created;
  std::map<int, aclrtEvent> defaultMarkers; ///< By device.
  std::map<aclrtEvent, std::weak_ptr<Recording>> recordedEvents;
  std::map<void *, int> devices; ///< Of streams and events.
};

/// The program's streams, held against other threads for as long as this lives.
class LockedStreams {
public:
  LockedStreams() : streams_(programState<Streams>()), lock_(streams_.mutex) {
    const unsigned resets = programState<Session>().resets;
    if (std::exchange(streams_.resets, resets) == resets) return;
    streams_.created.clear();
    streams_.defaultMarkers.clear();
  }

  Streams *operator->() const { return &streams_; }

  /// Null for the default stream, and for one that a library's caller made.
  Stream *find(aclrtStream stream) const {
    const auto found = streams_.created.find(stream);
    return found == streams_.created.end() ? nullptr : &found->second;
  }

private:
  Streams &streams_;
  std::lock_guard<std::recursive_mutex> lock_;
};

inline aclError makeWait(aclrtStream waiting, aclrtStream awaited, aclrtEvent &marker) {
  if (marker == nullptr) CU2ASC_TRY(aclrtCreateEventExWithFlag(&marker, ACL_EVENT_SYNC));
  CU2ASC_TRY(aclrtRecordEvent(marker, awaited));
  return track(aclrtStreamWaitEvent(waiting, marker));
}

inline int deviceOf(void *streamOrEvent) {
  const LockedStreams streams;
  const auto found = streams->devices.find(streamOrEvent);
  return found == streams->devices.end() ? currentDevice() : found->second;
}

inline std::shared_ptr<Recording> recordingOf(aclrtStream stream) {
  const LockedStreams streams;
  const Stream *state = streams.find(stream);
  return state ? state->recording : nullptr;
}

} // namespace detail

/// Adds the waits that CUDA puts before the next work on the stream.
inline aclError orderStream(aclrtStream stream) {
  CU2ASC_TRY(useDevice());
  const aclrtStream primary = detail::actualStream(nullptr);
  const detail::LockedStreams streams;
  for (auto &[handle, state] : streams->created) {
    if (state.flags == kStreamNonBlocking || state.device != detail::chosenDevice) continue;
    if (stream == nullptr || stream == primary) {
      state.behindDefault = true;
      if (std::exchange(state.aheadOfDefault, false)) CU2ASC_TRY(detail::makeWait(primary, handle, state.marker));
    } else if (stream == handle) {
      state.aheadOfDefault = true;
      if (std::exchange(state.behindDefault, false))
        CU2ASC_TRY(detail::makeWait(handle, primary, streams->defaultMarkers[state.device]));
    }
  }
  return ACL_SUCCESS;
}

/// Does the work in CUDA's order, or records it if the stream is being captured.
inline aclError submit(aclrtStream stream, Work work) {
  if (const auto recording = detail::recordingOf(stream)) {
    recording->push_back(std::move(work));
    return ACL_SUCCESS;
  }
  const OnDevice own(detail::deviceOf(stream));
  CU2ASC_TRY(orderStream(stream));
  return track(work(detail::actualStream(stream)));
}

/// The priority is kept for queries only: it changes no result, and ACL documents its own as reserved.
inline aclError createStream(aclrtStream *stream, unsigned flags = kStreamDefault, int priority = 0) {
  CU2ASC_TRY(useDevice());
  CU2ASC_TRY(aclrtCreateStream(stream));
  detail::Stream state;
  state.flags = flags;
  state.priority = priority < kGreatestStreamPriority ? kGreatestStreamPriority : priority > 0 ? 0 : priority;
  state.device = detail::chosenDevice;
  const detail::LockedStreams streams;
  streams->created[*stream] = state;
  streams->devices[*stream] = state.device;
  return ACL_SUCCESS;
}

inline aclrtStream perThreadStream() {
  thread_local aclrtStream stream = nullptr;
  if (!detail::LockedStreams().find(stream) && createStream(&stream) != ACL_SUCCESS) fatal("cannot create a stream");
  return stream;
}

inline aclError synchronizeStream(aclrtStream stream) {
  if (detail::recordingOf(stream)) return track(kErrorStreamCaptureUnsupported);
  const OnDevice own(detail::deviceOf(stream));
  CU2ASC_TRY(stream == nullptr ? orderStream(nullptr) : useDevice());
  return track(aclrtSynchronizeStream(detail::actualStream(stream)));
}

inline aclError destroyStream(aclrtStream stream) {
  if (stream == nullptr) return track(kErrorInvalidResourceHandle);
  const OnDevice own(detail::deviceOf(stream));
  CU2ASC_TRY(useDevice());
  CU2ASC_TRY(aclrtSynchronizeStream(stream)); // One that a capture has drawn in may go before the capture ends.
  const detail::LockedStreams streams;
  if (const detail::Stream *state = streams.find(stream); state && state->marker) aclrtDestroyEvent(state->marker);
  streams->created.erase(stream);
  streams->devices.erase(stream);
  return track(aclrtDestroyStream(stream));
}

inline aclError queryStream(aclrtStream stream) {
  const OnDevice own(detail::deviceOf(stream));
  CU2ASC_TRY(stream == nullptr ? orderStream(nullptr) : useDevice());
  aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
  CU2ASC_TRY(aclrtStreamQuery(detail::actualStream(stream), &status));
  return status == ACL_STREAM_STATUS_COMPLETE ? ACL_SUCCESS : kErrorNotReady;
}

inline aclError getStreamFlags(aclrtStream stream, unsigned *flags) {
  const detail::LockedStreams streams;
  return answer(flags, streams.find(stream) ? streams.find(stream)->flags : kStreamDefault);
}

inline aclError getStreamPriority(aclrtStream stream, int *priority) {
  const detail::LockedStreams streams;
  return answer(priority, streams.find(stream) ? streams.find(stream)->priority : 0);
}

inline aclError getStreamPriorityRange(int *least, int *greatest) {
  if (least != nullptr) *least = kLeastStreamPriority;
  if (greatest != nullptr) *greatest = kGreatestStreamPriority;
  return ACL_SUCCESS;
}

inline aclError launchHostFunction(aclrtStream stream, HostFunction function, void *userData) {
  return submit(stream, [=](aclrtStream on) { return aclrtLaunchHostFunc(on, function, userData); });
}

inline aclError addStreamCallback(aclrtStream stream, StreamCallback callback, void *userData, unsigned /*flags*/) {
  using Call = std::function<void()>;
  const HostFunction callOnce = [](void *call) { (*std::unique_ptr<Call>(static_cast<Call *>(call)))(); };
  return submit(stream, [=](aclrtStream on) {
    return aclrtLaunchHostFunc(on, callOnce, new Call([=] { callback(on, ACL_SUCCESS, userData); }));
  });
}

/// Only events of the Ex form can be recorded again without a reset, as CUDA's can.
inline aclError createEvent(aclrtEvent *event, unsigned flags = kEventDefault) {
  CU2ASC_TRY(useDevice());
  const uint32_t timing = (flags & kEventDisableTiming) != 0 ? 0 : ACL_EVENT_TIME_LINE;
  CU2ASC_TRY(aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC | timing));
  detail::LockedStreams()->devices[*event] = detail::chosenDevice;
  return ACL_SUCCESS;
}

inline aclError destroyEvent(aclrtEvent event) {
  const OnDevice own(detail::deviceOf(event));
  CU2ASC_TRY(useDevice());
  detail::LockedStreams()->devices.erase(event);
  detail::LockedStreams()->recordedEvents.erase(event);
  return track(aclrtDestroyEvent(event));
}

inline aclError recordEvent(aclrtEvent event, aclrtStream stream = nullptr) {
  const auto recording = detail::recordingOf(stream);
  detail::LockedStreams()->recordedEvents[event] = recording;
  if (recording) return ACL_SUCCESS; // A recording runs in order, so it needs no events within it.
  const OnDevice own(detail::deviceOf(stream));
  CU2ASC_TRY(orderStream(stream));
  return track(aclrtRecordEvent(event, detail::actualStream(stream)));
}

inline aclError synchronizeEvent(aclrtEvent event) {
  const OnDevice own(detail::deviceOf(event));
  CU2ASC_TRY(useDevice());
  return track(aclrtSynchronizeEvent(event));
}

/// ACL's events do not cross devices, so there the host waits instead.
inline aclError streamWaitEvent(aclrtStream stream, aclrtEvent event, unsigned /*flags*/ = 0) {
  if (detail::deviceOf(event) != detail::deviceOf(stream)) return synchronizeEvent(event);
  const OnDevice own(detail::deviceOf(stream));
  const detail::LockedStreams streams;
  if (const auto recording = streams->recordedEvents[event].lock()) {
    if (!streams.find(stream)) return track(kErrorStreamCaptureUnsupported);
    streams.find(stream)->recording = recording;
    return ACL_SUCCESS;
  }
  CU2ASC_TRY(orderStream(stream));
  return track(aclrtStreamWaitEvent(detail::actualStream(stream), event));
}

inline aclError queryEvent(aclrtEvent event) {
  const OnDevice own(detail::deviceOf(event));
  CU2ASC_TRY(useDevice());
  aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  CU2ASC_TRY(aclrtQueryEventStatus(event, &status));
  return status == ACL_EVENT_RECORDED_STATUS_COMPLETE ? ACL_SUCCESS : kErrorNotReady;
}

inline aclError elapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end) {
  for (aclrtEvent event : {start, end})
    if (const aclError state = queryEvent(event)) return state;
  if (aclrtEventElapsedTime(milliseconds, start, end) != ACL_SUCCESS) return track(kErrorInvalidResourceHandle);
  return ACL_SUCCESS;
}

} // namespace cu2asc
