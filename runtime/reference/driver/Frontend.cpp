#include "runtime/reference/driver/Frontend.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "runtime/cuda/ClangArguments.h"
#include "runtime/cuda/Libraries.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cu2asc::reference {
namespace {

namespace fs = std::filesystem;

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  explicit ErrorCollector(Diagnostics &diagnostics) : diagnostics_(diagnostics) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (level < clang::DiagnosticsEngine::Error) return;
    SourcePlace place;
    if (info.hasSourceManager() && info.getLocation().isValid()) {
      const clang::PresumedLoc at = info.getSourceManager().getPresumedLoc(info.getLocation());
      if (at.isValid()) place = {at.getFilename(), at.getLine(), at.getColumn()};
    }
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    diagnostics_.add("invalid-source", place, message.str().str());
  }

private:
  Diagnostics &diagnostics_;
};

class RespelledFile : public llvm::vfs::File {
public:
  RespelledFile(std::unique_ptr<File> file, const Respell &respell) : file_(std::move(file)), respell_(respell) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return file_->status(); }
  std::error_code close() override { return file_->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, std::int64_t size,
                                                               bool terminated, bool changing) override {
    auto buffer = file_->getBuffer(name, size, terminated, changing);
    if (!buffer) return buffer;
    return llvm::MemoryBuffer::getMemBufferCopy(respell_((*buffer)->getBuffer().str()), name);
  }

private:
  std::unique_ptr<File> file_;
  const Respell &respell_;
};

class RespellingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RespellingFileSystem(const Program &program, const Respell &respell)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), program_(program), respell_(respell) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file || path.str().find("/include/c++/") != std::string::npos || cuda::isTorchFile(program_, path.str()))
      return file;
    return std::make_unique<RespelledFile>(std::move(*file), respell_);
  }

private:
  const Program &program_;
  const Respell &respell_;
};

/// Programs lean on what nvcc happens to do where C++ promises nothing, so the optimiser must assume little.
constexpr const char *kCommonArguments[] = {"-O1",
                                            "-w",
                                            "-ffp-contract=off",
                                            "-fwrapv",
                                            "-fno-strict-aliasing",
                                            "-fno-strict-return",
                                            "-fno-finite-loops",
                                            "-fno-caret-diagnostics",
                                            "-Xclang",
                                            "-no-enable-noundef-analysis"};

bool runClang(const Program &program, std::size_t unit, cuda::Side side, const std::vector<std::string> &extra,
              const Respell &respell, clang::FrontendAction &action, Diagnostics &diagnostics) {
  std::vector<std::string> arguments = {llvmTool("clang").string()};
  llvm::append_range(arguments, cuda::clangArguments(program, side));
  llvm::append_range(arguments, kCommonArguments);
  llvm::append_range(arguments, extra);
  arguments.insert(arguments.end(), {"--", program.sources[unit].string()});
  std::vector<const char *> words;
  for (const std::string &argument : arguments) words.push_back(argument.c_str());

  ErrorCollector errors(diagnostics);
  clang::CreateInvocationOptions options;
  options.Diags = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions, &errors, false);
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(words, options);
  if (!invocation) return false;
  invocation->getFrontendOpts().DisableFree = invocation->getCodeGenOpts().DisableFree = false;
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;

  clang::CompilerInstance compiler;
  compiler.setInvocation(std::move(invocation));
  compiler.createDiagnostics(&errors, false);
  compiler.createFileManager(llvm::makeIntrusiveRefCnt<RespellingFileSystem>(program, respell));
  return compiler.ExecuteAction(action);
}

/// Clang's driver is asked only to check syntax, so the output file is named here.
class EmitObject : public clang::EmitObjAction {
public:
  explicit EmitObject(fs::path object) : object_(std::move(object)) {}

private:
  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    compiler.getFrontendOpts().OutputFile = object_.string();
    return true;
  }

  fs::path object_;
};

} // namespace

bool isCudaSource(const fs::path &source) { return source.extension() == ".cu" || source.extension() == ".cuh"; }

std::unique_ptr<llvm::Module> compileDeviceSide(const Program &program, std::size_t unit, const Respell &respell,
                                                llvm::LLVMContext &context, Diagnostics &diagnostics) {
  clang::EmitLLVMOnlyAction action(&context);
  // Locals start at zero, since reading one that was never set must not let the optimiser drop code.
  const std::vector<std::string> extra = {
      "-ftrivial-auto-var-init=zero", "-fdebug-compilation-dir=.", "-Xclang", "-disable-llvm-passes", "-Xclang",
      "-debug-info-kind=standalone"};
  return runClang(program, unit, cuda::Side::Device, extra, respell, action, diagnostics) ? action.takeModule()
                                                                                          : nullptr;
}

bool compileHostSide(const Program &program, std::size_t unit, const Respell &respell, const fs::path &object,
                     Diagnostics &diagnostics) {
  const fs::path &source = program.sources[unit];
  cuda::Side side = source.extension() == ".c" ? cuda::Side::PlainC : cuda::Side::PlainCpp;
  std::vector<std::string> extra;
  if (isCudaSource(source)) {
    side = cuda::Side::Host;
    // The unit's number stands in for its GPU binary.
    const fs::path binary = fs::path(object).replace_extension(".unit");
    if (const std::error_code error = writeFile(binary, std::to_string(unit))) throw std::system_error(error);
    extra = {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", binary.string()};
  }
  // Bindings take long to optimise, and gain little.
  if (program.torch) extra.insert(extra.end(), {"-fPIC", "-O0"});
  EmitObject action(object);
  return runClang(program, unit, side, extra, respell, action, diagnostics);
}

} // namespace cu2asc::reference
