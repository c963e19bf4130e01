#include "runtime/simulator/driver/Compile.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "runtime/simulator/driver/Instrument.h"
#include "runtime/simulator/driver/LanguageRules.h"
#include "runtime/simulator/driver/Respell.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <mutex>
#include <nlohmann/json.hpp>

namespace cu2asc::simulator {
namespace {

namespace fs = std::filesystem;
namespace vfs = llvm::vfs;

std::string apiFolder() { return fs::canonical(sharePath("runtime/simulator/include")).string(); }

class RespelledFile : public vfs::File {
public:
  RespelledFile(const vfs::Status &status, std::string text)
      : status_(vfs::Status::copyWithNewSize(status, text.size())), text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  std::error_code close() override { return {}; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }

private:
  vfs::Status status_;
  std::string text_;
};

/// Shows Clang the program's files respelled, under their own names.
class RespellingFileSystem : public vfs::ProxyFileSystem {
public:
  RespellingFileSystem(fs::path mainFile, std::string epilogue, const CompileOptions &options)
      : ProxyFileSystem(vfs::getRealFileSystem()), mainFile_(std::move(mainFile)), epilogue_(std::move(epilogue)),
        options_(options) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &name) override {
    auto file = ProxyFileSystem::openFileForRead(name);
    const std::string path = name.str();
    if (!file || path.ends_with(".pch") || path.starts_with(apiFolder_) ||
        path.find("/include/c++/") != std::string::npos || (options_.isLeftAlone && options_.isLeftAlone(path)))
      return file;
    const auto status = (*file)->status();
    if (!status || !status->isRegularFile()) return file;
    const auto buffer = (*file)->getBuffer(name);
    if (!buffer) return buffer.getError();
    std::string text = respell((*buffer)->getBuffer()).value_or((*buffer)->getBuffer().str());
    if (options_.adapt) text = options_.adapt(std::move(text));
    if (path == mainFile_) text += epilogue_;
    return std::make_unique<RespelledFile>(*status, std::move(text));
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &name) override {
    auto status = ProxyFileSystem::status(name);
    if (!status || !status->isRegularFile()) return status;
    const auto file = openFileForRead(name);
    return file ? (*file)->status() : status;
  }

private:
  std::string apiFolder_ = apiFolder(), mainFile_, epilogue_;
  const CompileOptions &options_;
};

/// Passes on Clang's errors, each at the program's own line and not in a header of ours.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    SourcePlace place;
    if (info.hasSourceManager() && info.getLocation().isValid()) {
      const clang::SourceManager &sources = info.getSourceManager();
      if (const auto where = sources.getPresumedLoc(sources.getFileLoc(info.getLocation())); where.isValid())
        place = {where.getFilename(), where.getLine(), where.getColumn()};
    }
    if (level != clang::DiagnosticsEngine::Note) inError_ = level >= clang::DiagnosticsEngine::Error;
    if (!inError_) return;
    if (level != clang::DiagnosticsEngine::Note) {
      errors.push_back({message.str().contains("address space") ? "device-language" : "simulator-compile", place,
                        message.str().str()});
    } else if (errors.back().place.file.starts_with(apiFolder_) && !place.file.starts_with(apiFolder_)) {
      errors.back().place = place;
    } else if (errors.back().related.size() < kMostNotes) {
      errors.back().related.push_back({place, message.str().str()});
    }
  }

  std::vector<Diagnostic> errors;

private:
  static constexpr size_t kMostNotes = 4;
  std::string apiFolder_ = apiFolder();
  bool inError_ = false;
};

class CheckAndEmit : public clang::EmitObjAction {
public:
  CheckAndEmit(Diagnostics &diagnostics, std::vector<std::string> &kernels, InstrumentOptions &options)
      : diagnostics_(diagnostics), kernels_(kernels), options_(options) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(makeLanguageChecker(options_, diagnostics_, kernels_));
    consumers.push_back(EmitObjAction::CreateASTConsumer(compiler, file));
    if (consumers.back() == nullptr) return nullptr;
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  Diagnostics &diagnostics_;
  std::vector<std::string> &kernels_;
  InstrumentOptions &options_;
};

std::vector<std::string> commandLine(const fs::path &source, const fs::path &object, const CompileOptions &options,
                                     const std::string &architecture) {
  std::vector<std::string> command = {llvmTool("clang++").string(), "-c", "-o", object.string()};
  for (llvm::StringRef flag : llvm::split(CU2ASC_SIMULATOR_FLAGS, ' ')) command.push_back(flag.str());
  command.insert(command.end(), {"-w", "-gline-tables-only", "-fdebug-compilation-dir=/", "-isystem", apiFolder()});
  if (source.extension() == ".c") {
    command.insert(command.end(), {"-x", "c", "-std=gnu17"});
  } else {
    const bool suitsPrecompiled = !options.isPureSimt && llvm::all_of(options.flags, [](llvm::StringRef flag) {
      return flag.starts_with("-I") || flag.starts_with("-g") || flag.starts_with("-M") || flag == "-std=c++17" ||
             flag.starts_with("-O") || (flag.starts_with("-D") && !flag.starts_with("-D_GLIBCXX"));
    });
    if (source.extension() == ".asc" || options.target != CompileOptions().target)
      command.push_back("-D__NPU_ARCH__=" + architecture);
    if (options.isPureSimt) command.emplace_back("-D__NPU_COMPILER_INTERNAL_PURE_SIMT__");
    if (suitsPrecompiled && source.extension() == ".asc")
      command.insert(command.end(), {"-include-pch", libraryPath("ascendc-" + architecture + ".pch").string(),
                                     "-Xclang", "-fno-validate-pch", "-Xclang", "-isysroot", "-Xclang",
                                     apiFolder()}); // Its paths are relative, so it can be installed.
    command.insert(command.end(), {"-x", "c++"});
    if (!suitsPrecompiled && source.extension() == ".asc")
      command.insert(command.end(), {"-include", "ascendc/builtins.h"});
    if (llvm::any_of(options.flags, [](llvm::StringRef flag) {
          return flag.starts_with("-D__CCE_KT_TEST__") || flag.starts_with("-DASCENDC_CPU_DEBUG");
        }))
      command.insert(command.end(), {"-include", "ascendc/twin_memcpy.h"});
  }
  llvm::append_range(command, options.flags);
  command.push_back(source.string());
  return command;
}

bool runClang(const fs::path &source, const fs::path &object, const CompileOptions &options,
              const std::string &epilogue, Diagnostics &diagnostics, std::vector<std::string> &kernels) {
  const nlohmann::json target = loadRuleFile("targets/" + options.target + ".json");
  const std::vector<std::string> command = commandLine(source, object, options, target.at("architecture").dump());
  std::vector<const char *> arguments;
  for (const std::string &argument : command) arguments.push_back(argument.c_str());

  ErrorCollector collector;
  Diagnostics found;
  InstrumentOptions instrumentation{apiFolder(),        target,
                                    options.isPureSimt, options.flushesSubnormals,
                                    options.autoSync,   !llvm::is_contained(options.flags, "-DASCENDC_DUMP=0")};
  clang::CreateInvocationOptions invocationOptions;
  invocationOptions.Diags = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions, &collector, false);
  if (std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, invocationOptions)) {
    invocation->getFrontendOpts().OutputFile = object.string();
    invocation->getFrontendOpts().DisableFree = invocation->getCodeGenOpts().DisableFree = false;
    invocation->getDiagnosticOpts().ShowCarets = false; // Also silences "1 error generated".
    invocation->getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [&](llvm::PassBuilder &builder) { addInstrumentation(builder, instrumentation, found); });
    clang::CompilerInstance compiler;
    compiler.setInvocation(invocation);
    compiler.createDiagnostics(&collector, false);
    compiler.createFileManager(llvm::makeIntrusiveRefCnt<RespellingFileSystem>(source, epilogue, options));
    CheckAndEmit action(found, kernels, instrumentation);
    compiler.ExecuteAction(action);
  }
  for (Diagnostic &error : collector.errors) found.add(std::move(error));
  diagnostics.append(found);
  std::error_code ignored;
  if (found.hasErrors()) fs::remove(object, ignored);
  return !found.hasErrors();
}

} // namespace

bool compile(const fs::path &source, const fs::path &object, const CompileOptions &options, Diagnostics &diagnostics) {
  static std::mutex backEnd; // LLVM's code generator keeps its options in globals.
  const std::scoped_lock lock(backEnd);
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();

  const fs::path path = normalPath(source);
  std::vector<std::string> kernels;
  if (!runClang(path, object, options, "", diagnostics, kernels)) return false;
  const bool launchesByAddress = readFile(path).value_or("").find("aclrtLaunchKernel") != std::string::npos;
  if (kernels.empty() || !(options.exportKernels || launchesByAddress)) return true;

  // Only a parse can name the kernels, and only C++ can unpack their arguments: hence a second pass.
  std::string epilogue = "\n#include \"ascendc/export.h\"\nstatic const bool cu2asc_exported[] = {";
  for (const std::string &kernel : kernels)
    if (kernel.find('(') == std::string::npos)
      epilogue += "cu2asc::sim::exportKernel(\"" + kernel + "\", &::" + kernel + "), ";
  return runClang(path, object, options, epilogue + "true};\n", diagnostics, kernels);
}

} // namespace cu2asc::simulator
