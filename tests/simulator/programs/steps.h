// Runs one step of a kernel on given values, and compares what it leaves with expected ones.
#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"

#include <cmath>
#include <cstring>
#include <vector>

using namespace AscendC;

constexpr uint32_t kBytes = 2048;
static int failures = 0;

#define EXPECT(condition) (void)((condition) || (std::printf("line %d: %s\n", __LINE__, #condition), ++failures))

/// Runs `Step` on a buffer with the input and two of zeros, and stores the first of those.
template <class Step, class In, class Out> __global__ __vector__ void apply(__gm__ In *input, __gm__ Out *output) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> source, result, work;
  pipe.InitBuffer(source, kBytes);
  pipe.InitBuffer(result, kBytes);
  pipe.InitBuffer(work, kBytes);
  GlobalTensor<In> x;
  GlobalTensor<Out> y;
  x.SetGlobalBuffer(input);
  y.SetGlobalBuffer(output);
  DataCopy(source.Get<In>(), x, kBytes / sizeof(In));
  Duplicate(result.Get<int32_t>(), 0, kBytes / 4);
  Duplicate(work.Get<int32_t>(), 0, kBytes / 4);
  PipeBarrier<PIPE_ALL>();
  Step::Run(result.Get<Out>(), source.Get<In>(), work.Get<In>());
  PipeBarrier<PIPE_ALL>();
  DataCopy(y, result.Get<Out>(), kBytes / sizeof(Out));
}

/// Without a tolerance, the bits must match.
template <class Step, class In, class Out>
bool gives(const std::vector<In> &input, const std::vector<Out> &expected, double tolerance = 0) {
  In *x;
  Out *y;
  aclrtMemAllocManaged((void **)&x, kBytes, ACL_RT_MEM_ATTACH_GLOBAL);
  aclrtMemAllocManaged((void **)&y, kBytes, ACL_RT_MEM_ATTACH_GLOBAL);
  std::memset(x, 0, kBytes);
  std::copy(input.begin(), input.end(), x);
  apply<Step, In, Out><<<1>>>(x, y);
  aclrtSynchronizeDevice();
  return std::equal(expected.begin(), expected.end(), y, [=](Out a, Out b) {
    if (tolerance != 0) return std::abs(static_cast<double>(a) - static_cast<double>(b)) <= tolerance;
    return a != a ? b != b : std::memcmp(&a, &b, sizeof a) == 0;
  });
}

#define STEP(Name, ...)                                                                                                \
  struct Name {                                                                                                        \
    template <class O, class I> __aicore__ static void Run(LocalTensor<O> y, LocalTensor<I> x, LocalTensor<I> work) {  \
      __VA_ARGS__;                                                                                                     \
    }                                                                                                                  \
  }
