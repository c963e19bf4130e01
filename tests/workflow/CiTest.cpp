#include "tests/workflow/Desk.h"

namespace cu2asc::test {
namespace {

using Ci = Desk;

TEST_F(Ci, AnOverrideSurvivesRetranslationAndIsVerified) {
  copyLibrarySample();
  ASSERT_EQ(
      shell("mkdir overrides; cp tuned/saxpy.asc overrides; cu2asc translate -o out; cu2asc translate -o out").exitCode,
      0);
  EXPECT_EQ(read("out/overrides/saxpy.asc"), read("tuned/saxpy.asc"));
  EXPECT_THAT(read("out/kernels.asc"), Not(HasSubstr("KernelSaxpy")));
  EXPECT_THAT(read("out/kernels.asc"), HasSubstr("extern \"C\" aclError saxpy_launch("));
  const Outcome right = verify("--only saxpy");
  ASSERT_EQ(right.verdict(), "equivalent") << right.err;
  EXPECT_EQ(right.kernel("saxpy").at("cores"), 40);

  edit("overrides/saxpy.asc", "outQueue.FreeTensor(out);", "outQueue.FreeTensor(out); outQueue.FreeTensor(out);");
  const Outcome wrong = verify("--only saxpy --no-sweep");
  EXPECT_EQ(wrong.verdict(), "fault");
  EXPECT_THAT('\n' + wrong.err, ContainsRegex("\noverrides/saxpy.asc:[0-9]+:.*error"));
}

TEST_F(Ci, ALaunchLogIsNoResultOfTheProgram) {
  const Outcome outcome =
      shell("CU2ASC_LAUNCH_LOG=log cu2asc verify '" + sourcePath("samples/vector_add").string() + "'");
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
}

TEST_F(Ci, AnOverrideStandsInForARefusedKernel) {
  write("main.cu", replaced(kScaleProgram, "v[i] = v[i] * 3.0f;",
                            "{ float *own = new float(3); v[i] = v[i] * *own; delete own; }"));
  ASSERT_EQ(translate("main.cu").verdict(), "refused");
  write("overrides/unheard_of.asc", "\n");
  write("overrides/scale.asc", R"(#include "cu2asc/arguments.h"
#include "kernel_operator.h"
__global__ __vector__ void triple(GM_ADDR bytes, int n) {
  AscendC::GlobalTensor<float> v;
  v.SetGlobalBuffer(reinterpret_cast<__gm__ float *>(bytes));
  for (int i = 0; i < n; ++i) v.SetValue(i, 3 * v.GetValue(i));
  AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(v);
}
void scale(const cu2asc::Launch &launch, float *v, int n) {
  if (launch.begin()) triple<<<1, 0, launch.stream>>>(cu2asc::address(v), n);
}
)");
  const Outcome outcome = verify("main.cu");
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(outcome.kernel("scale").at("lowering"), "scalar");
  EXPECT_EQ(outcome.linesOf("unused-override").size(), 1U);
}

TEST_F(Ci, AnOverrideReplacesATemplateInANamespaceInAHeader) {
  write("include/fill.cuh", R"(namespace a {
template <class T> __global__ void fill(T *v) { v[threadIdx.x] = 1; }
template <> __global__ void fill(int *v) { v[threadIdx.x] = 2; }
}
namespace b { __global__ void fill(int *v) { v[threadIdx.x] = 3; } })");
  write("src/main.cu", R"(#include "fill.cuh"
#include <cstdio>
int main() { a::fill<<<1, 1>>>((float *)0); a::fill<<<1, 1>>>((int *)0); })");
  write("src/overrides/a.fill.asc", R"(#include "word.h"
#include <numeric>
template <class T> void fill(const cu2asc::Launch &, T *) { printf("%s %d\n", kWord, std::gcd(4, 6)); }
)");
  write("src/overrides/word.h", "constexpr const char *kWord = \"mine\";\n");
  const Outcome outcome = shell("cu2asc translate src -I include -o out >&2; cu2asc run out");
  EXPECT_EQ(outcome.out, "mine 2\nmine 2\n") << outcome.err;
  EXPECT_THAT(read("out/include/fill.cuh"), HasSubstr("class KernelFill"));

  write("src/overrides/a.fill.asc", "\n");
  EXPECT_THAT(translate("src -I include").err, HasSubstr("a.fill.asc is empty"));
}

TEST_F(Ci, ATunedFolderIsBuiltWithItsOwnHeaders) {
  write("include/gain.h", "inline float first() { return 1; }\n");
  write("src/main.cu", "#include \"gain.h\"\n" + replaced(kScaleProgram, "i + 1", "i + first()"));
  ASSERT_EQ(translate("src -I include -o out").exitCode, 0);
  edit("out/include/gain.h", "return 1", "return 99");
  EXPECT_EQ(verify("src -I include --against out --html page.html").verdict(), "different");
  EXPECT_THAT(read("page.html"), HasSubstr("return 99"));
}

TEST_F(Ci, ALimitCoversDeviceFunctionsThatWereAddedByHand) {
  write("main.cu", kScaleProgram);
  ASSERT_EQ(translate("main.cu -o out").exitCode, 0);
  edit("out/main.asc", "void scale(const cu2asc::Launch &launch, float *v, int n) {",
       "__global__ __vector__ void extra() {}\nvoid scale(const cu2asc::Launch &launch, float *v, int n) {"
       "for (int k = 0; launch.begin() && k < 50; ++k) extra<<<1, 0, launch.stream>>>();");
  EXPECT_EQ(verify("main.cu --against out --max-us scale=20").verdict(), "too-slow");
}

TEST_F(Ci, ACheckOfATunedFolderNamesWhatItNeverStarted) {
  copyLibrarySample();
  ASSERT_EQ(translate("-o out").exitCode, 0);
  const Outcome outcome = verify("--only 'row sums' --no-sweep --against out");
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("never started sumRows_128_scalar [not-run]"));
  EXPECT_EQ(outcome.linesOf("not-run").size(), 1U);
}

TEST_F(Ci, MaxLaunchesShortensALoopAndSaysWhatWentUncompared) {
  write("main.cu", replaced(kScaleProgram, "scale<<<", "for (int k = 0; k < 50; ++k) scale<<<"));
  const Outcome outcome = verify("main.cu --max-launches 2");
  ASSERT_EQ(outcome.verdict(), "equivalent") << outcome.err;
  EXPECT_EQ(outcome.kernel("scale").at("launches"), 2);
  EXPECT_THAT(outcome.err, HasSubstr("48 of the 50 launches of 'scale' were skipped"));
}

TEST_F(Ci, ATolerancePerBufferOutranksOnePerType) {
  write("main.cu", kScaleProgram);
  ASSERT_EQ(translate("main.cu -o out").exitCode, 0);
  edit("out/main.asc", "3.0f", "3.003f");
  EXPECT_EQ(verify("main.cu --against out --rtol half=0.01").verdict(), "different");
  const Outcome byType = verify("main.cu --against out --rtol float=0.01 --atol typo=0");
  EXPECT_EQ(byType.verdict(), "equivalent");
  EXPECT_THAT(byType.err, HasSubstr("is named 'typo'"));
  EXPECT_EQ(verify("main.cu --against out --rtol float=0.01 --rtol v=1e-6").verdict(), "different");
}

TEST_F(Ci, AProjectFileRunsEveryCheckAndFailsASlowdown) {
  write("app/main.cu", replaced(kScaleProgram, "3.0f", "FACTOR"));
  write("app/cu2asc-project.json", R"({"version": 1, "sources": ["main.cu"], "options": ["-DFACTOR=2"], "checks": [
    {"name": "quick", "options": ["--max-us", "scale=100"]},
    {"name": "<slow>", "options": ["--max-us", "scale=0.5"]}]})");
  const Outcome outcome = shell("cd app; cu2asc verify --json ../report.json --junit ../junit.xml");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.out, HasSubstr("1 of 2 checks passed\n  <slow>: too-slow"));
  const nlohmann::json checks = nlohmann::json::parse(read("report.json")).at("checks");
  EXPECT_EQ(checks.at(0).at("verdict"), "equivalent");
  EXPECT_EQ(checks.at(1).at("verdict"), "too-slow");
  EXPECT_THAT(read("junit.xml"), HasSubstr(R"(tests="2" failures="1")"));

  // A limit must not pass because its kernel was renamed.
  EXPECT_EQ(verify("--project app --only quick --max-us renamed=1").exitCode, 2);
}

TEST_F(Ci, ABadProjectFileIsRefusedBeforeAnythingRuns) {
  write("main.cu", kScaleProgram);
  for (const auto &[text, message] : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"version\": 1,", "line 2"},
           {R"({"version": 9})", "version"},
           {R"({"version": 1, "options": [], "options": []})", "'options' twice"},
           {R"({"version": 1, "source": []})", "source"},
           {R"({"version": 1, "sources": "main.cu"})", "sources"},
           {R"({"version": 1, "checks": [{"name": "a"}, {"name": "a"}]})", "two checks are named 'a'"},
           {R"({"version": 1, "sources": ["main.cu"], "checks": [{"name": "a"}, {"name": "b", "options": ["--wat"]}]})",
            "--wat"}}) {
    write("cu2asc-project.json", text);
    const Outcome outcome = verify("");
    EXPECT_EQ(outcome.exitCode, 2) << text;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Ci, TheCacheServesOnlyAnUnchangedReference) {
  write("main.cu",
        replaced(kScaleProgram, "  cudaMalloc", R"(fscanf(fopen("first.txt", "r"), "%f", host); cudaMalloc)"));
  write("first.txt", "5");
  const auto isCached = [&](const std::string &words = "") {
    const Outcome outcome = verify("main.cu --cache cache" + words);
    EXPECT_EQ(outcome.verdict(), "equivalent") << outcome.err;
    return outcome.report.at("cached").get<bool>();
  };
  EXPECT_FALSE(isCached());
  EXPECT_TRUE(isCached());
  write("first.txt", "6");
  EXPECT_FALSE(isCached());
  ASSERT_EQ(shell("echo damaged | tee cache/*/journal").exitCode, 0);
  EXPECT_FALSE(isCached());

  ASSERT_EQ(translate("main.cu -o out").exitCode, 0);
  edit("out/main.asc", "3.0f", "4.0f");
  const Outcome wrong = verify("main.cu --cache cache --against out");
  EXPECT_EQ(wrong.verdict(), "different");
  EXPECT_EQ(wrong.report.at("cached"), true);

  edit("main.cu", "3.0f", "4.0f");
  EXPECT_FALSE(isCached(" --against out"));
}

TEST_F(Ci, TheCacheNoticesAFolderThatAProgramWritesIn) {
  write("main.cu",
        replaced(kScaleProgram, "  cudaMalloc", R"(puts(fopen("results/a", "w") ? "yes" : "no"); cudaMalloc)"));
  ASSERT_EQ(verify("main.cu --cache cache").verdict(), "equivalent");
  write("results/other", "");
  EXPECT_EQ(verify("main.cu --cache cache").verdict(), "equivalent");
}

TEST_F(Ci, ConcurrentRunsShareAFolderAndACache) {
  write("main.cu", replaced(replaced(kScaleProgram, "main()", "main(int, char **argv)"), "  cudaMalloc",
                            R"(fputs(argv[1], fopen("written.txt", "w")); host[0] = argv[1][0]; cudaMalloc)"));
  const Outcome outcome = shell(R"(for word in a b a; do cu2asc verify main.cu --cache cache -- $word & runs+=($!); done
    for run in "${runs[@]}"; do wait "$run"; done)");
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_EQ(shell("ls; ls cache | wc -l").out, "cache\nmain.cu\n2\n");
}

} // namespace
} // namespace cu2asc::test
