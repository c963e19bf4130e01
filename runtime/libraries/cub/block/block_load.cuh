/// Gives each thread of a block its items of a tile.
#pragma once

#include <cub/util_type.cuh>

namespace cub {

/// All but the striped form give a thread neighbouring items.
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int kX, int kItems, BlockLoadAlgorithm kAlgorithm = BLOCK_LOAD_DIRECT, int kY = 1, int kZ = 1,
          int kArchitecture = 0>
class BlockLoad {
public:
  struct TempStorage {};

  BlockLoad() = default;
  __device__ explicit BlockLoad(TempStorage &) {}

  template <class In> __device__ void Load(In tile, T (&items)[kItems]) {
    for (int item = 0; item < kItems; ++item) items[item] = tile[placeOf(item)];
  }

  template <class In> __device__ void Load(In tile, T (&items)[kItems], int valid) {
    for (int item = 0; item < kItems; ++item)
      if (placeOf(item) < valid) items[item] = tile[placeOf(item)];
  }

  template <class In, class Filler> __device__ void Load(In tile, T (&items)[kItems], int valid, Filler filler) {
    for (int item = 0; item < kItems; ++item) items[item] = filler;
    Load(tile, items, valid);
  }

private:
  __device__ static int placeOf(int item) {
    const int rank = detail::threadRank<kX, kY, kZ>();
    return kAlgorithm == BLOCK_LOAD_STRIPED ? item * kX * kY * kZ + rank : rank * kItems + item;
  }
};

} // namespace cub
