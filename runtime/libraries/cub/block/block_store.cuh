/// Writes each thread's items to a tile.
#pragma once

#include <cub/util_type.cuh>

namespace cub {

/// All but the striped form give a thread neighbouring items.
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int kX, int kItems, BlockStoreAlgorithm kAlgorithm = BLOCK_STORE_DIRECT, int kY = 1, int kZ = 1,
          int kArchitecture = 0>
class BlockStore {
public:
  struct TempStorage {};

  BlockStore() = default;
  __device__ explicit BlockStore(TempStorage &) {}

  template <class Out> __device__ void Store(Out tile, T (&items)[kItems]) {
    for (int item = 0; item < kItems; ++item) tile[placeOf(item)] = items[item];
  }

  template <class Out> __device__ void Store(Out tile, T (&items)[kItems], int valid) {
    for (int item = 0; item < kItems; ++item)
      if (placeOf(item) < valid) tile[placeOf(item)] = items[item];
  }

private:
  __device__ static int placeOf(int item) {
    const int rank = detail::threadRank<kX, kY, kZ>();
    return kAlgorithm == BLOCK_STORE_STRIPED ? item * kX * kY * kZ + rank : rank * kItems + item;
  }
};

} // namespace cub
