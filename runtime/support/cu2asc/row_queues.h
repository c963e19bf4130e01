/// `LoadRows` and `StoreRows` through queues, so that the copies of one tile overlap the arithmetic of another.
#pragma once

#include "cu2asc/lane_rows.h"

namespace cu2asc {

/// Elements are as wide as their lanes. Rows that are not whole 32-byte blocks take the way without a queue.
class RowQueues {
public:
  static constexpr uint32_t kInputs = 3;
  static constexpr uint32_t kOutputs = 2;

  __aicore__ inline RowQueues() {}

  __aicore__ inline void Init(AscendC::TPipe &pipe, uint32_t capacity) {
    pipe.InitBuffer(inputs_, kInputs, capacity * 4);
    pipe.InitBuffer(outputs_, kOutputs, capacity * 4);
  }

  /// No earlier store of these lanes may have changed the memory.
  template <typename L, typename M> __aicore__ inline void Load(const Lanes<L> &dst, const __gm__ M *first,
                                                                const Rows &rows, Scratch &scratch, uint32_t count) {
    using namespace detail;
    const bool repeatsRow = rows.pitch == 0 && rows.width != 0;
    const uint32_t lines = repeatsRow ? 1 : LinesOf<M>(rows, count);
    if (lines == 0 || rows.stride != 1 || (repeatsRow && rows.width > count))
      return LoadRows(dst, first, rows, scratch, count);
    const uint32_t width = rows.width == 0 ? count : rows.width;
    Lanes<M> arrived = inputs_.AllocTensor<M>();
    Read(arrived, first, width, {lines, lines == 1 ? 0 : static_cast<uint32_t>(rows.pitch - width)});
    inputs_.EnQue(arrived);
    arrived = inputs_.DeQue<M>();
    VectorBarrier();
    repeatsRow ? RepeatRow(dst, As<L>(arrived), width, scratch, count) : Steps(count).Set(dst, As<L>(arrived));
    inputs_.FreeTensor(arrived);
  }

  template <typename M, typename L> __aicore__ inline void
  Store(__gm__ M *first, const Rows &rows, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
    using namespace detail;
    const uint32_t lines = LinesOf<M>(rows, count);
    if (lines == 0) return StoreRows(first, rows, source, scratch, count);
    const uint32_t width = rows.width == 0 ? count : rows.width;
    Lanes<M> leaving = outputs_.AllocTensor<M>();
    Steps(count).Set(As<L>(leaving), source);
    outputs_.EnQue(leaving);
    leaving = outputs_.DeQue<M>();
    OrderPipes<HardEvent::S_MTE3>();
    AscendC::PipeBarrier<PIPE_MTE3>();
    Write(first, leaving, width, {lines, lines == 1 ? 0 : static_cast<uint32_t>(rows.pitch - width)});
    outputs_.FreeTensor(leaving);
  }

private:
  /// How many bursts move the lanes; 0 if bursts alone cannot.
  template <typename M> __aicore__ static inline uint32_t LinesOf(const Rows &rows, uint32_t count) {
    if (rows.width == 0) return rows.stride == 1 ? 1 : 0;
    const uint32_t lines = detail::Quotient(count, rows.width);
    return detail::AreWholeBlocks<M>(rows) && lines * rows.width == count ? lines : 0;
  }

  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
};

} // namespace cu2asc
