/// Scans a sequence in device memory: first the total of each chunk, then each chunk from the totals before it.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>

namespace cub {

namespace detail {

/// Fewer for a large type, which would outgrow shared memory.
template <class T> constexpr int kScanThreads = sizeof(T) <= 8 ? 1024 : 128;

/// For an operator whose operands have to stay in order.
template <class In, class T, class Op> __global__ void cub_scan_totals(In in, T *totals, Chunks chunks, Op op) {
  const long long start = chunks.startOf(blockIdx.x);
  T total{};
  for (int tile = 0; tile < chunks.length; tile += kScanThreads<T>) {
    const T own = BlockReduce<T, kScanThreads<T>>().Reduce(T(in[start + tile + threadIdx.x]), op);
    total = tile == 0 ? own : T(op(total, own));
    __syncthreads();
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <bool kInclusive, class In, class Out, class T, class Op>
__global__ void cub_scan(In in, Out out, const T *totals, Chunks chunks, Op op, T initial) {
  constexpr int kThreads = kScanThreads<T>;
  __shared__ Slots<T, kThreads> slots;
  const long long start = chunks.startOf(blockIdx.x);
  const int length = chunks.lengthOf(blockIdx.x), rank = threadIdx.x;
  T carry = initial;
  for (unsigned chunk = 0; chunk < blockIdx.x; ++chunk)
    carry = kInclusive && chunk == 0 ? T(totals[0]) : T(op(carry, totals[chunk]));
  for (int tile = 0; tile < length; tile += kThreads) {
    const bool hasCarry = !kInclusive || start + tile != 0;
    T value = in[start + tile]; // Past the end, any value of the input will do.
    if (rank < length - tile) value = in[start + tile + rank];
    value = scanSlots<kThreads>(slots, rank, value, op);
    if constexpr (kInclusive) {
      if (hasCarry) value = op(carry, value);
    } else {
      value = carry;
      if (rank >= 1) value = op(carry, slots[rank - 1]);
    }
    if (rank < length - tile) out[start + tile + rank] = value;
    carry = hasCarry ? T(op(carry, slots[kThreads - 1])) : T(slots[kThreads - 1]);
    __syncthreads();
  }
}

/// `totals` has room for `kMostChunks`. An inclusive scan ignores `initial`.
template <bool kInclusive, class In, class Out, class T, class Op>
void scan(In in, Out out, long long count, Op op, T initial, T *totals, cudaStream_t stream) {
  if (count == 0) return;
  const Chunks chunks = Chunks::of(count, 4 * kScanThreads<T>);
  if (const int whole = chunks.count() - 1; whole > 0) {
    if constexpr (kFoldOf<Op, T> != Fold::None)
      cub_reduce<<<whole, kReduceThreads, 0, stream>>>(in, totals, chunks, op, initial, false);
    else
      cub_scan_totals<<<whole, kScanThreads<T>, 0, stream>>>(in, totals, chunks, op);
  }
  cub_scan<kInclusive><<<chunks.count(), kScanThreads<T>, 0, stream>>>(in, out, totals, chunks, op, initial);
}

} // namespace detail

struct DeviceScan {
  template <class In, class Out> static cudaError_t InclusiveSum(void *storage, size_t &bytes, In in, Out out,
                                                                 long long count, cudaStream_t stream = nullptr) {
    return InclusiveScan(storage, bytes, in, out, Sum(), count, stream);
  }

  template <class In, class Out> static cudaError_t ExclusiveSum(void *storage, size_t &bytes, In in, Out out,
                                                                 long long count, cudaStream_t stream = nullptr) {
    return ExclusiveScan(storage, bytes, in, out, Sum(), detail::ValueOf<In>{}, count, stream);
  }

  template <class In, class Out, class Op> static cudaError_t
  InclusiveScan(void *storage, size_t &bytes, In in, Out out, Op op, long long count, cudaStream_t stream = nullptr) {
    return run<true>(storage, bytes, in, out, op, detail::ValueOf<In>{}, count, stream);
  }

  template <class In, class Out, class Op, class Initial>
  static cudaError_t ExclusiveScan(void *storage, size_t &bytes, In in, Out out, Op op, Initial initial,
                                   long long count, cudaStream_t stream = nullptr) {
    return run<false>(storage, bytes, in, out, op, initial, count, stream);
  }

private:
  template <bool kInclusive, class In, class Out, class Op, class Initial> static cudaError_t
  run(void *storage, size_t &bytes, In in, Out out, Op op, Initial initial, long long count, cudaStream_t stream) {
    using T = detail::Accumulator<Op, Initial, detail::ValueOf<In>>;
    detail::Scratch scratch(storage, bytes);
    T *const totals = scratch.take<T>(detail::kMostChunks);
    return scratch.run([&] {
      detail::scan<kInclusive>(detail::viewOf(in), detail::viewOf(out), count, op, T(initial), totals, stream);
    });
  }
};

} // namespace cub
