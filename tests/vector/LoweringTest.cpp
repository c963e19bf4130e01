// Each program in programs/ names, after each kernel's head, the lowering that must have run it.
#include "tests/harness/Tool.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cu2asc::test {
namespace {

std::vector<std::string> programNames() {
  std::set<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(sourcePath("tests/vector/programs")))
    if (entry.path().extension() == ".cu") names.insert(entry.path().stem());
  return {names.begin(), names.end()};
}

class Lowerings : public testing::TestWithParam<std::string> {};

TEST_P(Lowerings, GiveCudasResults) {
  const auto path = sourcePath("tests/vector/programs/" + GetParam() + ".cu");
  const Outcome outcome = runWithReport({"verify", path});
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err;

  const std::string source = readFile(path).value();
  const llvm::Regex head("__global__ void ([A-Za-z0-9_]+)\\(.* // (vector|mixed|scalar)$");
  std::size_t named = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!head.match(line, &parts)) continue;
    EXPECT_EQ(outcome.kernel(parts[1]).at("lowering"), parts[2].str()) << parts[1].str();
    ++named;
  }
  EXPECT_EQ(named, outcome.report.at("kernels").size());
}

INSTANTIATE_TEST_SUITE_P(Vector, Lowerings, testing::ValuesIn(programNames()),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace cu2asc::test
