/// Moves lanes to and from global memory when their positions are rows and columns.
///
/// `M` is the type in memory and `L` the type of the lanes. Every function takes up to four scratch tensors and the
/// lane numbers, and is ordered as `LoadLanes` and `StoreLanes` are. Tensors must be at a position that DMA can both
/// fill and empty.
#pragma once

#include "cu2asc/global_memory.h"
#include "cu2asc/rows_store.h"

namespace cu2asc {

template <typename L, typename M> __aicore__ inline void LoadRows(const Lanes<L> &dst, const __gm__ M *first,
                                                                  const Rows &given, Scratch &scratch, uint32_t count) {
  const Rows rows = detail::Simplest(given, count);
  if (rows.width == 0) return LoadLanes(dst, first, rows.stride, scratch, count);
  VectorBarrier();
  detail::LoadBoxes(dst, first, rows, detail::Boxes(rows.width, count), scratch, count);
}

/// Reads nothing beyond each row's first and last active lanes. Inactive lanes get arbitrary values.
template <typename L, typename M> __aicore__ inline void LoadRows(const Lanes<L> &dst, const __gm__ M *first,
                                                                  const Rows &given, const Mask &mask, Scratch &scratch,
                                                                  uint32_t count) {
  const Rows rows = detail::Simplest(given, count);
  if (rows.width == 0) return LoadLanes(dst, first, rows.stride, mask, scratch, count);
  const detail::MaskReader active(mask, count);
  VectorBarrier();
  detail::LoadBoxes(dst, first, rows, detail::Boxes(rows.width, active), scratch, count);
}

template <typename M, typename L> __aicore__ inline void
StoreRows(__gm__ M *first, const Rows &given, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  const Rows rows = detail::Simplest(given, count);
  if (rows.width == 0) return StoreLanes(first, rows.stride, source, scratch, count);
  detail::StoreBoxes(first, rows, source, nullptr, true, scratch, count);
}

/// Writes the active lanes and no other byte.
template <typename M, typename L> __aicore__ inline void StoreRows(__gm__ M *first, const Rows &given,
                                                                   const Lanes<L> &source, const Mask &mask,
                                                                   Scratch &scratch, uint32_t count) {
  const Rows rows = detail::Simplest(given, count);
  if (rows.width == 0) return StoreLanes(first, rows.stride, source, mask, scratch, count);
  const detail::MaskReader active(mask, count);
  detail::StoreBoxes(first, rows, source, &active, true, scratch, count);
}

/// Adds atomically. The stride must not be 0.
template <typename M, typename L> __aicore__ inline void
AddRows(__gm__ M *first, const Rows &rows, const Lanes<L> &source, Scratch &scratch, uint32_t count) {
  detail::AddBoxes(first, rows, source, nullptr, scratch, count);
}

template <typename M, typename L> __aicore__ inline void
AddRows(__gm__ M *first, const Rows &rows, const Lanes<L> &source, const Mask &mask, Scratch &scratch, uint32_t count) {
  const detail::MaskReader active(mask, count);
  detail::AddBoxes(first, rows, source, &active, scratch, count);
}

/// Reads by DMA, so that it sees earlier DMA stores, which the scalar unit's cache may not.
template <typename M> __aicore__ inline M LoadUniform(const __gm__ M *pointer, Scratch &scratch) {
  using AscendC::HardEvent;
  detail::BeginLoad();
  detail::Read(scratch.Get<uint8_t>(0), reinterpret_cast<const __gm__ uint8_t *>(pointer), sizeof(M));
  OrderPipes<HardEvent::MTE2_S>();
  const M value =
      bitCast<M>(*(const __ubuf__ typename detail::Word<sizeof(M)>::Type *)scratch.Get<uint8_t>(0).GetPhyAddr());
  OrderPipes<HardEvent::S_V>();
  return value;
}

template <typename M> __aicore__ inline void StoreUniform(__gm__ M *pointer, M value, Scratch &scratch) {
  using AscendC::HardEvent;
  using Word = typename detail::Word<sizeof(M)>::Type;
  OrderPipes<HardEvent::V_S>();
  *(__ubuf__ Word *)scratch.Get<uint8_t>(0).GetPhyAddr() = bitCast<Word>(value);
  detail::BeginStore();
  detail::Write(reinterpret_cast<__gm__ uint8_t *>(pointer), scratch.Get<uint8_t>(0), sizeof(M));
  OrderPipes<HardEvent::MTE3_S>();
  OrderPipes<HardEvent::S_V>();
}

} // namespace cu2asc
