// Inputs, the output folder and its build file.
#include "tests/host/Project.h"

namespace cu2asc::test {
namespace {

namespace fs = std::filesystem;

std::map<fs::path, std::string> contentsOf(const fs::path &folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
    files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : *readFile(entry);
  return files;
}

class SeveralFiles : public Project {
protected:
  SeveralFiles() {
    write("include/lib/api.h", "#pragma once\n#include <cuda_runtime.h>\n__global__ void scale(int *v);\n__device__ "
                               "int gain();\nint fetch(int *v);\n");
    write("src/gain.cu",
          "#include <lib/api.h>\n#include \"detail/base.cu\"\n__device__ int gain() { return base() * GAIN; }\n");
    write("src/detail/base.cu", "__device__ int base() { return 2; }\n");
    write("src/scale.cu", "#include <lib/api.h>\n__global__ void scale(int *v) { *v = 7 * gain(); }\n");
    write("src/fetch.cpp", "#include <lib/api.h>\nint fetch(int *v) {\n  int got;\n  cudaMemcpy(&got, v, 4, "
                           "cudaMemcpyDeviceToHost);\n  return got;\n}\n");
    write("app/main.cu", "#include <cstdio>\n#include <lib/api.h>\nint main() {\n  int *v;\n  cudaMalloc(&v, 4);\n  "
                         "scale<<<1, 1>>>(v);\n  printf(\"%d\", fetch(v));\n}\n");
  }

  const Arguments flags = {"-I", in / "include", "-DGAIN=3"};
};

TEST_F(SeveralFiles, MirrorTheTreeAndGiveTheSameBytesEachTime) {
  const auto inputs = contentsOf(in);
  ASSERT_EQ(translate(flags).exitCode, 0);
  EXPECT_THAT(output("src/gain.asc"), HasSubstr("#include \"detail/base.asc\""));
  EXPECT_THAT(output("include/lib/api.h"), HasSubstr("void scale(const cu2asc::Launch &, int *v);"));
  EXPECT_EQ(printed(), "42");
  const auto first = contentsOf(out);
  fs::remove_all(out);
  translate(flags);
  EXPECT_EQ(contentsOf(out), first);
  EXPECT_EQ(contentsOf(in), inputs);
  for (const auto &[name, bytes] : first) EXPECT_THAT(bytes, Not(HasSubstr(folder.path().string()))) << name;
}

TEST_F(SeveralFiles, ComeFromACompilationDatabase) {
  write("flags.rsp", "-I\"include\"");
  nlohmann::json entries;
  for (const char *file : {"src/gain.cu", "src/scale.cu", "app/main.cu"})
    entries.push_back(
        {{"directory", in},
         {"file", file},
         {"command", "nvcc -forward-unknown-to-host-compiler --define-macro GAIN=3 --options-file flags.rsp "
                     "--generate-code=arch=compute_80,code=[sm_80] -Xcompiler=-fPIC -x cu -rdc=true -c " +
                         std::string(file)}});
  entries.push_back(
      {{"directory", in}, {"file", "src/fetch.cpp"}, {"arguments", {"c++", "-I", "include", "src/fetch.cpp"}}});
  const std::string database = writeSource(folder, "build/compile_commands.json", entries.dump());
  const Outcome outcome = runTool({"translate", "-p", folder / "build", "-o", out});
  ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_EQ(printed(), "42");

  entries.push_back({{"directory", in}, {"file", "src/gain.cu"}, {"command", "nvcc -DGAIN=4 src/gain.cu"}});
  for (const std::string &text : {entries.dump(), std::string("[{}]"), std::string("not JSON")}) {
    ASSERT_FALSE(writeFile(database, text));
    EXPECT_THAT(runTool({"translate", "-p", database}).err, HasSubstr("[invalid-database]"));
  }
}

TEST_F(SeveralFiles, HaveToBeUnderTheRoot) {
  Arguments options = flags;
  options.insert(options.end(), {"--in-root", in / "src"});
  EXPECT_THAT(translate(options).err, HasSubstr("[outside-root]"));
  options.back() = folder.path();
  ASSERT_EQ(translate(options).exitCode, 0);
  EXPECT_TRUE(fs::exists(out / "in/app/main.asc"));
}

TEST_F(Project, BuildsWithCMakeAndKeepsOddTextAsText) {
  write("a b${x}/main.cu", "#include <cstdio>\nint value();\nint main() { printf(\"%s %d\", TEXT, value()); }\n");
  write("value.cpp", "int value() { return 5; }\n");
  ASSERT_EQ(translate({R"(-DTEXT="${HOME} $<0:x> a;b #c")"}).exitCode, 0);
  const std::string tool = "-DCU2ASC_PROGRAM=" + toolPath().string();
  Outcome step =
      runProgram({CU2ASC_CMAKE, "-S", out, "-B", folder / "build", "-GNinja", "-DCU2ASC_SIMULATOR=ON", tool});
  ASSERT_EQ(step.exitCode, 0) << step.err;
  step = runProgram({CU2ASC_CMAKE, "--build", folder / "build"});
  ASSERT_EQ(step.exitCode, 0) << step.out;
  EXPECT_EQ(runProgram({folder / "build/program"}).out, "${HOME} $<0:x> a;b #c 5");
}

TEST_F(Project, KeepsAnEditedFileUnlessForced) {
  write("old.cpp", "int unused;\n");
  translated(kSmallProgram);
  editOutput("main.asc", "int main", "// Tuned.\nint main");
  fs::remove(in / "old.cpp");
  const auto before = contentsOf(out);
  const Outcome refused = translate();
  EXPECT_EQ(refused.exitCode, 2);
  EXPECT_THAT(refused.err, HasSubstr("[edited-output]"));
  EXPECT_EQ(contentsOf(out), before);
  EXPECT_EQ(translate({"--force"}).exitCode, 0);
  EXPECT_THAT(output(), Not(HasSubstr("Tuned")));
  EXPECT_FALSE(fs::exists(out / "old.cpp"));
}

TEST_F(Project, NeverReplacesAnInput) {
  write("a.h", "cudaError_t status;\n");
  write("main.cu", "#include \"a.h\"\n");
  const auto before = contentsOf(in);
  EXPECT_THAT(runTool({"translate", in, "-o", in, "--force"}).err, HasSubstr("[unwritable-output]"));
  EXPECT_EQ(contentsOf(in), before);
}

TEST_F(Project, LeavesNothingBehindWhenAWriteFails) {
  write("main.cu", kSmallProgram);
  writeSource(folder, "out/cu2asc", "a file where the support headers' folder would go");
  const auto before = contentsOf(out);
  const Outcome outcome = translate();
  EXPECT_EQ(outcome.verdict(), "refused");
  EXPECT_THAT(outcome.err, HasSubstr("[unwritable-output]"));
  EXPECT_EQ(contentsOf(out), before);
}

TEST_F(Project, RefusesBadInput) {
  const std::string nested = "int a = " + std::string(5000, '(') + "1" + std::string(5000, ')') + ";";
  const std::pair<std::string, const char *> cases[] = {
      {in / "missing.cu", "[invalid-input]"},
      {write("empty.cu", ""), "[invalid-input]"},
      {write("binary.cu", {"\177ELF\0\1", 6}), "[invalid-input]"},
      {write("large.cu", std::string(17 << 20, ' ')), "16 MiB"},
      {write("ascend.asc", "int a;"), "[invalid-input]"},
      {write("syntax.cu", "int a;\nint f( {"), "syntax.cu:2:"},
      {write("nested.cu", nested), "nesting"},
      {write("loop.cu", "#include \"loop.cu\"\n"), "nested too deeply"},
      {write("header.cu", "#include <absent.h>\n"), "[missing-header]"}};
  for (const auto &[path, complaint] : cases) {
    const Outcome outcome = runWithReport({"translate", path, "-o", out});
    EXPECT_EQ(outcome.exitCode, 2) << path;
    EXPECT_EQ(outcome.verdict(), "refused");
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
    EXPECT_FALSE(fs::exists(out));
  }
}

TEST_F(Project, KeepsGoingAndMarksWhatItCouldNotDo) {
  write("main.cu", R"(__global__ void good(int *v) { *v = 1; }
__global__ void bad(void **v) { *v = malloc(4); }
int main() { good<<<1, 1>>>(nullptr); bad<<<1, 1>>>(nullptr); }
)");
  write("broken.cpp", "int f( {\n");
  const Outcome outcome = translate({"--keep-going"});
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_NO_THROW(outcome.kernel("good"));
  EXPECT_THAT(output(), HasSubstr("#error \"cu2asc: 'bad' was not translated\""));
  EXPECT_THAT(output("broken.cpp"), HasSubstr("#error"));
  EXPECT_THAT(printed(), HasSubstr("cu2asc: "));
}

TEST_F(Project, PrintsADiffAndWritesNothingWithoutAFolder) {
  const std::string source = write(
      "main.cu", "// One.\n#include <cuda_runtime.h>\nint a;\nint b;\nint c;\nint d;\nint e;\nint f;\nint g;\ndim3 h;");
  EXPECT_THAT(runTool({"translate", source, "--diff"}).out, HasSubstr(R"(--- a/main.cu
+++ b/main.asc
@@ -1,5 +1,5 @@
 // One.
-#include <cuda_runtime.h>
+#include "cu2asc/runtime.h"
 int a;
 int b;
 int c;
@@ -7,4 +7,4 @@
 int e;
 int f;
 int g;
-dim3 h;
\ No newline at end of file
+cu2asc::Dim3 h;
\ No newline at end of file
)"));
  EXPECT_EQ(contentsOf(folder.path()).size(), 2U);
}

} // namespace
} // namespace cu2asc::test
