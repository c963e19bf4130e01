/// Scans a sequence in device memory: first the total of each chunk, then each chunk from the totals before it.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>

namespace cub {

namespace detail {

/// Fewer for a large type, which would outgrow shared memory.
template <class Sum> constexpr int kScanThreads = kMostBytes<Sum> <= 8 ? 1024 : 128;

/// For an operator whose operands have to stay in order.
template <class In, class Sum, class Op>
__global__ void cub_scan_totals(In in, Partials<Sum> totals, Chunks chunks, Op op) {
  using T = typename Resolved<Sum>::Type;
  const long long start = chunks.startOf(blockIdx.x);
  T total{};
  for (int tile = 0; tile < chunks.length; tile += kScanThreads<Sum>) {
    const T own = BlockReduce<T, kScanThreads<Sum>>().Reduce(T(in[start + tile + threadIdx.x]), op);
    total = tile == 0 ? own : T(op(total, own));
    __syncthreads();
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <bool kInclusive, class In, class Out, class Sum, class Op, class Initial>
__global__ void cub_scan(In in, Out out, Partials<Sum> totals, Chunks chunks, Op op, Initial initial) {
  using T = typename Resolved<Sum>::Type;
  constexpr int kThreads = kScanThreads<Sum>;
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

/// An inclusive scan ignores `initial`.
template <bool kInclusive, class In, class Out, class T, class Op, class Sum>
void scan(In in, Out out, long long count, Op op, T initial, Partials<Sum> totals, cudaStream_t stream) {
  if (count == 0) return;
  const Chunks chunks = Chunks::of(count, 4 * kScanThreads<Sum>);
  if (const int whole = chunks.count() - 1; whole > 0) {
    if constexpr (kFoldOf<Op, Sum> != Fold::None)
      cub_reduce<Sum><<<whole, kReduceThreads, 0, stream>>>(in, totals, chunks, op, initial, false);
    else
      cub_scan_totals<<<whole, kScanThreads<Sum>, 0, stream>>>(in, totals, chunks, op);
  }
  cub_scan<kInclusive><<<chunks.count(), kScanThreads<Sum>, 0, stream>>>(in, out, totals, chunks, op, initial);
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

  // In place.
  template <class It> static cudaError_t InclusiveSum(void *storage, size_t &bytes, It data, long long count,
                                                      cudaStream_t stream = nullptr) {
    return InclusiveScan(storage, bytes, data, data, Sum(), count, stream);
  }

  template <class It> static cudaError_t ExclusiveSum(void *storage, size_t &bytes, It data, long long count,
                                                      cudaStream_t stream = nullptr) {
    return ExclusiveScan(storage, bytes, data, data, Sum(), detail::ValueOf<It>{}, count, stream);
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
    using Totals = detail::Partials<detail::Accumulator<Op, Initial, detail::ValueOf<In>>>;
    detail::Scratch scratch(storage, bytes);
    const Totals totals{scratch.take<char>(Totals::kBytes)};
    return scratch.run(
        [&] { detail::scan<kInclusive>(detail::viewOf(in), detail::viewOf(out), count, op, initial, totals, stream); });
  }
};

} // namespace cub
