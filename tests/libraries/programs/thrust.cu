#include "check.h"

#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/pair.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

struct Saxpy {
  float a;

  __device__ float operator()(float x, float y) const { return a * x + y; }
};

struct Twice {
  __host__ __device__ int operator()(int x) const { return 2 * x; }
};

template <class T> std::vector<T> read(const thrust::device_vector<T> &values) { return thrust::host_vector<T>(values); }

int main() {
  constexpr int kCount = 5000;
  std::vector<float> x = numbers<float>(kCount, 9), y(kCount, 2);
  thrust::device_vector<float> deviceX = x, deviceY(kCount, 2);
  thrust::transform(deviceX.begin(), deviceX.end(), deviceY.begin(), deviceY.begin(), Saxpy{3});
  const float shift = 4;
  thrust::transform(deviceY.begin(), deviceY.end(), deviceY.begin(), [=] __device__(float v) { return v - shift; });
  for (int i = 0; i < kCount; ++i) y[i] = 3 * x[i] + y[i] - shift;
  CHECK(read(deviceY) == y);
  CHECK(thrust::reduce(deviceY.begin(), deviceY.end()) == std::accumulate(y.begin(), y.end(), 0.f));
  CHECK(thrust::reduce(deviceY.begin(), deviceY.begin(), 7.f) == 7);
  CHECK(thrust::inner_product(deviceX.begin(), deviceX.end(), deviceY.begin(), 1.f) ==
        std::inner_product(x.begin(), x.end(), y.begin(), 1.f));
  float *raw = thrust::raw_pointer_cast(deviceX.data());
  CHECK(thrust::reduce(thrust::device, raw, raw + kCount, -99.f, thrust::maximum<float>()) == 9);
  CHECK(thrust::count(deviceX.begin(), deviceX.end(), 3.f) == std::count(x.begin(), x.end(), 3.f));

  const auto evens = thrust::make_transform_iterator(thrust::counting_iterator<int>(1), Twice());
  thrust::device_vector<int> sums(kCount);
  thrust::exclusive_scan(evens, evens + kCount, sums.begin(), 10);
  CHECK(sums[0] == 10 && sums.back() == 10 + kCount * (kCount - 1));
  sums[1] += 5;
  sums.push_back(8);
  CHECK(sums[1] == 17 && sums.size() == kCount + 1 && sums.back() == 8);
  sums.erase(sums.begin() + 1, sums.end() - 1);
  CHECK(sums[0]++ == 10 && sums == thrust::device_vector<int>{11, 8});

  // A reduction has the type that its operator gives, and a scan that of its initial value.
  thrust::device_vector<float> halves(100, 0.5f);
  CHECK(thrust::reduce(halves.begin(), halves.end(), 0, thrust::plus<float>()) == 50);
  const auto quarter = [] __device__(float v) -> float { return v / 2; };
  CHECK(thrust::transform_reduce(halves.begin(), halves.end(), quarter, 0, thrust::plus<float>()) == 25);
  thrust::exclusive_scan(halves.begin(), halves.end(), halves.begin(), 0);
  CHECK(halves.back() == 0);

  std::vector<int> keys = numbers<int>(700), order(700);
  thrust::device_vector<int> deviceKeys(keys), deviceOrder(700);
  thrust::sequence(deviceOrder.begin(), deviceOrder.end());
  std::iota(order.begin(), order.end(), 0);
  thrust::stable_sort_by_key(deviceKeys.begin(), deviceKeys.end(), deviceOrder.begin(),
                             [] __device__(int a, int b) { return a * a < b * b; });
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] * keys[a] < keys[b] * keys[b]; });
  CHECK(read(deviceOrder) == order);
  const auto smaller = [] __device__(int key) {
    const thrust::pair<int, int> own = thrust::make_pair(key / 10, key), limit(2, 25);
    return (own < limit ? own : limit).second;
  };
  thrust::transform(deviceKeys.begin(), deviceKeys.end(), deviceOrder.begin(), smaller);
  CHECK(thrust::reduce(deviceOrder.begin(), deviceOrder.end(), 0, thrust::maximum<int>()) == 25);
  thrust::sort(deviceKeys.begin(), deviceKeys.end());
  thrust::sort(keys.begin(), keys.end());
  CHECK(std::is_sorted(keys.begin(), keys.end()) && read(deviceKeys) == keys);
  return finish();
}
