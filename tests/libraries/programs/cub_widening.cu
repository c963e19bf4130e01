// Partial results have the type that the operator gives, whatever that of the input or the initial value.
#include "check.h"

#include <cub/cub.cuh>

struct AddWide {
  __device__ long long operator()(long long a, long long b) const { return a + b; }
};

int main() {
  constexpr long long kCount = 5000;
  size_t bytes = 1 << 16;
  const Buffer<char> storage(bytes);
  const Buffer<int> in(std::vector<int>(kCount, 1 << 30));
  const Buffer<long long> out(kCount);
  cub::DeviceReduce::Reduce(storage.data, bytes, in.data, out.data, kCount, AddWide(), 0);
  CHECK(out.read()[0] == kCount << 30);
  cub::DeviceScan::InclusiveScan(storage.data, bytes, in.data, out.data, AddWide(), kCount);
  CHECK(out.read().back() == kCount << 30);
  return finish();
}
