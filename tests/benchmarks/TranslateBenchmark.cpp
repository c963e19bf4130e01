// How long translation takes, in processor time, so that other work on the machine matters little.
#include "common/Resources.h"
#include "runtime/cuda/ClangArguments.h"
#include "tests/harness/Tool.h"

#include <benchmark/benchmark.h>
#include <sys/resource.h>

namespace cu2asc::test {
namespace {

double childSeconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

/// The fastest of three runs.
double secondsOf(const std::vector<std::string> &command) {
  double fastest = INFINITY;
  for (int round = 0; round < 3; ++round) {
    const double start = childSeconds();
    if (const Outcome outcome = runProgram(command); outcome.exitCode != 0) throw std::runtime_error(outcome.err);
    fastest = std::min(fastest, childSeconds() - start);
  }
  return fastest;
}

/// Clang checks a CUDA file once for the host and once for the device.
double syntaxCheckSeconds(const std::string &source) {
  double seconds = 0;
  for (const cuda::Side side : {cuda::Side::Host, cuda::Side::Device}) {
    std::vector<std::string> command = cuda::clangArguments({}, side);
    command.insert(command.begin(), {llvmTool("clang++"), "-fsyntax-only"});
    command.push_back(source);
    seconds += secondsOf(command);
  }
  return seconds;
}

double translateSeconds(const std::string &source) { return secondsOf({toolPath(), "translate", source}); }

void overSyntaxCheck(benchmark::State &state, const std::string &program) {
  const std::string source = sourcePath("tests/programs/" + program);
  for ([[maybe_unused]] const auto round : state)
    state.counters["ratio"] = translateSeconds(source) / syntaxCheckSeconds(source);
}

BENCHMARK_CAPTURE(overSyntaxCheck, saxpy, "map/saxpy.cu")->Iterations(1);
BENCHMARK_CAPTURE(overSyntaxCheck, softmax, "block/softmax_rows.cu")->Iterations(1);
BENCHMARK_CAPTURE(overSyntaxCheck, hgemm, "matmul/hgemm_tiled.cu")->Iterations(1);
BENCHMARK_CAPTURE(overSyntaxCheck, symbols, "host/device_symbols.cu")->Iterations(1);

/// The time shown is how long a user waits. `ratio` is in processor time.
void verifySmallProgram(benchmark::State &state) {
  const std::string source = sourcePath("tests/programs/map/saxpy.cu");
  const double start = childSeconds();
  for ([[maybe_unused]] const auto round : state)
    if (const Outcome outcome = runTool({"verify", source}); outcome.exitCode != 0)
      throw std::runtime_error(outcome.err);
  const double seconds = (childSeconds() - start) / static_cast<double>(state.iterations());
  state.counters["ratio"] = seconds / syntaxCheckSeconds(source);
}

BENCHMARK(verifySmallProgram)->Iterations(5)->UseRealTime()->Unit(benchmark::kSecond);

/// Each kernel has a macro, a device function, and a launch between copies.
std::string programOf(int kernels) {
  std::string text, launches;
  for (int number = 0; number < kernels; ++number) {
    const std::string n = std::to_string(number);
    text += "#define GAIN" + n + " " + n + ".5f\n__device__ float f" + n + "(float x) { return GAIN" + n +
            " * x + 1; }\n" + "__global__ void k" + n +
            "(float *v, int n) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n" + "  if (i < n) v[i] = f" + n +
            "(v[i]);\n}\n";
    launches += "  k" + n + "<<<4, 64>>>(v, 256);\n  cudaMemcpy(got, v, sizeof got, cudaMemcpyDeviceToHost);\n";
  }
  return text + "int main() {\n  float *v, got[256];\n  cudaMalloc(&v, sizeof got);\n" + launches + "}\n";
}

/// `growth` is the time for each of 1,000 kernels over that for each of 100, start-up aside: 1 is linear.
void manyKernels(benchmark::State &state) {
  const ScratchFolder folder;
  const auto source = [&](int kernels) {
    return writeSource(folder, std::to_string(kernels) + ".cu", programOf(kernels));
  };
  for ([[maybe_unused]] const auto round : state) {
    const double none = translateSeconds(source(0)), few = translateSeconds(source(100)),
                 many = translateSeconds(source(1000));
    state.counters["growth"] = (many - none) / (few - none) / 10;
    state.counters["ms_per_kernel"] = many - none;
    state.counters["ratio_100"] = few / syntaxCheckSeconds(source(100));
    state.counters["ratio_1000"] = many / syntaxCheckSeconds(source(1000));
  }
}

BENCHMARK(manyKernels)->Iterations(1);

} // namespace
} // namespace cu2asc::test
