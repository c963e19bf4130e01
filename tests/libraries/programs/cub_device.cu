#include "check.h"

#include <cmath>
#include <cub/cub.cuh>

/// Asks for the size of the temporary storage, and then does the work.
template <class Call> void twice(Call call) {
  size_t bytes = 0;
  CHECK(call(nullptr, bytes) == cudaSuccess && bytes > 0);
  const Buffer<char> storage(bytes);
  CHECK(call(storage.data, bytes) == cudaSuccess);
}
#define RUN(function, ...) twice([&](void *storage, size_t &bytes) { return function(storage, bytes, __VA_ARGS__); })

void reduceAndScan(int count) {
  const auto floats = numbers<float>(count);
  const Buffer<float> in(floats), out(count), result(1);
  RUN(cub::DeviceReduce::Sum, in.data, result.data, count);
  CHECK(result.read()[0] == std::accumulate(floats.begin(), floats.end(), 0.f));
  const Buffer<cub::KeyValuePair<int, float>> best(1);
  RUN(cub::DeviceReduce::ArgMax, in.data, best.data, count);
  CHECK(best.read()[0].key == (count == 0 ? 1 : std::max_element(floats.begin(), floats.end()) - floats.begin()));

  std::vector<float> wanted(count);
  RUN(cub::DeviceScan::InclusiveSum, in.data, out.data, count);
  std::partial_sum(floats.begin(), floats.end(), wanted.begin());
  CHECK(out.read() == wanted);

  const Buffer<float> copy(floats);
  RUN(cub::DeviceScan::InclusiveSum, copy.data, count);
  CHECK(copy.read() == wanted);

  std::vector<Affine> affine = maps(count);
  const Buffer<Affine> inPlace(affine);
  RUN(cub::DeviceScan::ExclusiveScan, inPlace.data, inPlace.data, Compose(), Affine{3, 4}, count);
  Affine running{3, 4};
  for (Affine &map : affine) map = std::exchange(running, Compose()(running, map));
  CHECK(inPlace.read() == affine);
}

void sort(int count) {
  std::vector<float> floats = numbers<float>(count, 9);
  for (int i = 0; i < count; i += 7) floats[i] = i % 3 == 0 ? -0.f : i % 3 == 1 ? -INFINITY : floats[i] / 7;
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  const Buffer<float> keys(floats), sortedKeys(count);
  const Buffer<int> values(order), sortedValues(count);
  RUN(cub::DeviceRadixSort::SortPairsDescending, keys.data, sortedKeys.data, values.data, sortedValues.data, count);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return floats[a] > floats[b]; });
  CHECK(sortedValues.read() == order && keys.read() == floats);

  std::vector<short> shorts = numbers<short>(count, 30000);
  const Buffer<short> first(shorts), second(count);
  cub::DoubleBuffer<short> buffers(first.data, second.data);
  RUN(cub::DeviceRadixSort::SortKeys, buffers, count, 3, 16);
  std::stable_sort(shorts.begin(), shorts.end(), [](short a, short b) { return a >> 3 < b >> 3; });
  CHECK((buffers.selector == 0 ? first : second).read() == shorts);
}

int main() {
  for (const int count : {0, 1, 1025, 9001}) reduceAndScan(count);
  for (const int count : {0, 1, 1500}) sort(count);
  return finish();
}
