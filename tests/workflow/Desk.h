/// A user's working folder, and a shell in it that finds cu2asc on its PATH.
#pragma once

#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline constexpr const char *kScaleProgram = R"(#include <cstdio>
__global__ void scale(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] * 3.0f;
}
int main() {
  float host[100], *v;
  for (int i = 0; i < 100; ++i) host[i] = i + 1;
  cudaMalloc(&v, sizeof host);
  cudaMemcpy(v, host, sizeof host, cudaMemcpyHostToDevice);
  scale<<<4, 32>>>(v, 100);
  cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
}
)";

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::runtime_error("no '" + std::string(from) + "' in:\n" + text);
  return text.replace(at, from.size(), to);
}

class Desk : public testing::Test {
protected:
  void write(std::string_view name, std::string_view text) const { writeSource(folder, name, text); }
  std::string read(std::string_view name) const { return readFile(folder / name).value_or("(missing)"); }
  void edit(std::string_view name, std::string_view from, std::string_view to) const {
    write(name, replaced(read(name), from, to));
  }

  /// Stops at the first command that fails. `$repository` is the source tree.
  Outcome shell(const std::string &script) const {
    return runProgram({"/bin/bash", "-c", R"(set -e; cd "$1"; PATH=$2:$PATH; repository=$3; )" + script, "bash",
                       folder.path(), toolPath().parent_path(), sourcePath("")});
  }

  /// Runs a cu2asc command, and parses its JSON report.
  Outcome tool(const std::string &command, const std::string &words) const {
    std::filesystem::remove(folder / "report.json");
    Outcome outcome = shell("cu2asc " + command + " --json report.json " + words);
    outcome.report = nlohmann::json::parse(readFile(folder / "report.json").value_or("{}"));
    return outcome;
  }
  Outcome verify(const std::string &words) const { return tool("verify", words); }
  Outcome translate(const std::string &words) const { return tool("translate", words); }

  void copyLibrarySample() const {
    ASSERT_EQ(shell(R"(cp -r "$repository"/samples/library/. .; rm -rf ascend)").exitCode, 0);
  }

  ScratchFolder folder;
};

} // namespace cu2asc::test
