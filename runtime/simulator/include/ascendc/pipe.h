/// `TPipe` and the buffers, queues and pools that it hands memory to.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

using TBufHandle = uint8_t *;

template <TPosition From, TPosition To, int32_t Depth, auto Config = 0> class TQueBind {
public:
  template <class T> CU2ASC_API LocalTensor<T> AllocTensor() { return LocalTensor<T>(sim::allocateTensor(queue_)); }
  template <class T> CU2ASC_API void AllocTensor(LocalTensor<T> &tensor) { tensor = AllocTensor<T>(); }
  template <class T> CU2ASC_API void FreeTensor(LocalTensor<T> &tensor) {
    sim::freeTensor(queue_, tensor.local.buffer);
  }

  template <class T> CU2ASC_API bool EnQue(const LocalTensor<T> &tensor) {
    return EnQue<TPosition::MAX, TPosition::MAX>(tensor);
  }
  template <TPosition Producer, TPosition Consumer, class T> CU2ASC_API bool EnQue(const LocalTensor<T> &tensor) {
    sim::enqueue(queue_, tensor.local.buffer, Producer, Consumer);
    return true;
  }

  template <class T> CU2ASC_API LocalTensor<T> DeQue() { return LocalTensor<T>(sim::dequeue(queue_)); }
  template <class T> CU2ASC_API void DeQue(LocalTensor<T> &tensor) { sim::dequeue(queue_, tensor.local.buffer); }
  template <TPosition, TPosition, class T> CU2ASC_API LocalTensor<T> DeQue() { return DeQue<T>(); }

  CU2ASC_API int32_t GetTensorCountInQue() { return sim::queuedTensors(queue_); }
  CU2ASC_API bool HasTensorInQue() { return GetTensorCountInQue() > 0; }
  CU2ASC_API bool VacantInQue() { return GetTensorCountInQue() < Depth; }
  CU2ASC_API bool HasIdleBuffer() { return sim::idleBuffers(queue_) > 0; }
  CU2ASC_API void FreeAllEvent() { sim::awaitFreedBuffers(queue_); }

  CU2ASC_API void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) { queue_ = 0; }
  template <class Pool>
  CU2ASC_API void InitBufHandle(Pool *pool, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
    queue_ = sim::extendQueue(queue_, pool->pool_, From, To, Depth, address, bytes);
  }

private:
  friend class BufferSource;
  uint32_t queue_ = 0;
};

/// Where the data of a queue at this position comes from.
constexpr TPosition queueSource(TPosition position) {
  switch (position) {
  case TPosition::A2: return TPosition::A1;
  case TPosition::B2: return TPosition::B1;
  case TPosition::C2:
  case TPosition::C2PIPE2GM: return TPosition::C1;
  case TPosition::CO1:
  case TPosition::VECOUT:
  case TPosition::VECCALC: return position;
  default: return TPosition::GM;
  }
}

template <TPosition Position, int32_t Depth, auto Config = 0> class TQue
    : public TQueBind<queueSource(Position), queueSource(Position) == Position ? TPosition::GM : Position, Depth,
                      Config> {};

template <TPosition Position = TPosition::LCM> class TBuf {
public:
  template <class T> CU2ASC_API LocalTensor<T> Get() { return LocalTensor<T>(local_); }
  template <class T> CU2ASC_API LocalTensor<T> Get(uint32_t count) { return GetWithOffset<T>(count, 0); }

  template <class T> CU2ASC_API LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) {
    const uint64_t bytes = LocalTensor<T>::bytesOf(count);
    if (byteOffset + bytes > local_.bytes) sim::badElement(local_, byteOffset, bytes);
    LocalTensor<T> part(local_);
    part.local.address += byteOffset;
    part.local.bytes = bytes;
    return part;
  }

  template <class T> CU2ASC_API LocalTensor<T> AllocTensor() { return Get<T>(); }
  template <class T> CU2ASC_API LocalTensor<T> DeQue() { return Get<T>(); }
  template <class T> CU2ASC_API void EnQue(const LocalTensor<T> &) {}
  template <class T> CU2ASC_API void FreeTensor(LocalTensor<T> &) {}

  CU2ASC_API void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
  template <class Pool>
  CU2ASC_API void InitBufHandle(Pool *pool, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
    local_ = sim::createBufferAt(pool->pool_, Position, address, bytes);
  }

private:
  friend class BufferSource;
  sim::Local local_;
};

/// What `TPipe` and `TBufPool` have in common.
class BufferSource {
public:
  template <TPosition From, TPosition To, int32_t Depth, auto Config>
  CU2ASC_API bool InitBuffer(TQueBind<From, To, Depth, Config> &queue, uint8_t buffers, uint32_t bytes) {
    queue.queue_ = sim::createQueue(queue.queue_, pool_, From, To, Depth, buffers, bytes);
    return true;
  }

  template <TPosition Position> CU2ASC_API bool InitBuffer(TBuf<Position> &buffer, uint32_t bytes) {
    buffer.local_ = sim::createBuffer(pool_, Position, bytes);
    return true;
  }

  template <class Pool> CU2ASC_API bool InitBufPool(Pool &pool, uint32_t bytes) {
    pool.pool_ = sim::createPool(pool_, Pool::poolPos, bytes, 0);
    return true;
  }

  template <class Pool> CU2ASC_API bool InitBufPool(Pool &pool, uint32_t bytes, const BufferSource &shared) {
    pool.pool_ = sim::createPool(pool_, Pool::poolPos, bytes, shared.pool_);
    return true;
  }

protected:
  uint32_t pool_ = 0;
};

template <TPosition Position, uint32_t Buffers = 4> class TBufPool : public BufferSource {
public:
  static constexpr TPosition poolPos = Position;

  CU2ASC_API TBufPool() { pool_ = UINT32_MAX; }
  CU2ASC_API void Reset() { sim::resetPool(pool_); }
};

class TPipe : public BufferSource {
public:
  CU2ASC_API TPipe() { Init(); }
  CU2ASC_API ~TPipe() { Destroy(); }

  CU2ASC_API void Init() { sim::openPipe(this); }
  CU2ASC_API void Reset() { sim::resetPipe(); }
  CU2ASC_API void Destroy() { sim::closePipe(this); }

  template <HardEvent Event> CU2ASC_API TEventID AllocEventID() { return sim::findEventId(Event, true); }
  template <HardEvent Event> CU2ASC_API void ReleaseEventID(TEventID id) { sim::releaseEventId(Event, id); }
  template <HardEvent Event> CU2ASC_API TEventID FetchEventID() { return FetchEventID(Event); }
  CU2ASC_API TEventID FetchEventID(HardEvent event) { return sim::findEventId(event, false); }
};

template <class T, TPosition Position> CU2ASC_API bool PopStackBuffer(LocalTensor<T> &tensor) {
  tensor = LocalTensor<T>(sim::unusedMemory(Position));
  return tensor.GetSize() > 0;
}

} // namespace AscendC

CU2ASC_API AscendC::TPipe *GetTPipePtr() { return static_cast<AscendC::TPipe *>(cu2asc::sim::currentPipe()); }

/// Gives a program's own pool class what `InitBufPool` and `InitBufHandle` need.
#define EXTERN_IMPL_BUFPOOL(Pool, Position, Buffers)                                                                   \
public:                                                                                                                \
  static constexpr AscendC::TPosition poolPos = Position;                                                              \
  __aicore__ void Init() { buffers_ = 0; }                                                                             \
  __aicore__ void Reset() { Init(), cu2asc::sim::resetPool(pool_); }                                                   \
  __aicore__ AscendC::TBufHandle GetBufHandle(uint8_t) { return nullptr; }                                             \
  __aicore__ uint32_t GetCurAddr() { return cu2asc::sim::poolCursor(pool_); }                                          \
  __aicore__ void SetCurAddr(uint32_t address) { cu2asc::sim::poolCursor(pool_) = address; }                           \
  __aicore__ uint8_t GetCurBufSize() { return buffers_; }                                                              \
  __aicore__ void SetCurBufSize(uint8_t buffers) { buffers_ = buffers; }                                               \
  uint32_t pool_ = UINT32_MAX, buffers_ = 0
