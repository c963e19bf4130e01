/// What the vendor's compiler knows without any header: qualifiers, scalar types and `<<<>>>`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <type_traits>

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif
#if __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#else
#define __CCE_AICORE__ 220
#endif

#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__ // Pointers are generic there.
#define __gm__
#define __ubuf__
#else
#define __gm__ __attribute__((address_space(1)))
#define __ubuf__ __attribute__((address_space(6)))
#endif
#define __cbuf__ __attribute__((address_space(2)))
#define __ca__ __attribute__((address_space(3)))
#define __cb__ __attribute__((address_space(4)))
#define __cc__ __attribute__((address_space(5)))
#define GM_ADDR __gm__ uint8_t *

#define __aicore__ __attribute__((annotate("cu2asc.device")))
#define __host__
#define __host_aicore__ __aicore__
#define __global__ __attribute__((annotate("cu2asc.kernel"), noinline))
#define __vector__ __attribute__((annotate("cu2asc.cores", 0, 1, 0)))
#define __cube__ __attribute__((annotate("cu2asc.cores", 1, 0, 0)))
#define __mix__(cubes, vectors) __attribute__((annotate("cu2asc.cores", cubes, vectors, 1)))
#define __schedmode__(mode)
#define __forceinline__ inline __attribute__((always_inline))

#if __NPU_ARCH__ == 3510
#define __simt_vf__ __attribute__((annotate("cu2asc.threads.entry"), noinline))
#define __simt_callee__ __attribute__((annotate("cu2asc.threads")))
#define __simd_vf__ __attribute__((annotate("cu2asc.registers.entry"), noinline))
#define __simd_callee__ __attribute__((annotate("cu2asc.registers")))
#define __callee__ __attribute__((annotate("cu2asc.anywhere")))
#define __launch_bounds__(threads) __attribute__((annotate("cu2asc.bound", static_cast<int>(threads))))
#define __maxnreg__(registers)                                                                                         \
  __launch_bounds__((registers) <= 16 ? 2048 : (registers) <= 32 ? 1024 : (registers) <= 64 ? 512 : 256)
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

/// Marks the simulator's API. Inlining is what lets a report name the caller's line.
#define CU2ASC_API inline __attribute__((always_inline))

using half = _Float16;
using bfloat16_t = __bf16;

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

/// The digits are the cube cores and vector cores of a block, and whether they can wait for each other.
enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY = 0x010,
  KERNEL_TYPE_AIC_ONLY = 0x100,
  KERNEL_TYPE_MIX_AIV_1_0 = 0x011,
  KERNEL_TYPE_MIX_AIC_1_0 = 0x101,
  KERNEL_TYPE_MIX_AIC_1_1 = 0x111,
  KERNEL_TYPE_MIX_AIC_1_2 = 0x121,
};

/// The compiler driver reads this call and removes it.
extern "C" void cu2asc_kernel_type(int type) noexcept;
#define KERNEL_TASK_TYPE_DEFAULT(type) cu2asc_kernel_type(type)

namespace cu2asc::sim {

struct CoreIdentity {
  int64_t block;     ///< The vendor's `block_idx`, which the cores of a mixed block share.
  int64_t blocks;    ///< As launched.
  int64_t subBlock;  ///< Which vector core of a mixed block this is.
  int64_t subBlocks; ///< The cores of this kind in a block.
  int32_t coreType;  ///< `AscendC::AIC` or `AscendC::AIV`.
};

/// The core that is running.
extern CoreIdentity identity;

/// Queues a kernel on a stream and gives an ACL status. `body` calls the kernel once for each core.
int launch(std::function<void()> body, uint64_t blocks, uint64_t dynamicBytes, void *stream);

inline constexpr int32_t kWarpSize = 32;

struct Extent {
  constexpr Extent(uint32_t sizeX, uint32_t sizeY = 1, uint32_t sizeZ = 1) : x(sizeX), y(sizeY), z(sizeZ) {}

  uint32_t x, y, z;
};

struct ThreadIdentity {
  Extent thread{0}, threads{0}, block{0}, blocks{0};
  int32_t lane = 0;
};

/// The thread that is running.
extern ThreadIdentity threadIdentity;

/// Runs `call(closure)` once for each thread, as one instruction of pipe V.
void runThreads(void (*call)(const void *), const void *closure, Extent threads, Extent blocks) noexcept;

template <class Body> CU2ASC_API void runThreads(const Body &body, Extent threads, Extent blocks) {
  runThreads([](const void *closure) { (*static_cast<const Body *>(closure))(); }, &body, threads, blocks);
}

#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__

/// As below, for `k<<<grid, block, n, s>>>(x)`.
template <class Call> class Launcher {
public:
  explicit Launcher(Call call) : call_(call) {}

  Launcher &on(Extent blocks, Extent threads, uint64_t dynamicBytes = 0, void *stream = nullptr) {
    blocks_ = blocks;
    threads_ = threads;
    dynamicBytes_ = dynamicBytes;
    stream_ = stream;
    return *this;
  }

  template <class... Arguments> CU2ASC_API int operator()(Arguments... arguments) const {
    return launch([*this, arguments...] { runThreads([&] { call_(arguments...); }, threads_, blocks_); },
                  uint64_t{blocks_.x} * blocks_.y * blocks_.z, dynamicBytes_, stream_);
  }

private:
  Call call_;
  Extent blocks_{0}, threads_{0};
  uint64_t dynamicBytes_ = 0;
  void *stream_ = nullptr;
};

#else

/// Host code holds device addresses in plain pointers.
template <class T> T kernelArgument(T value) { return value; }
template <class T> __gm__ T *kernelArgument(__gm__ T *pointer) { return pointer; }
template <class T> auto kernelArgument(T *pointer) { return (__gm__ T *)pointer; }

/// The driver respells `k<<<n, 0, s>>>(x)` as `Launcher([=](auto... a) { k(a...); }).on(n, 0, s)(x)`.
template <class Call> class Launcher {
public:
  explicit Launcher(Call call) : call_(call) {}

  /// Older code passes a null pointer in place of the bytes of dynamic UB.
  template <class Bytes = int> Launcher &on(uint32_t blocks, Bytes dynamicBytes = {}, void *stream = nullptr) {
    blocks_ = blocks;
    if constexpr (std::is_integral_v<Bytes>) dynamicBytes_ = dynamicBytes;
    stream_ = stream;
    return *this;
  }

  template <class... Arguments> CU2ASC_API int operator()(Arguments... arguments) const {
    return launch([call = call_, arguments...] { call(kernelArgument(arguments)...); }, blocks_, dynamicBytes_,
                  stream_);
  }

private:
  Call call_;
  uint32_t blocks_ = 0;
  uint64_t dynamicBytes_ = 0;
  void *stream_ = nullptr;
};

#endif

/// Two parameters keep these less specialised than `std::min` or a program's own, so that no call is ambiguous.
template <class A, class B> using SameScalar = std::enable_if_t<std::is_same_v<A, B> && !std::is_class_v<A>, A>;

} // namespace cu2asc::sim

inline const int64_t &block_idx = cu2asc::sim::identity.block;
inline const int64_t &block_num = cu2asc::sim::identity.blocks;
inline const int32_t &g_coreType = cu2asc::sim::identity.coreType;

#if __NPU_ARCH__ == 3510
using dim3 = cu2asc::sim::Extent;
inline const dim3 &threadIdx = cu2asc::sim::threadIdentity.thread;
inline const dim3 &blockDim = cu2asc::sim::threadIdentity.threads;
inline const dim3 &blockIdx = cu2asc::sim::threadIdentity.block;
inline const dim3 &gridDim = cu2asc::sim::threadIdentity.blocks;
inline constexpr int32_t warpSize = cu2asc::sim::kWarpSize;
#endif

namespace cu2asc::sim::builtins {

template <class A, class B> CU2ASC_API constexpr SameScalar<A, B> min(A a, B b) { return b < a ? b : a; }
template <class A, class B> CU2ASC_API constexpr SameScalar<A, B> max(A a, B b) { return a < b ? b : a; }

template <class T, std::enable_if_t<std::is_same_v<T, float>, int> = 0> CU2ASC_API T sqrt(T x) {
  return __builtin_elementwise_sqrt(x);
}
template <class T, std::enable_if_t<std::is_signed_v<T>, int> = 0> CU2ASC_API T abs(T x) {
  return __builtin_elementwise_abs(x);
}

// Macros in the vendor's headers. As templates they give way to a program's own.
template <class T> CU2ASC_API constexpr bool likely(T condition) { return static_cast<bool>(condition); }
template <class T> CU2ASC_API constexpr bool unlikely(T condition) { return static_cast<bool>(condition); }

} // namespace cu2asc::sim::builtins

using namespace cu2asc::sim::builtins;
using cu2asc::sim::builtins::sqrt; // Or `::sqrt` would find only the C library's.
