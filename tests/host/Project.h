/// A user's project in a scratch folder: sources under `in/`, their translation under `out/`.
#pragma once

#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline constexpr const char *kSmallProgram = R"(#include <cstdio>
__global__ void fill(int *v) { v[threadIdx.x] = 7; }
int main() {
  int *v, got = 0;
  cudaMalloc(&v, 16);
  fill<<<1, 4>>>(v);
  cudaMemcpy(&got, v + 3, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", got);
}
)";

class Project : public testing::Test {
protected:
  using Arguments = std::vector<std::string>;

  std::string write(const std::string &name, std::string_view text) const {
    return writeSource(folder, "in/" + name, text);
  }
  std::string output(const std::string &name = "main.asc") const { return readFile(out / name).value_or("(missing)"); }

  Outcome translate(Arguments options = {}) const {
    options.insert(options.begin(), {"translate", in, "-o", out});
    return runWithReport(options);
  }

  /// The translation of one file.
  std::string translated(std::string_view text, const Arguments &options = {}) const {
    write("main.cu", text);
    const Outcome outcome = translate(options);
    EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
    return output();
  }

  /// Builds the output as it stands, and runs it on the simulator.
  Outcome run(Arguments options = {}) const {
    options.insert(options.begin(), {"run", out});
    return runTool(options);
  }

  /// What the output prints, or else its errors.
  std::string printed(const Arguments &options = {}) const {
    const Outcome outcome = run(options);
    return outcome.exitCode == 0 ? outcome.out : outcome.err;
  }

  void editOutput(const std::string &name, std::string_view from, std::string_view to) const {
    std::string text = output(name);
    ASSERT_THAT(text, HasSubstr(from));
    ASSERT_FALSE(writeFile(out / name, text.replace(text.find(from), from.size(), to)));
  }

  ScratchFolder folder;
  const std::filesystem::path in = folder / "in", out = folder / "out";
};

} // namespace cu2asc::test
