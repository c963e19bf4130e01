#include "translator/cli/Running.h"

#include "translator/project/Manifest.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>
#include <unistd.h>

namespace cu2asc::cli {
namespace fs = std::filesystem;

verify::Limits LimitOptions::fromNow() const {
  verify::Limits limits;
  if (seconds > 0) limits.deadline = verify::Clock::now() + std::chrono::milliseconds(std::llround(seconds * 1000));
  if (mebibytes > 0) limits.memoryBytes = mebibytes << 20;
  return limits;
}

void addLimitOptions(CLI::App &app, LimitOptions &options) {
  app.add_option("--time-limit,--timeout", options.seconds, "Stop a program after this many seconds; 0 for never")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e8).description(""))
      ->capture_default_str();
  app.add_option("--memory-limit,--max-memory", options.mebibytes, "Stop a program that takes more memory; 0 for never")
      ->type_name("MIB")
      ->check(CLI::Range(0, 1 << 30).description(""))
      ->capture_default_str();
}

void addWorldOptions(CLI::App &app, Program &flags, std::vector<std::string> &environment) {
  using Words = std::vector<std::string>;
  const auto addLibraries = [&flags](const Words &names) {
    for (const std::string &name : names) flags.linkFlags.push_back("-l" + name);
  };
  const auto addFolders = [&flags](const Words &folders) {
    for (const std::string &folder : folders)
      llvm::append_range(flags.linkFlags, Words{"-L" + folder, "-Xlinker", "-rpath=" + fs::absolute(folder).string()});
  };
  const auto setDevices = [&environment](int count) {
    environment.push_back(std::string(world::kDevicesVariable) + '=' + std::to_string(count));
  };
  app.add_option_function<Words>("-l", addLibraries, "Link a host library")->type_name("NAME")->allow_extra_args(false);
  app.add_option_function<Words>("-L", addFolders, "Search this folder for libraries")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_option_function<int>("--devices", setDevices, "How many devices the program finds; 1 by default")
      ->type_name("N")
      ->check(CLI::Range(1, world::kMostDevices).description(""));
}

std::size_t defaultMemoryLimit() { return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * getpagesize() / 2) >> 20; }

std::vector<KernelReport> kernelsOfTranslation(const Program &program) {
  for (fs::path folder = fs::absolute(program.sources.front()).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    Diagnostics ignored;
    if (std::optional<Manifest> manifest = readManifest(folder, ignored)) return std::move(manifest->kernels);
  }
  return {};
}

nlohmann::json busyTimes(const std::vector<KernelReport> &kernels, const std::vector<world::Launch> &launches) {
  std::map<std::string, std::map<std::string, double>> times;
  for (const world::Launch &launch : launches) {
    const KernelReport *kernel = verify::kernelOfEntry(kernels, launch.kernel);
    for (const world::PipeTime &busy : launch.busy)
      times[kernel ? kernel->name : launch.kernel][busy.pipe] += busy.microseconds;
  }
  return times;
}

} // namespace cu2asc::cli
