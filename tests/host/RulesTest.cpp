#include "translator/host/Rules.h"
#include "tests/host/Project.h"

#include <regex>

namespace cu2asc::test {
namespace {

class HostRules : public Project {
protected:
  Diagnostics diagnostics;
  const host::Rules rules = *host::loadRules({}, diagnostics);
};

TEST_F(HostRules, EveryExampleComesOutAsItSays) {
  std::string source = "void f(char *d, char *h, size_t n) {\n";
  std::vector<std::string> expected;
  for (const auto &[name, rule] : rules.names) {
    for (const host::CallRule &call : rule.calls) {
      ASSERT_FALSE(call.exampleIn.empty() || call.why.empty()) << name;
      const std::string mark = "/*" + std::to_string(expected.size()) + "*/";
      // A qualifier is tried in a macro, where it needs no declaration round it.
      const std::string start =
          name.starts_with("__") ? "#define USE" + std::to_string(expected.size()) + " " : "(void)";
      source += start + mark + call.exampleIn + "/**/;\n";
      expected.push_back(mark + call.exampleOut + "/**/");
    }
  }
  const std::string result = translated(source + "}\n");
  for (const std::string &text : expected) EXPECT_THAT(result, HasSubstr(text));
}

TEST_F(HostRules, EveryReplacementIsDeclaredByItsHeader) {
  std::string source;
  std::set<std::string> declared;
  const auto needsTorch = [](const host::RuleGroup &group) { return group.header == "cu2asc/torch.h"; };
  for (const host::RuleGroup &group : rules.groups)
    if (!group.header.empty() && !needsTorch(group)) source += "#include \"" + group.header + "\"\n";
  for (const auto &[name, rule] : rules.names)
    if (rule.replacement && !needsTorch(rules.groups[rule.group]) &&
        std::regex_match(*rule.replacement, std::regex("cu2asc::(driver::)?\\w+")) &&
        declared.insert(*rule.replacement).second)
      source += "namespace n" + std::to_string(declared.size()) + " { using " + *rule.replacement + "; }\n";
  EXPECT_GT(declared.size(), 300U);
  const Outcome built =
      runTool({"cc", "-c", "-I", sourcePath("runtime/support"), write("all.asc", source), "-o", folder / "all.o"});
  EXPECT_EQ(built.exitCode, 0) << built.err;
}

TEST_F(HostRules, TheSupportTableIsCurrent) {
  EXPECT_EQ(runTool({"explain", "--table"}).out, readFile(sourcePath("docs/host-api.md")))
      << "Run: cu2asc explain --table > docs/host-api.md";
}

TEST_F(HostRules, AUsersRuleTranslatesWhatOursRefuse) {
  const char *source = "#include <cstdio>\nint main() {\n  cudaIpcCloseMemHandle(nullptr); // here\n}\n";
  write("main.cu", source);
  EXPECT_EQ(translate().linesOf("host-api"), markedLines(source, "// here"));
  const std::string own = writeSource(folder, "own.json", R"json({"version": 1, "calls": [
    {"cuda": "cudaIpcCloseMemHandle", "params": ["p"], "emit": "printf(\"closed %d\", {p} == nullptr)"}]})json");
  translated(source, {"--rules", own});
  EXPECT_EQ(printed(), "closed 1");
}

TEST_F(HostRules, ABrokenRuleFileIsRefusedWithItsFault) {
  write("main.cu", kSmallProgram);
  const std::pair<std::string, const char *> cases[] = {
      {"{", "parse error"},
      {"[]", "has to be an object"},
      {R"({"version": 2})", "'version' has to be 1"},
      {R"({"version": 1, "name": {}})", "unknown field 'name'"},
      {R"({"version": 1, "names": {"a": 3}})", "'names' of the file has the wrong type"},
      {R"({"version": 1, "names": {"a b": "c"}})", "not an identifier"},
      {R"({"version": 1, "calls": [{"cuda": "f", "params": []}]})", "lacks the field 'emit'"},
      {R"({"version": 1, "calls": [{"cuda": "f", "params": ["a"], "emit": "{b}"}]})", "no parameter 'b'"},
      {std::string(100000, '['), "nested too deeply"}};
  for (const auto &[text, complaint] : cases) {
    const Outcome outcome = translate({"--rules", writeSource(folder, "own.json", text)});
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(complaint), HasSubstr("[invalid-rules]")));
  }
}

TEST_F(HostRules, WhatATargetLacksGetsASubstituteThere) {
  write("main.cu", "int main() {\n  int *p;\n  cudaMallocManaged(&p, 4);\n}\n");
  const Outcome outcome = translate({"--target", "950"});
  EXPECT_EQ(outcome.exitCode, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the Ascend 950 has no managed memory"));
}

TEST(Explain, KnowsDiagnosticsAndNames) {
  EXPECT_THAT(runTool({"explain", "edited-output"}).out, HasSubstr("--force"));
  EXPECT_THAT(runTool({"explain", "cudaMemcpy"}).out, HasSubstr("aclrtMemcpy(dst, bytes, src, bytes, kind)"));
  EXPECT_THAT(runTool({"explain", "cudaMallocArray"}).out, HasSubstr("no texture unit"));
  EXPECT_THAT(runTool({"explain", "expf"}).out, HasSubstr("ulp"));
  EXPECT_THAT(runTool({"explain"}).out, HasSubstr("host-api: "));
  const Outcome unknown = runTool({"explain", "cudaMemcopy"});
  EXPECT_EQ(unknown.exitCode, 2);
  EXPECT_THAT(unknown.err, HasSubstr("did you mean 'cudaMemcpy'?"));
}

} // namespace
} // namespace cu2asc::test
