#include "translator/check/Check.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "translator/frontend/Tokens.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

using Command = std::vector<std::string>;

constexpr unsigned kSecondsPerStep = 600;
constexpr size_t kMaxNotes = 3;

/// Turns `k<<<n, 0, s>>>(x)` into the call `k(x)`, moving no other byte.
std::string withoutLaunchShapes(const std::string &text) {
  std::string result = text;
  const Tokens tokens(text);
  std::optional<unsigned> start;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const SourceToken &token = tokens[index];
    if (token.text == "<<<" && tokens[index - 1].text != "operator") start = token.offset;
    if (!start) continue;
    if (token.text == "(") index = tokens.partner(index).value_or(index);
    if (token.text != ">>>") continue;
    for (size_t inside = tokens.indexAt(*start); inside <= index; ++inside) {
      if (tokens[inside].directive < 0)
        result.replace(tokens[inside].offset, tokens[inside].text.size(), tokens[inside].text.size(), ' ');
    }
    start.reset();
  }
  return result;
}

/// The errors in a Clang-like compiler's output. One inside the vendor's headers is placed at the user's call.
std::vector<Diagnostic> parseErrors(llvm::StringRef output, const CannInstallation &cann) {
  const llvm::Regex pattern("^(.+):([0-9]+):([0-9]+): (error|fatal error|warning|note): (.*)$");
  const auto isUsers = [&](const SourcePlace &place) {
    return !place.file.starts_with((cann.root / "").string()) && !place.file.starts_with("/usr/") &&
           !place.file.starts_with(sharePath("runtime/check").string());
  };
  std::vector<Diagnostic> errors;
  bool takesNotes = false;
  for (const llvm::StringRef line : llvm::split(output, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    SourcePlace place;
    if (!pattern.match(line, &parts) || parts[2].getAsInteger(10, place.line) ||
        parts[3].getAsInteger(10, place.column))
      continue;
    place.file = parts[1].str();
    if (parts[4] != "note") {
      takesNotes = parts[4] != "warning";
      if (takesNotes) errors.push_back({"vendor-rejects", place, parts[5].str()});
      continue;
    }
    if (!takesNotes) continue;
    Diagnostic &error = errors.back();
    if (!isUsers(error.place) && isUsers(place)) {
      error.related = {{error.place, "rejected here"}};
      error.place = place;
    }
    if (isUsers(error.place) && error.related.size() < kMaxNotes) error.related.push_back({place, parts[5].str()});
  }
  return errors;
}

class FileCheck {
public:
  FileCheck(const fs::path &source, const Program &program, const CannInstallation &cann)
      : source_(source.string().starts_with('-') ? "." / source : source), program_(program), cann_(cann) {}

  std::vector<Diagnostic> run() {
    if (cann_.compiler.empty()) {
      readAgainstHeaders();
    } else {
      compile();
    }
    return std::move(errors_);
  }

private:
  bool isAscendC() const { return source_.extension() == ".asc"; }

  void addUsersFlags(Command &command) const {
    for (const fs::path &folder : program_.includeFolders) command.insert(command.end(), {"-I", folder.string()});
    for (const std::string &definition : program_.definitions) command.push_back("-D" + definition);
  }

  void compile() {
    Command command = {cann_.compiler, "-c", source_, "-o", scratch_ / "object.o"};
    if (isAscendC()) command.emplace_back(program_.target == "950" ? "--npu-arch=dav-3510" : "--npu-arch=dav-2201");
    addUsersFlags(command);
    for (const fs::path &folder : cann_.includeFolders) {
      if (folder.filename() == "include") command.insert(command.end(), {"-I", folder.string()});
    }
    execute(command);
  }

  /// Launches are not C++, and a macro may hide one, so they are removed between preprocessing and parsing.
  void readAgainstHeaders() {
    const bool isC = source_.extension() == ".c";
    const Command clang = {
        llvmTool("clang"),        isC ? "-std=gnu17" : "-std=gnu++17", "-w", "-fno-caret-diagnostics",
        "-fno-color-diagnostics", "-ftemplate-backtrace-limit=0"};
    const fs::path preprocessed = scratch_ / "preprocessed";
    Command preprocess = clang;
    addUsersFlags(preprocess);
    for (const fs::path &folder : cann_.includeFolders) preprocess.insert(preprocess.end(), {"-isystem", folder});
    if (isAscendC()) {
      preprocess.insert(preprocess.end(),
                        {"-DASCENDC_CPU_DEBUG=1", "-D__CCE_KT_TEST__=1", "-D__CCE_AICORE__=220", "-D__NPU_ARCH__=2201",
                         "-D__DAV_C220__", "-include", sharePath("runtime/check/prelude.h")});
    }
    if (cann_.hasOlderAcl && !isC)
      preprocess.insert(preprocess.end(), {"-include", sharePath("runtime/check/newer_acl.h")});
    preprocess.insert(preprocess.end(), {"-E", "-x", isC ? "c" : "c++", source_, "-o", preprocessed});
    if (!execute(preprocess)) return;
    if (const std::error_code error = writeFile(preprocessed, withoutLaunchShapes(readFile(preprocessed).value()))) {
      throw std::system_error(error, preprocessed.string());
    }
    Command parse = clang;
    parse.insert(parse.end(), {"-fsyntax-only", "-x", isC ? "cpp-output" : "c++-cpp-output", preprocessed});
    execute(parse);
  }

  bool execute(const Command &command) {
    const std::string log = scratch_ / "log";
    fs::remove(log);
    const std::vector<llvm::StringRef> words(command.begin(), command.end());
    std::string failure;
    const int status =
        llvm::sys::ExecuteAndWait(words.front(), words, std::nullopt, {"", log, log}, kSecondsPerStep, 0, &failure);
    if (status == 0) return true;
    const std::string output = readFile(log).value_or("");
    errors_ = parseErrors(output, cann_);
    if (errors_.empty()) {
      const std::string why = output.empty() ? failure : llvm::StringRef(output).trim().take_front(2000).str();
      errors_.push_back({"vendor-compiler-failed", {source_.string()}, "'" + command.front() + "' failed: " + why});
    }
    return false;
  }

  fs::path source_;
  const Program &program_;
  const CannInstallation &cann_;
  ScratchFolder scratch_;
  std::vector<Diagnostic> errors_;
};

std::vector<std::string> whatIsNotCovered(const CannInstallation &cann) {
  std::vector<std::string> gaps;
  if (cann.compiler.empty()) {
    gaps = {"the vendor compiler's language rules: address spaces, double, casts and stack size",
            "the values between <<< and >>>, and code that is hidden from the headers' CPU-debug mode"};
  }
  if (cann.hasOlderAcl) gaps.emplace_back("the few ACL calls that only CANN 9 has; a real build needs CANN 9");
  gaps.emplace_back("linking, and all that happens at run time: sizes, alignment, synchronisation and results");
  return gaps;
}

} // namespace

CheckOutcome checkProgram(const Program &program, const CannInstallation &cann, Diagnostics &diagnostics) {
  for (const fs::path &source : program.sources) {
    if (source.extension() == ".cu" || source.extension() == ".cuh")
      diagnostics.add("check-needs-ascend-c", {source.string()}, "this is CUDA, not Ascend C");
  }
  if (cann.compiler.empty() && program.target != "a2") {
    diagnostics.add("cann-not-found", {},
                    "code for the " + program.target + " can be checked only with a compiler, and '" +
                        cann.root.string() + "' has none");
  }
  if (diagnostics.hasErrors()) return {};

  std::vector<std::vector<Diagnostic>> errors(program.sources.size());
  llvm::parallelFor(0, errors.size(),
                    [&](size_t file) { errors[file] = FileCheck(program.sources[file], program, cann).run(); });
  Verdict verdict = Verdict::Translated;
  for (std::vector<Diagnostic> &ofFile : errors) {
    for (Diagnostic &error : ofFile) {
      if (verdict != Verdict::Fault) verdict = error.id == "vendor-rejects" ? Verdict::Fault : Verdict::Refused;
      diagnostics.add(std::move(error));
    }
  }
  return {verdict, whatIsNotCovered(cann)};
}

} // namespace cu2asc
