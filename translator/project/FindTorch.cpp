#include "translator/project/FindTorch.h"

#include "common/Files.h"

#include <llvm/Support/Program.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

/// Does not import PyTorch, which takes seconds.
constexpr const char *kQuestion = R"(import importlib.util, sys, sysconfig
print(importlib.util.find_spec("torch").submodule_search_locations[0], sys.prefix, sysconfig.get_path("include"), sep="\n"))";

bool holds(const fs::path &folder, const char *header) {
  std::error_code ignored;
  return fs::is_regular_file(folder / header, ignored);
}

bool holdsTorch(const fs::path &folder) { return holds(folder, "ATen/ATen.h"); }

void addHeaders(Torch &torch, const fs::path &folder) {
  torch.includeFolders.push_back(normalPath(folder));
  if (!holdsTorch(folder)) return;
  addHeaders(torch, folder / "torch/csrc/api/include");
  if (readFile(folder / "ATen/ATen.h").value_or("").find("__cplusplus < 2020") != std::string::npos)
    torch.standard = 20;
}

std::optional<Torch> askPython(const std::string &python, Diagnostics &diagnostics) {
  const auto refuse = [&](const std::string &why) {
    diagnostics.add("torch-needed", {}, "'" + python + "' " + why);
    return std::nullopt;
  };
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(python);
  if (!path || !llvm::sys::fs::can_execute(*path)) return refuse("is not a program");
  const ScratchFolder scratch;
  const std::string answerFile = scratch / "answer";
  const int status = llvm::sys::ExecuteAndWait(*path, {*path, "-c", kQuestion}, std::nullopt,
                                               {llvm::StringRef(), answerFile, llvm::StringRef()});
  const std::string answer = readFile(answerFile).value_or("");
  const auto lines = llvm::to_vector(llvm::split(llvm::StringRef(answer).trim(), '\n'));
  if (status != 0 || lines.size() != 3) return refuse("is not a Python that has PyTorch");
  const fs::path package = lines[0].str(), prefix = lines[1].str();
  Torch torch{.libraryFolder = package / "lib"};
  // A wheel keeps the headers in the package, and conda in the environment.
  const fs::path headers = holdsTorch(package / "include") ? package / "include" : prefix / "include";
  if (!holdsTorch(headers)) return refuse("has a PyTorch without C++ headers");
  addHeaders(torch, headers);
  addHeaders(torch, lines[2].str());
  return torch;
}

} // namespace

bool findTorch(const std::string &python, Program &program, Diagnostics &diagnostics) {
  if (!python.empty() && !(program.torch = askPython(python, diagnostics))) return false;
  if (!program.torch && llvm::none_of(program.includeFolders, holdsTorch)) return true;
  Torch &torch = program.torch ? *program.torch : program.torch.emplace();
  std::erase_if(program.includeFolders, [&](const fs::path &folder) {
    const bool isTorchs = holdsTorch(folder) || holds(folder, "torch/all.h") || holds(folder, "Python.h");
    if (isTorchs && python.empty()) addHeaders(torch, folder);
    return isTorchs;
  });
  return true;
}

} // namespace cu2asc
