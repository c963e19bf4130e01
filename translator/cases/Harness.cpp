#include "translator/cases/Harness.h"

#include "common/Files.h"
#include "common/Resources.h"

namespace cu2asc::cases {

std::string harnessSource(const Case &given, const Signature &signature) {
  std::vector<std::string> arguments;
  for (const auto [index, parameter] : llvm::enumerate(signature.parameters))
    arguments.push_back(parameter.type.empty()
                            ? "nullptr"
                            : llvm::formatv("cu2asc_case::argumentAt<{0}>({1})", parameter.type, index).str());
  const char *shape = "<<<cu2asc_case::gridShape, cu2asc_case::blockShape, cu2asc_case::sharedBytes>>>";
  std::string call = given.function + (given.isEntry ? "" : shape) + "(" + llvm::join(arguments, ", ") + ")";
  if (signature.result == Signature::Integer) call = "cu2asc_case::showInteger((long long)" + call + ")";
  if (signature.result == Signature::Real) call = "cu2asc_case::showReal(" + call + ")";
  if (signature.result == Signature::Status) call = "if (" + call + " != cudaSuccess) return 1";
  return readFile(sharePath("runtime/cases/harness.cuh")).value() + '\n' + includeLine(signature.source) +
         "\n#undef main\nint main() {\n  cu2asc_case::readCall();\n  " + call +
         ";\n  return cu2asc_case::copyBack();\n}\n";
}

std::string encode(const Call &call) {
  std::string input;
  const auto addWord = [&](std::uint64_t word) { input.append(reinterpret_cast<const char *>(&word), sizeof word); };
  const auto addBytes = [&](const std::string &bytes) {
    addWord(bytes.size());
    input += bytes;
  };
  for (const std::uint64_t extent : llvm::concat<const std::uint64_t>(call.grid, call.block)) addWord(extent);
  addWord(call.sharedBytes);
  addWord(call.buffers.size());
  for (const Buffer &buffer : call.buffers) {
    addWord(buffer.isOnHost);
    addWord(buffer.realBytes);
    addBytes(buffer.name + '\0');
    addBytes(buffer.bytes);
  }
  addWord(call.arguments.size());
  for (const Call::Argument &argument : call.arguments) {
    addBytes(argument.bytes);
    addWord(argument.bufferAt.size());
    for (const auto &[offset, buffer] : argument.bufferAt) {
      addWord(offset);
      addWord(buffer);
    }
  }
  return input;
}

} // namespace cu2asc::cases
