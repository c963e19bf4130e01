// Hand-written code for the Ascend 950 on the simulator: its values, its mistakes and its cost.
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>
#include <map>
#include <regex>

namespace cu2asc::test {
namespace {

using testing::HasSubstr;

std::string programPath(std::string_view name) { return sourcePath("tests/ascend950/programs") / name; }

TEST(Simulator950, RunsTheAtomicSampleAsTheVendorBuildsIt) {
  const ScratchFolder folder;
  const Outcome built =
      runTool({"cc", sourcePath("samples/atomic_add.asc"), "-o", folder / "main", "--npu-arch=dav-3510"});
  ASSERT_EQ(built.exitCode, 0) << built.err;
  const Outcome outcome = runProgram({folder / "main"});
  EXPECT_EQ(outcome.out, "{15, 10}\n") << outcome.err;
}

TEST(Simulator950, NamesTheAlternativeToAScalarAtomicOnA2) {
  const Outcome outcome = runTool({"run", sourcePath("samples/atomic_add.asc")});
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Atlas A2 has no scalar atomics: add with SetAtomicAdd"));
}

TEST(Simulator950, RunsScalarAtomicsAndRegisters) {
  const Outcome outcome = runTool({"run", "--target=950", programPath("hybrid.asc")});
  EXPECT_EQ(outcome.out, "-64 64 32 2016\n10 198 100\n0x0p+0 0x1p-130\n") << outcome.err;
}

TEST(Simulator950, RunsPureSimt) {
  const Outcome outcome = runWithReport({"run", "--target=950", "--enable-simt", programPath("pure_simt.asc")});
  EXPECT_EQ(outcome.out, "1440 aa 50\n") << outcome.err;
  EXPECT_EQ(outcome.kernel("sums").at("lowering"), "simt");
}

TEST(Simulator950, HoldsThreadsToTheLanguageRules) {
  const Outcome outcome = runWithReport({"run", "--target=950", programPath("language.asc")});
  EXPECT_THAT(outcome.linesOf("device-language"),
              testing::UnorderedElementsAreArray(markedLines(*readFile(programPath("language.asc")), "// fault")));
}

TEST(Simulator950, ReportsEachMistake) {
  const ScratchFolder folder;
  const Outcome built =
      runTool({"cc", "--npu-arch=dav-3510", "--cce-auto-sync=off", programPath("checks.asc"), "-o", folder / "cases"});
  ASSERT_EQ(built.exitCode, 0) << built.err;
  const std::string source = *readFile(programPath("checks.asc"));
  const std::regex marker("// (\\w+): ([a-z-]+)\n");
  std::map<std::string, std::string> ids;
  for (std::sregex_iterator match(source.begin(), source.end(), marker), end; match != end; ++match)
    ids[(*match)[1]] = (*match)[2];
  EXPECT_GE(ids.size(), 15U);
  for (const auto &[name, id] : ids) {
    SCOPED_TRACE(name);
    const Outcome right = runProgram({folder / "cases", name}), wrong = runProgram({folder / "cases", name, "wrong"});
    EXPECT_EQ(right.exitCode, 0) << right.err;
    EXPECT_EQ(wrong.exitCode, 1);
    EXPECT_THAT(wrong.err, HasSubstr("[" + id + "]"));
    for (const unsigned line : markedLines(source, "// " + name + ":"))
      EXPECT_THAT(wrong.err, HasSubstr("checks.asc:" + std::to_string(line) + ":"));
  }
}

/// The times are the vendor's, in microseconds.
void expectWithinAQuarter(const std::string &program, const std::map<std::string, double> &measured) {
  const Outcome outcome = runWithReport({"run", "--target=950", program});
  ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
  for (const auto &[kernel, microseconds] : measured) {
    const double estimate = outcome.kernel(kernel).at("estimated_us");
    std::printf("%-22s measured %9.1f, estimated %9.1f\n", kernel.c_str(), microseconds, estimate);
    EXPECT_NEAR(estimate / microseconds, 1, 0.25) << kernel;
  }
}

TEST(Simulator950Cost, MatchesThePublishedAddsAndReads) {
  expectWithinAQuarter(sourcePath("tests/simulator/programs/timings.asc"), {{"add_scalar", 1228475},
                                                                            {"add_one_core", 8924},
                                                                            {"add_all_cores", 310.5},
                                                                            {"add_large_copies", 251.7},
                                                                            {"add_double_buffered", 247.7},
                                                                            {"add_bypassing_l2", 182},
                                                                            {"read_1x64", 884.1},
                                                                            {"read_64x64", 208.6},
                                                                            {"read_64x1024", 188.5},
                                                                            {"read_unaligned", 192.1}});
}

TEST(Simulator950Cost, MatchesThePublishedFloorMods) {
  expectWithinAQuarter(programPath("floor_mod.asc"),
                       {{"floor_mod_direct", 812.1}, {"floor_mod_registers", 525.7}, {"floor_mod_staged", 463.2}});
}

} // namespace
} // namespace cu2asc::test
