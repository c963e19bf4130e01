/// `cu2asc cc`: a stand-in for the vendor's compiler that builds for the simulator.
#include "common/Files.h"
#include "runtime/simulator/driver/Compile.h"
#include "translator/cli/Command.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

enum class Product { Executable, Object, SharedLibrary };

struct Build {
  Product product = Product::Executable;
  std::vector<fs::path> sources;
  std::vector<std::string> linkInputs;
  fs::path output;
  simulator::CompileOptions options{.autoSync = true}; // As with the vendor's compiler.
};

bool startsWithAny(llvm::StringRef text, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return text.starts_with(prefix); });
}

/// The simulator stands in for all of these.
bool isVendorLibrary(llvm::StringRef flag) {
  return startsWithAny(flag, {"-lascend", "-lacl_rt", "-lruntime", "-lplatform", "-ltiling_api", "-ltikicpulib",
                              "-lregister", "-lgraph_base", "-lunified_dlog", "-lc_sec"});
}

void addFlag(Build &build, const std::string &flag, Diagnostics &diagnostics) {
  llvm::StringRef rest = flag;
  if (flag == "-c") {
    build.product = Product::Object;
  } else if (flag == "-shared") {
    build.product = Product::SharedLibrary;
  } else if (flag == "--cce-aicore-only") {
    build.options.exportKernels = true;
  } else if (rest.consume_front("--cce-auto-sync")) {
    build.options.autoSync = rest != "=off" && rest != "=false";
  } else if (rest.consume_front("--npu-arch=")) {
    build.options.target = rest == "dav-3510" ? "950" : "a2";
    if (rest != "dav-2201" && rest != "dav-3510")
      diagnostics.add("usage", {}, "the simulator models only --npu-arch=dav-2201 and dav-3510");
  } else if (flag == "--enable-simt") {
    build.options.isPureSimt = true;
  } else if (rest.consume_front("--cce-ftz=") || rest.consume_front("--cce-use-fast-math=")) {
    build.options.flushesSubnormals = rest != "false";
  } else if (isVendorLibrary(flag) || startsWithAny(flag, {"--cce-", "--npu-soc", "--run-mode", "--sanitizer", "-x"}) ||
             flag == "-dc" || flag == "-fPIC") {
    // These change nothing on the simulator.
  } else if (rest.consume_front("-o")) {
    build.output = rest.str();
  } else if (rest.consume_front("-I")) {
    build.options.flags.push_back("-I" + normalPath(rest.str()).string());
  } else if (startsWithAny(flag, {"-l", "-L", "-Wl,", "-pthread", "-rdynamic"})) {
    build.linkInputs.push_back(flag);
  } else if (!flag.starts_with("-W")) {
    build.options.flags.push_back(flag);
  }
}

Build parse(const std::vector<std::string> &arguments, Diagnostics &diagnostics) {
  Build build;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string &argument = arguments[i];
    if (llvm::is_contained({"-o", "-I", "-D", "-U", "-L", "-l", "-x", "-isystem", "-include", "-MF", "-MT"},
                           argument)) {
      if (++i == arguments.size())
        diagnostics.add("usage", {}, argument + " needs a value");
      else
        addFlag(build, argument + arguments[i], diagnostics);
    } else if (argument.starts_with("-")) {
      addFlag(build, argument, diagnostics);
    } else if (!fs::is_regular_file(argument)) {
      diagnostics.add("usage", {}, "there is no file '" + argument + "'");
    } else if (llvm::is_contained({".asc", ".cpp", ".cc", ".cxx", ".c", ".cce"}, fs::path(argument).extension())) {
      build.sources.emplace_back(argument);
    } else {
      build.linkInputs.push_back(argument);
    }
  }
  if (build.options.isPureSimt && build.options.target != "950")
    diagnostics.add("usage", {}, "--enable-simt needs --npu-arch=dav-3510");
  // A kernel binary is a shared library here, whatever its file is called.
  if (build.options.exportKernels) build.product = Product::SharedLibrary;
  if (build.product == Product::Object && build.sources.size() != 1)
    diagnostics.add("usage", {}, "-c takes one source file");
  if (build.sources.empty() && build.linkInputs.empty()) diagnostics.add("usage", {}, "no input files");
  std::error_code absent;
  for (const fs::path &source : build.sources)
    if (fs::equivalent(source, build.output, absent))
      diagnostics.add("usage", {}, "the output would overwrite '" + source.string() + "'");
  return build;
}

void produce(Build build, Diagnostics &diagnostics) {
  if (build.product == Product::Object) {
    const fs::path &source = build.sources.front();
    if (build.output.empty()) build.output = source.filename().replace_extension(".o");
    simulator::compile(source, build.output, build.options, diagnostics);
    return;
  }
  const ScratchFolder scratch;
  std::vector<std::string> inputs;
  for (const fs::path &source : build.sources) {
    inputs.push_back((scratch / (std::to_string(inputs.size()) + ".o")).string());
    if (!simulator::compile(source, inputs.back(), build.options, diagnostics)) return;
  }
  llvm::append_range(inputs, build.linkInputs);
  // A kernel may share its name with a function of the C library, such as `step`.
  if (build.product == Product::SharedLibrary) inputs.insert(inputs.end(), {"-shared", "-Wl,-Bsymbolic-functions"});
  simulator::link(inputs, build.output.empty() ? "a.out" : build.output, diagnostics);
}

int runCc(const std::vector<std::string> &arguments) {
  Diagnostics diagnostics;
  const Build build = parse(arguments, diagnostics);
  if (!diagnostics.hasErrors()) produce(build, diagnostics);
  printDiagnostics(std::cerr, diagnostics);
  const auto isFault = [](const Diagnostic &diagnostic) { return diagnostic.id == "device-language"; };
  return !diagnostics.hasErrors() ? 0 : llvm::all_of(diagnostics.all(), isFault) ? 1 : 2;
}

Action declareOptions(CLI::App &app) {
  app.prefix_command();
  app.footer("Takes sources, objects and the vendor compiler's usual flags:\n"
             "  -o FILE, -c, -shared, -I, -D, -O0, -g, -l, -L, --npu-arch=dav-2201|dav-3510\n"
             "  --enable-simt       each kernel is the code of one thread, on dav-3510\n"
             "  --cce-auto-sync=off require the waits that the vendor's compiler would insert\n"
             "  --cce-aicore-only   build a kernel binary for aclrtBinaryLoadFromFile");
  return [&app](const std::vector<std::string> &) { return runCc(app.remaining()); };
}

const bool kRegistered = registerCommand({"cc", "Compile Ascend C for the simulator", declareOptions});

} // namespace
} // namespace cu2asc::cli
