#include "translator/frontend/Parse.h"

#include "common/Resources.h"
#include "runtime/cuda/Libraries.h"
#include "translator/frontend/Places.h"
#include "translator/frontend/Respell.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

class MemoryFile : public llvm::vfs::File {
public:
  MemoryFile(const llvm::vfs::Status &status, std::string text)
      : status_(llvm::vfs::Status::copyWithNewSize(status, text.size())), text_(std::move(text)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status status_;
  std::string text_;
};

/// Shows Clang the user's files respelled.
class RespellingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RespellingFileSystem(Program program, SourceOverrides overrides)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), program_(std::move(program)),
        overrides_(std::move(overrides)) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &name) override {
    const std::string path = name.str();
    const llvm::ErrorOr<llvm::vfs::Status> found = status(path);
    if (!found) return found.getError();
    if (found->isDirectory() || isSystemPath(path) || cuda::isTorchFile(program_, path))
      return ProxyFileSystem::openFileForRead(path);
    if (!found->isRegularFile()) return std::make_error_code(std::errc::invalid_argument);
    if (found->getSize() > kMaxSourceBytes) return std::make_error_code(std::errc::file_too_large);
    if (const auto text = overrides_.find(fs::weakly_canonical(path)); text != overrides_.end())
      return std::make_unique<MemoryFile>(*found, respellCuda(text->second));
    const auto buffer = getUnderlyingFS().getBufferForFile(path);
    if (!buffer) return buffer.getError();
    return std::make_unique<MemoryFile>(*found, respellCuda((*buffer)->getBuffer().str()));
  }

private:
  static bool isSystemPath(llvm::StringRef path) {
    return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") || path.contains("/lib/gcc/");
  }

  Program program_;
  SourceOverrides overrides_;
};

/// Keeps Clang's errors with their notes. Its warnings are about the original program, and not ours to give.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    const SourcePlace place =
        info.hasSourceManager() ? placeOf(info.getSourceManager(), info.getLocation()) : SourcePlace();
    if (level == clang::DiagnosticsEngine::Note) {
      if (takesNotes_ && errors.back().related.size() < kMaxNotes)
        errors.back().related.push_back({place, message.c_str()});
      return;
    }
    takesNotes_ = level >= clang::DiagnosticsEngine::Error;
    const bool isMissingHeader = info.getID() == clang::diag::err_pp_file_not_found;
    const bool launchesKernel = message.starts_with("reference to __global__ function");
    if (takesNotes_ && launchesKernel)
      errors.push_back({"device-launch", place, "a kernel cannot launch another here"});
    else if (takesNotes_)
      errors.push_back({isMissingHeader ? "missing-header" : "invalid-source", place, message.c_str()});
  }

  std::vector<Diagnostic> errors;

private:
  static constexpr size_t kMaxNotes = 4;
  bool takesNotes_ = false;
};

class Logger : public clang::PPCallbacks {
public:
  Logger(const clang::SourceManager &sources, PreprocessorLog &log) : sources_(sources), log_(log) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                   clang::FileID) override {
    if (reason == EnterFile && isInUserFile(sources_, location)) log_.files.push_back(sources_.getFileID(location));
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition, clang::SourceRange range,
                    const clang::MacroArgs *) override {
    if (isInUserFile(sources_, range.getBegin()))
      log_.expansions.push_back({range, name.getIdentifierInfo(), definition.getMacroInfo()});
  }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef folder,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    if (file && isInUserFile(sources_, hash))
      log_.inclusions.push_back({hash, file->getName().str(), folder.str(), clang::SrcMgr::isSystem(kind)});
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override {
    if (isInUserFile(sources_, range.getBegin())) log_.skipped.push_back(range);
  }

private:
  const clang::SourceManager &sources_;
  PreprocessorLog &log_;
};

class LoggingAction : public clang::SyntaxOnlyAction {
public:
  explicit LoggingAction(PreprocessorLog &log) : log_(log) {}

  bool BeginSourceFileAction(clang::CompilerInstance &compiler) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<Logger>(compiler.getSourceManager(), log_));
    return true;
  }

private:
  PreprocessorLog &log_;
};

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const fs::path &source, const Program &program,
                                                          cuda::Side side, clang::DiagnosticsEngine &engine) {
  std::vector<std::string> arguments = cuda::clangArguments(program, side);
  arguments.insert(arguments.begin(), llvmTool(side == cuda::Side::PlainC ? "clang" : "clang++").string());
  arguments.insert(arguments.end(), {"-fsyntax-only", "-fparse-all-comments", "-ferror-limit=20"});
  arguments.push_back(source.string().starts_with('-') ? "./" + source.string() : source.string());
  std::vector<const char *> words;
  for (const std::string &argument : arguments) words.push_back(argument.c_str());
  clang::CreateInvocationOptions options;
  options.Diags = &engine;
  return clang::createInvocation(words, options);
}

} // namespace

cuda::Side sideOf(const fs::path &source) {
  if (source.extension() == ".cu" || source.extension() == ".cuh") return cuda::Side::Device;
  return source.extension() == ".c" ? cuda::Side::PlainC : cuda::Side::PlainCpp;
}

std::optional<ParsedUnit> parseUnit(const fs::path &source, const Program &program, cuda::Side side,
                                    Diagnostics &diagnostics, const SourceOverrides &overrides) {
  auto *collector = new ErrorCollector; // The engine owns it.
  const auto engine = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions, collector);
  ParsedUnit unit{std::make_unique<PreprocessorLog>(), nullptr};
  bool parsed = false;
  if (const auto invocation = makeInvocation(source, program, side, *engine)) {
    clang::ProcessWarningOptions(*engine, invocation->getDiagnosticOpts(), /*ReportDiags=*/false);
    unit.ast = clang::ASTUnit::create(invocation, engine, clang::CaptureDiagsKind::None, false);
    unit.ast->getFileManager().setVirtualFileSystem(
        llvm::makeIntrusiveRefCnt<RespellingFileSystem>(program, overrides));
    LoggingAction action(*unit.log);
    parsed = clang::ASTUnit::LoadFromCompilerInvocationAction(
        invocation, std::make_shared<clang::PCHContainerOperations>(), engine, &action, unit.ast.get());
  }
  if (parsed && llvm::all_of(collector->errors, [](const Diagnostic &error) { return error.id == "device-launch"; })) {
    unit.refusals = collector->errors;
    return unit;
  }
  if (collector->errors.empty()) diagnostics.add("invalid-source", {source.string()}, "Clang cannot read this file");
  for (Diagnostic &error : collector->errors) {
    if (error.place.file.empty()) error.place.file = source.string();
    diagnostics.add(std::move(error));
  }
  return std::nullopt;
}

} // namespace cu2asc
