// The long differential run: verifies a range of generated kernels, and saves each failure as a small program.
#include "common/Files.h"
#include "tests/differential/generator/Trial.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace cu2asc::differential {
namespace {

struct Options {
  uint64_t first = 1, count = 5000, batch = 100;
  std::vector<std::string> lowerings{"scalar", "auto"};
  std::string target = "a2";
  std::filesystem::path folder = "failures";
  int failureLimit = 5;
  bool keepWhole = false, printOnly = false, optimizes = false;
};

std::vector<Kernel> generate(uint64_t first, uint64_t end) {
  std::vector<Kernel> kernels;
  for (uint64_t seed = first; seed < end; ++seed) kernels.push_back(generateKernel(seed));
  return kernels;
}

void save(Kernel kernel, const Failure &failure, const std::string &lowering, const Options &options) {
  const std::filesystem::path stem = options.folder / ("seed" + std::to_string(kernel.seed) + "_" + lowering);
  std::cout << "seed " << kernel.seed << " fails under --lowering=" << lowering << " (" << failure.kind
            << "): " << stem.string() << ".cu" << std::endl;
  const Trial trial = [&](std::span<const Kernel> kernels) {
    return verify(kernels, lowering, nullptr, options.target);
  };
  if (!options.keepWhole) kernel = shrink(std::move(kernel), failure.kind, trial);
  const std::string output = options.keepWhole ? failure.output : trial({&kernel, 1}).value_or(failure).output;
  if (writeFile(stem.string() + ".cu", programOf({&kernel, 1})) || writeFile(stem.string() + ".txt", output))
    std::cerr << "cannot write to " << options.folder << "\n";
}

int run(const Options &options) {
  const uint64_t end = options.first + options.count;
  std::map<std::string, Rungs> passed;
  int failures = 0;
  for (uint64_t start = options.first; start < end && failures < options.failureLimit; start += options.batch) {
    std::vector<Kernel> kernels = generate(start, std::min(start + options.batch, end));
    for (const std::string &lowering : options.lowerings) {
      while (!kernels.empty() && failures < options.failureLimit) {
        const std::optional<Failure> failure = verify(kernels, lowering, &passed[lowering], options.target);
        if (!failure) break;
        ++failures;
        save(kernels[failure->index], *failure, lowering, options);
        kernels.erase(kernels.begin() + static_cast<std::ptrdiff_t>(failure->index));
      }
    }
    std::cout << "seeds " << options.first << " to " << std::min(start + options.batch, end) - 1 << ": " << failures
              << " failed" << std::endl;
  }
  for (const auto &[lowering, rungs] : passed) {
    std::cout << "equivalent under --lowering=" << lowering << ":";
    for (const auto &[rung, count] : rungs) std::cout << " " << count << " " << rung;
    std::cout << "\n";
  }
  return failures == 0 ? 0 : 1;
}

} // namespace
} // namespace cu2asc::differential

int main(int argc, char **argv) {
  using namespace cu2asc::differential;
  Options options;
  CLI::App app("Compares seeded random CUDA kernels with their translations.");
  app.option_defaults()->always_capture_default();
  app.add_option("--first", options.first, "The first seed");
  app.add_option("--count", options.count, "How many kernels")->check(CLI::Range(1, 100'000'000));
  app.add_option("--batch", options.batch, "Kernels in each program")->check(CLI::Range(1, 1000));
  app.add_option("--lowering", options.lowerings, "The lowerings to try")
      ->check(CLI::IsMember({"scalar", "auto", "simt"}));
  app.add_option("--target", options.target, "The Ascend generation")->check(CLI::IsMember({"a2", "950"}));
  app.add_option("--failures", options.folder, "The folder for failing programs");
  app.add_option("--stop-after", options.failureLimit, "Stop after this many failures")->check(CLI::PositiveNumber);
  app.add_flag("--no-shrink", options.keepWhole, "Save failing kernels whole");
  app.add_flag("--optimize", options.optimizes, "Build translations with optimisation, as verify usually does");
  app.add_flag("--print", options.printOnly, "Print the kernels as one program, and run nothing");
  CLI11_PARSE(app, argc, argv);
  if (!options.optimizes) skipOptimization();
  if (!options.printOnly) return run(options);
  std::cout << programOf(generate(options.first, options.first + options.count));
}
