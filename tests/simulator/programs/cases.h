// The frame of a program of cases. `program NAME` runs one as it should be written, and `program NAME wrong` with its
// mistake. A comment of the form `NAME: id` marks each line that the report has to name.
#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"

#include <functional>
#include <map>
#include <string>

using namespace AscendC;

constexpr uint32_t kCount = 1024, kBytes = kCount * sizeof(float);

static std::map<std::string, std::function<void(bool)>> cases;
static uint8_t *in, *out;
static aclrtStream stream;

template <HardEvent Event> __aicore__ inline void Order() {
  SetFlag<Event>(EVENT_ID3);
  WaitFlag<Event>(EVENT_ID3);
}

/// `a` holds the input; `b` and `c` were never written.
struct Bench {
  __aicore__ Bench(GM_ADDR input, GM_ADDR output) {
    x.SetGlobalBuffer((__gm__ float *)input);
    y.SetGlobalBuffer((__gm__ float *)output);
    words = (__gm__ int32_t *)output;
    pipe.InitBuffer(buffer, 3 * kBytes);
    a = buffer.GetWithOffset<float>(kCount, 0);
    b = buffer.GetWithOffset<float>(kCount, kBytes);
    c = buffer.GetWithOffset<float>(kCount, 2 * kBytes);
    DataCopy(a, x, kCount);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void Put(const GlobalTensor<float> &to, const LocalTensor<float> &from, uint32_t count) {
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to, from, DataCopyExtParams{1, count * 4, 0, 0, 0});
  }

  __aicore__ void Clean() { DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(y); }

  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  TQue<TPosition::VECIN, 1> queue, other;
  LocalTensor<float> a, b, c;
  GlobalTensor<float> x, y;
  __gm__ int32_t *words;
};

#define KERNEL_CASE(name, blocks)                                                                                      \
  struct name##_body : Bench {                                                                                         \
    __aicore__ name##_body(GM_ADDR input, GM_ADDR output) : Bench(input, output) {}                                    \
    __aicore__ void Run(bool wrong);                                                                                   \
  };                                                                                                                   \
  __global__ __mix__(0, 1) void name(GM_ADDR input, GM_ADDR output, bool wrong) {                                      \
    name##_body(input, output).Run(wrong);                                                                             \
  }                                                                                                                    \
  static const auto name##_added = cases[#name] = [](bool wrong) { name<<<blocks, 0, stream>>>(in, out, wrong); };     \
  __aicore__ void name##_body::Run(bool wrong)

#define HOST_CASE(name)                                                                                                \
  static void name(bool wrong);                                                                                        \
  static const auto name##_added = cases[#name] = name;                                                                \
  static void name(bool wrong)

int main(int argc, char **argv) {
  float values[kCount];
  for (uint32_t i = 0; i < kCount; ++i) values[i] = i;
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc((void **)&in, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void **)&out, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(in, kBytes, values, kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemset(out, kBytes, 0, kBytes);
  cases.at(argv[1])(argc > 2);
  aclrtSynchronizeDevice();
  return aclFinalize();
}
