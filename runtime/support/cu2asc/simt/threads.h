/// What a SIMT function needs to play CUDA's threads. `cu2asc/simt_launch.h` is the other half.
#pragma once

#include "simt_api/asc_simt.h"

#include <cstdint>
#include <type_traits>

namespace cu2asc::simt {

struct Index3 {
  uint32_t x, y, z;
};

__simt_callee__ inline Index3 Unpacked(uint64_t word) {
  return {static_cast<uint32_t>(word), static_cast<uint32_t>(word >> 32) & 0xFFFF, static_cast<uint32_t>(word >> 48)};
}

/// The shape of the CUDA launch.
struct Grid {
  Index3 gridDim, blockDim;
  uint32_t blockThreads;
  uint32_t slots; ///< `blockThreads` in whole warps.
  uint32_t sharedBytes;
  uint32_t firstThread; ///< Of the part of a block that this core runs.

  __simt_callee__ inline Grid(uint64_t gridShape, uint64_t blockShape, uint32_t dynamicSharedBytes = 0)
      : gridDim(Unpacked(gridShape)), blockDim(Unpacked(blockShape)), sharedBytes(dynamicSharedBytes) {
    firstThread = blockDim.x >> 16;
    blockDim.x &= 0xFFFF;
    blockThreads = blockDim.x * blockDim.y * blockDim.z;
    slots = (blockThreads + 31) & ~31U;
  }
};

__simt_callee__ inline Index3 HardwareThread() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
__simt_callee__ inline uint32_t HardwareThreadsAlongZ() { return blockDim.z * gridDim.x; }

/// The CUDA thread that a hardware thread is playing.
class Cursor {
public:
  Index3 threadIdx, blockIdx;
  uint32_t thread; ///< Its position in the block, x fastest.
  uint32_t block = 0;
  uint32_t slot; ///< Which of the core's blocks it is in.

  __simt_callee__ inline Cursor(const Grid &grid, uint64_t firstBlock, uint32_t trips)
      : threadIdx(HardwareThread()), blockIdx(Unpacked(firstBlock)), size_(grid.gridDim), trips_(trips) {
    slot = threadIdx.z;
    stride_ = HardwareThreadsAlongZ();
    if (grid.blockDim.z != 1) {
      slot /= grid.blockDim.z;
      stride_ /= grid.blockDim.z;
    }
    threadIdx.x += grid.firstThread;
    threadIdx.z -= slot * grid.blockDim.z;
    thread = (threadIdx.z * grid.blockDim.y + threadIdx.y) * grid.blockDim.x + threadIdx.x;
    Advance(slot);
  }

  __simt_callee__ inline bool HasWork() const { return trips_ != 0; }

  __simt_callee__ inline void NextBlock() {
    if (--trips_ != 0) Advance(stride_);
  }

private:
  __simt_callee__ inline void Advance(uint32_t blocks) {
    blockIdx.x += blocks;
    if (blockIdx.x >= size_.x) Carry(blockIdx.x, size_.x, blockIdx.y);
    if (blockIdx.y >= size_.y) Carry(blockIdx.y, size_.y, blockIdx.z);
    block = (blockIdx.z * size_.y + blockIdx.y) * size_.x + blockIdx.x;
  }

  __simt_callee__ inline static void Carry(uint32_t &digit, uint32_t base, uint32_t &next) {
    const uint32_t carried = digit / base;
    digit -= carried * base;
    next += carried;
  }

  Index3 size_;
  uint32_t trips_, stride_;
};

/// Hands out a block's share of local memory, or of a workspace, piece by piece.
template <class Byte> class Share {
public:
  __simt_callee__ inline explicit Share(Byte *start) : next_(start) {}

  __simt_callee__ inline auto Take(uint64_t bytes) {
    next_ += bytes;
    return Untyped(next_ - bytes);
  }

private:
  __simt_callee__ inline static __ubuf__ void *Untyped(__ubuf__ uint8_t *bytes) { return bytes; }
  __simt_callee__ inline static __gm__ void *Untyped(__gm__ uint8_t *bytes) { return bytes; }

  Byte *next_;
};

template <class T> using WordFor =
    std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, T>>;

/// Sees what other cores have written, which a volatile load is not promised to.
template <class T> __simt_callee__ inline T LoadFresh(__gm__ T *address) {
  union Both {
    WordFor<T> word;
    T value;
    __simt_callee__ explicit Both(WordFor<T> given) : word(given) {}
  };
  return Both(asc_ldcg(reinterpret_cast<__gm__ WordFor<T> *>(address))).value;
}

template <class T> __simt_callee__ inline T LoadFresh(__ubuf__ T *address) {
  return *static_cast<volatile __ubuf__ T *>(address);
}

template <class Place, class T> __simt_callee__ inline void StoreVolatile(Place *address, T value) {
  *static_cast<volatile Place *>(address) = value;
}

} // namespace cu2asc::simt
