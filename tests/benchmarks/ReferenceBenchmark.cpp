#include "tests/benchmarks/reference/plain_kernels.h"
#include "tests/harness/Tool.h"

#include <benchmark/benchmark.h>

namespace cu2asc::test {
namespace {

/// In processor time, so that the reference's use of several cores gains it nothing.
template <class Work> double nativeSeconds() {
  std::vector<float> x(kElements);
  for (int i = 0; i < kElements; ++i) x[i] = static_cast<float>(i % 7);
  std::vector<float> y = x;
  double fastest = INFINITY;
  for (int round = 0; round < 9; ++round) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < Work::kThreads; ++i) Work::at(i, x.data(), y.data());
    benchmark::DoNotOptimize(y.data());
    benchmark::ClobberMemory();
    fastest = std::min(fastest, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return fastest;
}

/// How many times as long as a plain loop a kernel takes on the reference, with its checks.
void referenceOverNative(benchmark::State &state, const std::string &work, double (*native)()) {
  for ([[maybe_unused]] const auto round : state) {
    const Outcome outcome =
        runTool({"run", sourcePath("tests/benchmarks/reference/plain_kernels.cu"), "-DWORK=" + work});
    if (outcome.exitCode != 0) return state.SkipWithError(outcome.err.c_str());
    state.counters["ratio"] = std::stod(outcome.out) / native();
  }
}

BENCHMARK_CAPTURE(referenceOverNative, saxpy, "Saxpy", nativeSeconds<Saxpy>)->Iterations(1);
BENCHMARK_CAPTURE(referenceOverNative, stencil, "Stencil", nativeSeconds<Stencil>)->Iterations(1);
BENCHMARK_CAPTURE(referenceOverNative, sigmoid, "Sigmoid", nativeSeconds<Sigmoid>)->Iterations(1);
BENCHMARK_CAPTURE(referenceOverNative, matrixProduct, "MatrixProduct", nativeSeconds<MatrixProduct>)->Iterations(1);

/// How long a user waits for a verdict on a small program.
void verifySaxpy(benchmark::State &state) {
  for ([[maybe_unused]] const auto round : state)
    if (runTool({"verify", sourcePath("tests/programs/map/saxpy.cu")}).exitCode != 0)
      return state.SkipWithError("not equivalent");
}

BENCHMARK(verifySaxpy)->Iterations(3)->UseRealTime()->Unit(benchmark::kSecond);

} // namespace
} // namespace cu2asc::test
