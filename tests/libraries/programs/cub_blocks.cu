#include "check.h"

#include <cub/cub.cuh>

constexpr int kThreads = 96, kBlocks = 3, kCount = kThreads * kBlocks;

__global__ void sum_and_max(const float *in, float *sums, float *maxima, int valid) { // vector
  using Reduce = cub::BlockReduce<float, kThreads>;
  __shared__ Reduce::TempStorage storage;
  const float value = in[blockIdx.x * kThreads + threadIdx.x];
  const float sum = Reduce(storage).Sum(value);
  __syncthreads();
  const float most = Reduce(storage).Reduce(value, cub::Max(), valid);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum, maxima[blockIdx.x] = most;
}

__global__ void fewer_threads(const int *in, int *sum, int n) { // vector
  __shared__ cub::BlockReduce<int, 1024>::TempStorage storage;
  int own = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) own += in[i];
  const int total = cub::BlockReduce<int, 1024>(storage).Sum(own, blockDim.x);
  if (threadIdx.x == 0) *sum = total;
}

__global__ void in_order(const Affine *in, Affine *total, Affine *scanned) {
  const int rank = threadIdx.y * 10 + threadIdx.x;
  const Affine all = cub::BlockReduce<Affine, 10, cub::BLOCK_REDUCE_RAKING, 7>().Reduce(in[rank], Compose());
  if (rank == 0) *total = all;
  cub::BlockScan<Affine, 10, cub::BLOCK_SCAN_RAKING, 7>().InclusiveScan(in[rank], scanned[rank], Compose());
}

__global__ void scan_values(const int *in, int *out, int *totals) { // vector
  using Scan = cub::BlockScan<int, kThreads>;
  __shared__ Scan::TempStorage storage;
  const int i = blockIdx.x * kThreads + threadIdx.x;
  int value = in[i], total;
  Scan(storage).ExclusiveSum(value, value, total);
  out[i] = value;
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

struct RunningTotal {
  int total;

  __device__ int operator()(int more) { return (total += more) - more; }
};

__global__ void scan_tiles(const int *in, int *out, int count) {
  RunningTotal running{5};
  for (int start = 0; start < count; start += 64 * 2) {
    int items[2];
    cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_TRANSPOSE>().Load(in + start, items, count - start, 0);
    cub::BlockScan<int, 64>().InclusiveSum(items, items, running);
    cub::BlockStore<int, 64, 2>().Store(out + start, items, count - start);
    __syncthreads();
  }
}

__global__ void warps(const int *in, int *sums, int *minima, int *scanned) {
  __shared__ cub::WarpReduce<int>::TempStorage whole[kThreads / 32];
  __shared__ cub::WarpReduce<int, 8>::TempStorage eighths[kThreads / 8];
  __shared__ cub::WarpScan<int, 16>::TempStorage halves[kThreads / 16];
  const int t = threadIdx.x;
  const int sum = cub::WarpReduce<int>(whole[t / 32]).Sum(in[t], 20);
  if (t % 32 == 0) sums[t / 32] = sum;
  const int least = cub::WarpReduce<int, 8>(eighths[t / 8]).Reduce(in[t], cub::Min());
  if (t % 8 == 0) minima[t / 8] = least;
  cub::WarpScan<int, 16>(halves[t / 16]).ExclusiveSum(in[t], scanned[t]);
}

int main() {
  const auto floats = numbers<float>(kCount);
  const auto ints = numbers<int>(kCount);
  const Buffer<float> inFloats(floats), sums(kBlocks), maxima(kBlocks);
  const Buffer<int> in(ints), out(kCount), first(kCount), second(kCount);
  sum_and_max<<<kBlocks, kThreads>>>(inFloats.data, sums.data, maxima.data, 37);
  scan_values<<<kBlocks, kThreads>>>(in.data, out.data, first.data);
  std::vector<int> wanted(kCount);
  for (int block = 0; block < kBlocks; ++block) {
    const auto row = floats.begin() + block * kThreads;
    CHECK(sums.read()[block] == std::accumulate(row, row + kThreads, 0.f));
    CHECK(maxima.read()[block] == *std::max_element(row, row + 37));
    const auto start = ints.begin() + block * kThreads;
    std::exclusive_scan(start, start + kThreads, wanted.begin() + block * kThreads, 0);
    CHECK(first.read()[block] == std::accumulate(start, start + kThreads, 0));
  }
  CHECK(out.read() == wanted);

  for (const int threads : {1, 8, 48, 64, 100, 1023}) {
    fewer_threads<<<1, threads>>>(in.data, out.data, kCount);
    CHECK(out.read()[0] == std::accumulate(ints.begin(), ints.end(), 0));
  }

  scan_tiles<<<1, 64>>>(in.data, out.data, kCount);
  std::inclusive_scan(ints.begin(), ints.end(), wanted.begin(), std::plus<>(), 5);
  CHECK(out.read() == wanted);

  warps<<<1, kThreads>>>(in.data, first.data, second.data, out.data);
  for (int t = 0; t < kThreads; t += 8) {
    if (t % 32 == 0) CHECK(first.read()[t / 32] == std::accumulate(&ints[t], &ints[t + 20], 0));
    CHECK(second.read()[t / 8] == *std::min_element(&ints[t], &ints[t + 8]));
    CHECK(out.read()[t + 7] == std::accumulate(&ints[t / 16 * 16], &ints[t + 7], 0));
  }

  std::vector<Affine> affine = maps(70);
  const Buffer<Affine> inMaps(affine), total(1), scanned(70);
  in_order<<<1, dim3(10, 7)>>>(inMaps.data, total.data, scanned.data);
  std::partial_sum(affine.begin(), affine.end(), affine.begin(), Compose());
  CHECK(scanned.read() == affine && total.read()[0] == affine.back());
  return finish();
}
