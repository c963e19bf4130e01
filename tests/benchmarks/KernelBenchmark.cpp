/// Prints, as Markdown, how fast the generated kernels are estimated to be. The method is in docs/performance.md.
#include "tests/benchmarks/Estimate.h"
#include "tests/harness/Tool.h"

#include <CLI/CLI.hpp>
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <set>

namespace cu2asc::benchmark {
namespace {

namespace fs = std::filesystem;
using llvm::formatv;
using nlohmann::json;

class GeometricMean {
public:
  void add(double value) {
    logarithms_ += std::log(value);
    ++count_;
  }
  int count() const { return count_; }
  double value() const { return std::exp(logarithms_ / count_); }

private:
  double logarithms_ = 0;
  int count_ = 0;
};

struct Roofline {
  double microseconds;
  const char *limit;
};

/// The least time that the cost model allows any kernel that reads, writes and multiplies this much.
Roofline rooflineOf(const json &kernel, const json &productsPerCycle) {
  const json target = json::parse(readFile(test::sourcePath("rules/targets/a2.json")).value());
  // Reads can go past L2, which then has room for that many of the writes.
  const double spilled = std::max(0.0, kernel.at("writes").get<double>() - target.at("l2_bytes").get<double>());
  const double memory =
      (kernel.at("reads").get<double>() + spilled) / target.at("memory_system").at("hbm_bytes_per_us").get<double>();
  if (!kernel.contains("products")) return {memory, "HBM"};
  const double perCycle = productsPerCycle.at(kernel.at("products").get<std::string>());
  const double cube = workOf(kernel.at("size")) /
                      (perCycle * target.at("cube_cores").get<double>() * target.at("megahertz").get<double>());
  return cube > memory ? Roofline{cube, "Cube"} : Roofline{memory, "HBM"};
}

std::string describe(const Size &size) {
  std::vector<std::string> extents;
  for (const std::int64_t extent : size) extents.push_back(std::to_string(extent));
  return llvm::join(extents, " x ");
}

/// A star marks a figure that is scaled up from a smaller run.
std::string timeCell(double microseconds, bool isScaled) {
  return formatv("{0:N}{1}", std::llround(microseconds), isScaled ? "*" : "");
}

class Benchmark {
public:
  explicit Benchmark(std::vector<std::string> names) : names_(std::move(names)) {}

  void measureKernels() {
    const json plan = json::parse(readFile(test::sourcePath("tests/benchmarks/kernels.json")).value());
    llvm::outs()
        << "| Kernel | Size | Lowering | Ours (µs) | Scalar (µs) | Roofline (µs) | Ours / roofline | Busiest pipe |\n"
           "| --- | --- | --- | ---: | ---: | ---: | ---: | --- |\n";
    for (const json &kernel : plan.at("kernels"))
      attempt(kernel.at("name"),
              [&] { measureKernel(kernel, rooflineOf(kernel, plan.at("products_per_cube_cycle"))); });
    if (overRoofline_.count() > 0) {
      llvm::outs() << formatv("\nGeometric means over {0} kernels: {1:F3} times the roofline, and {2:F0} times as fast "
                              "as scalar.\n",
                              overRoofline_.count(), overRoofline_.value(), overScalar_.value());
    }
    llvm::outs() << comparisons_ << '\n';
  }

  void measurePrograms(const std::string &folder) {
    const fs::directory_iterator listing(test::sourcePath("tests/programs/" + folder));
    GeometricMean mean;
    for (const fs::path &program : std::set<fs::path>(begin(listing), end(listing))) {
      attempt(program.stem(), [&] {
        const Estimate ours = verify(program, {}, "auto");
        const Estimate scalar = verify(program, {}, "scalar");
        if (mean.count() == 0)
          llvm::outs()
              << "| Program | Lowering | Ours (µs) | Scalar (µs) | Speed-up |\n| --- | --- | ---: | ---: | ---: |\n";
        mean.add(scalar.microseconds / ours.microseconds);
        llvm::outs() << formatv("| `{0}/{1}` | {2} | {3:F1} | {4:F1} | {5:F1} |\n", folder, program.stem().string(),
                                ours.lowering, ours.microseconds, scalar.microseconds,
                                scalar.microseconds / ours.microseconds);
      });
    }
    if (mean.count() > 0) llvm::outs() << formatv("| Geometric mean | | | | {0:F1} |\n\n", mean.value());
  }

  int finish() {
    for (const std::string &name : names_) {
      if (!attempted_.contains(name)) fail(name, "there is no such kernel or program");
    }
    return hasFailed_ ? 1 : 0;
  }

private:
  void attempt(const std::string &name, llvm::function_ref<void()> measure) {
    if (!names_.empty() && !llvm::is_contained(names_, name)) return;
    attempted_.insert(name);
    try {
      measure();
    } catch (const std::runtime_error &error) {
      fail(name, error.what());
    }
    llvm::outs().flush();
  }

  void fail(const std::string &name, const char *why) {
    llvm::errs() << name << ": " << why << '\n';
    hasFailed_ = true;
  }

  void measureKernel(const json &kernel, const Roofline &roofline) {
    const std::string name = kernel.at("name");
    const fs::path folder = test::sourcePath("tests/benchmarks/kernels");
    const fs::path program = folder / (name + ".cu");
    const Size size = kernel.at("size");
    const Size sample = kernel.at("sample");
    const double scalar = verify(program, sample, "scalar").microseconds * workOf(size) / workOf(sample);
    // Scalar code is too slow to simulate at full size.
    const bool isScalar = verify(program, sample, "auto").lowering == "scalar";
    const Size simulated = isScalar ? sample : kernel.value("simulated", size);
    const Estimate estimate = run(program, simulated);
    const double ours = estimate.microseconds * workOf(size) / workOf(simulated);

    overRoofline_.add(ours / roofline.microseconds);
    overScalar_.add(scalar / ours);
    llvm::outs() << formatv("| `{0}` | {1} | {2} | {3} | {4} | {5}, {6} | {7:F2} | {8}, {9:P0} |\n", name,
                            describe(size), estimate.lowering, timeCell(ours, simulated != size),
                            timeCell(scalar, true), timeCell(roofline.microseconds, false), roofline.limit,
                            ours / roofline.microseconds, estimate.busiestPipe, estimate.busyShare);
    if (!kernel.contains("by_hand")) return;
    const Estimate byHand = run(folder / kernel.at("by_hand").get<std::string>(), size);
    const double oursInAll = ours + estimate.launchMicroseconds;
    const double byHandInAll = byHand.microseconds + byHand.launchMicroseconds;
    comparisons_ +=
        formatv("With the launch, `{0}` takes {1:F1} µs against {2:F1} µs for the hand-tuned version: {3:F2} "
                "times as long.\n",
                name, oursInAll, byHandInAll, oursInAll / byHandInAll);
  }

  std::vector<std::string> names_;
  std::set<std::string> attempted_;
  GeometricMean overRoofline_;
  GeometricMean overScalar_;
  std::string comparisons_;
  bool hasFailed_ = false;
};

} // namespace
} // namespace cu2asc::benchmark

int main(int argc, char **argv) {
  CLI::App app("Estimates the speed of generated kernels against scalar code and the roofline");
  std::vector<std::string> names;
  app.add_option("names", names, "Kernels or acceptance programs to measure; all by default");
  CLI11_PARSE(app, argc, argv);

  cu2asc::benchmark::Benchmark benchmark(names);
  benchmark.measureKernels();
  for (const char *folder : {"map", "block"}) benchmark.measurePrograms(folder);
  return benchmark.finish();
}
