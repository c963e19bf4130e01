#include "translator/cli/VerifyOptions.h"

#include "common/Files.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringRef.h>

namespace cu2asc::cli {
namespace {

using cases::BadCase;
using Words = std::vector<std::string>;

std::pair<std::string, std::string> splitSetting(const std::string &flag, llvm::StringRef setting) {
  const auto [name, value] = setting.split('=');
  if (name.empty() || value.empty()) throw BadCase(flag + " takes NAME=VALUE, not '" + setting.str() + "'");
  return {name.str(), value.str()};
}

/// An option of the form `[NAME=]NUMBER` that may be repeated.
void addNamedNumbers(CLI::App &app, const std::string &flag, std::map<std::string, double, std::less<>> &numbers,
                     double most, const std::string &form, const std::string &about) {
  const auto read = [&numbers, flag, most](const Words &settings) {
    for (const llvm::StringRef setting : settings) {
      const std::size_t start = setting.rfind('=') + 1;
      double value = 0;
      if (setting.substr(start).getAsDouble(value) || !(value >= 0 && value <= most))
        throw CLI::ValidationError(flag, most == 1 ? "it must be from 0 to 1" : "it must be a number from 0 up");
      numbers[setting.take_front(start).rtrim('=').str()] = value;
    }
  };
  app.add_option_function<Words>(flag, read, about)->type_name(form)->allow_extra_args(false);
}

void addCaseOptions(CLI::App &app, CaseOptions &options) {
  const auto add = [&](const char *flag, auto &value, const char *form, const char *about) {
    return app.add_option(flag, value, about)->type_name(form)->allow_extra_args(false)->group("Code with no main");
  };
  CLI::Option *kernel = add("--kernel", options.kernel, "NAME", "Launch this kernel, with any template arguments");
  add("--entry", options.entry, "NAME", "Call this host function")->excludes(kernel);
  add("--case", options.file, "FILE", "Take the options of this group from a case file");
  add("--grid", options.grid, "X[,Y[,Z]]", "The launch's blocks, as formulas such as cdiv(n,256)");
  add("--block", options.block, "X[,Y[,Z]]", "The threads of a block");
  add("--shared", options.sharedBytes, "BYTES", "Dynamic shared memory");
  add("--arg", options.arguments, "NAME=VALUE", "A number's value; a pointer's count of elements, .npy file or null");
  add("--size", options.sizes, "NAME=N", "A size for formulas, which is swept");
  add("--range", options.ranges, "NAME=LOW[,HIGH]", "The values that fill a buffer");
  add("--expect", options.expected, "NAME=FILE", "A buffer's result from a real GPU, as .npy");
  add("--host", options.hostBuffers, "NAME", "Give the entry this buffer in host memory");
  add("--seed", options.seed, "N", "Fill the buffers with other values");
  app.add_flag("--no-sweep", options.skipsSweep, "Try only the sizes given")->group("Code with no main");
}

} // namespace

bool CaseOptions::isGiven() const {
  return !(file.string() + kernel + entry + grid + block + sharedBytes).empty() ||
         sizes.size() + arguments.size() + ranges.size() + expected.size() + hostBuffers.size() != 0;
}

cases::Case CaseOptions::read() const {
  cases::Case given;
  if (!file.empty()) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
      throw BadCase("there is no such file");
    given = cases::parseCase(readFile(file).value_or(""), file.parent_path());
  }
  if (!(kernel + entry).empty()) {
    given.function = kernel + entry;
    given.isEntry = kernel.empty();
  }
  if (given.function.empty()) throw BadCase("name what to call, with --kernel or --entry");
  if (!grid.empty()) given.grid = grid;
  if (!block.empty()) given.block = block;
  if (!sharedBytes.empty()) given.sharedBytes = sharedBytes;
  const auto addAll = [](const std::string &flag, const Words &settings, auto &values) {
    for (const std::string &setting : settings) {
      const auto [name, value] = splitSetting(flag, setting);
      values[name] = value;
    }
  };
  // A size and the parameter of its name stay one number, whichever flag changes it.
  cases::promoteSizes(given);
  std::map<std::string, std::string> changed;
  addAll("--arg", arguments, changed);
  for (const auto &[name, value] : changed) {
    const bool setsSize = given.sizes.contains(name) && !llvm::StringRef(value).getAsInteger(10, given.sizes[name]);
    given.arguments[name] = setsSize ? name : value;
  }
  addAll("--range", ranges, given.ranges);
  addAll("--expect", expected, given.expected);
  given.hostBuffers.insert(hostBuffers.begin(), hostBuffers.end());
  given.seed = seed.value_or(given.seed);
  given.sweeps &= !skipsSweep;
  for (const std::string &setting : sizes) {
    const auto [name, value] = splitSetting("--size", setting);
    if (llvm::StringRef(value).getAsInteger(10, given.sizes[name]) || given.sizes[name] < 0)
      throw BadCase("size '" + name + "' must be a whole number");
  }
  cases::promoteSizes(given);
  return given;
}

void addVerifyOptions(CLI::App &app, VerifyOptions &options) {
  verify::Request &request = options.request;
  addProgramOptions(app, options.program);
  addTranslateOptions(app, options.translate);
  addLimitOptions(app, options.limits);
  addWorldOptions(app, options.program.flags, request.environment);
  app.add_option("--against", options.against, "Take the translation in this folder as it stands")->type_name("DIR");
  addNamedNumbers(app, "--rtol", request.tolerance.relative.given, 1, "[NAME=]X",
                  "The error allowed, as a share of each value; NAME is a buffer or half, bf16, float or double");
  addNamedNumbers(app, "--atol", request.tolerance.absolute.given, 1, "[NAME=]X",
                  "And as a share of its array's root mean square");
  addNamedNumbers(app, "--max-us", options.mostMicroseconds, HUGE_VAL, "[KERNEL=]X",
                  "Fail if the estimate, for a kernel or for all, is above this many microseconds");
  app.add_option("--max-launches", request.maxLaunches, "Skip each kernel's later launches, on both sides")
      ->type_name("N")
      ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""));
  app.add_option("--cache", request.cache, "Keep runs of the CUDA program here, and reuse them")->type_name("DIR");
  app.add_flag("--show-output", options.showOutput, "Print what the translation printed");
  addCaseOptions(app, options.testCase);
}

} // namespace cu2asc::cli
