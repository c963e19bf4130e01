#include "acl/Session.h"

#include "core/Guard.h"

#include <deque>
#include <set>

namespace cu2asc::sim {

namespace {

constexpr size_t kMostStreams = 1984, kMostEvents = 65536, kMostUsesInFlight = 256;

struct Event {
  uint32_t flags;
  const Device *device;
  bool isRecorded = false;
  double milliseconds = 0;
  TaskClock clock;
};

struct Session {
  std::recursive_mutex mutex;
  int lockDepth = 0;
  bool isInitialized = false, isFinalized = false;
  std::deque<Context> contexts;
  std::deque<Stream> allStreams; ///< A handle is never reused, but a number is.
  std::set<Stream *> streams;
  std::vector<uint32_t> spareNumbers;
  std::deque<Event> allEvents;
  std::set<Event *> events;
  TaskClock host; ///< Host threads are taken to wait for each other.
};

Session &session() {
  static auto *const instance = new Session;
  return *instance;
}

thread_local Context *currentContext = nullptr;
thread_local aclError lastError = ACL_SUCCESS;
thread_local char lastMessage[256];

void join(TaskClock &clock, const TaskClock &other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

bool knows(const TaskClock &clock, const TaskUse &use) {
  return use.stream < clock.size() && clock[use.stream] >= use.task;
}

Stream *addStream(Context *context) {
  Session &all = session();
  if (all.spareNumbers.empty()) {
    all.spareNumbers.push_back(all.host.size());
    all.host.push_back(0);
  }
  Stream *stream = &all.allStreams.emplace_back(Stream{all.spareNumbers.back(), context});
  all.spareNumbers.pop_back();
  all.streams.insert(stream);
  return stream;
}

void removeStream(Stream *stream) {
  join(session().host, std::exchange(stream->clock, {}));
  session().spareNumbers.push_back(stream->number);
  session().streams.erase(stream);
}

Context *addContext(Device *device) {
  Context *context = &session().contexts.emplace_back(Context{device});
  context->defaultStream = addStream(context);
  return context;
}

void removeContext(Context *context) {
  for (Stream *stream : std::set(session().streams))
    if (stream->context == context) removeStream(stream);
  context->live = false;
}

aclError findContext(aclrtContext handle, Context *&context) {
  context = static_cast<Context *>(handle);
  const bool exists =
      std::ranges::any_of(session().contexts, [&](const Context &known) { return &known == handle && known.live; });
  return exists ? ACL_SUCCESS : refuse(ACL_ERROR_RT_CONTEXT_NULL, "the context is not a live one");
}

aclError findEvent(aclrtEvent handle, Event *&event) {
  CU2ASC_ACL_REQUIRE(handle != nullptr);
  event = static_cast<Event *>(handle);
  return session().events.contains(event) ? ACL_SUCCESS
                                          : refuse(ACL_ERROR_RT_INVALID_HANDLE, "the event is not a live one");
}

/// Unlike CUDA, ACL does not even let a stream wait for another device's event.
aclError findEventFor(const Stream &stream, aclrtEvent handle, Event *&event) {
  CU2ASC_ACL_TRY(findEvent(handle, event));
  return event->device == stream.context->device ? ACL_SUCCESS
                                                 : refuse(ACL_ERROR_RT_STREAM_CONTEXT, "the event is another device's");
}

void waitFor(const TaskClock &clock) {
  join(session().host, clock);
  if (options().hasOriginal) unguardAll();
  world::observeSynchronization();
}

std::optional<uintptr_t> firstShared(const std::vector<Interval> &first, const std::vector<Interval> &second) {
  for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end(); ++(a->end < b->end ? a : b))
    if (a->start < b->end && b->start < a->end) return std::max(a->start, b->start);
  return std::nullopt;
}

} // namespace

SessionLock::SessionLock() {
  session().mutex.lock();
  ++session().lockDepth;
}

SessionLock::~SessionLock() {
  if (--session().lockDepth == 0) guardRegions(session().host);
  session().mutex.unlock();
}

aclError refuse(aclError code, std::string message) {
  std::snprintf(lastMessage, sizeof lastMessage, "%s", message.c_str());
  return lastError = code;
}

aclError misuse(aclError code, const char *id, std::string message, const std::vector<Note> &notes) {
  if (!options().hasOriginal) fail(id, std::move(message), notes);
  return refuse(code, std::move(message));
}

aclError requireContext() {
  if (currentContext != nullptr && currentContext->live) return ACL_SUCCESS;
  return refuse(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no device: aclrtSetDevice is missing");
}

Device &currentDevice() { return *currentContext->device; }

aclError findStream(aclrtStream handle, Stream *&stream) {
  CU2ASC_ACL_TRY(requireContext());
  stream = handle ? static_cast<Stream *>(handle) : currentContext->defaultStream;
  if (session().streams.contains(stream) && stream->context == currentContext) return ACL_SUCCESS;
  return refuse(ACL_ERROR_RT_STREAM_CONTEXT, "the stream is not a live one of the current context");
}

void noteStreamComplete(const Stream &stream) { join(session().host, stream.clock); }

Task::Task(Stream *stream, std::string name) : stream_(stream), name_(std::move(name)) {
  if (stream == nullptr) return;
  join(stream->clock, session().host);
  ++stream->clock[stream->number];
}

void Task::use(Region &region, Use use, std::vector<Interval> intervals) const {
  if (intervals.empty()) return;
  unguard(region);
  region.isUsed = true;
  std::ranges::sort(intervals, {}, &Interval::start);
  if (use != Use::Read) region.blankFrom = std::max(region.blankFrom, intervals.back().end);
  const TaskClock &clock = stream_ ? stream_->clock : session().host;
  std::erase_if(region.inFlight, [&](const TaskUse &earlier) {
    return knows(session().host, earlier) ||
           (knows(clock, earlier) && earlier.use == use && earlier.intervals == intervals);
  });
  for (const TaskUse &earlier : region.inFlight) {
    if (knows(clock, earlier) || (earlier.use == use && use != Use::Write)) continue;
    if (const std::optional<uintptr_t> shared = firstShared(earlier.intervals, intervals))
      fail("host-race",
           text(name_, use == Use::Read ? " reads " : " changes ", region.describe(*shared), " while ", earlier.name,
                stream_ ? " on another stream" : "", " may still be ", earlier.use == Use::Read ? "reading" : "writing",
                " it"),
           {{earlier.site, "that was queued here"}, region.madeNote()});
  }
  if (stream_ == nullptr) return;
  if (region.inFlight.size() == kMostUsesInFlight) region.inFlight.erase(region.inFlight.begin());
  region.inFlight.push_back({stream_->number, clock[stream_->number], use, currentSite(), name_, std::move(intervals)});
}

} // namespace cu2asc::sim

using namespace cu2asc::sim;

aclError aclInit(const char *) {
  const SessionLock lock;
  session().isFinalized = false;
  return std::exchange(session().isInitialized, true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize() {
  const SessionLock lock;
  reportLeaks();
  session().isInitialized = false;
  return std::exchange(session().isFinalized, true) ? ACL_ERROR_REPEAT_FINALIZE : ACL_SUCCESS;
}

const char *aclGetRecentErrMsg() {
  thread_local char given[sizeof lastMessage];
  std::memcpy(given, lastMessage, sizeof given);
  return std::exchange(lastMessage[0], '\0') != '\0' ? given : nullptr;
}

aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(lastError, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return lastError; }

aclError aclrtSetDevice(int32_t number) {
  const SessionLock lock;
  Device *device;
  CU2ASC_ACL_TRY(findDevice(number, device));
  if (device->references++ == 0) device->defaultContext = addContext(device);
  currentContext = device->defaultContext;
  return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t *device) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(device != nullptr);
  CU2ASC_ACL_TRY(requireContext());
  *device = currentDevice().number;
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t number) {
  const SessionLock lock;
  Device *device;
  CU2ASC_ACL_TRY(findDevice(number, device));
  if (device->references == 0 || --device->references > 0) return ACL_SUCCESS;
  removeContext(device->defaultContext);
  device->peers.clear();
  return ACL_SUCCESS;
}

aclError aclrtResetDeviceForce(int32_t number) {
  const SessionLock lock;
  Device *device;
  CU2ASC_ACL_TRY(findDevice(number, device));
  if (device->references == 0) return refuse(ACL_ERROR_RT_CONTEXT_NULL, "the device is not set");
  device->references = 1;
  return aclrtResetDevice(number);
}

aclError aclrtSynchronizeDevice() {
  const SessionLock lock;
  CU2ASC_ACL_TRY(requireContext());
  TaskClock all;
  for (const Stream *stream : session().streams)
    if (stream->context == currentContext) join(all, stream->clock);
  waitFor(all);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtCreateContext(aclrtContext *context, int32_t number) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(context != nullptr);
  Device *device;
  CU2ASC_ACL_TRY(findDevice(number, device));
  *context = currentContext = addContext(device);
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext handle) {
  const SessionLock lock;
  Context *context;
  CU2ASC_ACL_TRY(findContext(handle, context));
  CU2ASC_ACL_REQUIRE(context != context->device->defaultContext);
  removeContext(context);
  return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext handle) {
  const SessionLock lock;
  Context *context;
  CU2ASC_ACL_TRY(findContext(handle, context));
  currentContext = context;
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext *context) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(context != nullptr);
  CU2ASC_ACL_TRY(requireContext());
  *context = currentContext;
  return ACL_SUCCESS;
}

aclError aclrtCreateStream(aclrtStream *stream) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(stream != nullptr);
  CU2ASC_ACL_TRY(requireContext());
  if (session().streams.size() == kMostStreams)
    return refuse(ACL_ERROR_RT_NO_STREAM_RESOURCE, "there are too many streams");
  *stream = addStream(currentContext);
  return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t, uint32_t) { return aclrtCreateStream(stream); }

aclError aclrtDestroyStream(aclrtStream handle) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(handle != nullptr);
  Stream *stream;
  CU2ASC_ACL_TRY(findStream(handle, stream));
  removeStream(stream);
  return ACL_SUCCESS;
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream handle) {
  const SessionLock lock;
  Stream *stream;
  CU2ASC_ACL_TRY(findStream(handle, stream));
  waitFor(stream->clock);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return aclrtSynchronizeStream(stream); }

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status) {
  CU2ASC_ACL_REQUIRE(status != nullptr);
  *status = ACL_STREAM_STATUS_COMPLETE;
  return aclrtSynchronizeStream(stream);
}

aclError aclrtStreamWaitEvent(aclrtStream streamHandle, aclrtEvent eventHandle) {
  const SessionLock lock;
  Stream *stream;
  Event *event;
  CU2ASC_ACL_TRY(findStream(streamHandle, stream));
  CU2ASC_ACL_TRY(findEventFor(*stream, eventHandle, event));
  CU2ASC_ACL_REQUIRE((event->flags & ACL_EVENT_SYNC) != 0);
  join(stream->clock, event->clock);
  return ACL_SUCCESS;
}

aclError aclrtLaunchHostFunc(aclrtStream handle, aclrtHostFunc function, void *argument) {
  CU2ASC_ACL_REQUIRE(function != nullptr);
  // The function may tell the rest of the program that the stream has come this far.
  CU2ASC_ACL_TRY(aclrtSynchronizeStream(handle));
  function(argument);
  return ACL_SUCCESS;
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(event != nullptr);
  CU2ASC_ACL_TRY(requireContext());
  if (session().events.size() == kMostEvents)
    return refuse(ACL_ERROR_RT_NO_EVENT_RESOURCE, "there are too many events");
  *event = *session().events.insert(&session().allEvents.emplace_back(Event{flags, currentContext->device})).first;
  return ACL_SUCCESS;
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags) {
  return aclrtCreateEventExWithFlag(event, flags);
}
aclError aclrtCreateEvent(aclrtEvent *event) {
  return aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
}

aclError aclrtDestroyEvent(aclrtEvent handle) {
  const SessionLock lock;
  Event *event;
  CU2ASC_ACL_TRY(findEvent(handle, event));
  *event = {};
  session().events.erase(event);
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent eventHandle, aclrtStream streamHandle) {
  const SessionLock lock;
  Stream *stream;
  Event *event;
  CU2ASC_ACL_TRY(findStream(streamHandle, stream));
  CU2ASC_ACL_TRY(findEventFor(*stream, eventHandle, event));
  // An event that only orders streams has no counterpart in a CUDA original, so it must not move the shared clock.
  const bool isTimed = (event->flags & ACL_EVENT_TIME_LINE) != 0;
  *event = {event->flags, event->device, true, isTimed ? cu2asc::world::nextEventTime() : 0, stream->clock};
  return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent handle, aclrtStream) {
  const SessionLock lock;
  Event *event;
  CU2ASC_ACL_TRY(findEvent(handle, event));
  *event = {event->flags, event->device};
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent handle) {
  const SessionLock lock;
  Event *event;
  CU2ASC_ACL_TRY(findEvent(handle, event));
  waitFor(event->clock);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t) { return aclrtSynchronizeEvent(event); }

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus *status) {
  CU2ASC_ACL_REQUIRE(status != nullptr);
  *status = ACL_EVENT_STATUS_COMPLETE;
  return aclrtSynchronizeEvent(event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status) {
  CU2ASC_ACL_REQUIRE(status != nullptr);
  *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return aclrtSynchronizeEvent(event);
}

aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent startHandle, aclrtEvent endHandle) {
  const SessionLock lock;
  CU2ASC_ACL_REQUIRE(milliseconds != nullptr);
  Event *start, *end;
  CU2ASC_ACL_TRY(findEvent(startHandle, start));
  CU2ASC_ACL_TRY(findEvent(endHandle, end));
  if (!start->isRecorded || !end->isRecorded || (start->flags & end->flags & ACL_EVENT_TIME_LINE) == 0)
    return refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "both events must have been recorded with a time");
  *milliseconds = static_cast<float>(end->milliseconds - start->milliseconds);
  return ACL_SUCCESS;
}
