#include "translator/project/BuildFile.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "translator/target/Target.h"

namespace cu2asc {
namespace {

/// One CMake argument that means the text itself: no variable, list or generator expression.
std::string argument(std::string_view text) {
  const auto isPlain = [](char character) {
    return llvm::isAlnum(character) || llvm::StringRef("_./=+-").contains(character);
  };
  if (!text.empty() && llvm::all_of(text, isPlain)) return std::string(text);
  std::string quoted = "\"";
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at, 2) == "$<")
      quoted += "$<1:$>";
    else if (text[at] == ';')
      quoted += "$<SEMICOLON>";
    else if (text[at] == '\n')
      quoted += "\\n";
    else
      quoted += std::string(llvm::StringRef("\\\"$").contains(text[at]), '\\') + text[at];
  }
  return quoted + '"';
}

template <class Items> std::string list(const Items &items) {
  std::string text;
  for (const auto &item : items) text += "\n    " + argument(std::string(item));
  return text;
}

std::string targetName(const Program &program) {
  const auto isOwn = [](const std::filesystem::path &source) { return *source.begin() != "cu2asc"; };
  std::string name = llvm::count_if(program.sources, isOwn) == 1 ? program.sources.front().stem().string()
                     : program.torch                             ? "extension"
                                                                 : "program";
  for (llvm::StringRef definition : program.definitions)
    if (program.torch && definition.consume_front("TORCH_EXTENSION_NAME=")) name = definition;
  std::ranges::replace_if(name, [](char character) { return !llvm::isAlnum(character); }, '_');
  static const std::set<std::string> kReserved = {"", "all", "clean", "cu2asc", "help", "install", "package", "test"};
  return kReserved.contains(name) ? name + "_program" : name;
}

} // namespace

std::string buildFileText(const Program &program, const BuildNeeds &needs) {
  const Target target = loadTarget(program.target);
  std::string simulatorFlags = program.target == Program().target ? "" : " --npu-arch=" + target.architecture;
  std::string compilerFlags;
  for (const std::string &flag : target.compilerFlags) {
    simulatorFlags += " " + flag;
    compilerFlags += "\n  $<$<COMPILE_LANGUAGE:ASC>:" + flag + ">";
  }
  const std::map<std::string, std::string> values = {
      {"NAME", targetName(program)},
      {"SOURCES", list(program.sources)},
      {"INCLUDE_FOLDERS", list(program.includeFolders)},
      {"DEFINITIONS", list(program.definitions)},
      {"PACKAGES", list(needs.packages)},
      {"STANDARD", std::to_string(program.torch.value_or(Torch()).standard)},
      {"IS_EXECUTABLE", needs.isExecutable ? "ON" : "OFF"},
      {"TARGET", program.target},
      {"ARCHITECTURE", target.architecture},
      {"SIMULATOR_FLAGS", simulatorFlags},
      {"COMPILER_FLAGS", compilerFlags}};
  const std::string pattern =
      readFile(sharePath("runtime/project") / (program.torch ? "TorchExtension.txt.in" : "CMakeLists.txt.in")).value();
  std::string text;
  bool isName = false;
  for (const llvm::StringRef part : llvm::split(pattern, '@'))
    text += std::exchange(isName, !isName) ? values.at(part.str()) : part.str();
  return text;
}

} // namespace cu2asc
