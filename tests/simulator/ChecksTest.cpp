/// Each check stays quiet on a right program, and names the right lines in a wrong one.
#include "tests/harness/Tool.h"

#include <map>
#include <regex>
#include <set>

namespace cu2asc::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string programPath(std::string_view name) { return sourcePath("tests/simulator/programs") / name; }

std::vector<std::string> faultPrograms() {
  std::set<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(sourcePath("tests/programs/faults")))
    names.insert(entry.path().stem());
  return {names.begin(), names.end()};
}

void expectFaultOnlyWhenAsked(const std::string &name, const std::string &definition) {
  const std::string path = sourcePath("tests/programs/faults") / (name + ".asc");
  const Outcome right = runTool({"run", definition, path});
  EXPECT_EQ(right.exitCode, 0);
  EXPECT_EQ(right.out, "PASS\n");
  EXPECT_EQ(right.err, "");

  const Outcome wrong = runWithReport({"run", definition, "-DFAULT", path});
  EXPECT_EQ(wrong.exitCode, 1);
  EXPECT_EQ(wrong.verdict(), "fault");
  EXPECT_THAT(markedLines(*readFile(path), "// fault"),
              Contains(wrong.report.at("diagnostics").at(0).at("line").get<unsigned>()));
}

using SimulatorFaults = testing::TestWithParam<std::string>;

TEST_P(SimulatorFaults, NameAMarkedLine) { expectFaultOnlyWhenAsked(GetParam(), "-DUNUSED"); }

INSTANTIATE_TEST_SUITE_P(Programs, SimulatorFaults, testing::ValuesIn(faultPrograms()),
                         [](const auto &test) { return test.param; });

TEST(SimulatorChecks, WorkInTwinDebugging) { expectFaultOnlyWhenAsked("flip_twin_debug", "-D__CCE_KT_TEST__"); }

struct Expectation {
  std::string id;
  std::vector<unsigned> lines;
};

std::map<std::string, Expectation> expectationsIn(const std::string &source) {
  std::map<std::string, Expectation> expectations;
  const std::regex marker("// (\\w+): ([a-z-]+)\n");
  for (std::sregex_iterator match(source.begin(), source.end(), marker), end; match != end; ++match)
    expectations[(*match)[1]] = {(*match)[2], markedLines(source, "// " + (*match)[1].str() + ":")};
  return expectations;
}

/// A built program of the kind that `programs/cases.h` describes.
class Cases {
public:
  explicit Cases(const std::string &file) : file_(file) {
    const Outcome build = runTool({"cc", "--cce-auto-sync=off", programPath(file), "-o", folder_ / "cases"});
    EXPECT_EQ(build.exitCode, 0) << build.err;
  }

  Outcome run(const std::string &name, bool wrong, const std::string &variable = "UNUSED") const {
    std::vector<std::string> command = {"/usr/bin/env", "CU2ASC_DEVICES=2", variable + "=1", folder_ / "cases", name};
    if (wrong) command.emplace_back("wrong");
    return runProgram(command);
  }

  void expectEachReported(size_t leastCases) const {
    const std::map<std::string, Expectation> expectations = expectationsIn(*readFile(programPath(file_)));
    EXPECT_GE(expectations.size(), leastCases);
    for (const auto &[name, expected] : expectations) {
      SCOPED_TRACE(name);
      const Outcome right = run(name, false), wrong = run(name, true);
      EXPECT_EQ(right.exitCode, 0);
      EXPECT_EQ(right.err, "");
      EXPECT_EQ(wrong.exitCode, 1);
      EXPECT_THAT(wrong.err, HasSubstr("[" + expected.id + "]"));
      EXPECT_THAT(wrong.err, HasSubstr("\n  fix: "));
      for (const unsigned line : expected.lines)
        EXPECT_THAT(wrong.err, HasSubstr(file_ + ":" + std::to_string(line) + ":"));
    }
  }

private:
  ScratchFolder folder_;
  std::string file_;
};

TEST(SimulatorChecks, ReportEachMistakeInAKernel) {
  const Cases cases("checks.asc");
  cases.expectEachReported(50);
  for (const char *name : {"vector_reads_vector_write", "scalar_reads_vector_write", "vector_reads_scalar_write"})
    EXPECT_EQ(cases.run(name, true, "CU2ASC_AUTO_SYNC").err, "") << name;
  for (const char *name : {"order_passes_through_scalar", "copies_into_one_place", "copy_reads_own_store"})
    EXPECT_THAT(cases.run(name, true, "CU2ASC_AUTO_SYNC").err, HasSubstr("[pipe-race]")) << name;
  EXPECT_THAT(cases.run("copies_into_one_place", true, "CU2ASC_PEDANTIC").err, HasSubstr("which nothing has read"));
}

TEST(SimulatorChecks, ReportEachMistakeInScalarCode) { Cases("scalar_checks.asc").expectEachReported(8); }

TEST(SimulatorChecks, ReportEachMistakeOfTheHost) {
  const Cases cases("host_checks.asc");
  cases.expectEachReported(15);
  const std::map<std::string, std::string> suspicious = {{"copies_back_blank_memory", "that was never written"},
                                                         {"copy_past_declared_size", "SetGlobalBuffer gave 32"},
                                                         {"empty_buffer", "0 bytes"},
                                                         {"cores_store_equal_values", "[core-race]"},
                                                         {"queue_initialised_twice", "already has memory"}};
  for (const auto &[name, message] : suspicious) {
    EXPECT_EQ(cases.run(name, true).err, "") << name;
    EXPECT_THAT(cases.run(name, true, "CU2ASC_PEDANTIC").err, HasSubstr(message));
    EXPECT_THAT(cases.run(name, false, "CU2ASC_PEDANTIC").err, HasSubstr("is never freed")) << name;
  }
}

TEST(SimulatorChecks, HoldDeviceCodeToTheLanguageRules) {
  const std::string source = programPath("language.asc");
  const Outcome outcome = runWithReport({"run", source});
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.linesOf("device-language"),
              testing::UnorderedElementsAreArray(markedLines(*readFile(source), "// fault")));
}

TEST(SimulatorChecks, RefuseALargeStack) {
  const ScratchFolder folder;
  const Outcome outcome = runWithReport({"run", writeSource(folder, "stack.asc", R"(
    __global__ __vector__ void shuffle(__gm__ int *x) {
      int copy[9000];
      for (int i = 0; i < 9000; ++i) copy[i] = x[i];
      x[0] = copy[x[1]];
    }
    int main() {})")});
  EXPECT_THAT(outcome.linesOf("device-language"), testing::ElementsAre(2));
}

TEST(SimulatorValues, MatchTheDocumentedEdges) {
  const Outcome outcome =
      runProgram({"/usr/bin/env", "CU2ASC_DEVICES=2", toolPath(), "run", programPath("values.asc")});
  EXPECT_EQ(outcome.out, "PASS\n") << outcome.err;
}

TEST(SimulatorValues, OfTheHighLevelFunctionsMatchPlainLoops) {
  const Outcome outcome = runTool({"run", programPath("library.asc")});
  EXPECT_EQ(outcome.out, "PASS\n") << outcome.err;
}

/// The vendor's measurements on Atlas A2, in microseconds.
TEST(SimulatorCost, IsWithinAFifthOfPublishedTimings) {
  const std::map<std::string, double> measured = {
      {"add_scalar", 1239689},          {"add_one_core", 6910},       {"add_all_cores", 306.6},
      {"add_large_copies", 268.5},      {"add_double_buffered", 264}, {"add_bypassing_l2", 187.7},
      {"add_without_conflicts", 184.5}, {"read_1x64", 564.8},         {"read_64x64", 233.5},
      {"read_64x1024", 215.8},          {"read_unaligned", 275.3}};
  const Outcome outcome = runWithReport({"run", programPath("timings.asc")});
  ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
  for (const auto &[kernel, microseconds] : measured) {
    const double estimate = outcome.kernel(kernel).at("estimated_us");
    std::printf("%-22s measured %9.1f, estimated %9.1f\n", kernel.c_str(), microseconds, estimate);
    EXPECT_NEAR(estimate / microseconds, 1, 0.2) << kernel;
  }
}

} // namespace
} // namespace cu2asc::test
