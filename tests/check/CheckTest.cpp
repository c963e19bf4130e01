#include "tests/harness/Tool.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// A stand-in for an installation, with the layout of the real one and a few declarations of our own.
class Check : public testing::Test {
protected:
  Check() {
    writeSource(folder_, "my cann/tools/cpudebug/include/stub_def.h", "#define __global__\n#define __aicore__\n");
    writeSource(folder_, "my cann/x86_64-linux/asc/impl/basic_api/kernel_log.h",
                "#pragma once\n#include \"stub_def.h\"\n#define ASCENDC_ASSERT(condition, action)\n");
    writeSource(folder_, "my cann/x86_64-linux/asc/include/kernel_operator.h", R"(
      #include "kernel_log.h"
      template <class T, class Supported> constexpr bool SupportType() { return __is_same(T, Supported); }
      template <class T> void ExpImpl(T *) { ASCENDC_ASSERT((SupportType<T, float>()), { abort(); }); }
      template <class T> void Exp(T *data, int count) {
        if (count < 0) ASCENDC_ASSERT(false, { abort(); });
        ExpImpl(data);
      })");
  }

  void installCompiler(const std::string &script) {
    fs::permissions(writeSource(folder_, "my cann/bin/bisheng", "#!/bin/sh\n" + script), fs::perms::owner_all);
  }

  Outcome check(const std::string &source, const std::string &name = "kernel.asc") {
    return runWithReport({"check", writeSource(folder_, name, source), "--cann", folder_ / "my cann", "-DCOUNT=8"});
  }

  ScratchFolder folder_;
};

constexpr const char *kProgram = R"(#include "kernel_operator.h"
  #define LAUNCH(kernel, blocks) kernel<<<blocks, 0, nullptr>>>
  template <class T> __global__ __vector__ void apply(T *data) {
    Exp(data, COUNT); // types
  }
  void start(float *data) { LAUNCH(apply<float>, (16 >> 1))(data); }
)";

TEST_F(Check, AcceptsWhatTheHeadersAcceptAndSaysWhatItSkipped) {
  const Outcome outcome = check(kProgram);
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_EQ(outcome.verdict(), "accepted");
  EXPECT_EQ(outcome.report["check"]["method"], "headers");
  EXPECT_THAT(outcome.out, HasSubstr("not covered: the vendor compiler's language rules"));
}

TEST_F(Check, PlacesAnUnsupportedElementTypeAtTheUsersCall) {
  const Outcome outcome = check(std::string(kProgram) + "void more(int *data) { apply<<<1, 0, nullptr>>>(data); }");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_EQ(outcome.linesOf("vendor-rejects"), markedLines(kProgram, "// types"));
}

TEST_F(Check, ChecksALaunchsArguments) {
  const Outcome outcome = check("void k(int);\nvoid f() {\n  k<<<1,\n 0, nullptr>>>(1);\n  k<<<1, 0, nullptr>>>();\n}");
  EXPECT_THAT(outcome.linesOf("vendor-rejects"), ElementsAre(5));
}

TEST_F(Check, SuppliesWhatAnOlderAclLacksAndSaysSo) {
  writeSource(folder_, "my cann/include/acl/acl_rt.h", "using aclError = int;\nusing aclrtStream = void *;\n");
  writeSource(folder_, "my cann/include/acl/acl.h", "#include \"acl_rt.h\"\n");
  const Outcome outcome = check("int f(void **p) { return aclrtMemAllocManaged(p, 8, ACL_RT_MEM_ATTACH_GLOBAL); }");
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("only CANN 9 has"));
}

TEST_F(Check, PrefersTheCompiler) {
  installCompiler(R"(case "$*" in *--npu-arch=dav-2201*-DCOUNT=8*) exit 0;; esac; exit 1)");
  const Outcome outcome = check("only the compiler sees this");
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_EQ(outcome.report["check"]["method"], "compiler");
}

TEST_F(Check, PassesOnTheCompilersErrors) {
  installCompiler(R"(echo "$2:4:5: error: no such thing" >&2; exit 1)");
  const Outcome outcome = check(kProgram);
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.linesOf("vendor-rejects"), ElementsAre(4));
}

TEST_F(Check, ABrokenCompilerIsNeitherAPassNorTheProgramsFault) {
  installCompiler("echo 'libtinfo is missing'; exit 127");
  const Outcome outcome = check(kProgram);
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.err, HasSubstr("libtinfo is missing [vendor-compiler-failed]"));
}

TEST_F(Check, RefusesCuda) {
  const Outcome outcome = check(kProgram, "kernel.cu");
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.err, HasSubstr("[check-needs-ascend-c]"));
}

TEST_F(Check, NamesWhatTheInstallationLacks) {
  fs::remove_all(folder_ / "my cann/tools");
  const Outcome outcome = check(kProgram);
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.err, HasSubstr("stub_def.h [cann-not-found]"));
}

} // namespace
} // namespace cu2asc::test
