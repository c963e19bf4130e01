/// `TPipe`: its allocator, queues and event ids.
#include "core/Core.h"

#include <bit>

namespace cu2asc::sim {
namespace {

constexpr size_t kMostBuffers = 64;

Buffers &openBuffers(const char *call) {
  if (core().buffers.pipe == nullptr) fail("queue-misuse", text(call, " needs a live TPipe"));
  return core().buffers;
}

/// The vendor's examples give pools the scratch area too, which is safe until an instruction needs it.
uint32_t capacityOf(Hardware memory, bool forPool) {
  return memory == Hardware::UB && !forPool ? target().usableUnifiedBytes
                                            : target().memoryBytes[static_cast<size_t>(memory)];
}

void updateScalarLimit() {
  const Buffers &buffers = core().buffers;
  const uint32_t end = std::max(buffers.placedEnd, buffers.used[static_cast<size_t>(Hardware::UB)]);
  core().scalarLimit = end != 0 ? end : core().unified.size;
  core().mostUnifiedBytes = std::max(core().mostUnifiedBytes, end);
}

Pool &poolAt(uint32_t pool) {
  if (pool - 1 >= core().buffers.pools.size())
    fail("queue-misuse", "the TBufPool has no memory: InitBufPool is missing");
  return core().buffers.pools[pool - 1];
}

uint32_t takeMemory(uint32_t pool, Hardware memory, uint64_t bytes, bool forPool = false) {
  Buffers &buffers = openBuffers("InitBuffer");
  if (memory == Hardware::GM) fail("bad-parameter", "InitBuffer cannot make a buffer in global memory");
  if (bytes == 0 && options().pedantic) fail("suspicious", "InitBuffer is given 0 bytes, which a debug build refuses");
  if (pool != 0 && poolAt(pool).memory != memory)
    fail("bad-parameter", "the buffer is in another memory than its TBufPool");
  uint32_t &next = pool == 0 ? buffers.used[static_cast<size_t>(memory)] : poolAt(pool).next;
  const uint32_t start = pool == 0 ? 0 : poolAt(pool).start,
                 end = pool == 0 ? capacityOf(memory, forPool) : poolAt(pool).end;
  if (next + bytes > end)
    fail("local-capacity", text("the buffers need ", next + bytes - start, " bytes of ", nameOf(memory), ", and ",
                                pool == 0 ? "a kernel can use " : "their TBufPool has ", end - start));
  // The vendor's older tiling macro reads UB address 0 before any buffer exists, and sets no flag after that.
  if (pool == 0 && memory == Hardware::UB && next == 0 && buffers.placedEnd == 0) core().unified.forgetScalarReads();
  const uint32_t address = std::exchange(next, next + bytes);
  updateScalarLimit();
  return address;
}

void requireInPool(uint32_t pool, uint64_t address, uint64_t bytes) {
  if (pool != 0 && (address < poolAt(pool).start || address + bytes > poolAt(pool).end))
    fail("local-capacity", text("the buffer of ", bytes, " bytes at address ", address, " is not inside its pool"));
}

/// Where the buffers of a queue are.
TPosition homeOf(TPosition from, TPosition to) { return GetPhyType(to) == Hardware::GM ? from : to; }

Buffer &addBuffer(uint32_t pool, TPosition position, uint32_t address, uint32_t bytes) {
  Buffers &buffers = core().buffers;
  if (pool == 0 && ++buffers.live > kMostBuffers)
    fail("local-capacity", text("a TPipe holds at most ", kMostBuffers, " buffers"));
  Buffer &buffer = buffers.all.emplace_back();
  buffer.local = {address, bytes, position, DataType::Other, &buffer};
  buffer.made = buffer.taken = currentSite();
  return buffer;
}

Queue &queueAt(uint32_t queue) {
  if (queue - 1 >= core().buffers.queues.size() || core().buffers.queues[queue - 1].buffers.empty())
    fail("queue-misuse", "the queue has no memory: InitBuffer is missing, or its pipe or pool was reset");
  return core().buffers.queues[queue - 1];
}

Buffer &heldBuffer(uint32_t queue, BufferState *state, const char *call) {
  queueAt(queue);
  auto *buffer = static_cast<Buffer *>(state);
  if (buffer == nullptr || buffer->queue != queue)
    fail("queue-misuse", text(call, " is given a tensor that this queue does not own"),
         {{buffer ? buffer->made : 0, "its buffer was made here"}});
  if (!buffer->held)
    fail("queue-misuse", text(call, " is given a tensor that is already free"), {{buffer->taken, "it was freed here"}});
  if (buffer->queued) fail("queue-misuse", text(call, " is given a tensor that is still in the queue"));
  return *buffer;
}

constexpr HardEvent reversed(HardEvent event) { return HardEvent(std::rotl(static_cast<uint8_t>(event), 4)); }

/// The event that hands a buffer from the pipe that fills it to the pipe that uses it.
HardEvent handOver(TPosition from, TPosition to) {
  const Hardware source = GetPhyType(from), destination = GetPhyType(to);
  if (source == Hardware::GM) return destination == Hardware::UB ? HardEvent::MTE2_V : HardEvent::MTE2_MTE1;
  if (source == Hardware::L0C) return HardEvent::M_FIX;
  if (source == Hardware::L1) return destination == Hardware::FIXBUF ? HardEvent::FIX_FIX : HardEvent::MTE1_M;
  if (from == TPosition::VECCALC) return HardEvent::V_V;
  if (destination == Hardware::UB) return from == TPosition::VECIN ? HardEvent::MTE2_MTE3 : HardEvent::MTE3_MTE2;
  return HardEvent::V_MTE3;
}

void raise(Buffer &buffer, HardEvent event) {
  buffer.event = event;
  buffer.eventId = findEventId(event, true);
  core().pipes.set(event, buffer.eventId);
}

void await(Buffer &buffer) {
  if (buffer.eventId < 0) return;
  core().pipes.wait(buffer.event, buffer.eventId);
  releaseEventId(buffer.event, std::exchange(buffer.eventId, -1));
}

/// Tells raw pointers. Pools are left out, since their buffers may overlap.
void markFree(const Queue &queue, const Buffer &buffer, bool isFree) {
  if (queue.pool == 0 && GetPhyType(buffer.local.position) == Hardware::UB)
    std::memset(&core().unified.isFree[buffer.local.address / kBlock], isFree, buffer.local.bytes / kBlock);
}

/// Ends the life of a queue's buffers.
void retire(Queue &queue) {
  for (Buffer *buffer : queue.buffers) {
    if (buffer->queued) failAt(buffer->taken, "queue-misuse", "a tensor is still in its queue when the pipe ends");
    if (buffer->held) failAt(buffer->taken, "queue-misuse", "a tensor is never freed");
    await(*buffer);
    markFree(queue, *buffer, false);
  }
  queue.buffers.clear();
}

} // namespace

void resetModes() noexcept { core().registers = {}; }

void openPipe(void *pipe) noexcept {
  Buffers &buffers = core().buffers;
  if (buffers.pipe != nullptr && buffers.pipe != pipe) fail("queue-misuse", "a core can have only one TPipe at a time");
  buffers.pipe = pipe;
  resetModes();
}

void resetPipe() noexcept {
  Buffers &buffers = openBuffers("Reset");
  for (Queue &queue : buffers.queues) retire(queue);
  buffers.used = {};
  buffers.used[static_cast<size_t>(Hardware::UB)] = buffers.staticBytes;
  buffers.reservedIds = {};
  buffers.live = 0;
  core().pipes.drain();
}

void closePipe(void *pipe) noexcept {
  if (core().buffers.pipe != pipe) return;
  resetPipe();
  core().buffers.pipe = nullptr;
}

void *currentPipe() noexcept { return openBuffers("GetTPipePtr").pipe; }

uint32_t createPool(uint32_t parent, TPosition position, uint32_t bytes, uint32_t sharedWith) noexcept {
  const uint64_t size = roundUp(bytes, kBlock);
  if (sharedWith != 0 && size > poolAt(sharedWith).end - poolAt(sharedWith).start)
    fail("local-capacity", "a TBufPool is larger than the one whose memory it shares");
  const uint32_t start =
      sharedWith != 0 ? poolAt(sharedWith).start : takeMemory(parent, GetPhyType(position), size, true);
  core().buffers.pools.push_back({GetPhyType(position), start, start, static_cast<uint32_t>(start + size)});
  return core().buffers.pools.size();
}

void resetPool(uint32_t pool) noexcept {
  for (Queue &queue : core().buffers.queues)
    if (queue.pool == pool) retire(queue);
  poolAt(pool).next = poolAt(pool).start;
  core().pipes.drain();
}

Local createBuffer(uint32_t pool, TPosition position, uint32_t bytes) noexcept {
  const uint64_t size = roundUp(bytes, kBlock);
  return addBuffer(pool, position, takeMemory(pool, GetPhyType(position), size), size).local;
}

Local placeTensor(TPosition position, uint32_t address, uint64_t bytes) noexcept {
  const Hardware memory = GetPhyType(position);
  const uint32_t size = target().memoryBytes[static_cast<size_t>(memory)];
  if (address + bytes > size)
    fail("local-capacity",
         text("the tensor ends at address ", address + bytes, " of ", nameOf(memory), ", which has ", size, " bytes"));
  if (memory == Hardware::UB) {
    core().buffers.placedEnd = std::max<uint32_t>(core().buffers.placedEnd, roundUp(address + bytes, kBlock));
    updateScalarLimit();
  }
  return {address, static_cast<uint32_t>(bytes), position};
}

Local pointedAt(uintptr_t pointer, DataType type) noexcept {
  const uint64_t address = pointer & ~kTensorPointerTag, end = core().scalarLimit;
  return {static_cast<uint32_t>(std::min(address, end)), static_cast<uint32_t>(end - std::min(address, end)),
          TPosition::VECCALC, type};
}

Local unusedMemory(TPosition position) noexcept {
  const auto memory = static_cast<size_t>(GetPhyType(position));
  const uint32_t start = openBuffers("PopStackBuffer").used[memory];
  return placeTensor(position, start, target().memoryBytes[memory] - start);
}

uint32_t &poolCursor(uint32_t pool) noexcept { return poolAt(pool).next; }

Local createBufferAt(uint32_t pool, TPosition position, uint32_t address, uint32_t bytes) noexcept {
  requireInPool(pool, address, bytes);
  return addBuffer(pool, position, address, bytes).local;
}

uint32_t extendQueue(uint32_t queue, uint32_t pool, TPosition from, TPosition to, int depth, uint32_t address,
                     uint32_t bytes) noexcept {
  std::vector<Queue> &queues = core().buffers.queues;
  if (queue == 0) {
    queues.push_back({from, to, pool, depth == 0 ? kMostBuffers : static_cast<size_t>(depth)});
    queue = queues.size();
  }
  requireInPool(pool, address, bytes);
  Buffer &buffer = addBuffer(pool, homeOf(from, to), address, bytes);
  buffer.held = false;
  buffer.queue = queue;
  queues[queue - 1].buffers.push_back(&buffer);
  markFree(queues[queue - 1], buffer, true);
  return queue;
}

uint32_t createQueue(uint32_t earlier, uint32_t pool, TPosition from, TPosition to, int depth, int count,
                     uint32_t bytes) noexcept {
  const std::vector<Queue> &queues = core().buffers.queues;
  if (options().pedantic && earlier - 1 < queues.size() && !queues[earlier - 1].buffers.empty())
    fail("suspicious", "InitBuffer is given a queue that already has memory, which is lost until the pipe ends",
         {{queues[earlier - 1].buffers.front()->made, "it got that memory here"}});
  if (count < 1) fail("bad-parameter", "a queue needs at least one buffer");
  const uint64_t size = roundUp(bytes, kBlock);
  const uint32_t start = takeMemory(pool, GetPhyType(homeOf(from, to)), size * count);
  uint32_t queue = 0;
  for (int i = 0; i < count; ++i) queue = extendQueue(queue, pool, from, to, depth, start + i * size, size);
  return queue;
}

Local allocateTensor(uint32_t number) noexcept {
  Queue &queue = queueAt(number);
  cu2asc_scalar_cycles += target().issue;
  for (size_t tries = 0; tries < queue.buffers.size(); ++tries) {
    Buffer &buffer = *queue.buffers[queue.next++ % queue.buffers.size()];
    if (buffer.held) continue;
    await(buffer);
    buffer.held = true;
    markFree(queue, buffer, false);
    buffer.earlierEnd = std::exchange(buffer.filledEnd, buffer.local.address);
    buffer.takenTick = core().pipes.scalarTick();
    buffer.taken = currentSite();
    buffer.releaseEvent = reversed(handOver(queue.from, queue.to));
    return buffer.local;
  }
  fail("hang",
       text("AllocTensor waits for a free buffer, and the kernel holds all ", queue.buffers.size(), " of the queue's"),
       {{queue.buffers.front()->taken, "one was taken here"}});
}

void freeTensor(uint32_t queue, BufferState *state) noexcept {
  Buffer &buffer = heldBuffer(queue, state, "FreeTensor");
  cu2asc_scalar_cycles += target().issue;
  raise(buffer, buffer.releaseEvent);
  buffer.held = false;
  markFree(queueAt(queue), buffer, true);
  buffer.taken = currentSite();
}

void enqueue(uint32_t number, BufferState *state, TPosition from, TPosition to) noexcept {
  Buffer &buffer = heldBuffer(number, state, "EnQue");
  Queue &queue = queueAt(number);
  if (queue.waiting.size() == queue.depth)
    fail("queue-misuse", text("EnQue finds the queue full: its depth is ", queue.depth));
  cu2asc_scalar_cycles += target().issue;
  raise(buffer, from == TPosition::MAX ? handOver(queue.from, queue.to) : handOver(from, to));
  // A short last tile would otherwise pass for a whole one. Under `verify` the results show that.
  if (GetPhyType(buffer.local.position) == Hardware::UB && !options().hasOriginal)
    core().unified.spoilOlder(buffer.filledEnd, buffer.earlierEnd, buffer.takenTick);
  buffer.queued = true;
  queue.waiting.push_back(&buffer);
}

Local dequeue(uint32_t number, BufferState *expected) noexcept {
  Queue &queue = queueAt(number);
  const auto found = expected ? std::ranges::find(queue.waiting, expected) : queue.waiting.begin();
  if (found == queue.waiting.end()) fail("queue-misuse", "DeQue finds nothing in the queue: EnQue is missing");
  Buffer &buffer = **found;
  queue.waiting.erase(found);
  cu2asc_scalar_cycles += target().issue;
  await(buffer);
  buffer.queued = false;
  return buffer.local;
}

void awaitFreedBuffers(uint32_t queue) noexcept {
  for (Buffer *buffer : queueAt(queue).buffers)
    if (!buffer->held) await(*buffer);
}

int queuedTensors(uint32_t queue) noexcept { return static_cast<int>(queueAt(queue).waiting.size()); }

int idleBuffers(uint32_t queue) noexcept {
  return static_cast<int>(std::ranges::count(queueAt(queue).buffers, false, &Buffer::held));
}

AscendC::TTagType &userTag(const Local &tensor) noexcept {
  if (tensor.buffer == nullptr) fail("queue-misuse", "only a tensor from a queue or a TBuf has a user tag");
  return static_cast<Buffer *>(tensor.buffer)->userTag;
}

void setSystemWorkspace(uintptr_t address, bool replaces) noexcept {
  if (replaces || systemWorkspace() == 0) core().buffers.systemWorkspace = address;
}

uintptr_t systemWorkspace() noexcept { return core().buffers.systemWorkspace; }

uintptr_t userWorkspace(uintptr_t workspace) noexcept {
  if (isTwinDebugging) return workspace; // The vendor's twin keeps the system's part elsewhere.
  return (systemWorkspace() != 0 ? systemWorkspace() : workspace) + AscendC::RESERVED_WORKSPACE;
}

int findEventId(HardEvent event, bool reserve) noexcept {
  uint8_t &reserved = core().buffers.reservedIds[static_cast<size_t>(event)];
  const int id = std::countr_one(reserved);
  if (id == Pipes::kEventIds)
    fail("local-capacity",
         text("all ", id, " event ids of ", nameOf(event), " are in use; each buffer of a queue takes one"));
  core().buffers.offeredIds[static_cast<size_t>(event)] |= 1 << id;
  if (reserve) reserved |= 1 << id;
  return id;
}

void releaseEventId(HardEvent event, int id) noexcept {
  if (id < 0 || id >= Pipes::kEventIds) fail("flag-misuse", text(nameOf(event), " has no id ", id));
  core().buffers.reservedIds[static_cast<size_t>(event)] &= ~(1 << id);
}

} // namespace cu2asc::sim
