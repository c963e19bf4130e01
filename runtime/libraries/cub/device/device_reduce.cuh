/// Reduces a sequence in device memory, in any order.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/detail/chunks.cuh>

namespace cub {

namespace detail {

constexpr int kReduceThreads = 256;

template <class Sum, class In, class Out, class Initial, class Op>
__global__ void cub_reduce(In in, Out out, Chunks chunks, Op op, Initial initial, bool hasInitial) {
  using T = typename Resolved<Sum>::Type;
  constexpr Fold kFold = kFoldOf<Op, T>;
  const long long start = chunks.startOf(blockIdx.x);
  const int length = chunks.lengthOf(blockIdx.x), rank = threadIdx.x;
  T total = initial;
  if constexpr (kFold != Fold::None) {
    total = identity<kFold, T>();
    for (int i = rank; i < length; i += kReduceThreads) total = fold<kFold, T>(total, in[start + i]);
    total = BlockReduce<T, kReduceThreads>().Reduce(total, op);
  } else {
    if (rank < length) total = in[start + rank];
    for (int i = rank + kReduceThreads; i < length; i += kReduceThreads) total = op(total, T(in[start + i]));
    total = BlockReduce<T, kReduceThreads>().Reduce(total, op, length);
  }
  if (rank == 0) out[blockIdx.x] = length == 0 ? T(initial) : hasInitial ? T(op(initial, total)) : total;
}

template <class In, class Out, class T, class Op, class Sum>
void reduce(In in, Out out, long long count, Op op, T initial, Partials<Sum> partials, cudaStream_t stream) {
  const Chunks chunks = Chunks::of(count, 16 * kReduceThreads);
  const int totals = count == 0 ? 0 : chunks.count();
  cub_reduce<Sum><<<chunks.count(), kReduceThreads, 0, stream>>>(in, partials, chunks, op, initial, false);
  cub_reduce<Sum><<<1, kReduceThreads, 0, stream>>>(partials, out, Chunks{totals, kMostChunks}, op, initial, true);
}

template <class In, class Pair> struct Numbered {
  In in;

  __device__ Pair operator[](long long index) { return Pair(index, in[index]); }
};

} // namespace detail

struct DeviceReduce {
  template <class In, class Out, class Op, class Initial>
  static cudaError_t Reduce(void *storage, size_t &bytes, In in, Out out, long long count, Op op, Initial initial,
                            cudaStream_t stream = nullptr) {
    return run<detail::Accumulator<Op, Initial, detail::ValueOf<In>>>(storage, bytes, detail::viewOf(in), out, count,
                                                                      op, initial, stream);
  }

  template <class In, class Out>
  static cudaError_t Sum(void *storage, size_t &bytes, In in, Out out, long long count, cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, count, cub::Sum(), detail::ValueOf<Out>{}, stream);
  }

  template <class In, class Out>
  static cudaError_t Min(void *storage, size_t &bytes, In in, Out out, long long count, cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, count, cub::Min(), limit<In>(true), stream);
  }

  template <class In, class Out>
  static cudaError_t Max(void *storage, size_t &bytes, In in, Out out, long long count, cudaStream_t stream = nullptr) {
    return Reduce(storage, bytes, in, out, count, cub::Max(), limit<In>(false), stream);
  }

  template <class In, class Out>
  static cudaError_t ArgMin(void *storage, size_t &bytes, In in, Out out, int count, cudaStream_t stream = nullptr) {
    return search(storage, bytes, in, out, count, cub::ArgMin(), limit<In>(true), stream);
  }

  template <class In, class Out>
  static cudaError_t ArgMax(void *storage, size_t &bytes, In in, Out out, int count, cudaStream_t stream = nullptr) {
    return search(storage, bytes, in, out, count, cub::ArgMax(), limit<In>(false), stream);
  }

private:
  template <class In> static detail::ValueOf<In> limit(bool isUpper) {
    using Limits = std::numeric_limits<detail::ValueOf<In>>;
    static_assert(Limits::is_specialized, "this type has no known limits: call Reduce with an initial value");
    return isUpper ? Limits::max() : Limits::lowest();
  }

  template <class Sum, class View, class Out, class Op, class T> static cudaError_t
  run(void *storage, size_t &bytes, View in, Out out, long long count, Op op, T initial, cudaStream_t stream) {
    detail::Scratch scratch(storage, bytes);
    const detail::Partials<Sum> partials{scratch.take<char>(detail::Partials<Sum>::kBytes)};
    return scratch.run([&] { detail::reduce(in, detail::viewOf(out), count, op, initial, partials, stream); });
  }

  /// No input gives the index 1 and the worst value.
  template <class In, class Out, class Op, class T> static cudaError_t
  search(void *storage, size_t &bytes, In in, Out out, int count, Op op, T worst, cudaStream_t stream) {
    using Pair = KeyValuePair<int, T>;
    if (count != 0 && std::numeric_limits<T>::has_infinity)
      worst = (worst < 0 ? -1 : 1) * std::numeric_limits<T>::infinity();
    const detail::Numbered<decltype(detail::viewOf(in)), Pair> numbered{detail::viewOf(in)};
    return run<Pair>(storage, bytes, numbered, out, count, op, Pair(std::max(count, 1), worst), stream);
  }
};

} // namespace cub
