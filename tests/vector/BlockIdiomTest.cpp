// A line "// uses A B" in a program says that the class generated for the next kernel mentions A and B.
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace cu2asc::test {
namespace {

class BlockIdioms : public testing::TestWithParam<std::string> {};

TEST_P(BlockIdioms, AreRecognised) {
  const auto path = sourcePath("tests/vector/programs/" + GetParam() + ".cu");
  const ScratchFolder folder;
  const Outcome outcome = runTool({"translate", path, "-o", folder.path()});
  ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
  const std::string source = readFile(path).value();
  const std::string translation = readFile(folder / (GetParam() + ".asc")).value();

  llvm::SmallVector<llvm::StringRef> cases;
  llvm::StringRef(source).split(cases, "// uses ");
  ASSERT_GT(cases.size(), 1U);
  for (const llvm::StringRef text : llvm::drop_begin(cases)) {
    const std::string kernel = text.split("__global__ void ").second.split('(').first.str();
    const llvm::StringRef generated = llvm::StringRef(translation)
                                          .split("Runs the threads of " + kernel + " as lanes")
                                          .second.split("__global__")
                                          .first;
    for (const llvm::StringRef helper : llvm::split(text.split('\n').first, ' '))
      EXPECT_TRUE(generated.contains(helper)) << kernel << " does not use " << helper.str();
  }
}

INSTANTIATE_TEST_SUITE_P(Vector, BlockIdioms, testing::Values("reductions", "block_memory", "block_ranges"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace cu2asc::test
