#include "tests/workflow/Desk.h"

namespace cu2asc::test {
namespace {

using Review = Desk;

constexpr const char *kMarkup = "// </script><img src=x onerror=alert(1)> & ]]> \x1b[2J \xff\n";

TEST_F(Review, GitAppliesTheDiffAndGetsTheTranslation) {
  write("app/sub dir/größe.cu", std::string("#include \"../size.h\"\r\n") + kScaleProgram + "// no last line break");
  write("app/size.h", "#include <cuda_runtime.h>\ninline dim3 size() { return 1; }\n");
  const Outcome outcome = shell(R"(cd app; git init -q; git add .
    cu2asc translate . -o ../out --diff >../patch
    git apply --index ../patch
    diff -r -x .git . ../out
    git -c core.quotepath=off ls-files)");
  ASSERT_EQ(outcome.exitCode, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("sub dir/größe.asc"));
  EXPECT_THAT(outcome.out, Not(HasSubstr(".cu\n")));
  EXPECT_THAT(read("patch"), HasSubstr("\nrename from "));
  EXPECT_THAT(read("patch"), Not(HasSubstr("\x1b")));
}

TEST_F(Review, TheDiffLeavesAUsersOwnBuildFileAlone) {
  write("main.cu", kScaleProgram);
  write("CMakeLists.txt", "project(mine)\n");
  const Outcome outcome = shell("git init -q; cu2asc translate main.cu --diff | git apply");
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("[left-out-of-diff]"));
  EXPECT_EQ(read("CMakeLists.txt"), "project(mine)\n");
}

TEST_F(Review, ATerminalGetsColourAndNoneOfTheSourcesControlCodes) {
  write("main.cu", kMarkup + std::string(kScaleProgram));
  const std::string shown = shell("TERM=xterm NO_COLOR=1 script -qec 'env -u NO_COLOR cu2asc translate main.cu --diff'"
                                  " /dev/null")
                                .out;
  EXPECT_THAT(shown, HasSubstr("\x1b[31m-  cudaMalloc("));
  EXPECT_THAT(shown, Not(HasSubstr("\x1b[2J")));
}

TEST_F(Review, ThePageLinksLinesAndNamesRulesAndFallbacks) {
  write("main.cu", kMarkup + replaced(kScaleProgram, "3.0f", "0.1"));
  ASSERT_EQ(translate("main.cu --html page.html").exitCode, 0);
  const std::string page = read("page.html");
  EXPECT_THAT(page, HasSubstr("&lt;/script&gt;&lt;img src=x"));
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_THAT(page, Not(ContainsRegex("(src|href)=\"[^#]")));
  EXPECT_THAT(page, HasSubstr("<summary>cudaMemcpy"));
  EXPECT_THAT(page, HasSubstr("[emulated-double]"));
  EXPECT_THAT(page, HasSubstr("<b class=\"scalar\">"));
  EXPECT_THAT(page, HasSubstr("data-link="));
}

TEST_F(Review, EveryReportOfAFailureSaysWhereResultsDiffer) {
  write("a<b>&.cu", kScaleProgram);
  ASSERT_EQ(translate("a*.cu -o out").exitCode, 0);
  edit("out/a<b>&.asc", "3.0f", "4.0f");
  const Outcome outcome = verify("a*.cu --against out --html page.html --junit junit.xml --sarif log.sarif");
  ASSERT_EQ(outcome.verdict(), "different") << outcome.err;

  const std::string page = read("page.html");
  for (const char *part : {"<td>v</td><td>scale</td><td>1</td><td>100</td><td>0</td><td>3</td><td>4</td>",
                           "class=\"strip\"", "MTE2, copy in", " KiB<", "a&lt;b&gt;&amp;.cu"})
    EXPECT_THAT(page, HasSubstr(part));

  const Outcome junit = shell(R"(python3 -c 'import xml.etree.ElementTree as xml
case = xml.parse("junit.xml").find(".//testcase")
print(case.get("name"), case.find("failure").get("type"))')");
  EXPECT_EQ(junit.out, "a<b>&.cu different\n") << junit.err;

  const nlohmann::json run = nlohmann::json::parse(read("log.sarif")).at("runs").at(0);
  const nlohmann::json &result = run.at("results").at(0);
  EXPECT_EQ(result.at("ruleId"), "different-result");
  EXPECT_EQ(result.at("level"), "error");
  const nlohmann::json &place = result.at("locations").at(0).at("physicalLocation");
  EXPECT_EQ(place.at("artifactLocation").at("uri"), "a%3Cb%3E%26.cu");
  EXPECT_EQ(place.at("region").at("startLine"), 2);
}

TEST_F(Review, ReportsAreWrittenAgainWithPathsFromWhereTheCommandBegan) {
  write("app/main.cu", replaced(kScaleProgram, "3.0f", "0.1"));
  write("app/cu2asc-project.json", R"({"version": 1, "sources": ["main.cu"]})");
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(
        shell("cu2asc translate --project app --sarif a.sarif --json a.json --junit a.xml --html a.html").exitCode, 0);
  EXPECT_THAT(read("a.sarif"), HasSubstr(R"("uri": "app/main.cu")"));
}

TEST_F(Review, AReportNeverReplacesAnInput) {
  write("settings.json", "// Mine.\n{\"version\": 1}");
  write("x.npy", "values");
  write("main.cu", kScaleProgram);
  for (const std::string name : {"settings.json", "x.npy"})
    EXPECT_EQ(shell("cu2asc translate main.cu --json " + name).exitCode, 2);
  for (const std::string flag : {"--html", "--junit", "--sarif"})
    EXPECT_EQ(shell("cu2asc translate main.cu " + flag + " main.cu").exitCode, 2);
  EXPECT_EQ(read("main.cu"), kScaleProgram);
}

} // namespace
} // namespace cu2asc::test
