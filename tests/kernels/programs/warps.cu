// Shuffles, votes, matches and reductions with partial masks; volatile warp code; cooperative groups.
#include "expect.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void shuffles(long long *out) {
  const int t = threadIdx.y * 16 + threadIdx.x;
  out[t] = __shfl_sync(~0u, t, t + 3, 8);
  out[64 + t] = __shfl_up_sync(~0u, t * 0.5f, 2, 16) * 2;
  out[128 + t] = __shfl_down_sync(~0u, (long long)t << 33, 5, 8) >> 33;
  out[192 + t] = __shfl_xor_sync(~0u, (double)t, 9, 8);
}

__global__ void votes(unsigned *out) {
  const int t = threadIdx.x;
  const unsigned mask = __ballot_sync(~0u, t % 32 < 20);
  if (t % 32 >= 20) return;
  int allEqual;
  out[t] = __ballot_sync(mask, t % 2);
  out[64 + t] = __any_sync(mask, t == 3) + 2 * __all_sync(mask, t > 3);
  out[128 + t] = __match_any_sync(mask, t % 4);
  out[192 + t] = __match_all_sync(mask, t / 40, &allEqual);
  out[192 + t] += allEqual;
  out[256 + t] = __reduce_add_sync(mask, t) + __reduce_max_sync(mask, -t) + __reduce_xor_sync(mask, 1u << t % 32);
}

__global__ void halves_apart(int *out) {
  const int t = threadIdx.x;
  if (t < 16)
    out[t] = __shfl_sync(0x0000ffff, t, 2);
  else
    out[t] = __shfl_sync(0xffff0000, t * 2, 20);
}

// Lanes of one mask may meet from different places.
__global__ void meeting_across_arms(int *out) {
  const int t = threadIdx.x;
  if (t % 2)
    out[t] = __shfl_xor_sync(~0u, t * 10, 1) + 1;
  else
    out[t] = __shfl_xor_sync(~0u, t * 100, 1) + 2;
}

__device__ void finishWarp(volatile int *tile, int t) {
  tile[t] += tile[t + 32];
  tile[t] += tile[t + 16];
  tile[t] += tile[t + 8];
  tile[t] += tile[t + 4];
  tile[t] += tile[t + 2];
  tile[t] += tile[t + 1];
}

__global__ void volatile_sum(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = scrambled(blockIdx.x * 64 + threadIdx.x);
  __syncthreads();
  if (threadIdx.x < 32) finishWarp(tile, threadIdx.x);
  if (threadIdx.x == 0) out[blockIdx.x] = tile[0];
}

__global__ void volatile_scan(int *out) {
  __shared__ volatile int tile[64];
  const int t = threadIdx.x;
  tile[t] = 0;
  tile[32 + t] = t;
  for (int step = 1; step < 32; step *= 2) tile[32 + t] = tile[32 + t] + tile[32 + t - step];
  out[t] = tile[32 + t];
}

__device__ int sumOf(cg::thread_group group, int *scratch, int value) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    cg::sync(group);
  }
  return rank == 0 ? value : -1;
}

__global__ void tiles(const int *in, int *out) {
  __shared__ int scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const int t = block.thread_rank();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  out[t] = sumOf(block, scratch, t);
  out[64 + t] = sumOf(cg::tiled_partition(block, 16), scratch + t / 16 * 16, t);
  out[128 + t] = cg::reduce(tile, t, cg::greater<int>()) + 100 * tile.meta_group_rank() + 1000 * tile.ballot(t % 8 < 2);
  out[192 + t] = cg::exclusive_scan(tile, t) + tile.shfl(make_int2(t, 1000 * t), 1).y;
  block.sync();
  cg::memcpy_async(block, scratch, in, sizeof scratch);
  cg::wait(block);
  out[256 + t] = scratch[63 - t];
}

__global__ void coalesced(int *out) {
  const int t = threadIdx.x;
  const cg::coalesced_group third = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), t % 3);
  out[t] = cg::reduce(third, t, cg::plus<int>()) + 1000 * third.thread_rank();
  out[32 + t] = third.ballot(t < 9) + 1000 * third.shfl_up(t, 1);
  if (t % 4 == 1) {
    // Which lanes are converged is not defined, so only the total is.
    const cg::coalesced_group active = cg::coalesced_threads();
    if (active.thread_rank() == 0) atomicAdd(out + 64, active.size());
  }
}

__global__ void whole_grid(int *a, int *b, int rounds) {
  __shared__ int first;
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  if (threadIdx.x == 0) first = i;
  a[i] = i;
  for (int k = 0; k < rounds; ++k) {
    grid.sync(); // one core
    b[i] = a[(i + 41) % grid.size()];
    cg::sync(grid);
    a[i] = b[i];
  }
  a[i] += 1000 * first;
}

int main() {
  const Array<long long> moved(256);
  shuffles<<<1, dim3(16, 4)>>>(moved.data);
  moved.expect("shuffles", [](int i) {
    const int t = i % 64;
    const int wanted[] = {t / 8 * 8 + (t + 3) % 8, t % 16 < 2 ? t : t - 2, t % 8 < 3 ? t + 5 : t, t & 8 ? t ^ 9 : t};
    return wanted[i / 64];
  });

  const Array<unsigned> voted(320);
  votes<<<1, 64>>>(voted.data);
  voted.expect("votes", [](int i) {
    const int t = i % 64, base = t / 32 * 32;
    const int wanted[] = {0xaaaaa, t < 32 ? 1 : 2, 0x11111 << t % 4, t < 32 ? 0x100000 : 0, 190 + 19 * base + 0xfffff};
    return t % 32 < 20 ? wanted[i / 64] : 0;
  });

  const Array<int> warp(32), sums(3), in(64, scrambled), tiled(320), grouped(65), a(120), b(120);
  halves_apart<<<1, 32>>>(warp.data);
  warp.expect("halves_apart", [](int t) { return t < 16 ? 2 : 40; });
  meeting_across_arms<<<1, 32>>>(warp.data);
  warp.expect("meeting_across_arms", [](int t) { return t % 2 ? (t - 1) * 100 + 1 : (t + 1) * 10 + 2; });
  volatile_sum<<<3, 64>>>(sums.data);
  sums.expect("volatile_sum", [](int block) { return sumOver(block * 64, block * 64 + 64, scrambled); });
  volatile_scan<<<1, 32>>>(warp.data);
  warp.expect("volatile_scan", [](int t) { return t * (t + 1) / 2; });

  tiles<<<1, 64>>>(in.data, tiled.data);
  tiled.expect("tiles", [](int i) {
    const int t = i % 64, first = t / 8 * 8;
    const auto same = [](int k) { return k; };
    const int wanted[] = {t == 0 ? 2016 : -1, t % 16 == 0 ? sumOver(t, t + 16, same) : -1, first + 7 + t / 8 * 100 + 3000,
                          sumOver(first, t, same) + 1000 * (first + 1), scrambled(63 - t)};
    return wanted[i / 64];
  });
  coalesced<<<1, 32>>>(grouped.data);
  grouped.expect("coalesced", [](int i) {
    const int t = i % 32;
    const int total = sumOver(0, 32, [&](int k) { return k % 3 == t % 3 ? k : 0; });
    return i < 32 ? total + t / 3 * 1000 : i < 64 ? 7 + 1000 * (t < 3 ? t : t - 3) : 8;
  });

  int *first = a.data, *second = b.data, rounds = 3;
  void *arguments[] = {&first, &second, &rounds};
  cudaLaunchCooperativeKernel((void *)whole_grid, 3, 40, arguments);
  a.expect("whole_grid", [](int i) { return (i + 123) % 120 + i / 40 * 40000; });
  return finish();
}
