/// Queues that let the copies of a block in lock-step overlap its arithmetic. Each serves one load or store statement.
///
/// They move adjacent elements, as one row or as rows that are whole 32-byte blocks and do not overlap.
#pragma once

#include "cu2asc/rows_base.h"

namespace cu2asc {
namespace detail {

/// The bursts that move a number of lanes: whole rows, then the rest.
struct Stretch {
  __aicore__ inline Stretch(const Rows &rows, uint32_t count) : rest(count) {
    if (rows.width == 0 || rows.pitch == rows.width) return;
    bursts = {count / rows.width, static_cast<uint32_t>(rows.pitch - rows.width)};
    restLane = bursts.count * rows.width;
    rest = count - restLane;
  }

  Bursts bursts{0};
  uint32_t restLane = 0;
  uint32_t rest;
};

} // namespace detail

/// Holds what a load reads, and fetches what it will read next. Nothing may store to either in between.
template <typename M> class Inbox {
public:
  __aicore__ inline Inbox() {}
  __aicore__ inline ~Inbox() {
    if (isOnItsWay_) Arrive();
    if (current_.count != 0) queue_.FreeTensor(lanes_);
  }

  /// With two `buffers`, a fetch need not wait until the last one has been used.
  __aicore__ inline void Init(AscendC::TPipe &pipe, uint32_t buffers, uint32_t capacity) {
    pipe.InitBuffer(queue_, static_cast<uint8_t>(buffers), capacity * sizeof(M) + kBankOffset);
  }

  /// The tensor is good until `Release` or `Fetch`, and must not be written.
  __aicore__ inline Lanes<M> Take(const __gm__ M *first, const Rows &rows, uint32_t count) {
    if (first == expected_.first) expected_.count = 0; // The note was about this block, if the last one took nothing.
    Fetch(first, rows, count);
    if (isOnItsWay_) Arrive();
    return lanes_;
  }

  /// Starts the copy that a later `Take` will want, unless it is here already.
  __aicore__ inline void Fetch(const __gm__ M *first, const Rows &rows, uint32_t count) {
    if (first == current_.first && count == current_.count) return;
    if (isOnItsWay_) Arrive();
    if (current_.count != 0) queue_.FreeTensor(lanes_);
    current_ = {first, count};
    const Lanes<M> lanes = queue_.template AllocTensor<M>();
    const detail::Stretch stretch(rows, count);
    if (stretch.bursts.count != 0) detail::Read(lanes, first, rows.width, stretch.bursts);
    if (stretch.rest != 0)
      detail::Read(lanes[stretch.restLane], first + stretch.bursts.count * rows.pitch, stretch.rest);
    queue_.EnQue(lanes);
    isOnItsWay_ = true;
  }

  /// Notes what the next block takes first.
  __aicore__ inline void Expect(const __gm__ M *first, uint32_t count) { expected_ = {first, count}; }

  /// This block takes no more, so the next one's copy can start.
  __aicore__ inline void Release(const Rows &rows) {
    if (expected_.count != 0) Fetch(expected_.first, rows, expected_.count);
    expected_.count = 0;
  }

private:
  struct Request {
    const __gm__ M *first = nullptr;
    uint32_t count = 0;
  };

  __aicore__ inline void Arrive() {
    lanes_ = queue_.template DeQue<M>();
    isOnItsWay_ = false;
  }

  AscendC::TQue<AscendC::TPosition::VECIN, 1> queue_;
  Lanes<M> lanes_;
  Request current_;
  Request expected_;
  bool isOnItsWay_ = false;
};

/// Holds what a store writes, so that the vector unit need not wait for the copy.
template <typename M> class Outbox {
public:
  __aicore__ inline Outbox() {}

  __aicore__ inline void Init(AscendC::TPipe &pipe, uint32_t buffers, uint32_t capacity) {
    pipe.InitBuffer(queue_, static_cast<uint8_t>(buffers), capacity * sizeof(M) + kBankOffset);
  }

  /// The tensor to fill and then `Send`.
  __aicore__ inline Lanes<M> Take() { return queue_.template AllocTensor<M>(); }

  __aicore__ inline void Send(const Lanes<M> &filled, __gm__ M *first, const Rows &rows, uint32_t count) {
    queue_.EnQue(filled);
    Lanes<M> lanes = queue_.template DeQue<M>();
    AscendC::PipeBarrier<PIPE_MTE3>();
    const detail::Stretch stretch(rows, count);
    if (stretch.bursts.count != 0) detail::Write(first, lanes, rows.width, stretch.bursts);
    if (stretch.rest != 0)
      detail::Write(first + stretch.bursts.count * rows.pitch, lanes[stretch.restLane], stretch.rest);
    queue_.FreeTensor(lanes);
  }

private:
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> queue_;
};

} // namespace cu2asc
