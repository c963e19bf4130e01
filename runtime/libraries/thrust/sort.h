/// Sorts, all of them stable: by radix for numbers under `less` or `greater`, and else by merging.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <thrust/copy.h>
#include <tuple>
#include <vector>

namespace thrust {

namespace detail {

/// Merges neighbouring sorted runs. Each key finds its place by a search of the other run.
template <class Key, class Value, class Less> __global__ void thrust_merge(const Key *keys, Key *mergedKeys,
                                                                           const Value *values, Value *mergedValues,
                                                                           long long count, long long run, Less less) {
  const long long index = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Key key = keys[index];
  const long long pair = index - index % (2 * run);
  const bool isInFirst = index < pair + run;
  const long long other = isInFirst ? pair + run : pair;
  long long low = other, high = ::min(other + run, count);
  while (low < high) {
    const long long middle = (low + high) / 2;
    if (isInFirst ? less(keys[middle], key) : !less(key, keys[middle]))
      low = middle + 1;
    else
      high = middle;
  }
  const long long to = index - (isInFirst ? 0 : run) + (low - other);
  mergedKeys[to] = key;
  if constexpr (!std::is_same_v<Value, cub::NullType>) mergedValues[to] = values[index];
}

template <class Key, class Value, class Less>
void sortOnDevice(Policy<true> policy, Key *keys, Value *values, long long count, Less order) {
  constexpr bool kHasValues = !std::is_same_v<Value, cub::NullType>;
  constexpr bool kAscends = std::is_same_v<Less, less<Key>> || std::is_same_v<Less, less<>>;
  constexpr bool kDescends = std::is_same_v<Less, greater<Key>> || std::is_same_v<Less, greater<>>;
  if (count < 2) return;
  const Temporary<Key> spareKeys(count);
  const Temporary<Value> spareValues(kHasValues ? count : 0);
  cub::DoubleBuffer<Key> keyBuffers(keys, spareKeys.get());
  cub::DoubleBuffer<Value> valueBuffers(values, spareValues.get());
  if constexpr (std::is_arithmetic_v<Key> && (kAscends || kDescends)) {
    cub::detail::RadixSort sort{count, 0, 8 * sizeof(Key), kDescends, policy.stream};
    size_t bytes = 0;
    check(sort.between(nullptr, bytes, keyBuffers, valueBuffers));
    const Temporary<char> storage(bytes);
    check(sort.between(storage.get(), bytes, keyBuffers, valueBuffers));
  } else {
    for (long long run = 1; run < count; run *= 2, keyBuffers.selector ^= 1, valueBuffers.selector ^= 1)
      thrust_merge<<<blocksFor(count), kThreads, 0, policy.stream>>>(keyBuffers.Current(), keyBuffers.Alternate(),
                                                                     valueBuffers.Current(), valueBuffers.Alternate(),
                                                                     count, run, order);
  }
  if (keyBuffers.Current() != keys) {
    thrust::copy(policy, spareKeys.get(), spareKeys.get() + count, keys);
    if constexpr (kHasValues) thrust::copy(policy, spareValues.get(), spareValues.get() + count, values);
  }
  policy.finish();
}

} // namespace detail

template <bool kOnDevice, class It, class Less = less<>>
void stable_sort(detail::Policy<kOnDevice> policy, It first, It last, Less order = Less()) {
  if constexpr (kOnDevice)
    detail::sortOnDevice(policy, detail::viewOf(first), static_cast<cub::NullType *>(nullptr), last - first, order);
  else
    std::stable_sort(first, last, order);
}

template <bool kOnDevice, class It, class Values, class Less = less<>>
void stable_sort_by_key(detail::Policy<kOnDevice> policy, It first, It last, Values values, Less order = Less()) {
  if constexpr (kOnDevice) {
    detail::sortOnDevice(policy, detail::viewOf(first), detail::viewOf(values), last - first, order);
  } else {
    std::vector<std::pair<detail::ValueOf<It>, detail::ValueOf<Values>>> pairs;
    for (It key = first; key != last; ++key) pairs.emplace_back(*key, values[key - first]);
    std::stable_sort(pairs.begin(), pairs.end(), [&](const auto &a, const auto &b) { return order(a.first, b.first); });
    for (const auto &pair : pairs) std::tie(*first++, *values++) = pair;
  }
}

// Without a policy.
template <class It, class... Rest, class = detail::IfIterator<It>> auto stable_sort(It first, Rest... rest) {
  return thrust::stable_sort(detail::policyFor<It, Rest...>(), first, rest...);
}
template <class It, class... Rest, class = detail::IfIterator<It>> auto stable_sort_by_key(It first, Rest... rest) {
  return thrust::stable_sort_by_key(detail::policyFor<It, Rest...>(), first, rest...);
}

template <class... Arguments> void sort(Arguments... arguments) { thrust::stable_sort(arguments...); }
template <class... Arguments> void sort_by_key(Arguments... arguments) { thrust::stable_sort_by_key(arguments...); }

} // namespace thrust
