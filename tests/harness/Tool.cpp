#include "tests/harness/Tool.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

namespace cu2asc::test {

const nlohmann::json &Outcome::kernel(std::string_view name) const {
  for (const nlohmann::json &entry : report.at("kernels"))
    if (entry.at("name") == name) return entry;
  throw std::runtime_error("no kernel '" + std::string(name) + "' in " + report.dump());
}

std::vector<unsigned> Outcome::linesOf(std::string_view id) const {
  std::vector<unsigned> lines;
  for (const nlohmann::json &diagnostic : report.at("diagnostics"))
    if (diagnostic.at("id") == id) lines.push_back(diagnostic.at("line"));
  return lines;
}

std::filesystem::path sourcePath(std::string_view relative) {
  return std::filesystem::path(CU2ASC_SOURCE_DIR) / relative;
}

Outcome runProgram(const std::vector<std::string> &command) {
  const ScratchFolder scratch;
  const std::string out = scratch / "out";
  const std::string err = scratch / "err";
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  const std::optional<llvm::StringRef> redirects[] = {llvm::StringRef(), out, err};
  const int exitCode = llvm::sys::ExecuteAndWait(words.front(), words, std::nullopt, redirects);
  return {exitCode, readFile(out).value_or(""), readFile(err).value_or(""), nullptr};
}

std::filesystem::path toolPath() { return CU2ASC_PROGRAM; }

Outcome runTool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), CU2ASC_PROGRAM);
  return runProgram(arguments);
}

Outcome runWithReport(std::vector<std::string> arguments) {
  const ScratchFolder scratch;
  arguments.insert(arguments.begin() + 1, {"--json", scratch / "report.json"});
  Outcome outcome = runTool(std::move(arguments));
  outcome.report = nlohmann::json::parse(readFile(scratch / "report.json").value_or("{}"));
  return outcome;
}

std::string writeSource(const ScratchFolder &folder, std::string_view name, std::string_view text) {
  if (const std::error_code error = writeFile(folder / name, text)) throw std::system_error(error);
  return folder / name;
}

std::vector<unsigned> markedLines(std::string_view text, std::string_view marker) {
  std::vector<unsigned> lines;
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.contains(marker)) lines.push_back(number);
  }
  return lines;
}

} // namespace cu2asc::test
