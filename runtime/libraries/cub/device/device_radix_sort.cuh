/// A stable sort of numbers, from their lowest digit. Each thread counts, and then places, the keys of one chunk.
#pragma once

#include <cub/device/device_scan.cuh>

namespace cub {

namespace detail {

constexpr int kDigitBits = 6, kRadix = 1 << kDigitBits;
constexpr int kSortThreads = 32, kMostSortChunks = 8 * kMostChunks;

template <class Key> using BitsOf =
    std::conditional_t<sizeof(Key) == 1, unsigned char,
                       std::conditional_t<sizeof(Key) == 2, unsigned short,
                                          std::conditional_t<sizeof(Key) == 4, unsigned, unsigned long long>>>;

/// 64 bits keep these kernels on the scalar unit, which is several times faster here than lanes that scatter.
using Counter = unsigned long long;

struct Digit {
  int shift;
  unsigned mask, inversion;

  /// Of bits that order as the keys do. The two zeros of a floating type are equal.
  template <class Key> __device__ unsigned of(Key key) const {
    using Bits = BitsOf<Key>;
    constexpr Bits kSign = Bits{1} << (8 * sizeof(Key) - 1);
    Bits bits;
    memcpy(&bits, &key, sizeof bits);
    if constexpr (!std::is_integral_v<Key>)
      bits = bits > kSign ? ~bits : bits | kSign;
    else if constexpr (std::is_signed_v<Key>)
      bits ^= kSign;
    return (static_cast<unsigned>(bits >> shift) ^ inversion) & mask;
  }
};

/// `places` has a row for each digit and a column for each chunk.
template <class Key>
__global__ void cub_sort_count(const Key *keys, unsigned *places, Chunks chunks, int columns, Digit digit) {
  const int chunk = blockIdx.x * kSortThreads + threadIdx.x;
  if (chunk >= columns) return;
  Counter counts[kRadix] = {};
  for (int i = 0; i < chunks.lengthOf(chunk); ++i) ++counts[digit.of(keys[chunks.startOf(chunk) + i])];
  for (int value = 0; value < kRadix; ++value) places[value * columns + chunk] = counts[value];
}

template <class Key, class Value> __global__ void cub_sort_place(const Key *keys, Key *sortedKeys, const Value *values,
                                                                 Value *sortedValues, const unsigned *places,
                                                                 Chunks chunks, int columns, Digit digit) {
  const int chunk = blockIdx.x * kSortThreads + threadIdx.x;
  if (chunk >= columns) return;
  Counter next[kRadix];
  for (int value = 0; value < kRadix; ++value) next[value] = places[value * columns + chunk];
  for (int i = 0; i < chunks.lengthOf(chunk); ++i) {
    const long long from = chunks.startOf(chunk) + i;
    const Counter to = next[digit.of(keys[from])]++;
    sortedKeys[to] = keys[from];
    if constexpr (!std::is_same_v<Value, NullType>) sortedValues[to] = values[from];
  }
}

struct RadixSort {
  long long count;
  int beginBit, endBit;
  bool descends;
  cudaStream_t stream;
  Chunks chunks = Chunks::of(count, 4 * kRadix, kMostSortChunks);
  unsigned *places = nullptr, *totals = nullptr;

  /// Leaves the input as it is.
  template <class Key, class Value> cudaError_t apart(void *storage, size_t &bytes, const Key *keys, Key *sortedKeys,
                                                      const Value *values, Value *sortedValues) {
    Scratch scratch(storage, bytes);
    DoubleBuffer<Key> keyBuffers(sortedKeys, scratch.take<Key>(count));
    DoubleBuffer<Value> valueBuffers(sortedValues, scratch.take<Value>(std::is_same_v<Value, NullType> ? 0 : count));
    keyBuffers.selector = valueBuffers.selector = passes() % 2;
    return run(scratch, keys, keyBuffers, values, valueBuffers);
  }

  template <class Key, class Value>
  cudaError_t between(void *storage, size_t &bytes, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values) {
    Scratch scratch(storage, bytes);
    return run<Key, Value>(scratch, keys.Current(), keys, values.Current(), values);
  }

  /// With no bits to sort by, one pass copies.
  int passes() const { return std::max(1, (endBit - beginBit + kDigitBits - 1) / kDigitBits); }

  template <class Key, class Value> cudaError_t run(Scratch &scratch, const Key *keys, DoubleBuffer<Key> &keyBuffers,
                                                    const Value *values, DoubleBuffer<Value> &valueBuffers) {
    static_assert(sizeof(Key) == sizeof(BitsOf<Key>) && (std::is_arithmetic_v<Key> || sizeof(Key) == 2),
                  "a radix sort takes numbers");
    if (count > std::numeric_limits<unsigned>::max()) return cudaErrorInvalidValue;
    const int columns = chunks.count(), blocks = (columns + kSortThreads - 1) / kSortThreads;
    places = scratch.take<unsigned>(kRadix * columns);
    totals = scratch.take<unsigned>(kMostChunks);
    return scratch.run([&] {
      for (int pass = 0; pass < passes() && count > 0; ++pass) {
        const int shift = beginBit + pass * kDigitBits;
        const Digit digit{shift, (1u << std::min(kDigitBits, endBit - shift)) - 1, descends ? ~0u : 0};
        cub_sort_count<<<blocks, kSortThreads, 0, stream>>>(keys, places, chunks, columns, digit);
        scan<false>(places, places, kRadix * columns, Sum(), 0u, Partials<unsigned>{totals}, stream);
        keyBuffers.selector ^= 1;
        valueBuffers.selector ^= 1;
        cub_sort_place<<<blocks, kSortThreads, 0, stream>>>(keys, keyBuffers.Current(), values, valueBuffers.Current(),
                                                            places, chunks, columns, digit);
        keys = keyBuffers.Current();
        values = valueBuffers.Current();
      }
    });
  }
};

} // namespace detail

struct DeviceRadixSort {
  template <class Key, class Value>
  static cudaError_t SortPairs(void *storage, size_t &bytes, const Key *keys, Key *sortedKeys, const Value *values,
                               Value *sortedValues, long long count, int beginBit = 0, int endBit = 8 * sizeof(Key),
                               cudaStream_t stream = nullptr) {
    return detail::RadixSort{count, beginBit, endBit, false, stream}.apart(storage, bytes, keys, sortedKeys, values,
                                                                           sortedValues);
  }

  template <class Key, class Value> static cudaError_t SortPairs(void *storage, size_t &bytes, DoubleBuffer<Key> &keys,
                                                                 DoubleBuffer<Value> &values, long long count,
                                                                 int beginBit = 0, int endBit = 8 * sizeof(Key),
                                                                 cudaStream_t stream = nullptr) {
    return detail::RadixSort{count, beginBit, endBit, false, stream}.between(storage, bytes, keys, values);
  }

  template <class Key> static cudaError_t SortKeys(void *storage, size_t &bytes, const Key *keys, Key *sorted,
                                                   long long count, int beginBit = 0, int endBit = 8 * sizeof(Key),
                                                   cudaStream_t stream = nullptr) {
    return SortPairs<Key, NullType>(storage, bytes, keys, sorted, nullptr, nullptr, count, beginBit, endBit, stream);
  }

  template <class Key> static cudaError_t SortKeys(void *storage, size_t &bytes, DoubleBuffer<Key> &keys,
                                                   long long count, int beginBit = 0, int endBit = 8 * sizeof(Key),
                                                   cudaStream_t stream = nullptr) {
    DoubleBuffer<NullType> none;
    return SortPairs(storage, bytes, keys, none, count, beginBit, endBit, stream);
  }

  template <class Key, class Value>
  static cudaError_t SortPairsDescending(void *storage, size_t &bytes, const Key *keys, Key *sortedKeys,
                                         const Value *values, Value *sortedValues, long long count, int beginBit = 0,
                                         int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    return detail::RadixSort{count, beginBit, endBit, true, stream}.apart(storage, bytes, keys, sortedKeys, values,
                                                                          sortedValues);
  }

  template <class Key, class Value>
  static cudaError_t SortPairsDescending(void *storage, size_t &bytes, DoubleBuffer<Key> &keys,
                                         DoubleBuffer<Value> &values, long long count, int beginBit = 0,
                                         int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    return detail::RadixSort{count, beginBit, endBit, true, stream}.between(storage, bytes, keys, values);
  }

  template <class Key>
  static cudaError_t SortKeysDescending(void *storage, size_t &bytes, const Key *keys, Key *sorted, long long count,
                                        int beginBit = 0, int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    return SortPairsDescending<Key, NullType>(storage, bytes, keys, sorted, nullptr, nullptr, count, beginBit, endBit,
                                              stream);
  }

  template <class Key>
  static cudaError_t SortKeysDescending(void *storage, size_t &bytes, DoubleBuffer<Key> &keys, long long count,
                                        int beginBit = 0, int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {
    DoubleBuffer<NullType> none;
    return SortPairsDescending(storage, bytes, keys, none, count, beginBit, endBit, stream);
  }
};

} // namespace cub
