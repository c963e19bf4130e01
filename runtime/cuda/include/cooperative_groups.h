/// Cooperative groups, as plain C++ over barriers and warp primitives.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

#ifdef __CUDA__

namespace details {

__device__ inline unsigned block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned lane() { return block_rank() % 32; }
__device__ inline unsigned low_bits(unsigned count) { return count >= 32 ? ~0u : (1u << count) - 1; }

/// Moves a value of any type with `shuffle`, which takes a type that the primitives have.
template <class T, class Shuffle> __device__ T exchange(T value, Shuffle shuffle) {
  if constexpr (__is_arithmetic(T)) {
    return static_cast<T>(shuffle(value));
  } else {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned k = 0; k < (sizeof(T) + 3) / 4; ++k) words[k] = shuffle(words[k]);
    memcpy(&value, words, sizeof(T));
    return value;
  }
}

} // namespace details

/// Any group. The others convert to it.
class thread_group {
public:
  enum class scope { lanes, block, grid };

  __device__ thread_group(scope kind, unsigned mask, unsigned long long rank, unsigned long long size)
      : scope_(kind), mask_(mask), rank_(rank), size_(size) {}

  __device__ void sync() const {
    if (scope_ == scope::lanes) __syncwarp(mask_);
    if (scope_ == scope::block) __syncthreads();
    if (scope_ == scope::grid) __cu2asc_grid_sync();
  }
  __device__ unsigned long long thread_rank() const { return rank_; }
  __device__ unsigned long long size() const { return size_; }
  __device__ unsigned long long num_threads() const { return size_; }

private:
  scope scope_;
  unsigned mask_;
  unsigned long long rank_, size_;
};

class thread_block {
public:
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned thread_rank() { return details::block_rank(); }
  __device__ static unsigned size() { return details::block_size(); }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }
  __device__ operator thread_group() const { return {thread_group::scope::block, 0, thread_rank(), size()}; }
};

class grid_group {
public:
  __device__ static bool is_valid() { return true; }
  __device__ static void sync() { __cu2asc_grid_sync(); }
  __device__ static unsigned long long block_rank() {
    return (static_cast<unsigned long long>(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned long long num_blocks() {
    return static_cast<unsigned long long>(gridDim.x) * gridDim.y * gridDim.z;
  }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * details::block_size() + details::block_rank();
  }
  __device__ static unsigned long long size() { return num_blocks() * details::block_size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ operator thread_group() const { return {thread_group::scope::grid, 0, thread_rank(), size()}; }
};

/// Any set of a warp's lanes, ranked from the lowest.
class coalesced_group {
public:
  __device__ explicit coalesced_group(unsigned mask, unsigned metaRank = 0, unsigned metaSize = 1)
      : mask_(mask), metaRank_(metaRank), metaSize_(metaSize) {}

  __device__ unsigned get_mask() const { return mask_; }
  __device__ void sync() const { __syncwarp(mask_); }
  __device__ unsigned thread_rank() const { return __popc(mask_ & details::low_bits(details::lane())); }
  __device__ unsigned size() const { return __popc(mask_); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned meta_group_rank() const { return metaRank_; }
  __device__ unsigned meta_group_size() const { return metaSize_; }

  template <class T> __device__ T shfl(T value, unsigned rank) const {
    const int source = __fns(mask_, 0, rank % size() + 1);
    return details::exchange(value, [&](auto part) { return __shfl_sync(mask_, part, source); });
  }
  template <class T> __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() >= delta ? thread_rank() - delta : thread_rank());
  }
  template <class T> __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + delta < size() ? thread_rank() + delta : thread_rank());
  }
  __device__ int any(int predicate) const { return __any_sync(mask_, predicate); }
  __device__ int all(int predicate) const { return __all_sync(mask_, predicate); }
  __device__ unsigned ballot(int predicate) const { return by_rank(__ballot_sync(mask_, predicate)); }
  template <class T> __device__ unsigned match_any(T value) const { return by_rank(__match_any_sync(mask_, value)); }
  template <class T> __device__ unsigned match_all(T value, int &allEqual) const {
    return by_rank(__match_all_sync(mask_, value, &allEqual));
  }
  __device__ operator thread_group() const { return {thread_group::scope::lanes, mask_, thread_rank(), size()}; }

private:
  __device__ unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = mask_, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1)
      if ((lanes & rest & -rest) != 0) ranks |= bit;
    return ranks;
  }

  unsigned mask_, metaRank_, metaSize_;
};

template <unsigned Size, class Parent = void> class thread_block_tile;

namespace details {

/// A tile of several warps. It waits at the block's barrier, so all of a block's tiles have to take the same steps.
template <unsigned Size> class wide_tile {
public:
  __device__ wide_tile(unsigned metaRank, unsigned metaSize) : metaRank_(metaRank), metaSize_(metaSize) {}

  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned thread_rank() { return block_rank() % Size; }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ unsigned meta_group_rank() const { return metaRank_; }
  __device__ unsigned meta_group_size() const { return metaSize_; }

  /// Combines, in order, what the first lane of each of the tile's warps holds.
  template <class T, class Operator> __device__ static T combine_warps(T value, Operator combine) {
    __shared__ T ofWarp[32];
    if (lane() == 0) ofWarp[block_rank() / 32] = value;
    __syncthreads();
    const unsigned first = block_rank() / Size * (Size / 32);
    value = ofWarp[first];
    for (unsigned warp = 1; warp < Size / 32; ++warp) value = combine(value, ofWarp[first + warp]);
    __syncthreads();
    return value;
  }

  template <class T> __device__ static T shfl(T value, int rank) {
    __shared__ T ofTile[16];
    if (thread_rank() == rank % Size) ofTile[block_rank() / Size] = value;
    __syncthreads();
    value = ofTile[block_rank() / Size];
    __syncthreads();
    return value;
  }
  __device__ static int any(int predicate) {
    return combine_warps(__any_sync(~0u, predicate), [](int a, int b) { return a | b; });
  }
  __device__ static int all(int predicate) { return !any(!predicate); }

private:
  unsigned metaRank_, metaSize_;
};

template <unsigned Size> class warp_tile {
public:
  __device__ warp_tile(unsigned metaRank, unsigned metaSize) : metaRank_(metaRank), metaSize_(metaSize) {}

  __device__ static unsigned get_mask() { return details::low_bits(Size) << first_lane(); }
  __device__ static void sync() { __syncwarp(get_mask()); }
  __device__ static unsigned thread_rank() { return details::block_rank() % Size; }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ unsigned meta_group_rank() const { return metaRank_; }
  __device__ unsigned meta_group_size() const { return metaSize_; }

  template <class T> __device__ static T shfl(T value, int rank) {
    return details::exchange(value, [&](auto part) { return __shfl_sync(get_mask(), part, rank, Size); });
  }
  template <class T> __device__ static T shfl_up(T value, unsigned delta) {
    return details::exchange(value, [&](auto part) { return __shfl_up_sync(get_mask(), part, delta, Size); });
  }
  template <class T> __device__ static T shfl_down(T value, unsigned delta) {
    return details::exchange(value, [&](auto part) { return __shfl_down_sync(get_mask(), part, delta, Size); });
  }
  template <class T> __device__ static T shfl_xor(T value, unsigned bits) {
    return details::exchange(value, [&](auto part) { return __shfl_xor_sync(get_mask(), part, bits, Size); });
  }
  __device__ static int any(int predicate) { return __any_sync(get_mask(), predicate); }
  __device__ static int all(int predicate) { return __all_sync(get_mask(), predicate); }
  __device__ static unsigned ballot(int predicate) { return __ballot_sync(get_mask(), predicate) >> first_lane(); }
  template <class T> __device__ static unsigned match_any(T value) {
    return __match_any_sync(get_mask(), value) >> first_lane();
  }
  template <class T> __device__ static unsigned match_all(T value, int &allEqual) {
    return __match_all_sync(get_mask(), value, &allEqual) >> first_lane();
  }
  __device__ operator thread_group() const { return {thread_group::scope::lanes, get_mask(), thread_rank(), Size}; }
  __device__ operator coalesced_group() const { return coalesced_group(get_mask(), metaRank_, metaSize_); }

private:
  __device__ static unsigned first_lane() { return Size == 32 ? 0 : details::lane() & ~(Size - 1); }

  unsigned metaRank_, metaSize_;
};

template <unsigned Size, bool IsWide = (Size > 32)> struct tile_base {
  using type = warp_tile<Size>;
};
template <unsigned Size> struct tile_base<Size, true> {
  using type = wide_tile<Size>;
};

} // namespace details

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile_base<Size>::type {
  static_assert(Size >= 1 && Size <= 512 && (Size & (Size - 1)) == 0, "a tile's size is a power of two up to 512");

public:
  __device__ thread_block_tile(unsigned metaRank, unsigned metaSize)
      : details::tile_base<Size>::type(metaRank, metaSize) {}
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
public:
  __device__ thread_block_tile(unsigned metaRank, unsigned metaSize)
      : thread_block_tile<Size, void>(metaRank, metaSize) {}
};

/// Wide tiles bring their own memory.
template <unsigned MostThreads = 1024> struct block_tile_memory {};

__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned MostThreads> __device__ thread_block this_thread_block(block_tile_memory<MostThreads> &) {
  return {};
}
__device__ inline grid_group this_grid() { return {}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__device__ inline thread_block_tile<1> this_thread() { return {details::block_rank(), details::block_size()}; }

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {static_cast<unsigned>(parent.thread_rank() / Size), static_cast<unsigned>((parent.size() + Size - 1) / Size)};
}

__device__ inline thread_group tiled_partition(const thread_group &parent, unsigned size) {
  const unsigned rank = parent.thread_rank() % size;
  const unsigned present = min(size, static_cast<unsigned>(parent.size() - (parent.thread_rank() - rank)));
  return {thread_group::scope::lanes, details::low_bits(present) << (details::lane() - rank), rank, present};
}

__device__ inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  const unsigned part = parent.thread_rank() / size;
  return coalesced_group(__match_any_sync(parent.get_mask(), part), part, (parent.size() + size - 1) / size);
}

template <class Group, class Label> __device__ coalesced_group labeled_partition(const Group &parent, Label label) {
  return coalesced_group(__match_any_sync(parent.get_mask(), (unsigned long long)label));
}

template <class Group> __device__ coalesced_group binary_partition(const Group &parent, bool predicate) {
  const unsigned chosen = __ballot_sync(parent.get_mask(), predicate);
  const unsigned present = __ballot_sync(parent.get_mask(), 1);
  return coalesced_group(predicate ? chosen : present & ~chosen, predicate, 2);
}

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <class Group> __device__ auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __device__ auto group_size(const Group &group) { return group.size(); }

#endif

} // namespace cooperative_groups
