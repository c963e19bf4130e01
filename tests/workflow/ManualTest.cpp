#include "tests/workflow/Desk.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cu2asc::test {
namespace {

namespace fs = std::filesystem;
using Manual = Desk;

/// The lines of a page's shell blocks, less comments. The set-up scripts are left out, since they run these tests.
std::string commandsOf(std::string_view page) {
  const std::string text = readFile(sourcePath(page)).value();
  std::string commands;
  bool isInBlock = false;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("```"))
      isInBlock = line == "```sh";
    else if (isInBlock && !line.starts_with("scripts/"))
      commands += line.split(" # ").first.rtrim().str() + '\n';
  }
  return commands;
}

/// Both pages start in a checkout that is built.
constexpr const char *kCheckout = R"sh(cp -r "$repository/samples" .; mkdir build
  ln -s "$(dirname "$(command -v cu2asc)")" build/bin; PATH=${PATH#*:}
)sh";

TEST_F(Manual, TheReadmesCommandsWork) {
  const Outcome outcome = shell(kCheckout + commandsOf("README.md"));
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("equivalent"));
}

TEST_F(Manual, TheWalkThroughsCommandsWork) {
  const Outcome outcome = shell(kCheckout + commandsOf("docs/walkthrough.md"));
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("2 of 2 checks passed"));
}

TEST_F(Manual, TheChinesePagesHaveTheSameCommands) {
  EXPECT_EQ(commandsOf("README.zh.md"), commandsOf("README.md"));
  EXPECT_EQ(commandsOf("docs/walkthrough.zh.md"), commandsOf("docs/walkthrough.md"));
}

TEST_F(Manual, TheListOfDiagnosticsIsCurrent) {
  EXPECT_TRUE(readFile(sourcePath("docs/diagnostics.md")) == runTool({"explain", "--diagnostics"}).out)
      << "Run scripts/update-samples.sh";
}

TEST_F(Manual, EveryLinkLeadsToAFile) {
  std::vector<fs::path> pages = {sourcePath("README.md"), sourcePath("README.zh.md")};
  for (const fs::path &page : fs::directory_iterator(sourcePath("docs"))) pages.push_back(page);
  const llvm::Regex link(R"(\]\(([-A-Za-z0-9_./]+)[#)])");
  for (const fs::path &page : pages) {
    const std::string text = readFile(page).value();
    llvm::SmallVector<llvm::StringRef> found;
    for (llvm::StringRef rest = text; link.match(rest, &found); rest = rest.substr(found[0].end() - rest.begin()))
      EXPECT_TRUE(fs::exists(page.parent_path() / found[1].str())) << page << " links to " << found[1].str();
  }
}

} // namespace
} // namespace cu2asc::test
