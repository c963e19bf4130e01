/// `cu2asc module`: builds a PyTorch extension, original or translated, for Python to call with CPU tensors.
#include "common/Files.h"
#include "common/Resources.h"
#include "runtime/cuda/ClangArguments.h"
#include "runtime/cuda/Libraries.h"
#include "runtime/reference/driver/Driver.h"
#include "runtime/simulator/driver/Compile.h"
#include "translator/cli/Options.h"
#include "translator/frontend/DeviceWords.h"
#include "translator/frontend/Respell.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

struct Options {
  ProgramOptions program;
  fs::path output;
};

/// What Python will import the file as.
std::string moduleName(const fs::path &file) {
  return llvm::StringRef(file.filename().native()).split('.').first.str();
}

std::string whyNotModuleFile(const std::string &path) {
  const std::string name = moduleName(path);
  const bool isIdentifier = !name.empty() && !llvm::isDigit(name.front()) &&
                            llvm::all_of(name, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  return isIdentifier && path.ends_with(".so") ? "" : "it has to be NAME.so, where Python can import NAME";
}

Program asModule(Program program, const fs::path &output) {
  std::erase_if(program.definitions,
                [](const std::string &macro) { return macro.starts_with("TORCH_EXTENSION_NAME="); });
  program.definitions.push_back("TORCH_EXTENSION_NAME=" + moduleName(output));
  program.sources.push_back(sharePath("runtime/torch/LendTensors.cpp"));
  const std::string libraries = program.torch->libraryFolder.string();
  // One process may hold an original and its translation, which share many names.
  program.linkFlags.insert(program.linkFlags.end(), {"-shared", "-Wl,-Bsymbolic", "-L" + libraries, "-Xlinker",
                                                     "-rpath=" + libraries, "-lc10", "-ltorch_cpu", "-ltorch_python"});
  return program;
}

void buildOnReference(const Program &program, const fs::path &module, Diagnostics &diagnostics) {
  const auto respell = [](std::string text) {
    return respellForCpuTensors(respellCuda(std::move(text)), TorchDevice::Cuda);
  };
  reference::build(program, respell, module, diagnostics);
}

void buildOnSimulator(const Program &program, const fs::path &module, Diagnostics &diagnostics) {
  simulator::CompileOptions options{
      .flags = cuda::torchArguments(program), .target = program.target, .flushesSubnormals = false};
  options.flags.insert(options.flags.end(), {"-isystem", sharePath("runtime/torch/include").string()});
  for (const fs::path &folder : program.includeFolders) options.flags.push_back("-I" + normalPath(folder).string());
  for (const std::string &definition : program.definitions) options.flags.push_back("-D" + definition);
  options.isLeftAlone = [&](const std::string &path) { return cuda::isTorchFile(program, path); };
  options.adapt = [](std::string text) { return respellForCpuTensors(std::move(text), TorchDevice::Npu); };

  std::vector<std::string> inputs;
  for (const fs::path &source : program.sources) {
    simulator::CompileOptions own = options;
    if (source.extension() != ".asc") own.flags.emplace_back("-O0"); // Bindings take long to optimise, and gain little.
    inputs.push_back(module.string() + std::to_string(inputs.size()) + ".o");
    if (!simulator::compile(source, inputs.back(), own, diagnostics)) return;
  }
  llvm::append_range(inputs, program.linkFlags);
  simulator::link(inputs, module, diagnostics);
}

void build(const Program &program, const fs::path &output, Diagnostics &diagnostics) {
  const auto has = [&](const char *kind) {
    return std::ranges::count(program.sources, kind, &fs::path::extension) != 0;
  };
  if (has(".asc") && has(".cu"))
    return diagnostics.add("invalid-input", {}, "a module cannot have both .cu and .asc sources");
  const ScratchFolder scratch;
  (has(".asc") ? buildOnSimulator : buildOnReference)(asModule(program, output), scratch / "module", diagnostics);
  if (diagnostics.hasErrors()) return;
  std::error_code error;
  fs::remove(output, error); // Writing in place would break a process that has the old one loaded.
  if ((error = writeFile(output, readFile(scratch / "module").value())))
    diagnostics.add("unwritable-output", {output.string()}, "cannot write here: " + error.message());
}

int buildModule(const Options &options) {
  Diagnostics diagnostics;
  if (const std::optional<Program> program = options.program.collect(diagnostics))
    build(*program, options.output, diagnostics);
  printDiagnostics(std::cerr, diagnostics);
  return diagnostics.hasErrors() ? exitCode(Verdict::Refused) : 0;
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<Options>();
  addProgramOptions(app, options->program);
  addTorchOption(app, options->program);
  app.get_option("--torch")->required()->check(
      [](const std::string &name) { return name.empty() ? "the name is empty" : ""; });
  app.add_option("-o", options->output, "The module to write")
      ->type_name("NAME.so")
      ->required()
      ->check(whyNotModuleFile);
  return [options](const std::vector<std::string> &) { return buildModule(*options); };
}

const bool kRegistered =
    registerCommand({"module", "Build a PyTorch extension or its translation for CPU tensors", declareOptions});

} // namespace
} // namespace cu2asc::cli
